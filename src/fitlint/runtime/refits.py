"""Catches a fit on held-out rows before it overwrites the fit on the training rows."""

from typing import Any

from fitlint.lineage.data import Data, Estimator, Fit, Step
from fitlint.lineage.events import Evaluate, Train
from fitlint.lineage.observations import Shape
from fitlint.lineage.operations import Learning, Operation
from fitlint.lineage.places import Place
from fitlint.lineage.rows import Origin, Role, Rows, Source
from fitlint.rules.holdouts import is_held_out
from fitlint.rules.rule import Finding
from fitlint.runtime import estimators
from fitlint.runtime.estimators import State
from fitlint.runtime.fitting import Fitter
from fitlint.runtime.matching import is_apart
from fitlint.runtime.session import judge
from fitlint.runtime.slices import sources_of
from fitlint.runtime.tables import SeenSource, Table

Earlier = tuple[Place, Rows, Rows]
"""The fit that is about to be lost, its rows, and the rows of the new fit."""


def on_held_out_rows(state: State, table: Table) -> Earlier | None:
    """`watch`'s test: a split or a declaration says that the new rows are held out."""
    if state.fitted_on is None or state.fitted_at is None:
        return None
    before, now = state.fitted_on.data.rows, table.data.rows
    if now.role is Role.HELD_OUT and before.role is not Role.HELD_OUT and is_held_out(now, before):
        return state.fitted_at, before, now
    return None


def on_disjoint_rows(state: State, table: Table, value: Any, shape: Shape) -> Earlier | None:
    """`guard`'s test: the new rows are not those of the first fit."""
    if state.first is None:
        return None
    first, first_shape, place = state.first
    before, now = first.data.rows, table.data.rows
    overlap = now.overlaps(before)
    if overlap is False:
        # The training rows of one fold can be the held-out rows of another.
        return None if now.role is Role.TRAINING and _in_folds(now) else (place, before, now)
    if overlap or not first_shape._replace(rows=None).allows(shape):
        return None
    if _in_folds(now) or not _share_no_values(first, table, value):
        return None
    before, now = (Rows.of(Source(name, Origin.LOADED)) for name in ("first", "second"))
    return place, before, now


def _in_folds(rows: Rows) -> bool:
    return any(side.cut.folds for part in rows.parts for side in part.sides)


def _share_no_values(first: Table, table: Table, value: Any) -> bool:
    if first.data.fits == table.data.fits and first.fingerprint and table.fingerprint:
        return is_apart(value, table.fingerprint, first.fingerprint)
    # Other fits make other values of the same rows, so their sources decide.
    return all(
        isinstance(new, SeenSource) and old in new.apart_from
        for new in sources_of(table.data)
        for old in sources_of(first.data)
    )


def refit_findings(instance: Any, state: State, fitter: Fitter, earlier: Earlier) -> list[Finding]:
    """What the rules would say if the two fits prepared the two sides of an evaluation."""
    place, before, now = earlier
    operation, identity = _most_learned(instance), state.estimator
    old = Fit(place, operation, Data(before), identity)
    new = fitter.fit(operation, Data(now), identity)
    learned, given = (fit.input.then(Step(operation.effect, fit)) for fit in (old, new))
    training = Train(new.place, Estimator("a model"), learned)
    findings = [f for f in judge([Evaluate(new.place, training, given)]) if f.leak]
    if not estimators.is_model(instance):
        return findings
    advice = "call `predict` or `score` on the test rows; for a separate model, use `clone`"
    harm = "forgets the training rows, and learns the held-out ones"
    return [finding._replace(label=harm, help=advice) for finding in findings]


def _most_learned(instance: Any) -> Operation:
    steps = estimators.steps_of(instance)
    if estimators.has_branches(instance):
        steps = [step for _, branch in estimators.branches_of(instance) for step in branch]
    operations = [estimators.operation_of(s) or estimators.any_learning(s) for s in steps]
    order = list(Learning)
    unknown = estimators.any_learning(instance)
    return max(operations, key=lambda operation: order.index(operation.learning), default=unknown)
