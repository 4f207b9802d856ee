"""Statistics by hand, and functions that fit and apply in one go."""

from fitlint import catalog
from fitlint.catalog.entries import Entry, Meaning
from fitlint.interpreter.libraries import arithmetic, combining, indexing, storage, tables
from fitlint.interpreter.libraries.construction import parameters_of
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    GROUPED,
    Const,
    Entries,
    Imported,
    Items,
    Shape,
    Statistic,
    Thing,
    Value,
)
from fitlint.lineage.data import Data, Fit, Step
from fitlint.lineage.operations import Effect, Learning, Operation
from fitlint.lineage.rows import Origin

_AXIS_POSITIONS = {
    "quantiles": 2,
    "summary": None,
    "category counts": None,
    "norm": 2,
    "corr": None,
    "corrwith": None,
}
_TOTAL = Operation("sum", Learning.VALUES, Effect.IMPUTE, "totals")


def statistic(m: Machine, call: Call, operation: Operation) -> Value:
    value = call.get(0, "a", "input")
    if value is None or not (isinstance(value, Thing) or tables.tables_in(m, value)):
        return arithmetic.compute(m, call)
    if isinstance(value, Items) and (m.contents(value).exact or m.repeating):
        return arithmetic.compute(m, call)  # Across several arrays, or the pieces of one row.
    table = tables.as_table(m, value, call.node)
    data = tables.as_data(m, table, call.node)
    if table.shape in GROUPED:
        return _for_each_group(m, call, table, operation)
    if (
        table.shape in (Shape.ROW, Shape.WINDOWS)
        or table.prediction
        or _is_by_row(m, call, operation)
    ):
        shape = Shape.ROW if table.shape is Shape.ROW else Shape.TABLE
        return tables.derived(table, data.then(Step(Effect.COMPUTE)), shape)
    if operation.name in ("minimum", "maximum") and _are_codes(data):
        operation = operation._replace(learning=Learning.CATEGORIES)
    return Statistic((_fit(m, call, data, operation),))


def _are_codes(data: Data) -> bool:
    return data.column is not None and [step.effect for step in data.steps[-1:]] == [Effect.ENCODE]


def total(m: Machine, call: Call, table: Thing) -> Value:
    if table.shape in GROUPED:
        return _for_each_group(m, call, table, _TOTAL)
    return storage.describe(m, call)  # Nearly always a count, or a part of a metric.


def _fit(m: Machine, call: Call, data: Data, operation: Operation) -> Fit:
    return Fit(m.place(call.node), operation, data, argument=m.argument_site(call))


def _apply_by_group(m: Machine, call: Call, table: Thing, operation: Operation, to: Data) -> Data:
    fit = _fit(m, call, tables.as_data(m, table, call.node), operation)
    fit.grouped, fit.only_of_target = True, table.shape is Shape.SAMPLES or operation is _TOTAL
    return combining.apply_fits(m, to, [fit], Effect.IMPUTE, call.node)


def _is_by_row(m: Machine, call: Call, operation: Operation) -> bool:
    """An axis that is not known counts as by row, which cannot be wrong."""
    axis = m.token(call.get(_AXIS_POSITIONS.get(operation.name, 1), "axis", "dim"))
    return not (0 in axis if isinstance(axis, tuple) else axis in (None, 0, "index"))


def _for_each_group(m: Machine, call: Call, table: Thing, operation: Operation) -> Thing:
    """A table with rows of its own, which only matters once it is mapped or merged back."""
    data, groups = (
        tables.as_data(m, table, call.node),
        tables.new_source(m, Origin.UNKNOWN, call.node),
    )
    if data.column is None and data.width is None:
        return Thing(groups)  # Summing up all columns turns each group into one sample.
    return Thing(_apply_by_group(m, call, table, operation, groups))


def _named_statistic(m: Machine, values: list[Value]) -> Operation | None:
    """The first statistic that is passed by name, as in `agg("mean")` or `transform(np.mean)`."""
    for leaf in (leaf for value in values for leaf in tables.leaves(m, value)):
        if isinstance(leaf, Const | Imported):
            name = leaf.name.rpartition(".")[2] if isinstance(leaf, Imported) else str(leaf.value)
            if (entry := catalog.METHODS.get(name)) and entry.meaning is Meaning.STATISTIC:
                return entry.operation
            if entry and entry.meaning is Meaning.TOTAL:
                return _TOTAL
    return None


def aggregate(m: Machine, call: Call, table: Thing) -> Value:
    operation, plan = _named_statistic(m, call.values[1:]), call.get(1)
    if operation is None or (operation is _TOTAL and table.shape not in GROUPED):
        return storage.describe(m, call)
    if isinstance(plan, Entries):
        table = indexing.pick_columns(m, table, Items.of(*m.contents(plan).keys), call.node)
    result = statistic(m, Call(call.node, [table], call.keywords), operation)
    names = tables.column_names(m, plan) if isinstance(plan, Items) else None
    if (data := m.data(result)) and names and table.shape in GROUPED and _is_one_column(m, table):
        return Thing(Data(data.rows).joined(data, frozenset(names)))
    return result


def _is_one_column(m: Machine, table: Thing) -> bool:
    data = m.data(table)
    return bool(data and data.column and data.width is None)


def _group_statistic(m: Machine, call: Call, table: Thing) -> Operation | None:
    return _named_statistic(m, call.arguments[1:2]) if table.shape in GROUPED else None


def apply(m: Machine, call: Call, table: Thing) -> Value:
    if operation := _group_statistic(m, call, table):
        return _for_each_group(m, call, table, operation)
    return arithmetic.apply(m, call, table)


def apply_keeping_rows(m: Machine, call: Call, table: Thing) -> Value:
    if operation := _group_statistic(m, call, table):
        data = tables.as_data(m, table, call.node)
        return Thing(_apply_by_group(m, call, table, operation, data))
    return arithmetic.apply(m, call, table)


def fit_and_apply(m: Machine, call: Call, table: Thing, entry: Entry) -> Value:
    operation = catalog.configured(entry, parameters_of(m, call, entry))
    assert operation is not None
    if table.shape not in (Shape.TABLE, Shape.COLUMN) or table.prediction:
        operation = operation._replace(learning=Learning.NOTHING)
    data = tables.as_data(m, table, call.node)
    fit = _fit(m, call, data, operation)
    result = combining.apply_fits(m, data, [fit], operation.effect, call.node)
    return tables.derived(table, result, Shape.TABLE if table.shape in GROUPED else None)
