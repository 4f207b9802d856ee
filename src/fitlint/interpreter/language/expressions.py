"""Expressions: the table of their handlers, and those that need no module of their own."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import libcst as cst

from fitlint.interpreter.language import (
    assignment,
    attributes,
    calls,
    containers,
    functions,
    loops,
    names,
    operators,
    subscripts,
)
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.state import Slot
from fitlint.interpreter.values import NONE, Const, Contents, Entries, Items, Symbol, Thing, Value

_LONGEST_NUMBER = 40


def _string(m: Machine, node: cst.SimpleString) -> Value:
    # Escapes are left as written: texts are only ever compared with each other.
    text = node.value
    is_plain = text[0] == text[-1] != text[1]
    return Const(text[1:-1] if is_plain else node.raw_value)


def _number(m: Machine, node: cst.Integer | cst.Float) -> Value:
    if len(text := node.value) > _LONGEST_NUMBER:
        return Symbol()
    return Const(int(text, 0) if type(node) is cst.Integer else float(text))


def _formatted(m: Machine, node: cst.FormattedString) -> Value:
    pieces: list[Value] = []
    for part in node.parts:
        if isinstance(part, cst.FormattedStringExpression):
            pieces.append(m.evaluate(part.expression))
        elif isinstance(part, cst.FormattedStringText):
            pieces.append(Const(part.value))
    return operators.joined_text(m, pieces)


def _concatenated(m: Machine, node: cst.ConcatenatedString) -> Value:
    return operators.joined_text(m, [m.evaluate(node.left), m.evaluate(node.right)])


def _sequence(m: Machine, node: cst.Tuple | cst.List | cst.Set) -> Value:
    values: list[Value] = []
    exact = True
    for element in node.elements:
        value = m.evaluate(element.value)
        if type(element) is cst.StarredElement:
            inner = containers.iterate(m, value, element)
            values += inner.values
            exact &= inner.exact
        else:
            values.append(value)
    return Items(containers.bounded(Contents(tuple(values), exact)))


def _dictionary(m: Machine, node: cst.Dict) -> Value:
    pairs: list[tuple[Value, Value]] = []
    exact = True
    for element in node.elements:
        if isinstance(element, cst.DictElement):
            pairs.append((m.evaluate(element.key), m.evaluate(element.value)))
        elif isinstance(other := m.evaluate(element.value), Entries):
            contents = m.contents(other)
            pairs += zip(contents.keys, contents.values, strict=True)
            exact &= contents.exact
        else:
            exact = False
    return containers.dictionary(m, pairs, exact, node)


def _conditional(m: Machine, node: cst.IfExp) -> Value:
    result: Slot[Value] = Slot()

    def arm(expression: cst.BaseExpression) -> Callable[[], bool]:
        def run() -> bool:
            m.state.write(result, m.evaluate(expression))
            return True

        return lambda: m.state.explore(expression, run)

    operators.branch(m, m.evaluate(node.test), arm(node.body), arm(node.orelse))
    return m.state.read(result) or Thing()


def _named(m: Machine, node: cst.NamedExpr) -> Value:
    value = m.evaluate(node.value)
    assignment.assign(m, node.target, value)
    return value


def _yield(m: Machine, node: cst.Yield) -> Value:
    frame = m.frame
    frame.yielded = frame.yielded or Items.of(exact=False)
    values: Sequence[Value]
    if isinstance(node.value, cst.From):
        values = containers.iterate(m, m.evaluate(node.value.item), node).values
    else:
        values = [m.evaluate(node.value) if node.value else NONE]
    for value in values:
        containers.append(m, frame.yielded, value)
    return Thing()


def _unknown(m: Machine, node: cst.CSTNode) -> Value:
    return Thing()


# Syntax that is newer than this table gives an unknown value. A test checks that libcst has none.
HANDLERS: dict[type, Callable[[Machine, Any], Value]] = defaultdict(
    lambda: _unknown,
    {
        cst.Name: names.look_up,
        cst.Attribute: attributes.attribute,
        cst.Subscript: subscripts.subscript,
        cst.Call: calls.call,
        cst.SimpleString: _string,
        cst.FormattedString: _formatted,
        cst.ConcatenatedString: _concatenated,
        cst.TemplatedString: _unknown,
        cst.Integer: _number,
        cst.Float: _number,
        cst.Imaginary: _unknown,
        cst.Ellipsis: lambda m, node: Const(...),
        cst.Tuple: _sequence,
        cst.List: _sequence,
        cst.Set: _sequence,
        cst.Dict: _dictionary,
        cst.ListComp: loops.comprehension,
        cst.SetComp: loops.comprehension,
        cst.DictComp: loops.comprehension,
        cst.GeneratorExp: loops.comprehension,
        cst.StarredDictComp: _unknown,
        cst.BinaryOperation: operators.binary_operation,
        cst.UnaryOperation: operators.unary_operation,
        cst.BooleanOperation: operators.boolean_operation,
        cst.Comparison: operators.comparison,
        cst.IfExp: _conditional,
        cst.Lambda: functions.make,
        cst.NamedExpr: _named,
        cst.Yield: _yield,
        cst.Await: lambda m, node: m.evaluate(node.expression),
        cst.StarredElement: _unknown,
    },
)
