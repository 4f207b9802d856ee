"""Functions and methods that the file defines but never calls, run with unknown arguments."""

from functools import partial

from fitlint.interpreter.language import classes, functions
from fitlint.interpreter.libraries.storage import release
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import Class, Function, Instance, Value
from fitlint.lineage.events import Fate


def enter_all(m: Machine, path: str) -> None:
    _enter_from(m, path, 0)
    m.entry = None


def _enter_from(m: Machine, path: str, start: int) -> None:
    pending, m.definitions[start:] = m.definitions[start:], []
    # Callers tend to stand below their helpers, which then get real arguments.
    for definition in reversed(pending):
        if definition.site.path != path:
            continue
        mark = m.state.mark()
        if isinstance(definition, Class):
            m.state.explore(definition, partial(_enter_methods, m, definition, pending))
        elif definition.owner is None:
            m.state.explore(definition, partial(_enter, m, definition))
        _enter_from(m, path, start)
        m.state.roll_back(mark)


def _enter(m: Machine, function: Function, *arguments: Value) -> bool:
    if function.node not in m.times_entered:
        m.entry = function
        m.effort.start_afresh()
        result = functions.enter(m, function, Call(function.node, [*arguments], {}), False)
        release(m, result, Fate.RETURNED, m.frame.statement)
    return True


def _enter_methods(m: Machine, kind: Class, definitions: list[Function | Class]) -> bool:
    """All on one instance and in the order written, so that each finds what the others left."""
    methods = [each for each in definitions if isinstance(each, Function) and each.owner is kind]
    if all(method.node in m.times_entered for method in methods):
        return True
    m.entry = kind
    m.effort.start_afresh()
    instance: Instance = classes.instantiate(m, kind, Call(kind.site.node, [], {}), False)
    for method in methods:
        receiver = kind if "classmethod" in method.decorators else instance
        arguments = () if "staticmethod" in method.decorators else (receiver,)
        m.state.explore(method, partial(_enter, m, method, *arguments))
    functions.release_leftovers(m, instance.scope)
    return True
