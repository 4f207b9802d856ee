"""Operators and truth. Constants are folded, and data is left to the libraries."""

import operator
from collections.abc import Callable, Hashable, Sequence
from typing import Any

import libcst as cst

from fitlint.interpreter.language import containers
from fitlint.interpreter.libraries import arithmetic, masks
from fitlint.interpreter.machine import Machine
from fitlint.interpreter.state import Action
from fitlint.interpreter.values import (
    NONE,
    Collection,
    Const,
    Contents,
    Entries,
    Imported,
    Items,
    Symbol,
    Thing,
    Value,
    is_blank,
    span_among,
    text_of,
)

SYMBOLS = {
    "Add": "+",
    "Subtract": "-",
    "Multiply": "*",
    "Divide": "/",
    "FloorDivide": "//",
    "Modulo": "%",
    "Power": "**",
    "MatrixMultiply": "@",
    "LeftShift": "<<",
    "RightShift": ">>",
    "BitAnd": "&",
    "BitOr": "|",
    "BitXor": "^",
    "Equal": "==",
    "NotEqual": "!=",
    "Is": "==",
    "IsNot": "!=",
    "In": "in",
    "NotIn": "not in",
    "LessThan": "<",
    "LessThanEqual": "<=",
    "GreaterThan": ">",
    "GreaterThanEqual": ">=",
}
_FOLDED: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_NEGATED = {"!=": "==", "not in": "in"}
_LARGEST_FOLDED = 10**12
_MOST_TERMS = 12
_LONGEST_TEXT = 500


def truth(m: Machine, value: Value) -> bool | None:
    if isinstance(value, Const):
        return bool(value.value)
    if isinstance(value, Collection):
        contents = m.contents(value)
        return bool(contents.values) if contents.exact else None
    return None if isinstance(value, Thing | Symbol | Imported) else True


def branch(m: Machine, test: Value, if_true: Action, if_false: Action) -> bool:
    if (known := truth(m, test)) is not None:
        return if_true() if known else if_false()
    if isinstance(test, Symbol) and test.negates is not None:
        return m.state.branch(_identity(m, test.negates), if_false, if_true)
    return m.state.branch(_identity(m, test), if_true, if_false)


def _identity(m: Machine, value: Value) -> Any:
    """A setting that is read twice from an unknown dictionary looks like a column."""
    if isinstance(value, Thing) and value.mask:
        return value.mask
    data = m.data(value)
    return (data.rows, data.column) if data and data.column else m.token(value)


def negation(m: Machine, value: Value) -> Value:
    if (known := truth(m, value)) is not None:
        return Const(not known)
    if isinstance(value, Symbol) and value.negates is not None:
        return value.negates
    return Symbol(negates=value)


def unary_operation(m: Machine, node: cst.UnaryOperation) -> Value:
    value = m.evaluate(node.expression)
    if isinstance(node.operator, cst.Not):
        return negation(m, value)
    if isinstance(value, Thing) and value.mask:
        return masks.inverted(m, value)
    if isinstance(node.operator, cst.Plus):
        return value
    return binary(m, "-", Const(0), value, node)


def boolean_operation(m: Machine, node: cst.BooleanOperation) -> Value:
    left, stops_at = m.evaluate(node.left), isinstance(node.operator, cst.Or)
    known = truth(m, left)
    if known is stops_at:
        return left
    right = m.evaluate(node.right)
    if known is not None or truth(m, right) is stops_at:
        return right
    if isinstance(right, Const):
        return left
    return m.intern((stops_at, _identity(m, left), _identity(m, right)), Symbol)


def binary_operation(m: Machine, node: cst.BinaryOperation) -> Value:
    symbol = SYMBOLS[type(node.operator).__name__]
    return binary(m, symbol, m.evaluate(node.left), m.evaluate(node.right), node)


