"""Seeing a value as data, and making new data from it."""

from collections.abc import Iterator, Sequence

import libcst as cst

from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    GROUPED,
    Collection,
    Const,
    Entries,
    Indexer,
    Instance,
    Items,
    Shape,
    Statistic,
    Symbol,
    Thing,
    Value,
)
from fitlint.lineage.data import Data
from fitlint.lineage.rows import Origin, Rows, Source

_DEEPEST_NESTING = 3
_MOST_PARTS = 32


def new_source(m: Machine, origin: Origin, node: cst.CSTNode | None, label: str = "data") -> Data:
    source = Source(label, origin, m.site(node) if node else None)
    m.unnamed_sources.add(source)
    return Data(Rows.of(source))


def as_table(m: Machine, value: Value, node: cst.CSTNode | None) -> Thing:
    """The value as a thing with data. What is unknown becomes data of unknown origin."""
    if isinstance(value, Indexer):
        value = value.table
    if isinstance(value, Thing):
        if m.data(value) is None:
            # It has been this data on every path, so the change is not one to roll back.
            value.data.content = new_source(m, Origin.UNKNOWN, node)
        return value
    if isinstance(value, Instance) and node and m.has_method(value, "__getitem__"):
        value = examples_of(m, value, node)
    if isinstance(value, Collection) and (data := _gathered(m, value)):
        table = Thing(data)
        table.prediction = next((t.prediction for t in tables_in(m, value) if t.prediction), None)
        return table
    origin = Origin.MADE_UP if isinstance(value, Collection | Const) else Origin.UNKNOWN
    data = m.intern(("rows of", value), lambda: new_source(m, origin, node))
    numbers = (leaf.value for leaf in leaves(m, value) if isinstance(leaf, Const))
    largest = max((each for each in numbers if isinstance(each, int | float)), default=0)
    data.rows.parts[0].source.largest = largest
    return Thing(data)


def as_data(m: Machine, value: Value, node: cst.CSTNode | None) -> Data:
    data = m.data(value) or m.data(as_table(m, value, node))
    assert data is not None
    return data


def examples_of(m: Machine, dataset: Instance, node: cst.CSTNode) -> Items:
    example = m.call_method(dataset, "__getitem__", Call(node, [Symbol.counter()], {}))
    return Items.of(example, exact=False)


def leaves(m: Machine, value: Value, depth: int = _DEEPEST_NESTING) -> Iterator[Value]:
    if not isinstance(value, Collection):
        yield value
    elif depth:
        for each in m.contents(value).values:
            yield from leaves(m, each, depth - 1)


def tables_in(m: Machine, value: Value) -> list[Thing]:
    if isinstance(value, Collection):
        return [leaf for leaf in leaves(m, value) if type(leaf) is Thing and m.data(leaf)]
    return [value] if type(value) is Thing and m.data(value) else []


def carries_anything(m: Machine, value: Value) -> bool:
    return any(isinstance(leaf, Statistic) or m.data(leaf) for leaf in leaves(m, value))


def holds_rows(m: Machine, collection: Collection) -> bool:
    """Whether it is better seen as data than as a collection of other things."""
    return all(isinstance(leaf, Thing | Symbol | Const) for leaf in leaves(m, collection))


def _gathered(m: Machine, collection: Collection) -> Data | None:
    found = [data for table in tables_in(m, collection) if (data := m.data(table))]
    if not found:
        return None
    if not isinstance(collection, Entries):
        return stacked(found)
    values, _, keys = m.contents(collection)
    result = Data(main_one(found).rows)
    for key, value in zip(keys, values, strict=True):
        names = column_names(m, key)
        for table in tables_in(m, value):
            result = result.joined(as_data(m, table, None), frozenset(names) if names else None)
    return result


def main_one(several: Sequence[Data]) -> Data:
    """Of operands that are combined row by row, the one whose rows say the most."""

    def vagueness(data: Data) -> tuple[bool, bool]:
        rows = data.rows
        return rows.comes_from(Origin.MADE_UP), rows.comes_from(Origin.UNKNOWN) and not rows.role

    return several[0] if len(several) == 1 else min(several, key=vagueness)


def side_by_side(several: Sequence[Data]) -> Data:
    main = result = main_one(several)
    for data in several:
        if data is not main:
            result = result.joined(data)
    return result


def stacked(several: Sequence[Data]) -> Data:
    # Empty arrays that results are appended to are no rows.
    real = [data for data in several if not data.rows.comes_from(Origin.MADE_UP) or data.fits]
    rows = Rows.union(data.rows for data in real or several)
    if len(rows.parts) > _MOST_PARTS:  # Rows are compared part by part, in quadratic time.
        rows = Rows(rows.parts[: _MOST_PARTS - 1] + rows.parts[-1:])
    return side_by_side(several)._replace(rows=rows)


def are_opposites(first: Data, second: Data) -> bool:
    """Whether one is training rows and the other held out, so that they cannot lie side by side."""
    ours, theirs = first.rows.role, second.rows.role
    return bool(ours and theirs and ours is not theirs)


def derived(origin: Thing, data: Data, shape: Shape | None = None) -> Thing:
    result = Thing(data, shape or origin.shape)
    result.prediction = origin.prediction
    return result


def column_names(m: Machine, key: Value | None) -> list[str] | None:
    """The columns that a key names, if all of them are known."""
    if isinstance(key, Const):
        return [key.value] if isinstance(key.value, str) else None
    if not isinstance(key, Items) or not (contents := m.contents(key)).exact:
        return None
    names = [each.value for each in contents.values if isinstance(each, Const)]
    is_known = len(names) == len(contents.values) and all(isinstance(n, str) for n in names)
    return names if is_known and names else None


def element(m: Machine, value: Value, node: cst.CSTNode) -> Value:
    """What iterating over it gives."""
    if isinstance(value, Statistic):
        return value
    if isinstance(value, Instance) and m.has_method(value, "__getitem__"):
        return m.contents(examples_of(m, value, node)).values[0]
    if not isinstance(value, Thing) or not (data := m.data(value)):
        return Thing()
    if value.shape in GROUPED:
        return Items.of(Symbol(), Thing(data))
    row = derived(value, data, Shape.ROW)
    row.guesses = value.guesses
    return row


def unpack(m: Machine, value: Value, count: int) -> list[Value]:
    if isinstance(value, Statistic):
        return [value] * count
    if not isinstance(value, Thing) or not (data := m.data(value)):
        return [Thing() for _ in range(count)]
    guesses = value.guesses
    parts = [derived(value, data) for _ in range(count)]
    for position, part in enumerate(parts):
        part.guesses = guesses
        if len(guesses) == count > 1:  # As many came out as went in.
            part.data.content, part.guesses = guesses[position], (guesses[position],)
    return list(parts)


def count(m: Machine, value: Value) -> Symbol:
    data = m.data(value)
    if data is None or (isinstance(value, Thing) and value.shape is Shape.ROW):
        return m.intern(("len", value), Symbol)
    return m.intern(("len", data.rows), lambda: Symbol(terms=frozenset([data.rows])))
