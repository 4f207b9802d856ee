"""Turns one call of an estimator's method into events."""

from collections.abc import Callable
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from fitlint.lineage.data import Data, Estimator, Step
from fitlint.lineage.events import Evaluate, Train, Transform, UnfittedUse
from fitlint.lineage.observations import Shape, ShapeCheck
from fitlint.lineage.operations import Effect
from fitlint.lineage.rows import Role
from fitlint.runtime import estimators, fitting, refits
from fitlint.runtime.arrays import shape_of
from fitlint.runtime.context import (
    Entry,
    Frame,
    current_session,
    guards,
    known_states,
    state_of,
    thread,
)
from fitlint.runtime.estimators import Branch
from fitlint.runtime.fingerprints import fingerprint
from fitlint.runtime.measurements import looks_scaled, profile
from fitlint.runtime.tables import Table
from fitlint.runtime.validation import cross_validated

_FITTING = ("fit", "fit_transform", "fit_predict", "fit_resample")
_TRANSFORMING = ("transform", "fit_transform")
_EVALUATING = ("predict", "predict_proba", "predict_log_proba", "decision_function", "score")
LEARNING = frozenset({*_FITTING, "partial_fit"})
METHODS = LEARNING | {*_TRANSFORMING, *_EVALUATING}

_OFTEN_IDLE = (Effect.IMPUTE, Effect.SELECT, Effect.COMPUTE)
_FEATURE_KEYWORDS = ("X", "raw_documents", "raw_X", "y")


def is_observed(instance: Any) -> bool:
    frame = thread.frame
    if frame is None:
        return thread.session is not None or id(instance) in guards.all.entries
    if frame.instance is instance:
        return False  # `fit_transform` calls `fit`.
    return frame.is_pipeline or id(instance) in guards.all.entries


def would_go_stale(instance: Any) -> bool:
    """Whether an unobserved fit would replace one that is known."""
    frame = thread.frame
    return not (frame and frame.instance is instance) and bool(known_states(instance))


