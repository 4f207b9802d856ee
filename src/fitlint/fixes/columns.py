"""Follows some named columns of a frame through code that must not depend on their values."""

import ast

from fitlint.fixes.nodes import argument_of, constant_of, keyword_of, method_of, name_of
from fitlint.fixes.outline import Outline
from fitlint.fixes.steps import STRUCTURE, column_key, column_names, is_column_attribute

Columns = frozenset[str]
NONE: Columns = frozenset()

_KEEPING = ("copy", "reset_index", "sample", "sort_index", "head", "tail")


def carried(
    outline: Outline, node: ast.expr, held: Columns, *, are_numbers: bool
) -> tuple[ast.expr, Columns]:
    """The widest expression around a frame that leaves the columns alone, and those it keeps."""
    while held:
        result = _outward(outline, node, held, are_numbers)
        if result is None:
            break
        node, held = result
    return node, held


def conversion_of(outline: Outline, node: ast.expr) -> ast.expr | None:
    """The `.values` or `.to_numpy()` that is applied to a frame."""
    user = outline.parents[node]
    if isinstance(user, ast.Attribute) and user.attr == "values":
        return user
    call = outline.parents.get(user)
    is_call = isinstance(call, ast.Call) and call.func is user and method_of(call) == "to_numpy"
    return call if is_call and isinstance(call, ast.Call) else None


def _outward(
    outline: Outline, node: ast.expr, held: Columns, are_numbers: bool
) -> tuple[ast.expr, Columns] | None:
    user = outline.parents[node]
    if isinstance(user, ast.Attribute):
        outer = outline.parents[user]
        if user.attr in STRUCTURE:
            return (user, NONE) if isinstance(user.ctx, ast.Load) else None
        if is_column_attribute(outline, user):
            return None if user.attr in held else (user, NONE)
        if isinstance(outer, ast.Subscript):
            return _picked(outline, outer, held)
        return _after_method(outline, outer, held) if isinstance(outer, ast.Call) else None
    if isinstance(user, ast.Subscript) and user.value is node:
        return _picked(outline, user, held)
    if isinstance(user, ast.For) or name_of(getattr(user, "func", None)) == "len":
        return node, NONE
    call = outline.parents.get(user) if isinstance(user, ast.List) else user
    if not (isinstance(call, ast.Call) and call.args and call.args[0] in (node, user)):
        return None
    function = outline.dotted(call.func)
    if function == "pandas.concat" and _is_across_columns(keyword_of(call, "axis")):
        return call, held
    if function == "pandas.get_dummies":
        chosen = keyword_of(call, "columns")
        encoded = column_names(outline, chosen) if chosen else None
        is_spared = not encoded & held if encoded else are_numbers and not chosen
        return (call, held) if is_spared else None
    return None


def _picked(
    outline: Outline, node: ast.Subscript, held: Columns
) -> tuple[ast.expr, Columns] | None:
    pick = column_key(node)
    is_read = isinstance(node.ctx, ast.Load)
    if pick and isinstance(pick[1], ast.Compare) and is_read:
        return node, held  # A filter. What it tests is a use of its own.
    names = pick and column_names(outline, pick[1])
    if not pick or not names:
        return None
    if not names & held:
        return node, NONE
    is_frame = isinstance(pick[1], ast.List) or (
        len(names) > 1 and not _is_looped(outline, pick[1])
    )
    return (node, names & held) if is_frame and is_read else None


def _is_looped(outline: Outline, key: ast.expr) -> bool:
    return any(name_of(key) in loop.binds for loop in outline.statement_of(key).loops)


def _after_method(
    outline: Outline, call: ast.Call, held: Columns
) -> tuple[ast.expr, Columns] | None:
    method = method_of(call)
    if method in _KEEPING and not keyword_of(call, "weights"):
        return call, held
    if method == "pop" and call.args:
        popped = column_names(outline, call.args[0])
        return (call, NONE) if popped and not popped & held else None
    if method != "drop":
        return None
    key = keyword_of(call, "columns")
    if key is None and _is_across_columns(argument_of(call, 1, "axis")):
        key = argument_of(call, 0, "labels")
    dropped = key and column_names(outline, key)
    if not dropped or (dropped & held and key and _is_looped(outline, key)):
        return None
    return None if dropped & held and keyword_of(call, "inplace") else (call, held - dropped)


def _is_across_columns(axis: ast.expr | None) -> bool:
    return constant_of(axis) in (1, "columns")
