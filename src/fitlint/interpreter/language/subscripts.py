"""Reading `owner[key]`."""

import libcst as cst

from fitlint.interpreter.language import containers
from fitlint.interpreter.libraries import composites, indexing
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    NONE,
    Collection,
    Imported,
    Indexer,
    Instance,
    Items,
    Learner,
    Slice,
    Statistic,
    Symbol,
    Thing,
    Value,
)

_SUBSCRIPTED_LIKE_CALLS = (".c_", ".r_")


def evaluate_key(m: Machine, node: cst.Subscript) -> Value:
    keys = [_element(m, element.slice) for element in node.slice]
    return keys[0] if len(keys) == 1 else indexing.Axes.of_keys(keys)


def _element(m: Machine, node: cst.BaseSlice) -> Value:
    if isinstance(node, cst.Slice):
        bounds = (node.lower, node.upper, node.step)
        return Slice(*(m.evaluate(bound) if bound else NONE for bound in bounds))
    assert isinstance(node, cst.Index)
    return m.evaluate(node.value)


def subscript(m: Machine, node: cst.Subscript) -> Value:
    return get_item(m, m.evaluate(node.value), evaluate_key(m, node), node)


def get_item(m: Machine, owner: Value, key: Value, node: cst.CSTNode) -> Value:
    if isinstance(owner, Thing | Indexer | Statistic):
        return indexing.get_item(m, owner, key, node)
    if isinstance(owner, Collection):
        return containers.get_item(m, owner, key, node)
    if isinstance(owner, Learner):
        return composites.member_at(m, owner, key)
    if isinstance(owner, Instance) and m.has_method(owner, "__getitem__"):
        return m.call_method(owner, "__getitem__", Call(node, [key], {}))
    if isinstance(owner, Imported) and owner.name.endswith(_SUBSCRIPTED_LIKE_CALLS):
        arrays = key if isinstance(key, Items) else Items.of(key)
        return m.call(owner, Call(node, [arrays], {}))
    unknown = Thing if isinstance(owner, Imported) else Symbol
    return m.intern(("[]", m.token(owner), m.token(key)), unknown)
