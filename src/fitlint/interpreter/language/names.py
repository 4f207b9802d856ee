"""Variables: binding them and looking them up."""

import builtins

import libcst as cst

from fitlint import catalog
from fitlint.interpreter.libraries.naming import named, role_of
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.values import FALSE, NONE, TRUE, Builtin, Imported, Scope, Thing, Value

_KEYWORDS: dict[str, Value] = {"None": NONE, "True": TRUE, "False": FALSE}
_BUILTINS = {name: Builtin(name) for name in (*dir(builtins), "display", "xrange", "exit", "quit")}


def dotted_name(node: cst.CSTNode) -> str | None:
    if type(node) is cst.Name:
        return node.value
    if type(node) is cst.Attribute and type(node.value) in (cst.Name, cst.Attribute):
        owner = dotted_name(node.value)
        return owner and f"{owner}.{node.attr.value}"
    return None


def bind(m: Machine, name: str, value: Value, node: cst.CSTNode) -> None:
    scope = m.frame.scope
    store(m, scope.redirected.get(name, scope), name, value, node)


def store(m: Machine, scope: Scope, name: str, value: Value, node: cst.CSTNode) -> None:
    m.state.write(scope.slot(name), named(m, value, name, node))


def look_up(m: Machine, node: cst.Name) -> Value:
    name = node.value
    scope: Scope | None = m.frame.scope
    while scope is not None:
        slot = scope.variables.get(name)
        if slot is not None and (value := m.state.read(slot)) is not None:
            return resolved(m, value, node) if type(value) is Imported else value
        scope = scope.redirected.get(name, scope.parent)
    return _KEYWORDS.get(name) or _undefined(m, node)


def resolved(m: Machine, imported: Imported, node: cst.CSTNode) -> Value:
    if imported.is_library:
        return imported
    value = m.resolve(imported)
    name = imported.name.rpartition(".")[2]
    if value is imported and role_of(name):
        return m.intern(m.token(imported), lambda: named(m, Thing(), name, node))
    return value


def _undefined(m: Machine, node: cst.Name) -> Value:
    name, module = node.value, m.frame.scope.module
    if name in _BUILTINS:
        return _BUILTINS[name]
    if module.stars and (value := m.from_stars(module, name)):
        return m.resolve(value) if isinstance(value, Imported) else value
    if customary := catalog.customary_meaning(name):
        return Imported(customary)
    value = named(m, Thing(), name, node)
    m.state.write(module.slot(name), value)
    return value
