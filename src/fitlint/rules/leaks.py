"""Fits that saw held-out rows, each put down to one cause."""

from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from fitlint.lineage.data import Data, Fit
from fitlint.lineage.events import CrossValidate, Evaluate, Trace, Train, Transform
from fitlint.lineage.operations import Effect, Learning
from fitlint.lineage.places import compatible
from fitlint.lineage.rows import Origin
from fitlint.rules.holdouts import Holdout, is_held_out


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

    @property
    def target(self) -> Data | None:
        use = self.holdout.use
        if isinstance(use, Evaluate):
            return use.training.target if use.training else None
        return use.target if isinstance(use, Train | CrossValidate) else None


def find_leaks(trace: Trace, holdouts: list[Holdout]) -> dict[Fit, Leak]:
    judge = _Judge(trace)
    leaks: dict[Fit, Leak] = {}
    for holdout in holdouts:
        for data in holdout.data:
            for leak in _one_for_each_formula(judge, data, holdout):
                if leak.fit not in leaks or leak.cause < leaks[leak.fit].cause:
                    leaks[leak.fit] = leak
    return leaks


def _one_for_each_formula(judge: "_Judge", data: Data, holdout: Holdout) -> Iterator[Leak]:
    previous = None
    for step, reach in data.history:
        leak = step.fit and judge.verdict(step.fit, holdout)
        if not leak:
            continue
        by_hand = leak.fit.estimator is None and step.effect is Effect.SCALE
        formula = (leak.cause, leak.fit.rows, reach) if by_hand else None
        if formula is None or formula != previous:
            yield leak
        previous = formula


class _Judge:
    def __init__(self, trace: Trace) -> None:
        self._fits = trace.of(Fit)
        self._transforms = trace.of(Transform)

    def verdict(self, fit: Fit, holdout: Holdout) -> Leak | None:
        learning = fit.operation.learning
        if learning is Learning.NOTHING or not compatible(fit.place.conditions, holdout.conditions):
            return None
        if not fit.rows.overlaps(holdout.held):
            return None
        if fit.rows.overlaps(holdout.training):
            if learning in (Learning.COLUMNS, Learning.CATEGORIES):
                return None
            return Leak(
                Cause.OUTSIDE_FOLDS if holdout.is_folded else Cause.BEFORE_SPLIT, fit, holdout
            )
        return self._refit(fit, holdout) if is_held_out(fit.rows, holdout.training) else None

    def _refit(self, fit: Fit, holdout: Holdout) -> Leak | None:
        if fit.operation.learning is Learning.COLUMNS and fit.rows.comes_from(Origin.MADE_UP):
            return None  # A plotting grid has no columns of its own that could disagree.
        if self._is_other_arm_of_a_flag(fit, holdout):
            return None
        training_fit = self._training_fit(fit, holdout)
        use = holdout.use
        reaches_model = isinstance(use, Evaluate) and fit in use.features.fits
        if training_fit is None and not reaches_model and not self._prepares_training(fit, holdout):
            return None
        reused = fit.estimator is not None and (
            (training_fit is not None and training_fit.estimator is fit.estimator)
            or self._prepares_training(fit, holdout)
        )
        return Leak(Cause.REFIT if reused else Cause.OWN_FIT, fit, holdout, training_fit)

    def _training_fit(self, fit: Fit, holdout: Holdout) -> Fit | None:
        in_use = {each for data in holdout.data for each in data.fits}
        candidates = [
            other
            for other in self._fits
            if other.operation.name == fit.operation.name
            and compatible(other.place.conditions, fit.place.conditions)
            and other.rows.overlaps(holdout.training)
        ]

        def likeness(other: Fit) -> tuple[bool, ...]:
            same_object = other.estimator is fit.estimator
            same_column = other.input.column == fit.input.column
            return same_object, other in in_use, same_column, other.is_like(fit)

        return max(candidates, key=likeness, default=None)

    def _prepares_training(self, fit: Fit, holdout: Holdout) -> bool:
        return any(
            event.step.fit is fit and event.input.rows.overlaps(holdout.training)
            for event in self._transforms
        )

    def _is_other_arm_of_a_flag(self, fit: Fit, holdout: Holdout) -> bool:
        """Whether code chooses between fitting and reusing by a test that could not be decided."""
        return bool(fit.place.conditions) and any(
            event.step.fit is not None
            and event.step.fit.operation == fit.operation
            and event.input.rows == fit.rows
            and not compatible(event.place.conditions, fit.place.conditions)
            and event.step.fit.rows.overlaps(holdout.training)
            and fit.place.chain
            for event in self._transforms
        )