def fit_unseen(instance: Any, name: str, method: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    """A fit in another thread, or within a meta-estimator that does not clone."""
    for state in known_states(instance):
        state.forget_fit()
    return method(*args, **kwargs)


def observe(instance: Any, name: str, method: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    if not is_observed(instance):  # The method was looked up elsewhere.
        if name in LEARNING and would_go_stale(instance):
            return fit_unseen(instance, name, method, args, kwargs)
        return method(*args, **kwargs)
    outer = thread.frame
    call = _MethodCall(instance, name, outer if outer and outer.is_pipeline else None, args, kwargs)
    entry = call.entry
    with entry.session.lock:
        call.begin()
    thread.frame = call.frame
    try:
        result = method(*args, **kwargs)
    except ValueError as failure:
        call.explain(failure)
        if call.pipeline is None:
            entry.conclude(failure)
        raise
    finally:
        thread.frame = outer
    with entry.session.lock:
        call.end(result)
    if call.pipeline is None:
        entry.conclude()
    return result


class _MethodCall:
    def __init__(
        self, instance: Any, name: str, pipeline: Frame | None, args: Any, kwargs: Any
    ) -> None:
        self.instance, self.name, self.pipeline = instance, name, pipeline
        self.entry = pipeline.entry if pipeline else Entry.at(current_session(), name)
        self.place, self.ledger = self.entry.place, self.entry.session.ledger
        given = [*args, *(kwargs[key] for key in _FEATURE_KEYWORDS if key in kwargs), None, None]
        self.value, self.target_value = given[:2]
        self.shape = shape_of(self.value)

        self.guard = guards.all.get(instance)
        self.is_guarded = self.guard is not None or bool(pipeline and pipeline.is_guarded)
        self.is_model = estimators.is_model(instance)
        self.state = state_of(instance, self.entry.session, is_guarded=self.is_guarded)
        self.identity = self.state.estimator
        if pipeline is None:
            self.identity.name = self.identity.name or self.entry.site.variable
        self.container = pipeline.container if pipeline else None
        self.fitter = fitting.Fitter(self.place, self.entry.site, self.container)
        self.declared_width = self.guard.n_features_out if self.guard else None
        self.frame = self._frame()

    def _frame(self) -> Frame:
        outer = self.pipeline
        frame = Frame(self.entry, self.instance, isinstance(self.instance, Pipeline))
        frame.is_guarded = self.is_guarded
        frame.container = self.container or self.identity
        frame.ends_in_model = self.is_model or bool(outer and outer.ends_in_model)
        frame.declared = outer.declared if outer else None
        if self.is_model and self.declared_width is not None:
            frame.declared = estimators.steps_of(self.instance)[-1], self.declared_width
        return frame

    def begin(self) -> None:
        """Reads the arguments while they are as given, since a call may change them in place."""
        if self.state.first and self.guard:
            self.ledger.remember(self.state.first[0], supersede=False)
        self.table = self.ledger.identify(self.value)
        self.data = self.table.data
        if self.name in _FITTING:
            self._refuse_refit()
        if self.frame.is_pipeline:
            return
        self.target = self.ledger.identify_target(self.target_value) if self.is_model else None
        if self.frame.declared and self.frame.declared[0] is self.instance:
            self._check_shape(self.shape, Shape(width=self.frame.declared[1]), is_output=False)
        if self.name in _FITTING:
            self._prepare_fit()
        elif self.name in _EVALUATING and self.state.training:
            self._evaluate(self.state.training)
        elif self.name == "transform" and self.guard and self.pipeline is None:
            self._compare_with_fit()

    def _refuse_refit(self) -> None:
        state, earlier = self.state, None
        if self.guard and not (self.pipeline and self.pipeline.is_guarded):
            earlier = refits.on_disjoint_rows(state, self.table, self.value, self.shape)
        elif (
            self.entry.is_watched
            and fitting.fits_in(state.branches)
            and not self.frame.ends_in_model
        ):
            # A whole model may rightly be trained on each half in turn.
            earlier = refits.on_held_out_rows(state, self.table)
        if earlier:
            findings = refits.refit_findings(self.instance, state, self.fitter, earlier)
            self.entry.session.report(findings)

    def _prepare_fit(self) -> None:
        operation = estimators.operation_of(self.instance)
        unscaled = not self.data.has(Effect.SCALE, Effect.UNKNOWN)
        if (
            operation
            and operation.effect is Effect.EXPAND
            and unscaled
            and looks_scaled(self.value)
        ):
            self.data = self.data.then(Step(Effect.UNKNOWN), self.data.width)

    def _evaluate(self, training: Train) -> None:
        evaluation = Evaluate(self.place, training, self.data, self.target, self.name == "score")
        learned = training.features.rows
        if learned.role is Role.HELD_OUT and learned == self.data.rows:
            # The linter can look ahead for a test on other rows, which makes this a training score.
            sides = [side for part in learned.parts for side in part.sides]
            if self.state.is_tested or any(side.role is Role.TRAINING for side in sides):
                self.entry.events.append(evaluation)
                return
        self.state.is_tested |= learned.role is Role.HELD_OUT and learned != self.data.rows
        self.entry.ask(evaluation)

    def _compare_with_fit(self) -> None:
        """A guarded step is held to the standard of a model."""
        if self.state.fitted_on and self.state.fitted_at:
            step = Estimator(self.identity.label)
            training = Train(self.state.fitted_at, step, self.state.fitted_on.data)
            self.entry.questions.append(Evaluate(self.place, training, self.data))

    def explain(self, failure: ValueError) -> None:
        if isinstance(failure, NotFittedError):
            if self.name == "transform" and not self.entry.site.handles("NotFittedError"):
                self._unfitted()
        elif self.state.input and not (self.frame.is_pipeline or self.name in _FITTING):
            expected = self.state.input._replace(rows=None)
            self._check_shape(self.shape, expected, is_output=False, since=self.state.fitted_at)

    def _unfitted(self) -> None:
        if not any(isinstance(event, UnfittedUse) for event in self.entry.events):
            self.entry.ask(UnfittedUse(self.place, self.container or self.identity))

    def end(self, result: Any) -> None:
        state = self.state
        if self.name in _FITTING:
            self._fitted()
        elif self.name == "partial_fit":
            # What it has learned from is no longer one set of rows.
            state.forget_fit()
            if self.is_model:
                self._trained_further()
        if self.name in _TRANSFORMING:
            result = _features_in(result)
            if not self.frame.is_pipeline:
                self._transformed(result)
            self._check_output(shape_of(result))
        elif self.name == "fit_resample" and not self.frame.is_pipeline:
            self._resampled(result[0])

    def _fitted(self) -> None:
        state, instance = self.state, self.instance
        state.fitted_on, state.fitted_at, state.input = self.table, self.place, self.shape
        state.output, state.is_tested = None, False
        if self.guard and state.first is None:
            state.first = self.table, self.shape, self.place
        if self.frame.is_pipeline:
            return
        estimators.describe(instance, self.identity)
        state.branches = self.fitter.branches(instance, state, self.data)
        fits = fitting.fits_in(state.branches)
        if (
            not fits
            and self.guard
            and not self.is_model
            and estimators.learned_attributes(instance)
        ):
            fits = [self.fitter.fit(estimators.any_learning(instance), self.data, self.identity)]
            state.branches = (Branch(tuple(fits)),)
        if self.is_model:
            self._trained()
            return
        self.entry.events += fits
        if self.name == "fit" and len(fits) == 1 and not estimators.has_branches(instance):
            fitting.measure_squeeze(fits[0], self.value, getattr(instance, "data_range_", None))

    def _trained(self) -> None:
        if self.container:
            self.identity.name = self.container.name
        target = self.target
        self.identity.clusters = estimators.holds_no_rows_out(self.instance, self.target_value)
        training = self.state.training = Train(self.place, self.identity, self.data, target)
        self.entry.session.has_models = True
        if isinstance(self.instance, BaseSearchCV):
            self._searched(training)
        if self.name == "fit_transform":
            return  # It serves as a step here, as a projection can.
        self.entry.ask(*fitting.training_events(self.instance, training, self.value))

    def _searched(self, training: Train) -> None:
        cross_validated(
            self.entry,
            self.instance.estimator,
            self.data,
            self.target,
            clusters=self.identity.clusters,
        )
        best = getattr(self.instance, "best_estimator_", None)
        if isinstance(best, BaseEstimator) and not isinstance(best, Pipeline):
            state_of(best, self.entry.session, is_guarded=self.is_guarded).training = training

    def _trained_further(self) -> None:
        self.entry.session.has_models = True
        # Online learning may go on to the held-out rows, once it has been scored on them.
        if self.data.rows.role is Role.TRAINING:
            self.identity.clusters = estimators.holds_no_rows_out(self.instance, self.target_value)
            self.entry.ask(Train(self.place, self.identity, self.data, self.target))

    def _transformed(self, result: Any) -> None:
        branches, made = self.state.branches, fingerprint(result)
        events: list[Any] = []
        width = shape_of(result).width
        data = fitting.transformed(self.place, branches, self.data, width, events)
        self.entry.events += events
        if self.state.output is None and fitting.fits_in(branches):
            self.entry.questions += [event for event in events if _scales_an_expansion(event)]
            self._measure_first_output(result)
        given = self.table.fingerprint
        if made is None or (given and made.length != given.length):
            return
        is_changed = given is None or made.key != given.key
        if not is_changed and any(
            fit.operation.effect not in _OFTEN_IDLE for fit in fitting.fits_in(branches)
        ):
            # Whether a copy of other data went through this step too cannot be told either.
            data = data.then(Step(Effect.UNKNOWN), width)
        if is_changed or result is not self.value:
            maker = (self.identity.label, self.place)
            table = Table(made, data, self.table.order, maker, self.table.columns)
            # Values that a step left as they were are no evidence that it was applied.
            self.ledger.remember(table, result, supersede=is_changed)

    def _measure_first_output(self, result: Any) -> None:
        branches = self.state.branches
        fits, summary = fitting.fits_in(branches), profile(result)
        for fit in fits:
            fit.output = summary
        if self.name != "fit_transform":
            return
        if estimators.has_branches(self.instance):
            fitting.measure_branches(self.instance, branches, result)
        else:
            value = result if result is self.value else self.value
            ranges = None if result is self.value else getattr(self.instance, "data_range_", None)
            fitting.measure_squeeze(fits[0], value, ranges)

    def _resampled(self, output: Any) -> None:
        branches, width = self.state.branches, shape_of(output).width
        data = fitting.transformed(self.place, branches, self.data, width, self.entry.events)
        made = Table(fingerprint(output), data, maker=(self.identity.label, self.place))
        self.ledger.remember(made, output)

    def _check_output(self, output: Shape) -> None:
        state = self.state
        is_leaf = not self.frame.is_pipeline
        if self.guard or (is_leaf and (self.is_guarded or _keeps_rows(self.instance, state))):
            width = None if self.is_model else self.declared_width
            # The user's own function may be meant to filter or to aggregate.
            is_free = not self.is_guarded and isinstance(self.instance, FunctionTransformer)
            rows = None if is_free else self.shape.rows
            self._check_shape(output, Shape(rows, width), is_output=True)
            if state.output:
                self._check_shape(output, state.output, is_output=True, since=state.output_at)
        if state.output is None:
            state.output, state.output_at = output._replace(rows=None), self.place

    def _check_shape(
        self, given: Shape, expected: Shape, *, is_output: bool, since: Any = None
    ) -> None:
        if not expected.allows(given):
            subject, maker = self.identity.label, self.table.maker
            self.entry.ask(
                ShapeCheck(self.place, subject, is_output, given, expected, since, maker)
            )


def _features_in(result: Any) -> Any:
    """Given a target, `PLSRegression` and its kin return a pair of tables."""
    is_pair = isinstance(result, tuple) and len(result) == 2
    return result[0] if is_pair and getattr(result[0], "ndim", None) == 2 else result


def _keeps_rows(instance: Any, state: estimators.State) -> bool:
    """Whether a transformer is known to owe one row for each row that it gets."""
    return bool(fitting.fits_in(state.branches)) and type(instance).__name__ != "PatchExtractor"


def _scales_an_expansion(event: Transform) -> bool:
    data: Data = event.input
    return event.step.effect is Effect.SCALE and data.has(Effect.EXPAND)
