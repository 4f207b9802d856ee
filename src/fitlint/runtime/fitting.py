"""The events of fitting and applying a transformer, whatever it is made of."""

from collections.abc import Sequence
from typing import Any

from fitlint.catalog.scale_sensitivity import RANGE_SCALERS
from fitlint.lineage.data import Data, Estimator, Step
from fitlint.lineage.events import Event, Train
from fitlint.lineage.observations import SensitiveTraining, Squeeze
from fitlint.lineage.operations import Effect, Operation
from fitlint.lineage.places import Place
from fitlint.runtime import estimators
from fitlint.runtime.arrays import numeric_sample
from fitlint.runtime.estimators import Branch, State
from fitlint.runtime.measurements import column_label, extreme_spreads, most_squeezed
from fitlint.runtime.sites import FrameSite
from fitlint.runtime.tables import SeenFit, apply


class Fitter:
    """Makes the fits of one call."""

    def __init__(self, place: Place, site: FrameSite, container: Estimator | None) -> None:
        self._place, self._site, self._container = place, site, container

    def fit(self, operation: Operation, data: Data, estimator: Estimator | None) -> SeenFit:
        site = self._site
        receiver = site.receiver if estimator else None
        return SeenFit(
            self._place, operation, data, estimator, self._container, receiver, site.argument
        )

    def branches(self, instance: Any, state: State, data: Data) -> tuple[Branch, ...]:
        """Read from the structure, because the branches are clones and may run in workers."""
        if estimators.has_branches(instance):
            within = Fitter(self._place, self._site, self._container or state.estimator)
            return tuple(
                within._chain(steps, state, number, whole_columns(data))
                for number, (_, steps) in enumerate(estimators.branches_of(instance))
            )
        operation = estimators.operation_of(instance)
        return (Branch((operation and self.fit(operation, data, state.estimator),)),)

    def _chain(self, steps: Sequence[Any], state: State, number: int, data: Data) -> Branch:
        fits = []
        for position, step in enumerate(steps):
            identity = estimators.describe(step, state.parts.get((number, position)))
            state.parts[number, position] = identity
            operation = estimators.operation_of(step)
            fit = operation and self.fit(operation, data, identity)
            fits.append(fit)
            data = transformed(self._place, [Branch((fit,))], data, None, [])
        return Branch(tuple(fits))


def whole_columns(data: Data) -> Data:
    """Without the steps that reach only some columns, for code that may drop just those."""
    history = tuple(entry for entry in data.history if entry[1] is None)
    if len(history) == len(data.history):
        return data
    return data._replace(history=history).then(Step(Effect.UNKNOWN), data.width)


def transformed(
    place: Place, branches: Sequence[Branch], data: Data, width: int | None, events: list[Event]
) -> Data:
    """The output of a transformer. Without branches, it was fitted out of sight."""
    branches = branches or [Branch((None,))]
    outputs = []
    for branch in branches:
        output = data if len(branches) == 1 else whole_columns(data)
        for fit in branch.fits:
            effect = fit.operation.effect if fit else Effect.UNKNOWN
            if effect in (Effect.UNKNOWN, Effect.COMPUTE):
                output = whole_columns(output)
            event = apply(place, effect, fit, output, width if len(branches) == 1 else None)
            events.append(event)
            output = event.output
        outputs.append(output)
    joined, *others = outputs
    for other in others:
        joined = joined.joined(other)
    return joined._replace(width=width)


def fits_in(branches: Sequence[Branch]) -> list[SeenFit]:
    return [fit for branch in branches for fit in branch.fits if fit]


def measure_squeeze(fit: SeenFit, value: Any, ranges: Any = None) -> None:
    if fit.operation.name in RANGE_SCALERS and (found := most_squeezed(value, ranges)):
        fit.squeeze = Squeeze(fit.place, fit, column_label(value, found[0]), found[1])


def measure_branches(instance: Any, branches: Sequence[Branch], output: Any) -> None:
    """The input of a branch is never seen, but a min-max scaler's output is as squeezed."""
    columns = getattr(instance, "output_indices_", {})
    for (name, steps), branch in zip(estimators.branches_of(instance), branches, strict=True):
        fit = branch.fits[-1] if branch.fits else None
        if fit is None or fit.operation.name not in RANGE_SCALERS or name not in columns:
            continue
        sample = numeric_sample(output)
        low, high = steps[-1].feature_range
        if sample is not None:
            scaled = sample[:, columns[name]]
            if found := most_squeezed(scaled, high - low):
                label = f"column {found[0]} of `{name}`"
                fit.squeeze = Squeeze(fit.place, fit, label, found[1])


def training_events(instance: Any, training: Train, value: Any = None) -> list[Event]:
    sensitivity = estimators.sensitivity_of(instance, training.model.parameters)
    if sensitivity is None:
        return [training]
    data = training.features
    is_just_scaled = [(step.effect, reach) for step, reach in data.history[-1:]] == [
        (Effect.SCALE, None)
    ]
    extremes = None if is_just_scaled else extreme_spreads(value)
    if extremes is None and not any(isinstance(fit, SeenFit) and fit.squeeze for fit in data.fits):
        return [training]
    return [training, SensitiveTraining(training.place, training, sensitivity, extremes)]
