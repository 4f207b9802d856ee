"""Statements. Each handler returns whether control goes on to the next one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import libcst as cst

from fitlint.interpreter.language import assignment, classes, functions, loops, operators
from fitlint.interpreter.language.names import bind, dotted_name
from fitlint.interpreter.libraries.storage import show
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.values import NONE, Imported, Thing

_ENDS_THE_PROGRAM = {"exit", "quit", "sys.exit"}


def execute(m: Machine, block: Sequence[cst.CSTNode]) -> bool:
    frame = m.frame
    outer = frame.statement
    continues = True
    for statement in block:
        if type(statement) is cst.SimpleStatementLine:
            continues = execute(m, statement.body)
        else:
            frame.statement = statement
            m.effort.statements += 1
            continues = m.state.explore(statement, partial(HANDLERS[type(statement)], m, statement))
        if not continues:
            break
    frame.statement = outer
    return continues


def _expression(m: Machine, node: cst.Expr) -> bool:
    expression = node.value
    if type(expression) is cst.SimpleString:
        return True
    value = m.evaluate(expression)
    if m.frame.function is None:
        show(m, value, expression)
    return not (type(expression) is cst.Call and dotted_name(expression.func) in _ENDS_THE_PROGRAM)


def _if(m: Machine, node: cst.If) -> bool:
    def otherwise() -> bool:
        if isinstance(node.orelse, cst.Else):
            return m.execute(node.orelse.body.body)
        return node.orelse is None or m.execute((node.orelse,))

    return operators.branch(m, m.evaluate(node.test), partial(m.execute, node.body.body), otherwise)


def _match(m: Machine, node: cst.Match) -> bool:
    subject = m.evaluate(node.subject)

    def from_case(index: int) -> bool:
        if index == len(node.cases):
            return True
        case = node.cases[index]
        pattern, run = case.pattern, partial(m.execute, case.body.body)
        if isinstance(pattern, cst.MatchAs) and not pattern.pattern and not case.guard:
            if pattern.name:
                bind(m, pattern.name.value, subject, pattern)
            return run()
        if isinstance(pattern, cst.MatchValue | cst.MatchSingleton) and not case.guard:
            test = operators.compare(m, "==", subject, m.evaluate(pattern.value), pattern)
        else:
            test = Thing()
        return operators.branch(m, test, run, partial(from_case, index + 1))

    return from_case(0)


def _for(m: Machine, node: cst.For) -> bool:
    iterable = m.evaluate(node.iter)
    continues = loops.for_each(m, iterable, node.target, partial(m.execute, node.body.body))
    return continues and _loop_else(m, node)


def _while(m: Machine, node: cst.While) -> bool:
    if operators.truth(m, m.evaluate(node.test)) is not False:
        with loops.repeating(m):
            continues, _ = loops.one_round(m, partial(m.execute, node.body.body))
        if not continues:
            return False
    return _loop_else(m, node)


def _loop_else(m: Machine, node: cst.For | cst.While) -> bool:
    if node.orelse is None:
        return True
    return m.state.branch(Thing(), partial(m.execute, node.orelse.body.body), lambda: True)


def _try(m: Machine, node: cst.Try | cst.TryStar) -> bool:
    def attempt() -> bool:
        m.forgiving += bool(node.handlers)
        continues = m.execute(node.body.body)
        m.forgiving -= bool(node.handlers)
        return continues and (node.orelse is None or m.execute(node.orelse.body.body))

    # Handlers are checked, but the program is followed on as if nothing was raised.
    frame, mark = m.frame, m.state.mark()
    exits = frame.function_exit, frame.round_exit, frame.has_broken
    frame.function_exit = frame.round_exit = None
    m.forgiving += 1
    for handler in node.handlers:
        m.state.conditions |= {(handler, True)}
        m.execute(handler.body.body)
        m.state.roll_back(mark)
    m.forgiving -= 1
    frame.function_exit, frame.round_exit, frame.has_broken = exits

    raises = any(_is_raise(statement) for statement in node.body.body)
    continues = attempt() or raises
    return continues and (node.finalbody is None or m.execute(node.finalbody.body.body))


def _is_raise(statement: cst.CSTNode) -> bool:
    return isinstance(statement, cst.SimpleStatementLine) and type(statement.body[0]) is cst.Raise


def _with(m: Machine, node: cst.With) -> bool:
    for item in node.items:
        value = m.evaluate(item.item)
        if item.asname:
            assignment.assign(m, item.asname.name, value)
    m.forgiving += 1  # The context may expect an error, as in a test.
    continues = m.execute(node.body.body)
    m.forgiving -= 1
    return continues


def _return(m: Machine, node: cst.Return) -> bool:
    value, frame = m.evaluate(node.value) if node.value else NONE, m.frame
    if frame.result is not None and frame.function_exit is not None:
        m.state.write(frame.result, value)
        m.state.jump(frame.function_exit)
    return False


def _leave_round(m: Machine, node: cst.Break | cst.Continue) -> bool:
    frame = m.frame
    if frame.round_exit is not None:
        is_certain = m.state.conditions is frame.round_exit.mark.conditions
        frame.has_broken |= is_certain and isinstance(node, cst.Break)
        m.state.jump(frame.round_exit)
    return False


def _import(m: Machine, node: cst.Import) -> bool:
    for alias in node.names:
        name = dotted_name(alias.name) or ""
        if alias.asname is None:
            name = name.partition(".")[0]
        bind(m, _alias_of(alias, name), Imported(name, m.frame.cell.path), alias)
    return True


def _import_from(m: Machine, node: cst.ImportFrom) -> bool:
    name = dotted_name(node.module) if node.module else ""
    module = Imported(name or "", m.frame.cell.path, len(node.relative))
    if isinstance(node.names, cst.ImportStar):
        m.frame.scope.module.stars.append(module)
        return True
    for alias in node.names:
        name = dotted_name(alias.name) or ""
        bind(m, _alias_of(alias, name), module.member(name), alias)
    return True


def _alias_of(alias: cst.ImportAlias, name: str) -> str:
    return (alias.asname and dotted_name(alias.asname.name)) or name


def _redirect(m: Machine, node: cst.Global | cst.Nonlocal) -> bool:
    scope = m.frame.scope
    for name in (item.name.value for item in node.names):
        owner = scope.module if isinstance(node, cst.Global) else scope.parent or scope
        while name not in owner.variables and owner.parent:
            owner = owner.parent
        if owner is not scope:
            scope.redirected[name] = owner
    return True


def _no_effect(m: Machine, node: cst.CSTNode) -> bool:
    return True


# Syntax that is newer than this table is passed over. A test checks that libcst has none.
HANDLERS: dict[type, Callable[[Machine, Any], bool]] = defaultdict(
    lambda: _no_effect,
    {
        cst.Expr: _expression,
        cst.Assign: assignment.plain,
        cst.AnnAssign: assignment.annotated,
        cst.AugAssign: assignment.augmented,
        cst.Del: assignment.delete,
        cst.If: _if,
        cst.Match: _match,
        cst.For: _for,
        cst.While: _while,
        cst.Try: _try,
        cst.TryStar: _try,
        cst.With: _with,
        cst.Return: _return,
        cst.Break: _leave_round,
        cst.Continue: _leave_round,
        cst.Raise: lambda m, node: False,
        cst.Import: _import,
        cst.ImportFrom: _import_from,
        cst.LazyImport: _import,
        cst.LazyImportFrom: _import_from,
        cst.Global: _redirect,
        cst.Nonlocal: _redirect,
        cst.FunctionDef: functions.define,
        cst.ClassDef: classes.define,
        cst.Assert: _no_effect,
        cst.Pass: _no_effect,
        cst.TypeAlias: _no_effect,
    },
)
