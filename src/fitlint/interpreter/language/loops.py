"""Loops. A short one over known values is run round by round; any other is run once."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import libcst as cst

from fitlint.interpreter.language import assignment, containers, operators
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.state import Action, Exit
from fitlint.interpreter.values import (
    Collection,
    Contents,
    Entries,
    Items,
    Scope,
    Symbol,
    Value,
    is_blank,
)

_MOST_ROUNDS = 24
_MOST_NESTED_ROUNDS = 64
_MOST_IDLE_STATEMENTS = 12
_MOST_STATEMENTS = 150

_Comprehension = cst.ListComp | cst.SetComp | cst.DictComp | cst.GeneratorExp


@contextmanager
def repeating(m: Machine, is_repeating: bool = True) -> Iterator[None]:
    m.repeating += is_repeating
    yield
    m.repeating -= is_repeating


def one_round(m: Machine, body: Action) -> tuple[bool, bool]:
    """Whether control reaches the end of the round, and whether it is sure to leave the loop."""
    frame = m.frame
    outer = frame.round_exit, frame.has_broken
    end = frame.round_exit = Exit(m.state.mark())
    frame.has_broken = False
    continues, has_broken = m.state.arrive(end, body()), frame.has_broken
    frame.round_exit, frame.has_broken = outer
    return continues, has_broken


def for_each(m: Machine, iterable: Value, target: cst.BaseExpression, body: Action) -> bool:
    values, exact, _ = containers.iterate(m, iterable, target)
    room = max(1, min(_MOST_ROUNDS, _MOST_NESTED_ROUNDS // m.unrolled))
    if len(values) > 1 and all(isinstance(m.token(value), float) for value in values):
        room = 1  # Settings of a model, which change nothing that is followed.
    if len(values) > room or not (exact or values):
        worth_following = tuple(value for value in values if not is_blank(value))
        values, exact = worth_following[:room] or (Symbol(),), False

    def run(value: Value) -> bool:
        assignment.assign(m, target, value)
        return body()

    outer, continues = m.unrolled, True
    m.unrolled *= max(1, len(values))
    start = m.effort.statements, len(m.trace.events)
    for position, value in enumerate(values):
        is_cut_short = _is_tedious(m, value, *start) and all(map(is_blank, values[position:]))
        with repeating(m, is_cut_short or not exact):
            continues, has_broken = one_round(m, partial(run, Symbol() if is_cut_short else value))
        if is_cut_short or has_broken or not continues:
            break
    m.unrolled = outer
    return continues


def _is_tedious(m: Machine, value: Value, statements_before: int, events_before: int) -> bool:
    """Whether one round should stand for the rest. Only names of columns are worth many."""
    is_useful = len(m.trace.events) > events_before and isinstance(m.token(value), str)
    limit = _MOST_STATEMENTS if is_useful else _MOST_IDLE_STATEMENTS
    return m.effort.statements - statements_before > limit


def comprehension(m: Machine, node: _Comprehension) -> Value:
    result: Collection = Entries(Contents(())) if isinstance(node, cst.DictComp) else Items.of()

    def add() -> bool:
        if isinstance(node, cst.DictComp):
            containers.set_item(m, result, m.evaluate(node.key), m.evaluate(node.value), node)
        else:
            containers.append(m, result, m.evaluate(node.elt))
        return True

    def run(clause: cst.CompFor) -> bool:
        def body() -> bool:
            tests = [operators.truth(m, m.evaluate(each.test)) for each in clause.ifs]
            if False in tests:
                return True
            with repeating(m, None in tests):
                return run(clause.inner_for_in) if clause.inner_for_in else add()

        return for_each(m, m.evaluate(clause.iter), clause.target, body)

    frame = m.frame
    outer, frame.scope = frame.scope, Scope(frame.scope)
    repeats, m.repeating = m.repeating, 0
    run(node.for_in)
    frame.scope, m.repeating = outer, repeats
    return result
