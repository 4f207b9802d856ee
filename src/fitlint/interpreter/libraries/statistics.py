"""Statistics by hand, and functions that fit and apply in one go."""

from fitlint import catalog
from fitlint.catalog.entries import Entry, Meaning
from fitlint.interpreter.libraries import arithmetic, combining, indexing, storage, tables
from fitlint.interpreter.libraries.construction import parameters_of
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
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

_AXIS_POSITIONS = {"quantiles": 2, "summary": None, "category counts": None}


def statistic(m: Machine, call: Call, operation: Operation) -> Value:
    value = call.get(0, "a", "input")
    if value is None or not (isinstance(value, Thing) or tables.tables_in(m, value)):
        return arithmetic.compute(m, call)
    if isinstance(value, Items) and m.contents(value).exact:
        return arithmetic.compute(m, call)  # Across several arrays, and not across their rows.
    table = tables.as_table(m, value, call.node)
    data = tables.as_data(m, table, call.node)
    if table.shape is Shape.GROUPS:
        return _for_each_group(m, call, data, operation)
    if (
        table.shape in (Shape.ROW, Shape.WINDOWS)
        or table.prediction
        or _is_by_row(m, call, operation)
    ):
        shape = Shape.ROW if table.shape is Shape.ROW else Shape.TABLE
        return tables.derived(table, data.then(Step(Effect.COMPUTE)), shape)
    return Statistic((_fit(m, call, data, operation),))


def _fit(m: Machine, call: Call, data: Data, operation: Operation, grouped: bool = False) -> Fit:
    place, argument = m.place(call.node), m.argument_site(call)
    return Fit(place, operation, data, argument=argument, grouped=grouped)


def _is_by_row(m: Machine, call: Call, operation: Operation) -> bool:
    """An axis that is not known counts as by row, which cannot be wrong."""
    axis = m.token(call.get(_AXIS_POSITIONS.get(operation.name, 1), "axis", "dim"))
    return not (0 in axis if isinstance(axis, tuple) else axis in (None, 0, "index"))


def _for_each_group(m: Machine, call: Call, data: Data, operation: Operation) -> Thing:
    """A table with rows of its own, which only matters once it is mapped or merged back."""
    groups = tables.new_source(m, Origin.UNKNOWN, call.node)
    if data.column is None:
        return Thing(groups)  # Summing up all columns turns each group into one sample.
    fit = _fit(m, call, data, operation, grouped=True)
    return Thing(combining.apply_fits(m, groups, [fit], Effect.IMPUTE, call.node))


def _named_statistic(m: Machine, values: list[Value]) -> Operation | None:
    """The first statistic that is passed by name, as in `agg("mean")` or `transform(np.mean)`."""
    for leaf in (leaf for value in values for leaf in tables.leaves(m, value)):
        if isinstance(leaf, Const | Imported):
            name = leaf.name.rpartition(".")[2] if isinstance(leaf, Imported) else str(leaf.value)
            if (entry := catalog.METHODS.get(name)) and entry.meaning is Meaning.STATISTIC:
                return entry.operation
    return None


def aggregate(m: Machine, call: Call, table: Thing) -> Value:
    operation = _named_statistic(m, call.values[1:])
    if operation is None:
        return storage.describe(m, call)
    if isinstance(plan := call.get(1), Entries) and len(keys := m.contents(plan).keys) == 1:
        table = indexing.pick_columns(m, table, keys[0], call.node)
    return statistic(m, Call(call.node, [table], call.keywords), operation)


def _group_statistic(m: Machine, call: Call, table: Thing) -> Operation | None:
    return _named_statistic(m, call.arguments[1:2]) if table.shape is Shape.GROUPS else None


def apply(m: Machine, call: Call, table: Thing) -> Value:
    if operation := _group_statistic(m, call, table):
        return _for_each_group(m, call, tables.as_data(m, table, call.node), operation)
    return arithmetic.apply(m, call, table)


def apply_keeping_rows(m: Machine, call: Call, table: Thing) -> Value:
    if operation := _group_statistic(m, call, table):
        data = tables.as_data(m, table, call.node)
        fit = _fit(m, call, data, operation, grouped=True)
        return Thing(combining.apply_fits(m, data, [fit], Effect.IMPUTE, call.node))
    return arithmetic.apply(m, call, table)


def fit_and_apply(m: Machine, call: Call, table: Thing, entry: Entry) -> Value:
    operation = catalog.configured(entry, parameters_of(m, call, entry))
    assert operation is not None
    if table.shape is Shape.ROW or table.prediction:
        operation = operation._replace(learning=Learning.NOTHING)
    data = tables.as_data(m, table, call.node)
    fit = _fit(m, call, data, operation)
    return tables.derived(table, combining.apply_fits(m, data, [fit], operation.effect, call.node))
