"""Statements that only show data, and so do not stand in the way of moving a step."""

import ast
import re

from fitlint.catalog.entries import Meaning
from fitlint.fixes import flow
from fitlint.fixes.nodes import calls_in, method_of, name_of
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.program import Program
from fitlint.fixes.withheld import Withheld

_PRINTERS = ("print", "display", "len", "type", "Counter")
_HARMLESS = re.compile(
    "print|display|len|type|Counter|str|repr|int|float|round|list|set|dict|tuple|sorted|sum|min|max"
    "|range|enumerate|zip|format"
)
_HAS_EFFECTS = re.compile(r"(?:partial_)?fit\w*|predict\w*|score|evaluate|save\w*|dump|write\w*")
_EXPORTS = re.compile(r"to_(?!numpy|list|frame|dict|string)\w+|tofile")
_IS_FICKLE = re.compile(r"\b(?:random|sample|pop|permutation|shuffle|read\w*)\b")
_QUIET_PACKAGES = ("numpy", "pandas", "collections", "math")


def is_display(program: Program, statement: Statement) -> bool:
    """Whether it and all inside it only print or plot, or stand alone to be shown."""
    return all(
        isinstance(each.node, ast.Expr | ast.For | ast.If)
        and not each.mutates
        and not (each.binds and not isinstance(each.node, ast.For))
        for each in program.outline.inside(statement)
    ) and all(_is_harmless(program, call) for call in calls_in(statement.node))


def only_explores(program: Program, statement: Statement, depth: int = 3) -> bool:
    """Whether it is a display, or computes something that only displays read."""
    if is_display(program, statement):
        return True
    name, outline = name_of(statement.target), program.outline
    if not (name and depth) or statement.mutates or flow.is_shared(outline.statements, name):
        return False
    # With no reader in sight, it is a result that the file leaves for other code.
    users = flow.readers(outline, name, statement)
    return (
        bool(users)
        and all(_is_harmless(program, call) for call in calls_in(statement.node))
        and all(only_explores(program, user, depth - 1) for user in users)
    )


def need_repeatable(program: Program, node: ast.expr) -> None:
    """The expression is about to be evaluated at another time, or once more."""
    for call in calls_in(node):
        is_fickle = _IS_FICKLE.search(ast.unparse(call.func))
        if is_fickle or not (_is_harmless(program, call) or program.applies_transformer(call)):
            raise Withheld(f"`{ast.unparse(call.func)}` may not give the same rows twice")
        if program.fits_of(call) and program.applies_transformer(call):
            raise Withheld("the rows come straight from another fit")


def _is_harmless(program: Program, call: ast.Call) -> bool:
    meaning = program.meaning(call)
    if meaning in (Meaning.SAVE, Meaning.SAVE_TO):
        return False
    if dotted := program.outline.dotted(call.func):
        is_quiet = dotted.partition(".")[0] in _QUIET_PACKAGES
        return is_quiet or meaning is Meaning.SHOW or dotted.endswith(".display")
    if method := method_of(call):
        return not (_HAS_EFFECTS.fullmatch(method) or _EXPORTS.fullmatch(method))
    return bool(_HARMLESS.fullmatch(name_of(call.func) or ""))


def shows_anything(outline: Outline, node: ast.expr) -> bool:
    """Whether this use works for a list, an array and a frame alike."""
    user = outline.parents[node]
    if isinstance(user, ast.Call):
        return name_of(user.func) in _PRINTERS or (
            method_of(user) == "format" and node in user.args
        )
    return isinstance(user, ast.Expr | ast.FormattedValue)


def measures(outline: Outline, node: ast.Name) -> bool:
    """Whether this use asks only for the size."""
    user = outline.parents[node]
    if isinstance(user, ast.Call):
        return name_of(user.func) == "len"
    return isinstance(user, ast.Attribute) and user.attr == "shape"
