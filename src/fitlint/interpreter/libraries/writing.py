"""Changing a table in place."""

import libcst as cst

from fitlint import catalog
from fitlint.catalog.entries import Attribute
from fitlint.interpreter.libraries import combining, indexing, tables
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.values import Const, Indexer, Shape, Statistic, Symbol, Thing, Value
from fitlint.lineage.data import Data, Reach
from fitlint.lineage.operations import Effect
from fitlint.lineage.rows import Origin


def overwrite(m: Machine, table: Thing, data: Data) -> None:
    m.state.write(table.data, data)
    if table.view_of:
        whole, reach = table.view_of
        overwrite(m, whole, tables.as_data(m, whole, None).joined(data, reach))


def with_columns(
    m: Machine, data: Data, reach: Reach, value: Value, node: cst.CSTNode, replaces: bool = True
) -> Data:
    """The data after a write to the named columns, or to unknown ones."""
    written = [tables.as_data(m, table, node) for table in tables.tables_in(m, value)]
    if fits := combining.fits_in(m, [value]):
        column = data.pick(reach) if reach else data
        written.append(combining.apply_fits(m, column, fits, Effect.IMPUTE, node))
    if written and data.rows.comes_from(Origin.MADE_UP):
        data = data._replace(rows=written[0].rows)  # An empty table is being filled.
    result = data.drop(reach) if reach and replaces else data
    for each in written:
        result = result.joined(each if reach else _spread(each, data), reach)
    return result._replace(column=data.column)


def _spread(value: Data, target: Data) -> Data:
    """The value's new steps may land in any column; those that the target has stay as they are."""
    present = set(target.steps)
    return value._replace(history=tuple((s, None) for s in value.steps if s not in present))


def set_item(
    m: Machine, owner: Thing | Indexer, key: Value, value: Value, node: cst.CSTNode
) -> None:
    if isinstance(owner, Thing) and not m.data(owner) and not tables.carries_anything(m, value):
        return
    table = tables.as_table(m, owner, node)
    rows_key, columns_key = indexing.split_key(m, owner, key)
    replaces = rows_key is None or indexing.is_everything(rows_key)
    reach = indexing.reach_of(m, columns_key)
    data = tables.as_data(m, table, node)
    if isinstance(value, Statistic) and rows_key and _is_one_row(m, rows_key):
        # It fills a gap in its own column, or else it sums up the one sample that this row is.
        own = (fit for fit in value.fits if (reach or {None}) == {fit.input.column})
        value = Statistic(tuple(fit for fit in own if fit.rows.shares_source(data.rows)))
    overwrite(m, table, with_columns(m, data, reach, value, node, replaces))


def _is_one_row(m: Machine, key: Value) -> bool:
    if isinstance(key, Thing):
        return not key.mask and (key.shape is Shape.ROW or not m.data(key))
    return isinstance(key, Const | Symbol)


def set_attribute(m: Machine, table: Thing, name: str, value: Value, node: cst.CSTNode) -> None:
    kind, data = catalog.ATTRIBUTES.get(name), tables.as_data(m, table, node)
    if kind is Attribute.DESCRIPTION and any(fit.grouped for fit in data.fits):
        # New names are given to all columns, and the aggregates are among them.
        reach = indexing.reach_of(m, value)
        history = tuple((s, reach if s.fit and s.fit.grouped else r) for s, r in data.history)
        overwrite(m, table, data._replace(history=history))
    elif kind not in (Attribute.DESCRIPTION, Attribute.INDEX):
        set_item(m, table, Const(name), value, node)
