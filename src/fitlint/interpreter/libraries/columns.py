"""Functions and methods that add, drop, pick or join columns."""

from fitlint.interpreter.libraries import indexing, tables, writing
from fitlint.interpreter.libraries.selections import complement, extra_selections
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    NONE,
    Const,
    Entries,
    Function,
    Items,
    Shape,
    Statistic,
    Thing,
    Value,
)
from fitlint.lineage.data import Data, Step
from fitlint.lineage.operations import Effect


def drop(m: Machine, call: Call, table: Thing) -> Value:
    data = tables.as_data(m, table, call.node)
    labels = call.get(1, "labels", "columns", "index")
    more = [each for each in call.arguments[2:] if tables.column_names(m, each)]
    if names := tables.column_names(m, Items.of(labels, *more) if labels and more else labels):
        return tables.derived(table, data.drop(names))
    if "columns" in call.keywords or call.constant(2, "axis") in (1, "columns"):
        return rearrange(m, call, table)
    if (gone := m.data(labels)) and len(extra := extra_selections(gone.rows, data.rows)) == 1:
        data = indexing.restricted(m, data, complement(m, next(iter(extra))), call.node)
    return tables.derived(table, data)


def pop(m: Machine, call: Call, table: Thing) -> Value:
    key = call.get(1, "item") or Thing()
    column = indexing.pick_columns(m, table, key, call.node)
    rest = tables.as_data(m, table, call.node).drop(tables.column_names(m, key) or ())
    writing.overwrite(m, table, rest)
    return column


def select(m: Machine, call: Call, table: Thing) -> Value:
    chosen = call.arguments[1:]
    if chosen and all(m.data(each) for each in chosen):
        return Thing(tables.side_by_side([tables.as_data(m, each, None) for each in chosen]))
    key = chosen[0] if len(chosen) == 1 else Items.of(*chosen)
    return indexing.pick_columns(m, table, key, call.node)


def align(m: Machine, call: Call, table: Thing) -> Value:
    return tables.derived(table, indexing.aligned(tables.as_data(m, table, call.node)))


def align_both(m: Machine, call: Call, table: Thing) -> Value:
    other = tables.as_table(m, call.get(1, "other") or table, call.node)
    return Items.of(align(m, call, table), align(m, call, other))


def rearrange(m: Machine, call: Call, table: Thing) -> Value:
    return tables.derived(table, tables.as_data(m, table, call.node).then(Step(Effect.REARRANGE)))


def assign(m: Machine, call: Call, table: Thing) -> Value:
    data = tables.as_data(m, table, call.node)
    expressions = [leaf for each in call.arguments[1:] for leaf in tables.leaves(m, each)]
    named = [((column := m.data(each)) and column.column, each) for each in expressions]
    for name, value in [*named, *call.keywords.items()]:
        if isinstance(value, Function):
            value = m.call(value, call.passing(Thing(data)))
        reach = frozenset([name]) if isinstance(name, str) else None
        data = writing.with_columns(m, data, reach, value, call.node)
    return tables.derived(table, data)


def with_column(m: Machine, call: Call, table: Thing) -> Value:
    reach, value = indexing.reach_of(m, call.get(1, "colName")), call.get(2, "col") or NONE
    data = tables.as_data(m, table, call.node)
    return tables.derived(table, writing.with_columns(m, data, reach, value, call.node))


def insert(m: Machine, call: Call, table: Thing) -> Value:
    key, value = call.get(2, "column") or Thing(), call.get(3, "value") or NONE
    writing.set_item(m, table, key, value, call.node)
    return NONE


def rename(m: Machine, call: Call, table: Thing) -> Value:
    data, mapping = tables.as_data(m, table, call.node), call.get(1, "columns", "mapper")
    if isinstance(mapping, Entries):
        values, _, keys = m.contents(mapping)
        new = {m.token(old): str(m.token(name)) for old, name in zip(keys, values, strict=True)}
        history = tuple(
            (step, reach and frozenset(new.get(name, name) for name in reach))
            for step, reach in data.history
        )
        data = data._replace(history=history)
    return tables.derived(table, data)


def column(m: Machine, call: Call) -> Value:
    if m.subject is None:
        return Thing()
    key = call.arguments[0] if len(call.arguments) == 1 else Items.of(*call.arguments)
    return indexing.get_item(m, m.subject, key, call.node)


def alias(m: Machine, call: Call) -> Value:
    value, name = call.arguments[0], call.get(1)
    if isinstance(value, Statistic) and m.subject:
        empty = Data(tables.as_data(m, m.subject, call.node).rows)
        value = Thing(writing.with_columns(m, empty, None, value, call.node))
    data = tables.as_data(m, value, call.node)
    return Thing(
        data._replace(column=name.value if isinstance(name, Const) else None), Shape.COLUMN
    )


def merge(m: Machine, call: Call) -> Value:
    sides = [side for side in (call.get(0, "left"), call.get(1, "right", "other")) if side]
    if not sides:
        return Thing()
    left, *others = (tables.as_data(m, side, call.node) for side in sides)
    return Thing(left.joined(others[0]) if others else left)
