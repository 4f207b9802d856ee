"""The project's own functions: defining them, and running them with the actual arguments."""

from functools import partial

import libcst as cst

from fitlint.interpreter.language.names import bind, dotted_name
from fitlint.interpreter.libraries import tables
from fitlint.interpreter.libraries.storage import release
from fitlint.interpreter.libraries.unseen import call_unseen
from fitlint.interpreter.machine import Call, Frame, Machine
from fitlint.interpreter.state import Exit, Slot
from fitlint.interpreter.values import (
    NONE,
    Const,
    Contents,
    Entries,
    Function,
    Items,
    Learner,
    Scope,
    Thing,
    Value,
)
from fitlint.lineage.events import Fate
from fitlint.lineage.rows import Origin

_DEEPEST_CALL = 60
_MOST_ENTRIES = 100
"""Of one function. This keeps the work in proportion to the size of the program."""


def define(m: Machine, node: cst.FunctionDef) -> bool:
    function = make(m, node)
    m.definitions.append(function)
    bind(m, node.name.value, function, node.name)
    return True


def make(m: Machine, node: cst.FunctionDef | cst.Lambda) -> Function:
    parameters = node.params
    defaults = {
        parameter.name.value: m.evaluate(parameter.default)
        for parameter in (*positional_parameters(node), *parameters.kwonly_params)
        if parameter.default is not None
    }
    decorators = node.decorators if isinstance(node, cst.FunctionDef) else ()
    names = frozenset((dotted_name(each.decorator) or "").rpartition(".")[2] for each in decorators)
    m.closures.append(m.frame.scope)
    return Function(node, m.site(node), m.frame.scope, defaults, names)


def positional_parameters(node: cst.FunctionDef | cst.Lambda) -> list[cst.Param]:
    return [*node.params.posonly_params, *node.params.params]


def enter(m: Machine, function: Function, call: Call, is_called: bool = True) -> Value:
    """If it is not really called, the arguments that are missing are unknown."""
    if m.effort.is_out_of_patience and not any(map(partial(_is_of_interest, m), call.values)):
        return call_unseen(m, call)
    node = function.node
    entries = m.times_entered[node] = m.times_entered.get(node, 0) + 1
    if entries > _MOST_ENTRIES or len(m.callers) >= _DEEPEST_CALL or function in m.callers:
        return call_unseen(m, call)

    caller, subject = m.frame, m.subject
    chain = (*caller.chain, m.site(call.node)) if is_called else ()
    before = m.state.mark()
    result: Slot[Value] = Slot()
    scope, site = Scope(function.closure), function.site
    frame = m.frame = Frame(scope, site.cell, site.top, site.statement, chain, function, result)
    m.callers.append(function)
    _bind_parameters(m, function, call, is_called)
    start = m.state.mark()
    frame.function_exit = Exit(start)

    falls_through = _run_body(m, node, result)
    if not m.state.arrive(frame.function_exit, falls_through):
        m.state.roll_back(start)
    m.state.conditions = start.conditions
    if isinstance(node, cst.FunctionDef):
        release_leftovers(m, scope)
    m.state.settle(before)
    m.callers.pop()
    m.frame, m.subject = caller, subject
    return frame.yielded or m.state.read(result) or Thing()


def _is_of_interest(m: Machine, value: Value) -> bool:
    for leaf in tables.leaves(m, value):
        data = m.data(leaf)
        is_real = data and (data.fits or data.rows.role or data.rows.comes_from(Origin.LOADED))
        if is_real or isinstance(leaf, Learner):
            return True
    return False


def _run_body(m: Machine, node: cst.FunctionDef | cst.Lambda, result: Slot[Value]) -> bool:
    def give(expression: cst.BaseExpression | None) -> bool:
        m.state.write(result, m.evaluate(expression) if expression else NONE)
        return True

    if isinstance(node, cst.Lambda):
        return m.state.explore(node, partial(give, node.body))
    return m.execute(node.body.body) and give(None)


def _bind_parameters(m: Machine, function: Function, call: Call, is_called: bool) -> None:
    parameters, positional = function.node.params, positional_parameters(function.node)
    given = dict(zip((p.name.value for p in positional), call.arguments, strict=False))
    keywords = dict(call.keywords)
    for parameter in (*positional, *parameters.kwonly_params):
        name = parameter.name.value
        value = given.get(name) or keywords.pop(name, None)
        if value is None:
            value = function.defaults.get(name)
            if isinstance(value, Const | Items) and not (is_called and call.complete):
                value = None
        bind(m, name, value or Thing(), parameter.name)

    exact = is_called and call.complete
    if isinstance(rest := parameters.star_arg, cst.Param):
        values = call.arguments[len(positional) :]
        bind(m, rest.name.value, Items.of(*values, exact=exact), rest.name)
    if options := parameters.star_kwarg:
        contents = Contents(tuple(keywords.values()), exact, tuple(map(Const, keywords)))
        bind(m, options.name.value, Entries(contents), options.name)


def release_leftovers(m: Machine, scope: Scope) -> None:
    for slot in scope.variables.values():
        if type(slot.content) is Thing:
            release(m, slot.content, Fate.LEFT, m.frame.statement)
