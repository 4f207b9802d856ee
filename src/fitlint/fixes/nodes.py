"""Small questions about expressions."""

import ast
from collections.abc import Iterator


def same(first: ast.AST, second: ast.AST) -> bool:
    """Whether two expressions are spelled alike, apart from layout."""
    return type(first) is type(second) and ast.unparse(first) == ast.unparse(second)


def name_of(node: ast.AST | None) -> str | None:
    return node.id if isinstance(node, ast.Name) else None


def names_in(node: ast.AST) -> set[str]:
    return {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}


def calls_in(node: ast.AST) -> list[ast.Call]:
    return [each for each in ast.walk(node) if isinstance(each, ast.Call)]


def method_of(node: ast.AST | None) -> str | None:
    is_method = isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute)
    return node.func.attr if is_method else None  # type: ignore[union-attr]


def receiver_of(call: ast.Call) -> ast.expr:
    return call.func.value if isinstance(call.func, ast.Attribute) else call.func


def keyword_of(call: ast.Call, name: str) -> ast.expr | None:
    return next((keyword.value for keyword in call.keywords if keyword.arg == name), None)


def argument_of(call: ast.Call, position: int, name: str) -> ast.expr | None:
    return call.args[position] if position < len(call.args) else keyword_of(call, name)


def arguments_of(call: ast.Call) -> list[ast.expr]:
    return [*call.args, *(keyword.value for keyword in call.keywords)]


def has_stars(call: ast.Call) -> bool:
    return any(isinstance(each, ast.Starred) for each in call.args) or any(
        keyword.arg is None for keyword in call.keywords
    )


def constant_of(node: ast.AST | None) -> object:
    return node.value if isinstance(node, ast.Constant) else None


def is_in_place(node: ast.AST) -> bool:
    return isinstance(node, ast.Call) and bool(constant_of(keyword_of(node, "inplace")))


def is_whole_slice(node: ast.AST) -> bool:
    return isinstance(node, ast.Slice) and not (node.lower or node.upper or node.step)


def spine(node: ast.expr) -> Iterator[ast.expr]:
    """`a.b[c].d()` and each shorter chain in it, down to `a`."""
    yield node
    while isinstance(node, ast.Attribute | ast.Subscript | ast.Call):
        yield (node := node.func if isinstance(node, ast.Call) else node.value)


def root_of(node: ast.expr) -> ast.expr:
    *_, root = spine(node)
    return root


def keys_in(node: ast.expr) -> list[str]:
    """What the subscripts in an expression pick, as text."""
    return [ast.unparse(each.slice) for each in ast.walk(node) if isinstance(each, ast.Subscript)]
