"""Fitting and applying one transformer or sampler."""

from math import comb

from fitlint.catalog.scikit_learn import WIDTH_PARAMETERS
from fitlint.interpreter.libraries import tables
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import Function, Learner, Lesson, Shape, Thing, Value
from fitlint.lineage.data import Data, Fit, Step
from fitlint.lineage.events import Transform, UnfittedUse
from fitlint.lineage.operations import RESAMPLING, Effect, Learning
from fitlint.lineage.rows import Role, Rows

_KEEPS_COLUMNS = (Effect.SCALE, Effect.IMPUTE, *RESAMPLING)
_HIGHEST_DEGREE = 50


def last_fit(m: Machine, learner: Learner) -> Fit | None:
    lesson = m.state.read(learner.lesson)
    return lesson.fit if lesson else None


def fit(
    m: Machine, learner: Learner, call: Call, table: Thing, target: Data | None, adds: bool = False
) -> Fit:
    data, operation = tables.as_data(m, table, call.node), learner.operation
    assert operation is not None
    if table.shape is Shape.ROW and data.rows.role is not Role.HELD_OUT and not adds:
        operation = operation._replace(learning=Learning.NOTHING)  # One image or window.
    if adds and (earlier := last_fit(m, learner)):
        data = data._replace(rows=Rows.union([earlier.rows, data.rows]))
    result = Fit(
        m.place(call.node),
        operation,
        data,
        learner.estimator,
        call.container,
        m.receiver_site(call),
        m.argument_site(call),
    )
    m.emit(result)
    m.maybe_fitted.add(learner.estimator)
    m.state.write(learner.lesson, Lesson(result, target=target))
    return result


def transform(m: Machine, learner: Learner, call: Call, table: Thing) -> Value:
    data, used = tables.as_data(m, table, call.node), last_fit(m, learner)
    if learner.members and isinstance(wrapped := learner.members[0].value, Function):
        return m.call(wrapped, call.passing(Thing(data)))
    if used is None and learner.operation and learner.operation.learning is Learning.NOTHING:
        used = fit(m, learner, call, table, None)
    if used is None:
        _note_missing_fit(m, learner, call)
        return tables.derived(table, data.then(Step(Effect.UNKNOWN)))

    effect, place = used.operation.effect, m.place(call.node)
    # In a pipeline, the order of the steps is written where they are constructed.
    step = Step(effect, used, (call.container and learner.estimator.place) or place)
    before = data if effect in (*_KEEPS_COLUMNS, Effect.ENCODE) else data.flattened()
    output = before.then(step, _width(used, data.width))
    m.emit(Transform(place, step, data, output))
    return tables.derived(table, output)


def _note_missing_fit(m: Machine, learner: Learner, call: Call) -> None:
    estimator = learner.estimator
    made_in_this_run = estimator.place is not None and estimator.place.entry is m.entry
    if made_in_this_run and not m.forgiving and estimator not in m.maybe_fitted:
        m.emit(UnfittedUse(m.place(call.node), call.container or estimator))


def invert(m: Machine, learner: Learner, call: Call, table: Thing) -> Value:
    data, used = tables.as_data(m, table, call.node), last_fit(m, learner)
    undone = next((entry for entry in reversed(data.history) if entry[0].fit is used), None)
    if used is None or undone is None:
        return tables.derived(table, data.then(Step(Effect.UNKNOWN, used)))
    history = tuple(entry for entry in data.history if entry is not undone)
    return tables.derived(table, data._replace(history=history, width=used.input.width))


def _width(used: Fit, width: int | None) -> int | None:
    parameters = used.estimator.parameters if used.estimator else {}
    if used.operation.effect in _KEEPS_COLUMNS:
        return width
    if used.operation.effect is not Effect.EXPAND:
        given = next((parameters[name] for name in WIDTH_PARAMETERS if name in parameters), None)
        return given if type(given) is int else None
    degree = parameters.get("degree", 2)
    if width is None or type(degree) is not int or not 0 <= degree <= _HIGHEST_DEGREE:
        return None
    if parameters.get("interaction_only"):
        products = sum(comb(width, size) for size in range(1, degree + 1))
    else:
        products = comb(width + degree, degree) - 1
    return products + used.operation.adds_constant
