"""Lists, tuples, sets and dictionaries."""

from collections.abc import Iterable

import libcst as cst

from fitlint.interpreter.libraries import indexing, splitting, tables
from fitlint.interpreter.libraries.naming import named
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    NONE,
    Collection,
    Const,
    Contents,
    Entries,
    Items,
    Slice,
    Splitter,
    Statistic,
    Thing,
    Value,
    is_blank,
)

_MOST_VALUES = 256
_MOST_EXAMPLES = 8


def bounded(contents: Contents) -> Contents:
    """Of a long collection, only some examples are kept."""
    if len(contents.values) <= _MOST_VALUES:
        return contents
    return Contents(contents.values[-_MOST_EXAMPLES:], False, contents.keys[-_MOST_EXAMPLES:])


def iterate(m: Machine, value: Value, node: cst.CSTNode) -> Contents:
    if isinstance(value, Entries):
        contents = m.contents(value)
        return Contents(contents.keys, contents.exact)
    if isinstance(value, Items):
        return m.contents(value)
    if isinstance(value, Splitter):
        return m.contents(splitting.folds(m, value, node))
    return Contents((tables.element(m, value, node),), exact=False)


def append(m: Machine, items: Collection, value: Value) -> None:
    _add(m, items, Contents((value,)))


def extend(m: Machine, items: Items, iterable: Value) -> None:
    _add(m, items, iterate(m, iterable, m.frame.statement))


def _add(m: Machine, items: Collection, more: Contents) -> None:
    old = m.contents(items)
    exact = old.exact and more.exact and not m.repeating
    m.state.write(items.contents, bounded(Contents(old.values + more.values, exact)))


def dictionary(
    m: Machine, pairs: Iterable[tuple[Value, Value]], exact: bool, node: cst.CSTNode
) -> Entries:
    unique = {m.token(key): (key, _named_by(m, key, value, node)) for key, value in pairs}.values()
    keys, values = tuple(key for key, _ in unique), tuple(value for _, value in unique)
    return Entries(bounded(Contents(values, exact, keys)))


def _named_by(m: Machine, key: Value, value: Value, node: cst.CSTNode) -> Value:
    name = key.value if isinstance(key, Const) else None
    return named(m, value, name, node) if isinstance(name, str) and type(value) is Thing else value


def _position(m: Machine, collection: Collection, key: Value) -> int | None:
    values, exact, keys = m.contents(collection)
    if isinstance(collection, Entries):
        tokens, wanted = [m.token(each) for each in keys], m.token(key)
        return tokens.index(wanted) if wanted in tokens else None
    if exact and isinstance(key, Const) and type(key.value) is int:
        return key.value % len(values) if -len(values) <= key.value < len(values) else None
    return None


def get_item(m: Machine, collection: Collection, key: Value, node: cst.CSTNode) -> Value:
    values, exact, keys = m.contents(collection)
    if (position := _position(m, collection, key)) is not None:
        return values[position]
    if isinstance(collection, Entries):
        if isinstance(key, Const) and all(isinstance(each, Const) for each in keys):
            return _named_by(m, key, Thing(), node)
    elif isinstance(key, Slice) and exact and (bounds := _constant_slice(key)):
        return Items.of(*values[bounds])
    elif isinstance(key, Slice | indexing.Axes) or m.data(key):
        if tables.holds_rows(m, collection):
            return indexing.get_item(m, tables.as_table(m, collection, node), key, node)
        if isinstance(key, Slice):
            return Items.of(*values, exact=False)
    return _any_of(m, values, exact)


def _any_of(m: Machine, values: tuple[Value, ...], exact: bool) -> Value:
    """A value to follow where the key is not known."""
    candidates = [value for value in values if not is_blank(value)]
    if exact and len({data.rows for data in map(m.data, candidates) if data}) > 1:
        return Thing()
    return candidates[0 if exact else -1] if candidates else Thing()


def _constant_slice(key: Slice) -> slice | None:
    bounds = [getattr(bound, "value", ...) for bound in (key.start, key.stop, key.step)]
    is_constant = all(bound is None or type(bound) is int for bound in bounds) and bounds[2] != 0
    return slice(*bounds) if is_constant else None


def set_item(
    m: Machine, collection: Collection, key: Value, value: Value, node: cst.CSTNode
) -> None:
    values, exact, keys = m.contents(collection)
    value = _named_by(m, key, value, node)
    if (position := _position(m, collection, key)) is not None:
        values = (*values[:position], value, *values[position + 1 :])
    elif isinstance(collection, Entries):
        values, keys = (*values, value), (*keys, key)
        exact = exact and isinstance(key, Const)
    else:
        values, exact = (value,), False
    m.state.write(collection.contents, bounded(Contents(values, exact, keys)))


def remove(m: Machine, collection: Collection, key: Value) -> None:
    values, exact, keys = m.contents(collection)
    if (position := _position(m, collection, key)) is None:
        exact = False
    else:
        values, keys = (each[:position] + each[position + 1 :] for each in (values, keys))
    m.state.write(collection.contents, Contents(values, exact, keys))


def call_method(m: Machine, collection: Collection, name: str, call: Call) -> Value | None:
    """None for a method that collections do not have."""
    contents, first = m.contents(collection), call.get(0)
    if name == "copy":
        return type(collection)(contents)
    if name == "clear":
        m.state.write(collection.contents, Contents(()))
        return NONE
    if name == "pop":
        key = first or Const(-1)
        value = get_item(m, collection, key, call.node)
        remove(m, collection, key)
        return value
    if isinstance(collection, Entries):
        return _of_dictionary(m, collection, name, call)
    assert isinstance(collection, Items)
    if name in ("append", "add") and first:
        append(m, collection, first)
    elif name in ("extend", "update") and first:
        extend(m, collection, first)
    elif name == "insert" and type(at := call.constant(0)) is int and (new := call.get(1)):
        values = (*contents.values[:at], new, *contents.values[at:])
        m.state.write(collection.contents, contents._replace(values=values))
    elif name in ("remove", "discard") and isinstance(first, Const):
        values = tuple(each for each in contents.values if m.token(each) != first.value)
        m.state.write(collection.contents, contents._replace(values=values))
    elif name in ("remove", "discard", "insert"):
        m.state.write(collection.contents, contents._replace(exact=False))
    elif name not in ("sort", "reverse"):
        return None
    return NONE


def _of_dictionary(m: Machine, entries: Entries, name: str, call: Call) -> Value | None:
    values, exact, keys = m.contents(entries)
    key = call.get(0)
    if name in ("keys", "values"):
        return Items.of(*(keys if name == "keys" else values), exact=exact)
    if name == "items":
        return Items.of(*map(Items.of, keys, values), exact=exact)
    if name == "update":
        pairs: list[tuple[Value, Value]] = [(Const(k), v) for k, v in call.keywords.items()]
        if isinstance(key, Entries):
            pairs += zip(m.contents(key).keys, m.contents(key).values, strict=True)
        elif key is not None:
            pairs.append((Thing(), key if isinstance(key, Statistic) else Thing()))
        for each, value in pairs:
            set_item(m, entries, each, value, call.node)
        return NONE
    if name not in ("get", "setdefault") or key is None:
        return None
    if exact and _position(m, entries, key) is None and (isinstance(key, Const) or not keys):
        if name == "setdefault":
            set_item(m, entries, key, call.get(1) or NONE, call.node)
        return call.get(1) or NONE
    return get_item(m, entries, key, call.node)
