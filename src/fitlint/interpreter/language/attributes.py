"""Reading and writing `owner.name`."""

import libcst as cst

from fitlint import catalog
from fitlint.interpreter.language import classes
from fitlint.interpreter.language.names import resolved, store
from fitlint.interpreter.libraries import estimators, indexing, writing
from fitlint.interpreter.libraries.naming import named
from fitlint.interpreter.libraries.unseen import lose_sight_of
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.state import Slot
from fitlint.interpreter.values import (
    Class,
    Function,
    Imported,
    Instance,
    Learner,
    Method,
    Statistic,
    Super,
    Symbol,
    Thing,
    Value,
)


def attribute(m: Machine, node: cst.Attribute) -> Value:
    return get_attribute(m, m.evaluate(node.value), node.attr.value, node)


def get_attribute(m: Machine, owner: Value, name: str, node: cst.CSTNode) -> Value:
    if isinstance(owner, Imported):
        return resolved(m, owner.member(name), node)
    if isinstance(owner, Thing):
        return _of_thing(m, owner, name, node)
    if isinstance(owner, Learner):
        if name in catalog.VERBS:
            return Method(owner, name)
        return estimators.get_attribute(m, owner, name)
    if isinstance(owner, Statistic):
        return indexing.attribute_of_statistic(owner, name)
    if isinstance(owner, Instance | Class | Super):
        return _of_object(m, owner, name, node)
    return m.intern((".", m.token(owner), name), Symbol)


def _of_thing(m: Machine, owner: Thing, name: str, node: cst.CSTNode) -> Value:
    if owner.members and name in owner.members and (value := m.state.read(owner.members[name])):
        return value
    if m.data(owner) or name in catalog.ATTRIBUTES:
        return indexing.get_attribute(m, owner, name, node)
    value = named(m, Thing(), name, node)
    _member(owner, name).content = value
    return value


def _member(owner: Thing, name: str) -> Slot[Value]:
    owner.members = owner.members or {}
    return owner.members.setdefault(name, Slot(born=owner.data.born))


def _of_object(m: Machine, owner: Instance | Class | Super, name: str, node: cst.CSTNode) -> Value:
    value = classes.look_up(m, owner, name)
    if isinstance(value, Function) and value.owner is not None:
        if value.decorators & {"property", "cached_property"}:
            return m.call_method(owner, name, Call(node, [], {}))
        return Method(owner, name)
    if value is not None:
        return value
    value = named(m, Thing(), name, node)
    if not isinstance(owner, Super):
        m.state.write(owner.scope.slot(name), value)
    return value


def set_attribute(m: Machine, owner: Value, name: str, value: Value, node: cst.CSTNode) -> None:
    if isinstance(owner, Instance | Class):
        store(m, owner.scope, name, value, node)
    elif isinstance(owner, Thing) and m.data(owner):
        writing.set_attribute(m, owner, name, value, m.frame.statement)
    elif isinstance(owner, Thing):
        m.state.write(_member(owner, name), named(m, value, name, node))
    else:
        lose_sight_of(m, owner)
        lose_sight_of(m, value)
