"""Fits that saw held-out rows, each put down to one cause."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from itertools import chain
from typing import NamedTuple

from fitlint.lineage.data import Data, Estimator, Fit
from fitlint.lineage.events import Evaluate, Trace, Train, Transform
from fitlint.lineage.operations import Effect, Learning
from fitlint.lineage.places import compatible
from fitlint.lineage.rows import Origin, Rows
from fitlint.rules.holdouts import Holdout, is_held_out

_MOST_CANDIDATES = 100


class Cause(IntEnum):
    """Where several apply to one fit, the first is reported."""

    BEFORE_SPLIT = 0
    REFIT = 1
    """Held-out rows alone, by the object that prepares the training rows."""
    OWN_FIT = 2
    """Held-out rows alone, by anything else."""
    OUTSIDE_FOLDS = 3


class Leak(NamedTuple):
    cause: Cause
    fit: Fit
    holdout: Holdout
    training_fit: Fit | None = None
    """For a fit on held-out rows alone: the one that should have been used."""

    @property
    def resamples(self) -> bool:
        return self.fit.operation.effect is Effect.OVERSAMPLE


def find_leaks(trace: Trace, holdouts: list[Holdout]) -> dict[Fit, Leak]:
    judge = _Judge(trace)
    leaks: dict[Fit, Leak] = {}
    for holdout in holdouts:
        for data in holdout.data:
            for fit, cause in _one_for_each_formula(judge, data, holdout):
                if fit in leaks and leaks[fit].cause <= cause:
                    continue
                is_refit = cause is Cause.OWN_FIT
                if leak := judge.refit(fit, holdout) if is_refit else Leak(cause, fit, holdout):
                    leaks[fit] = leak
    return leaks


def _one_for_each_formula(
    judge: "_Judge", data: Data, holdout: Holdout
) -> Iterator[tuple[Fit, Cause]]:
    previous = None
    for step, reach in data.history:
        fit = step.fit
        if fit is None or (cause := judge.cause(fit, holdout)) is None:
            continue
        by_hand = fit.estimator is None and step.effect is Effect.SCALE
        formula = (cause, fit.rows, reach) if by_hand else None
        if formula is None or formula != previous:
            yield fit, cause
        previous = formula


class _Judge:
    def __init__(self, trace: Trace) -> None:
        self._fits_of: dict[Estimator | str, list[Fit]] = defaultdict(list)
        for fit in trace.of(Fit):
            self._fits_of[fit.operation.name].append(fit)
            if fit.estimator:
                self._fits_of[fit.estimator].append(fit)
        self._uses_of: dict[Fit | None, list[Transform]] = defaultdict(list)
        self._in_branches: dict[Rows, list[Transform]] = defaultdict(list)
        for event in trace.of(Transform):
            self._uses_of[event.step.fit].append(event)
            if event.place.conditions:
                self._in_branches[event.input.rows].append(event)
        self._overlaps = cache(Rows.overlaps)

    def cause(self, fit: Fit, holdout: Holdout) -> Cause | None:
        """A fit on held-out rows alone is OWN_FIT here; `refit` has the last word on it."""
        learning = fit.operation.learning
        if learning is Learning.NOTHING or not self._overlaps(fit.rows, holdout.held):
            return None
        if not compatible(fit.place.conditions, holdout.conditions):
            return None
        if fit.only_of_target and not holdout.has_target_named(fit.input.column):
            return None
        if not self._overlaps(fit.rows, holdout.training):
            return Cause.OWN_FIT if is_held_out(fit.rows, holdout.training) else None
        if learning in (Learning.COLUMNS, Learning.CATEGORIES):
            return None
        is_by_name = isinstance(holdout.use, Train) and not holdout.held.separator(holdout.training)
        if is_by_name and not self._is_applied_to(fit, holdout.held):
            return None  # The other file plays no part in what this model is for.
        return Cause.OUTSIDE_FOLDS if holdout.is_folded else Cause.BEFORE_SPLIT

    def refit(self, fit: Fit, holdout: Holdout) -> Leak | None:
        if fit.operation.learning is Learning.COLUMNS and fit.rows.comes_from(Origin.MADE_UP):
            return None  # A plotting grid has no columns of its own that could disagree.
        if self._is_other_arm_of_a_flag(fit, holdout):
            return None
        first, use = self._training_fit(fit, holdout), holdout.use
        prepares_training = self._is_applied_to(fit, holdout.training)
        reused = fit.estimator is not None and (
            prepares_training or (first is not None and first.estimator is fit.estimator)
        )
        reaches_model = isinstance(use, Evaluate) and fit in use.features.fits
        if not (reaches_model or reused or prepares_training or self._is_twin(first, holdout)):
            return None
        return Leak(Cause.REFIT if reused else Cause.OWN_FIT, fit, holdout, first)

    def _is_twin(self, first: Fit | None, holdout: Holdout) -> bool:
        """Where no model gets the test rows' fit, the training rows must have had its like."""
        if first and isinstance(holdout.use, Evaluate):
            return holdout.target is not None and first in holdout.target.fits
        return first is not None and self._is_applied_to(first, holdout.training)

    def _training_fit(self, fit: Fit, holdout: Holdout) -> Fit | None:
        name = fit.operation.name
        in_use = dict.fromkeys(each for data in holdout.data for each in data.fits)
        others = (self._fits_of[key][:_MOST_CANDIDATES] for key in (fit.estimator or name, name))
        candidates = [
            other
            for other in chain(in_use, *others)
            if other.operation.name == name
            and self._overlaps(other.rows, holdout.training)
            and (other in in_use or not self._overlaps(other.rows, holdout.held))
            and compatible(other.place.conditions, fit.place.conditions)
        ]

        def likeness(other: Fit) -> tuple[bool, ...]:
            same_object = other.estimator is fit.estimator
            same_column = other.input.column == fit.input.column
            return same_object, other in in_use, same_column, other.is_like(fit)

        return max(candidates, key=likeness, default=None)

    def _is_applied_to(self, fit: Fit, rows: Rows) -> bool:
        return any(self._overlaps(event.input.rows, rows) for event in self._uses_of[fit])

    def _is_other_arm_of_a_flag(self, fit: Fit, holdout: Holdout) -> bool:
        """Whether a helper chooses between fitting and reusing by a test that is undecided."""
        return bool(fit.place.conditions and fit.place.chain) and any(
            event.step.fit is not None
            and event.step.fit.operation == fit.operation
            and not compatible(event.place.conditions, fit.place.conditions)
            and self._overlaps(event.step.fit.rows, holdout.training)
            for event in self._in_branches[fit.rows]
        )
