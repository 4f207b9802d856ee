"""Which rows a program holds out from which, and the data whose preparation matters to that."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from fitlint.lineage.data import Data, Fit
from fitlint.lineage.events import (
    CrossValidate,
    Evaluate,
    Fate,
    NamePair,
    Release,
    Split,
    Trace,
    Train,
)
from fitlint.lineage.operations import Operation
from fitlint.lineage.places import Conditions, Site, compatible
from fitlint.lineage.rows import Cut, Part, Role, Rows, Selection


class Holdout(NamedTuple):
    training: Rows
    held: Rows
    data: tuple[Data, ...]
    """The fits in these count, since they reach a model or leave the program."""
    use: Evaluate | CrossValidate | Train | Release
    conditions: Conditions

    @property
    def target(self) -> Data | None:
        """What the model learns to predict."""
        use = self.use.training if isinstance(self.use, Evaluate) else self.use
        return use.target if isinstance(use, Train | CrossValidate) else None

    def has_target_named(self, column: str | None) -> bool:
        return column is not None and self.target is not None and self.target.column == column

    @property
    def is_folded(self) -> bool:
        if isinstance(self.use, CrossValidate):
            return True
        separator = self.held.separator(self.training)
        return separator is not None and separator.rotates

    @property
    def cut_site(self) -> Site | None:
        """Where the held-out rows were set apart."""
        if isinstance(self.use, CrossValidate):
            return self.use.place.site
        separator = self.held.separator(self.training)
        return separator.site if separator else self.held.parts[0].source.site


def is_held_out(rows: Rows, training: Rows) -> bool:
    overlap = rows.overlaps(training)
    if overlap is None:
        return rows.role is Role.HELD_OUT and not rows.shares_source(training)
    return not overlap


def find_holdouts(trace: Trace) -> Iterator[Holdout]:
    """Those that an evaluation proves come first."""
    for evaluation in trace.of(Evaluate):
        yield from _evaluated(evaluation)
    for search in trace.of(CrossValidate):
        data = _present(search.features, search.target)
        yield Holdout(data[0].rows, data[0].rows, data, search, search.place.conditions)

    declared = _Declared(trace)
    for training in trace.of(Train):
        if not training.model.clusters:
            for used in _present(training.features, training.target):
                yield from declared.around(used, training, Role.TRAINING)
    for evaluation in trace.of(Evaluate):
        if evaluation.training is None:
            yield from declared.around(evaluation.features, evaluation, Role.HELD_OUT)
    for release in _releases_that_count(trace):
        role = release.data.rows.role
        for each in [role] if role else Role:
            yield from declared.around(release.data, release, each)
        yield from _joined_and_cut(release)


def _joined_and_cut(release: Release) -> Iterator[Holdout]:
    """A training file and a test file are joined, and a piece of the whole is passed on."""
    parts = release.data.rows.parts
    if release.fate in (Fate.SAVED, Fate.RETURNED) and all(
        p.selections and not p.sides for p in parts
    ):
        training, held = (
            Rows(tuple(Part(part.source) for part in parts if part.source.role is role))
            for role in (Role.TRAINING, Role.HELD_OUT)
        )
        if training.parts and held.parts:
            yield Holdout(training, held, (release.data,), release, release.place.conditions)


def _present(*data: Data | None) -> tuple[Data, ...]:
    return tuple(each for each in data if each is not None)


def _evaluated(evaluation: Evaluate) -> Iterator[Holdout]:
    training = evaluation.training
    if training is None or training.model.clusters:
        return
    if not compatible(training.place.conditions, evaluation.place.conditions):
        return
    conditions = training.place.conditions | evaluation.place.conditions
    data = _present(training.features, evaluation.features, training.target, evaluation.target)
    pairs = [(training.features.rows, evaluation.features.rows)]
    if training.target and evaluation.target:
        pairs.append((training.target.rows, evaluation.target.rows))
    for learned, held in dict.fromkeys(pairs):
        if is_held_out(held, learned):
            yield Holdout(learned, held, data, evaluation, conditions)


class _Declared:
    """Holdouts that a split function or a name declares, where no evaluation is in sight."""

    def __init__(self, trace: Trace) -> None:
        self._inputs_of: dict[Cut, dict[Rows, None]] = defaultdict(dict)
        for split in trace.of(Split):
            self._inputs_of[split.cut][split.input.rows] = None
        self._pairs_by: dict[Selection | None, dict[tuple[Rows, Rows], None]] = defaultdict(dict)
        for pair in trace.of(NamePair):
            for one, other in ((pair.training, pair.held), (pair.held, pair.training)):
                self._pairs_by[one.separator(other)][pair.training, pair.held] = None
        fitted = Rows.union(fit.rows for fit in trace.of(Fit))
        self._named = {
            role: Rows(tuple(p for p in fitted.parts if p.source.role is role and p.role is role))
            for role in Role
        }

    def around(self, data: Data, use: Evaluate | Train | Release, role: Role) -> Iterator[Holdout]:
        if not data.fits:
            return
        for others in self._opposites(data.rows, role):
            training, held = (data.rows, others) if role is Role.TRAINING else (others, data.rows)
            # Test rows that are cut in two again have no training part, unless a model says so.
            has_training = training.role is not Role.HELD_OUT or isinstance(use, Train)
            if has_training and is_held_out(held, training):
                yield Holdout(training, held, (data,), use, use.place.conditions)

    def _opposites(self, rows: Rows, role: Role) -> Iterator[Rows]:
        opposite = Role.HELD_OUT if role is Role.TRAINING else Role.TRAINING
        own = {side for part in rows.parts for side in part.sides if side.role is role}
        for cut in (side.cut for side in sorted(own, key=lambda side: side.serial)):
            for whole in (each for each in self._inputs_of[cut] if each.covers(rows)):
                yield from (whole.select(side) for side in cut.sides if side.role is opposite)
        selections = sorted(rows.parts[0].selections, key=lambda each: each.serial)
        for training, held in (pair for each in selections for pair in self._pairs_by[each]):
            mine, other = (training, held) if role is Role.TRAINING else (held, training)
            if mine.covers(rows):
                yield other
        if rows.role is role and self._named[opposite].parts:
            yield self._named[opposite]


def _kind(fit: Fit) -> tuple[Operation, str | None]:
    return fit.operation, None if fit.estimator else fit.input.column


def _releases_that_count(trace: Trace) -> Iterator[Release]:
    trainings = trace.of(Train)
    models: list[Train | CrossValidate | Evaluate]
    models = [*trainings, *trace.of(CrossValidate), *trace.of(Evaluate)]
    entries_with_models = {event.place.entry for event in models}
    trained_fits = {fit for training in trainings for fit in training.features.fits}
    trained_kinds = {_kind(fit) for fit in trained_fits}
    trained_rows = {training.features.rows for training in trainings}
    releases = trace.of(Release)
    shown = {fit for each in releases if each.fate is Fate.SHOWN for fit in each.data.fits}

    for release in releases:
        data = release.data
        is_held = data.rows.role is Role.HELD_OUT
        if release.fate is Fate.SHOWN or (is_held and data.rows in trained_rows):
            continue
        if release.fate is Fate.LEFT:
            history = tuple(entry for entry in data.history if entry[0].fit not in shown)
            data = data._replace(history=history)
        if release.fate in (Fate.LEFT, Fate.SPLIT) and release.place.entry in entries_with_models:
            # The models are fed from elsewhere, unless this is the test half of what feeds them.
            history = tuple(
                (step, reach)
                for step, reach in data.history
                if step.fit
                and step.fit.rows.role is Role.HELD_OUT
                and step.fit not in trained_fits
                and _kind(step.fit) in trained_kinds
            )
            data = data._replace(history=history)
        yield Release(release.place, data, release.fate)