def binary(m: Machine, symbol: str, left: Value, right: Value, node: cst.CSTNode) -> Value:
    if (folded := _folded(symbol, left, right)) is not None:
        return folded
    if isinstance(left, Items) and isinstance(right, Items) and symbol == "+":
        first, second = m.contents(left), m.contents(right)
        both = Contents(first.values + second.values, first.exact and second.exact)
        return Items(containers.bounded(both))
    if symbol in "+/%" and (text_of(left) or text_of(right)):
        return joined_text(m, [left, Const("/" if symbol == "/" else ""), right])
    if result := arithmetic.binary(m, symbol, left, right, node):
        return result
    return _unknown_result(m, symbol, left, right)


def _folded(symbol: str, left: Value, right: Value) -> Const | None:
    if not (isinstance(left, Const) and isinstance(right, Const) and symbol in _FOLDED):
        return None
    numbers = (left.value, right.value)
    if not all(isinstance(n, int | float) and abs(n) < _LARGEST_FOLDED for n in numbers):
        return None
    return None if symbol in "//%" and not right.value else Const(_FOLDED[symbol](*numbers))


def _unknown_result(m: Machine, symbol: str, left: Value, right: Value) -> Value:
    key = (symbol, m.token(left), m.token(right))
    if not isinstance(left, Symbol) and not isinstance(right, Symbol):
        return m.intern(key, Thing)
    terms: set[Hashable] = set()
    for each in (left, right) if symbol in "+-" else ():
        terms |= {m.token(each), *(each.terms if isinstance(each, Symbol) else ())}
    kept = frozenset(terms if len(terms) <= _MOST_TERMS else ())
    return m.intern(key, lambda: Symbol(span_among([left, right]), kept))


def joined_text(m: Machine, pieces: Sequence[Value]) -> Value:
    constants = [str(piece.value) for piece in pieces if isinstance(piece, Const)]
    if len(constants) == len(pieces) and sum(map(len, constants)) <= _LONGEST_TEXT:
        return Const("".join(constants))
    key = ("text", *(m.token(piece) for piece in pieces))
    return m.intern(key, lambda: Symbol(text="".join(map(text_of, pieces))[-_LONGEST_TEXT:]))


def comparison(m: Machine, node: cst.Comparison) -> Value:
    left = m.evaluate(node.left)
    rights = [m.evaluate(each.comparator) for each in node.comparisons]
    if len(rights) > 1:
        return Symbol()
    return compare(m, SYMBOLS[type(node.comparisons[0].operator).__name__], left, rights[0], node)


def compare(m: Machine, symbol: str, left: Value, right: Value, node: cst.CSTNode) -> Value:
    is_none_test = NONE in (left, right)
    if not symbol.endswith("in") and not is_none_test:
        result = _folded(symbol, left, right) or masks.compare(m, symbol, left, right, node)
        if result is not None:
            return result
    if symbol in _NEGATED:
        return negation(m, compare(m, _NEGATED[symbol], left, right, node))
    decide = {"in": _is_in, "==": _equal}.get(symbol)
    if decide and (known := decide(m, left, right)) is not None:
        return Const(known)
    return m.intern((symbol, _identity(m, left), _identity(m, right)), Symbol)


def _equal(m: Machine, left: Value, right: Value) -> bool | None:
    if isinstance(left, Const) and isinstance(right, Const):
        return bool(left.value == right.value)
    if right is NONE and not is_blank(left) and not isinstance(left, Imported):
        data = m.data(left)
        return (
            None if data and (data.column or (isinstance(left, Thing) and left.guesses)) else False
        )
    return None


def _is_in(m: Machine, item: Value, container: Value) -> bool | None:
    if isinstance(item, Const) and isinstance(container, Const):
        is_text = isinstance(item.value, str) and isinstance(container.value, str)
        return item.value in container.value if is_text else None
    if not isinstance(container, Collection):
        return None
    contents = m.contents(container)
    present = contents.keys if isinstance(container, Entries) else contents.values
    if m.token(item) in map(m.token, present):
        return True
    if isinstance(container, Entries) and not all(isinstance(key, Const) for key in present):
        return True  # A cache that an earlier loop has filled under the same unknown keys.
    is_known = not present or all(isinstance(each, Const) for each in (item, *present))
    return False if contents.exact and is_known else None
