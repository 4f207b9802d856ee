"""Comparisons of data, whose results can pick rows."""

import re

import libcst as cst

from fitlint.interpreter.libraries import combining, scoring, tables
from fitlint.interpreter.libraries.selections import Filter, Test, complement, extra_selections
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import Thing, Value
from fitlint.lineage.rows import Selection

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_QUERY = re.compile(r"\s*`?(\w+)`?\s*(<=|>=|==|!=|<|>)\s*([^&|\s]+)\s*")
_MISSING = object()


def _filter(m: Machine, tests: frozenset[Test], node: cst.CSTNode) -> Filter:
    return m.intern(tests, lambda: Filter(m.site(node), tests))


def _test(m: Machine, table: Thing, operator: str, bound: object, node: cst.CSTNode) -> Filter:
    data = tables.as_data(m, table, node)
    return _filter(m, frozenset([Test(data.column or data, operator, bound)]), node)


def _masked(m: Machine, table: Thing, mask: Selection) -> Thing:
    result = tables.derived(table, tables.as_data(m, table, None))
    result.mask = mask
    return result


def compare(
    m: Machine, operator: str, left: Value, right: Value, node: cst.CSTNode
) -> Value | None:
    if not m.data(left):
        left, right, operator = right, left, _MIRRORED.get(operator, operator)
    if not isinstance(left, Thing) or not m.data(left):
        return None
    if isinstance(right, Thing) and m.data(right):
        scoring.compare_with_truth(m, [left, right], node)
    result = combining.combine(m, [left, right], node)
    assert isinstance(result, Thing)
    result.mask = _test(m, left, operator, m.token(right), node)
    return result


def inverted(m: Machine, table: Thing) -> Thing:
    assert table.mask is not None
    return _masked(m, table, complement(m, table.mask))


def joined(
    m: Machine, operator: str, left: Value, right: Value, node: cst.CSTNode
) -> Selection | None:
    parts = [each.mask for each in (left, right) if isinstance(each, Thing) and each.mask]
    if not parts:
        return None
    tests = frozenset(t for part in parts if isinstance(part, Filter) for t in part.tests)
    if operator == "&" and all(isinstance(part, Filter) and part.tests for part in parts):
        return _filter(m, tests, node)
    return m.intern((operator, *parts), lambda: Filter(m.site(node)))


def of_query(m: Machine, text: str, node: cst.CSTNode) -> Filter:
    match = _QUERY.fullmatch(text)
    if match is None:
        return m.intern(("query", text), lambda: Filter(m.site(node)))
    column, operator, bound = match.groups()
    value = int(bound) if bound.isdecimal() and bound.isascii() else bound.strip("'\"")
    return _filter(m, frozenset([Test(column, operator, value)]), node)


def is_missing(m: Machine, call: Call, table: Thing) -> Value:
    return _masked(m, table, _test(m, table, "==", _MISSING, call.node))


def is_present(m: Machine, call: Call, table: Thing) -> Value:
    return _masked(m, table, _test(m, table, "!=", _MISSING, call.node))


def is_in(m: Machine, call: Call, table: Thing) -> Value:
    values = call.get(1, "values")
    if chosen := m.data(values):
        extra = extra_selections(chosen.rows, tables.as_data(m, table, call.node).rows)
        if len(extra) == 1:
            return _masked(m, table, next(iter(extra)))
    return _masked(m, table, _test(m, table, "==", m.token(values), call.node))
