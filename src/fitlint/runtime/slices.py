"""The few events that bear on one call. The rules read these, and never the whole session."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from fitlint.lineage.data import Data, Fit
from fitlint.lineage.events import CrossValidate, Evaluate, Event, Release, Trace, Train, Transform
from fitlint.lineage.operations import Learning
from fitlint.lineage.rows import Origin, Source
from fitlint.runtime.tables import SeenCut, SeenFit, SeenSource, SeenStep


def slice_for(events: Iterable[Event]) -> Trace:
    """The events, each after those that made its data."""
    found: dict[Event, None] = {}
    for event in events:
        training = event.training if isinstance(event, Evaluate) else None
        for each in (training, event) if training else (event,):
            for data in _data_in(each):
                found.update(dict.fromkeys(_making_of(data)))
            found[each] = None
    return Trace(found)


def _data_in(event: Event) -> list[Data]:
    if isinstance(event, Train | Evaluate | CrossValidate):
        return [data for data in (event.features, event.target) if data is not None]
    if isinstance(event, Transform):
        return [event.output]
    return [event.data] if isinstance(event, Release) else []


def _making_of(data: Data) -> Iterator[Event]:
    for part in data.rows.parts:
        for side in part.sides:
            if isinstance(side.cut, SeenCut):
                yield from side.cut.splits.values()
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
