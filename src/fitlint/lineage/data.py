"""Data, the estimators that act on it, and the fits that they apply."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from fitlint.lineage.operations import Effect, Operation
from fitlint.lineage.places import Place, Site
from fitlint.lineage.rows import Rows


@dataclass(eq=False, slots=True)
class Estimator:
    """The identity of one transformer or model object."""

    kind: str
    """Its class name."""
    place: Place | None = None
    """Where it was constructed."""
    parameters: Mapping[str, Hashable] = field(default_factory=dict)
    """Those that were given. A value that is not a plain constant is an opaque token."""
    name: str | None = None
    """The first variable that held it."""
    has_intercept: bool = True
    clusters: bool = False
    """Whether it is a model that only groups or embeds rows, and so holds none out."""

    @property
    def label(self) -> str:
        return self.name or self.kind


@dataclass(eq=False, slots=True)
class Fit:
    """One act of learning from rows. It is also the event that records this."""

    place: Place
    operation: Operation
    input: "Data"
    estimator: Estimator | None = None
    """None for a statistic by hand, or a function such as `scale`."""
    container: Estimator | None = None
    """The outermost pipeline or column transformer through which it was fitted."""
    receiver: Site | None = None
    argument: Site | None = None
    grouped: bool = False
    """Whether it is a statistic for each group of rows."""
    only_of_target: bool = False
    """Whether it is harmless unless it is of the target: a total, or one within each sample."""

    @property
    def rows(self) -> Rows:
        return self.input.rows

    @property
    def label(self) -> str:
        owner = self.container or self.estimator
        return owner.label if owner else self.operation.name

    def is_like(self, other: "Fit") -> bool:
        """Whether the two are of one kind with the same parameters, whatever their rows."""
        mine, theirs = (fit.estimator.parameters if fit.estimator else {} for fit in (self, other))
        return self.operation == other.operation and mine == theirs


@dataclass(eq=False, slots=True)
class Step:
    """One application of a fit, or of something that has none, to data."""

    effect: Effect
    fit: Fit | None = None
    place: Place | None = None


Reach = frozenset[str] | None
"""The named columns that a step's result is in; None for all of them."""


_History = tuple[tuple[Step, Reach], ...]
_KEPT_AT_EACH_END = 200


def _bounded(history: _History) -> _History:
    """Every step copies the history, so an endless one would cost quadratic time and memory."""
    if len(history) <= 2 * _KEPT_AT_EACH_END:
        return history
    return history[:_KEPT_AT_EACH_END] + history[-_KEPT_AT_EACH_END:]


class Data(NamedTuple):
    rows: Rows
    history: _History = ()
    """The steps that the values went through, oldest first."""
    width: int | None = None
    column: str | None = None
    """Its name, if it is one named column."""
    length: int | None = None
    """The number of rows, which only the runtime knows."""

    @property
    def steps(self) -> list[Step]:
        return [step for step, _ in self.history]

    @property
    def fits(self) -> list[Fit]:
        return [step.fit for step, _ in self.history if step.fit]

    def has(self, *effects: Effect) -> bool:
        return any(step.effect in effects for step, _ in self.history)

    def then(self, step: Step, width: int | None = None) -> "Data":
        history = self.history
        if step.fit is None:
            # Only the latest of its kind matters, and this keeps long programs linear.
            history = tuple(h for h in history if h[0].fit or h[0].effect is not step.effect)
        return Data(self.rows, _bounded((*history, (step, None))), width, self.column)

    def pick(self, names: Iterable[str]) -> "Data":
        """Only the named columns, with only the steps that reach them."""
        kept = frozenset(names)
        history = tuple(
            (step, reach and reach & kept)
            for step, reach in self.history
            if reach is None or reach & kept
        )
        return Data(self.rows, history, len(kept), min(kept) if len(kept) == 1 else None)

    def drop(self, names: Iterable[str]) -> "Data":
        gone = frozenset(names)
        history = tuple(
            (step, reach and reach - gone)
            for step, reach in self.history
            if reach is None or reach - gone
        )
        return Data(self.rows, history)

    def joined(self, other: "Data", into: Reach = None) -> "Data":
        """With the other's steps too, which reach the given columns, or else their own."""
        merged = dict(self.history)
        for step, reach in other.history:
            reach = into or reach
            if step in merged:
                present = merged[step]
                merged[step] = present and reach and present | reach
                continue
            if step.fit is None:
                merged = {s: r for s, r in merged.items() if s.fit or s.effect is not step.effect}
                reach = None
            merged[step] = reach
        return Data(self.rows, _bounded(tuple(merged.items())), None, self.column)

    def flattened(self) -> "Data":
        """With the column names forgotten, so that every step reaches every column."""
        return self._replace(history=tuple((step, None) for step, _ in self.history))
