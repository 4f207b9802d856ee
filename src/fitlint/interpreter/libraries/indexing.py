"""Reading rows and columns of a table: by key, by position and as attributes."""

from collections import deque
from collections.abc import Hashable

import libcst as cst

from fitlint import catalog
from fitlint.catalog.entries import Attribute
from fitlint.interpreter.libraries import combining, storage, tables
from fitlint.interpreter.libraries.naming import named, names_indices, role_of, side_by_name
from fitlint.interpreter.libraries.selections import Range, extra_selections
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.values import (
    NONE,
    Const,
    Contents,
    Indexer,
    Items,
    Positions,
    Shape,
    Slice,
    Statistic,
    Symbol,
    Thing,
    Value,
    span_among,
)
from fitlint.lineage.data import Data, Step
from fitlint.lineage.events import Split
from fitlint.lineage.operations import Effect
from fitlint.lineage.rows import Origin, Rows, Selection, Side

INDEX = "<index>"
"""The column name of a table's row labels."""
_RECENT_PICKS = 4


class Axes(Items):
    """A key with one part for each axis, as in `table[rows, columns]`."""

    __slots__ = ()

    @staticmethod
    def of_keys(keys: list[Value]) -> "Axes":
        return Axes(Contents(tuple(keys)))


def get_item(
    m: Machine, owner: Thing | Indexer | Statistic, key: Value, node: cst.CSTNode
) -> Value:
    if isinstance(owner, Statistic):
        return combining.combine(m, [owner, key], node) or owner
    if isinstance(owner, Thing) and (member := _member_of_unknown(m, owner, key, node)):
        return member
    table = tables.as_table(m, owner, node)
    rows_key, columns_key = split_key(m, owner, key)
    result = pick_rows(m, table, rows_key, node) if rows_key else table
    if columns_key and not is_everything(columns_key):
        result = pick_columns(m, result, columns_key, node)
        result.view_of = (table, reach_of(m, columns_key))
    return result if result is not table else tables.derived(table, tables.as_data(m, table, node))


def _member_of_unknown(m: Machine, owner: Thing, key: Value, node: cst.CSTNode) -> Value | None:
    """An unknown object may as well be a dictionary or a tuple of different tables."""
    data = m.data(owner)
    if data is None and isinstance(key, Statistic):
        return key
    if not isinstance(key, Const):
        return owner if owner.mask else None
    if isinstance(key.value, str):
        is_unknown = data is None or (data.rows.comes_from(Origin.UNKNOWN) and not data.rows.role)
        if not (is_unknown and role_of(key.value)):
            return None
    elif data is not None:
        return owner if owner.mask else None
    return m.intern((owner, key.value), lambda: named(m, Thing(), str(key.value), node))


def split_key(m: Machine, owner: Value, key: Value) -> tuple[Value | None, Value | None]:
    """The part of the key that picks rows, and the part that picks columns."""
    if isinstance(key, Axes):
        first, second, *_ = m.contents(key).values
        return first, second
    is_position = isinstance(key, Const) and type(key.value) is int
    is_position |= _span_of(m, key) is not None
    picks_rows = isinstance(owner, Indexer) or isinstance(key, Slice) or _picks_rows(m, key)
    return (key, None) if picks_rows or is_position else (None, key)


def _span_of(m: Machine, key: Value) -> tuple[Hashable, Hashable] | None:
    if isinstance(key, Slice):
        is_window = span_among([key.start]) and span_among([key.stop])
        return span_among([key.stop]) if is_window else None
    return span_among(m.contents(key).values if isinstance(key, Items) else [key])


def _picks_rows(m: Machine, key: Value) -> bool:
    if not isinstance(key, Thing) or not (data := m.data(key)):
        return False
    is_index = data.column == INDEX or data.rows.comes_from(Origin.MADE_UP)
    return bool(key.mask or is_index or names_indices(data.rows.parts[0].source.label))


def is_everything(key: Value) -> bool:
    if isinstance(key, Slice):
        return key.start is NONE and key.stop is NONE
    return isinstance(key, Const) and key.value in (None, ...)


def reach_of(m: Machine, key: Value | None) -> frozenset[str] | None:
    names = tables.column_names(m, key)
    return frozenset(names) if names else None


def pick_columns(m: Machine, table: Thing, key: Value, node: cst.CSTNode) -> Thing:
    data = tables.as_data(m, table, node)
    if not isinstance(key, Slice) and not (isinstance(key, Thing) and key.mask):
        data = aligned(data)
    shape = table.shape
    if names := tables.column_names(m, key):
        data = data.pick(names)
        if isinstance(key, Const):
            data = data._replace(width=None)
            shape = Shape.COLUMN if shape is Shape.TABLE else shape
    else:
        data = chosen_by(m, data, key, node)
        data = data.then(Step(Effect.REARRANGE))._replace(column=None)
    return tables.derived(table, data, shape)


def chosen_by(m: Machine, data: Data, key: Value, node: cst.CSTNode) -> Data:
    """The choice of columns carries the fits that made it."""
    selectors = [
        fit for fit in combining.fits_in(m, [key]) if fit.operation.effect is Effect.SELECT
    ]
    return combining.apply_fits(m, data, selectors, Effect.SELECT, node)


