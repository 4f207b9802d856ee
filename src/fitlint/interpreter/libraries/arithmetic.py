"""Operators and functions that work on each value by itself."""

import libcst as cst

from fitlint.interpreter.libraries import combining, masks, scoring, tables
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    GROUPED,
    Collection,
    Entries,
    Function,
    Imported,
    Items,
    Learner,
    Method,
    Shape,
    Statistic,
    Symbol,
    Thing,
    Value,
)
from fitlint.lineage.data import Step
from fitlint.lineage.operations import Effect


def binary(m: Machine, operator: str, left: Value, right: Value, node: cst.CSTNode) -> Value | None:
    first, second = m.data(left), m.data(right)
    if operator == "+" and first and second and tables.are_opposites(first, second):
        return Thing(tables.stacked([first, second]))  # They are lists.
    if operator == "-" and first and second:
        scoring.compare_with_truth(m, [t for t in (left, right) if isinstance(t, Thing)], node)
    effect = Effect.SCALE if operator in ("-", "/", "*") else Effect.IMPUTE
    result = combining.combine(m, [left, right], node, effect)
    if isinstance(result, Thing) and operator in "&|":
        result.mask = masks.joined(m, operator, left, right, node)
    return result


def compute(m: Machine, call: Call, effect: Effect = Effect.IMPUTE) -> Value:
    result = combining.combine(m, call.values, call.node, effect)
    if result is None and isinstance(first := call.get(0), Thing):
        result = combining.combine(m, [tables.as_table(m, first, call.node)], call.node)
    return result or m.intern(("f", call.node, *map(m.token, call.values)), Symbol)


def subtract_or_divide(m: Machine, call: Call) -> Value:
    return compute(m, call, Effect.SCALE)


def where(m: Machine, call: Call) -> Value:
    """With a condition alone, it gives the positions at which that holds."""
    return call.arguments[0] if len(call.arguments) == 1 else compute(m, call)


def same(m: Machine, call: Call) -> Value:
    value = call.get(0, "data", "object", "X", "a")
    if value is None:
        return Thing(tables.as_data(m, Items.of(), call.node))
    if not isinstance(value, Thing | Collection):
        return value
    if isinstance(value, Collection) and not tables.tables_in(m, value):
        if fits := combining.fits_in(m, [value]):
            return Statistic(tuple(fits))
        if not tables.holds_rows(m, value):
            return value
    table = tables.as_table(m, value, call.node)
    result = tables.derived(table, tables.as_data(m, table, call.node))
    result.mask = table.mask
    return result


def fill(m: Machine, call: Call, table: Thing) -> Value:
    filler = call.get(1, "value")
    if not isinstance(filler, Entries) or table.shape is Shape.COLUMN:
        return combining.combine(m, [table, *call.values[1:]], call.node, computes=False) or table
    data = tables.as_data(m, table, call.node)
    values, _, keys = m.contents(filler)
    for key, value in zip(keys, values, strict=True):
        names = tables.column_names(m, key)
        column = Thing(data.pick(names) if names else data)
        filled = combining.combine(m, [column, value], call.node, computes=False) or column
        data = data.joined(tables.as_data(m, filled, None), frozenset(names) if names else None)
    return tables.derived(table, data)


def apply(m: Machine, call: Call, table: Thing, by_value: bool = False) -> Value:
    function = call.get(1, "func", "arg")
    if not isinstance(function, Function | Method | Imported | Learner):
        return compute(m, call)
    data = tables.as_data(m, table, call.node)
    by_column = (
        table.shape in (Shape.TABLE, Shape.GROUPS)
        and not by_value
        and call.constant(2, "axis") not in (1, "columns")
    )
    argument = Thing(data, Shape.COLUMN if by_column else Shape.ROW)
    inner = call.passing(argument)
    if isinstance(extra := call.keywords.get("args"), Items):
        inner.arguments += m.contents(extra).values
    m.repeating += not by_column
    result = m.call(function, inner)
    m.repeating -= not by_column

    shape = Shape.TABLE if table.shape in (*GROUPED, Shape.WINDOWS) else table.shape
    if computed := m.data(result):
        return tables.derived(table, computed._replace(rows=data.rows, column=data.column), shape)
    fits = combining.fits_in(m, [result])
    if table.shape is not Shape.GROUPS:
        # What looked like a column may be a cell that holds a list.
        fits = [fit for fit in fits if fit.input is not data]
    if table.shape is Shape.TABLE and not by_column:
        data = data.pick(())
    data = combining.apply_fits(m, data.then(Step(Effect.COMPUTE)), fits, Effect.IMPUTE, call.node)
    return tables.derived(table, data, shape)


def pipe(m: Machine, call: Call, table: Thing) -> Value:
    function, *rest = call.arguments[1:] or [Thing()]
    return m.call(function, Call(call.node, [table, *rest], call.keywords, call.complete))
