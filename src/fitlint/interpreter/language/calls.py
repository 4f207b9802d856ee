"""Calls: evaluating their arguments, and finding out who answers them."""

from pathlib import PurePath

import libcst as cst

from fitlint import catalog
from fitlint.interpreter.language import builtins, classes, containers, functions, operators
from fitlint.interpreter.language.attributes import get_attribute
from fitlint.interpreter.libraries import dispatch, estimators
from fitlint.interpreter.libraries.unseen import call_unseen
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    Builtin,
    Class,
    Collection,
    Const,
    Entries,
    Function,
    Imported,
    Instance,
    Learner,
    Method,
    Super,
    Symbol,
    Thing,
    Value,
)

_GIVE_ROWS = ("split", "splitlines", "readlines")
"""Of texts, and of open files, which are known by their paths."""


def call(m: Machine, node: cst.Call) -> Value:
    func = node.func
    if type(func) is not cst.Attribute:
        callee = m.evaluate(func)
        return call_value(m, callee, _arguments(m, node))
    receiver, outer = m.evaluate(func.value), m.subject
    if type(receiver) is Thing and (outer is None or receiver.view_of is None):
        m.subject = receiver
    arguments = _arguments(m, node)
    m.subject = outer
    return call_method(m, receiver, func.attr.value, arguments)


def _arguments(m: Machine, node: cst.Call) -> Call:
    result = Call(node, [], {})
    for argument in node.args:
        value = m.evaluate(argument.value)
        if argument.keyword is not None:
            result.keywords[argument.keyword.value] = value
        elif not argument.star:
            result.arguments.append(value)
        elif argument.star == "*":
            contents = containers.iterate(m, value, argument)
            result.arguments += contents.values
            result.complete &= contents.exact
        elif isinstance(value, Entries):
            values, exact, keys = m.contents(value)
            pairs = zip(keys, values, strict=True)
            result.keywords |= {str(k.value): v for k, v in pairs if isinstance(k, Const)}
            result.complete &= exact
        else:
            result.complete = False
    return result


def call_value(m: Machine, callee: Value, call: Call) -> Value:
    if isinstance(callee, Builtin):
        return builtins.call_builtin(m, callee.name, call)
    if isinstance(callee, Imported):
        if callee.name in builtins.STANDARD_LIBRARY:
            return builtins.call_builtin(m, callee.name, call)
        entry = m.declaration_of(callee.name) or catalog.entry_of(callee.name)
        return dispatch.call_function(m, callee.name, entry, call)
    if isinstance(callee, Function | Class):
        if any(m.declared) and (entry := m.declaration_of(name := _qualified_name(callee))):
            return dispatch.call_function(m, name, entry, call)
        if isinstance(callee, Function):
            return functions.enter(m, callee, call)
        return classes.instantiate(m, callee, call)
    if isinstance(callee, Method):
        return call_method(m, callee.receiver, callee.name, call)
    if isinstance(callee, builtins.Partial):
        bound = callee.bound
        whole = Call(call.node, bound.arguments + call.arguments, bound.keywords | call.keywords)
        return call_value(m, callee.function, whole)
    if isinstance(callee, Instance):
        return classes.call_instance(m, callee, call)
    if isinstance(callee, Learner):
        return estimators.call_directly(m, callee, call)
    return call_unseen(m, call)


def _qualified_name(definition: Function | Class) -> str:
    node = definition.site.node
    name = node.name.value if isinstance(node, cst.FunctionDef | cst.ClassDef) else "<lambda>"
    return f"{PurePath(definition.site.path).stem}.{name}"


def call_method(m: Machine, receiver: Value, name: str, call: Call) -> Value:
    if isinstance(receiver, Imported):
        return call_value(m, get_attribute(m, receiver, name, call.node), call)
    if isinstance(receiver, Instance | Class | Super):
        return classes.call_method(m, receiver, name, call)
    if isinstance(receiver, Const | Symbol) and name not in catalog.VERBS:
        if name == "format":
            return operators.joined_text(m, [receiver, *call.values])
        if name == "join" and call.values and not isinstance(call.values[0], Const | Symbol):
            return dispatch.call_function(m, name, catalog.METHODS["copy"], call)
        result_type = Thing if name in _GIVE_ROWS else Symbol
        return m.intern((name, m.token(receiver), *map(m.token, call.values)), result_type)
    result = None
    if isinstance(receiver, Collection):
        result = containers.call_method(m, receiver, name, call)
    return result or dispatch.call_method(m, receiver, name, call)