def aligned(data: Data) -> Data:
    """Dummy columns that are then picked or ordered by name have no codes left to shift."""
    if not data.has(Effect.ENCODE):
        return data
    history = tuple(
        (step, reach)
        for step, reach in data.history
        if not (step.effect is Effect.ENCODE and step.fit and not step.fit.estimator and not reach)
    )
    return data._replace(history=history)


def pick_rows(m: Machine, table: Thing, key: Value, node: cst.CSTNode) -> Thing:
    data = tables.as_data(m, table, node)
    key = key.bounds if isinstance(key, Positions) else key
    if (span := _span_of(m, key)) and table.shape is not Shape.ROW:
        return _window(m, table, key, span, node)
    if isinstance(key, Slice):
        return table if is_everything(key) else _slice(m, table, key, node)
    if isinstance(key, Const | Symbol):
        return table if is_everything(key) else tables.derived(table, data, Shape.ROW)
    chosen = m.data(key)
    if not isinstance(key, Thing) or chosen is None:
        result = tables.derived(table, data)
        result.guesses = (data,)
        return result
    if key.mask:
        storage.show(m, key, node)  # What only decides which rows stay is no feature.
    label = chosen.rows.parts[0].source.label
    selections = {key.mask} if key.mask else extra_selections(chosen.rows, data.rows)
    if not selections and names_indices(label) and role_of(label):
        return tables.derived(table, side_by_name(m, data, label, node))
    for selection in selections:
        data = restricted(m, data, selection, node)
    return tables.derived(table, data, Shape.ROW if key.shape is Shape.ROW else None)


def restricted(m: Machine, data: Data, selection: Selection, node: cst.CSTNode) -> Data:
    if isinstance(selection, Side):
        m.emit(Split(m.place(node), selection.cut, data))
    recent: deque[Selection] = m.intern(("picks", data.rows), lambda: deque(maxlen=_RECENT_PICKS))
    for other in recent:
        if selection.is_apart_from(other):
            selection.is_paired = other.is_paired = True
    recent.append(selection)
    return data._replace(rows=data.rows.select(selection))


def _slice(m: Machine, table: Thing, key: Slice, node: cst.CSTNode) -> Thing:
    data = tables.as_data(m, table, node)
    if table.shape is Shape.ROW:
        return tables.derived(table, data)
    start, stop = m.token(key.start) or None, m.token(key.stop)
    stop = _unless_the_end(m, table, stop)
    if rows := _joined_tables_between(data.rows, start, stop):
        return tables.derived(table, data._replace(rows=rows))
    return tables.derived(
        table, _between(m, data, start, stop, bool(span_among([start, stop])), node)
    )


def _unless_the_end(m: Machine, table: Thing, stop: Hashable) -> Hashable:
    return None if stop is tables.count(m, table) else stop


def _window(
    m: Machine, table: Thing, key: Value, span: tuple[Hashable, Hashable], node: cst.CSTNode
) -> Thing:
    """One of the rows or windows that a loop steps through, which all lie within its bounds."""
    data = tables.as_data(m, table, node)
    rows = _between(m, data, span[0], _unless_the_end(m, table, span[1]), True, node).rows
    if isinstance(key, Slice):
        window = _between(m, data, m.token(key.start), m.token(key.stop), True, node).rows
        for selection in extra_selections(window, data.rows):
            rows = rows.select(selection)
    return tables.derived(table, data._replace(rows=rows), Shape.ROW)


def _between(
    m: Machine, data: Data, start: Hashable, stop: Hashable, moves: bool, node: cst.CSTNode
) -> Data:
    if start is None and stop is None:
        return data
    key = (data.rows, start, stop, moves)
    return restricted(m, data, m.intern(key, lambda: Range(m.site(node), *key)), node)


def _joined_tables_between(rows: Rows, start: object, stop: object) -> Rows | None:
    """Where joined tables are cut at the length of one of them, the tables that come out."""
    parts = rows.parts

    def boundary(bound: object, otherwise: int) -> int | None:
        if bound is None:
            return otherwise
        counts = bound.terms if isinstance(bound, Symbol) and not bound.span else frozenset()
        seams = (i for i in range(1, len(parts)) if {Rows(parts[:i]), Rows(parts[i:])} & counts)
        return next(seams, None)

    first, last = boundary(start, 0), boundary(stop, len(parts))
    return Rows(parts[first:last]) if first is not None and last and first < last else None


def get_attribute(m: Machine, table: Thing, name: str, node: cst.CSTNode) -> Value:
    kind = catalog.ATTRIBUTES.get(name)
    if kind is Attribute.DESCRIPTION:
        return Thing()
    data = tables.as_data(m, table, node)
    if kind is Attribute.SHAPE:
        return Items.of(tables.count(m, table), Symbol())
    if kind is Attribute.INDEX:
        return Thing(Data(data.rows, column=INDEX), Shape.COLUMN)
    if kind is Attribute.INDEXER:
        return Indexer(table)
    if kind is Attribute.VALUES:
        result = tables.derived(table, data)
        result.mask, result.view_of = table.mask, (table, None)
        return result
    if table.shape is Shape.COLUMN:  # As in `column.dt.year`.
        return tables.derived(table, data._replace(column=f"{data.column}.{name}"))
    return get_item(m, table, Const(name), node)


def attribute_of_statistic(statistic: Statistic, name: str) -> Value:
    kind = catalog.ATTRIBUTES.get(name)
    return Thing() if kind in (Attribute.DESCRIPTION, Attribute.SHAPE) else statistic
