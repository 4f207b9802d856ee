"""Row-wise computation, in which data takes on the fits of the statistics that it meets."""

from collections.abc import Iterable, Sequence

import libcst as cst

from fitlint.interpreter.libraries import tables
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.values import Shape, Statistic, Thing, Value
from fitlint.lineage.data import Data, Fit, Step
from fitlint.lineage.events import Transform
from fitlint.lineage.operations import Effect

_MOST_FITS = 8


def fits_in(m: Machine, values: Iterable[Value]) -> list[Fit]:
    found = (leaf for value in values for leaf in tables.leaves(m, value))
    return list({fit: None for each in found if isinstance(each, Statistic) for fit in each.fits})


def apply_fits(
    m: Machine, data: Data, fits: Iterable[Fit], effect: Effect, node: cst.CSTNode
) -> Data:
    for fit in fits:
        if data.history and data.history[-1][0].fit is fit:
            continue  # One fit's mean and then its spread are one step.
        if fit.estimator is None and fit not in m.applied:
            m.applied.add(fit)  # A statistic is only an event once it is applied.
            m.emit(fit)
        place = m.place(node)
        step = Step(effect, fit, place)
        before, data = data, data.then(step, data.width)
        m.emit(Transform(place, step, before, data))
    return data


def combine(
    m: Machine,
    operands: Sequence[Value],
    node: cst.CSTNode,
    effect: Effect = Effect.IMPUTE,
    computes: bool = True,
) -> Value | None:
    """None if there is neither data nor a statistic among the operands."""
    found = [table for operand in operands for table in tables.tables_in(m, operand)]
    fits = fits_in(m, operands)
    if not found:
        return Statistic(tuple(fits[:_MOST_FITS])) if fits else None
    each_data = [tables.as_data(m, table, node) for table in found]
    data = tables.side_by_side(each_data)
    if fits:
        data = apply_fits(m, data, fits, effect, node)
    elif computes:
        data = data.then(Step(Effect.COMPUTE), data.width)
    shape = next((table.shape for table in found if table.shape is not Shape.ROW), Shape.ROW)
    result = Thing(data, shape)
    result.prediction = next((table.prediction for table in found if table.prediction), None)
    return result
