"""The few events that bear on one call. The rules read these, and never the whole session."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from fitlint.lineage.data import Data, Fit
from fitlint.lineage.events import CrossValidate, Evaluate, Event, Release, Trace, Train, Transform
from fitlint.lineage.observations import SensitiveTraining
from fitlint.lineage.operations import Learning
from fitlint.lineage.rows import Origin, Role, Source
from fitlint.runtime.tables import SeenCut, SeenFit, SeenSource, SeenStep


def slice_for(events: Iterable[Event]) -> Trace:
    """The events, each after those that made its data."""
    found: dict[Event, None] = {}
    for event in events:
        for data in _data_in(event):
            if isinstance(event, Train | Release):  # The others show which rows are held out.
                found.update(dict.fromkeys(_splits_behind(data)))
            found.update(dict.fromkeys(_making_of(data)))
        found[event] = None
    return Trace(found)


def _data_in(event: Event) -> list[Data]:
    if isinstance(event, Train | Evaluate | CrossValidate):
        earlier = _data_in(event.training) if isinstance(event, Evaluate) and event.training else []
        return earlier + [data for data in (event.features, event.target) if data is not None]
    if isinstance(event, SensitiveTraining):
        return [event.training.features]
    if isinstance(event, Transform):
        return [event.output]
    return [event.data] if isinstance(event, Release) else []


def _learned_from_itself(data: Data) -> bool:
    """Whether these are training rows, and all that prepared them was fitted on just them."""
    return all(fit.rows == data.rows and fit.rows.role is Role.TRAINING for fit in data.fits)


def is_by_the_book(event: Event) -> bool:
    """Whether this is the usual training or evaluation, which the rules need not be shown."""
    if not isinstance(event, Train | Evaluate) or (event.target and event.target.fits):
        return False
    if isinstance(event, Train):
        return event.model.has_intercept and _learned_from_itself(event.features)
    training, given = event.training, event.features
    return (
        training is not None
        and is_by_the_book(training)
        and given.fits == training.features.fits
        and given.rows.overlaps(training.features.rows) is False
    )


def _splits_behind(data: Data) -> Iterator[Event]:
    cuts = (side.cut for part in data.rows.parts for side in part.sides)
    splits = (split for cut in cuts if isinstance(cut, SeenCut) for split in cut.splits.values())
    return (split for split in splits if split.input.rows.shares_source(data.rows))


def _making_of(data: Data) -> Iterator[Event]:
    for step in data.steps:
        if step.fit:
            yield step.fit
        if isinstance(step.fit, SeenFit) and step.fit.squeeze:
            yield step.fit.squeeze
        if isinstance(step, SeenStep) and step.event:
            yield step.event


def sources_of(*several: Data) -> list[Source]:
    return list(dict.fromkeys(part.source for data in several for part in data.rows.parts))


@contextmanager
def taken_as_separate(sources: Iterable[Source]) -> Iterator[None]:
    """Lets the rules treat some arrays as raw data from different files, for one question."""
    origins = {source: source.origin for source in sources}
    for source in origins:
        source.origin = Origin.LOADED
    try:
        yield
    finally:
        for source, origin in origins.items():
            source.origin = origin


def comparable_sources(events: Iterable[Event]) -> list[Source]:
    """Of evaluations whose data was split out of sight, the sources that are equally raw."""
    return [
        source
        for event in events
        if isinstance(event, Evaluate)
        and event.training
        and _equally_raw(event.training.features, event.features)
        for source in sources_of(event.training.features, event.features)
    ]


def _equally_raw(learned: Data, given: Data) -> bool:
    """An array of unknown origin may have been prepared by hand, or by unseen objects."""
    first, second = learned.fits, given.fits
    if list(map(_essence, first)) == list(map(_essence, second)):
        return False  # There is nothing to compare.
    pairs = [(a, b) for a in sources_of(learned) for b in sources_of(given)]
    outputs = [fit.output for fit in first + second if isinstance(fit, SeenFit) and fit.output]
    for a, b in pairs:
        if not (isinstance(a, SeenSource) and isinstance(b, SeenSource)):
            return False
        if a not in b.apart_from and b not in a.apart_from:
            return False
        if first and second and first[0].operation == second[0].operation:
            continue  # Both went into the same kind of step.
        if not (a.profile and b.profile and b.profile.resembles(a.profile)):
            return False
        if any(raw.resembles(output) for raw in (a.profile, b.profile) for output in outputs):
            return False
    return True


def _essence(fit: Fit) -> object:
    """Fits that learn no values are all alike."""
    learns_values = fit.operation.learning not in (Learning.NOTHING, Learning.COLUMNS)
    return fit if learns_values else fit.operation
