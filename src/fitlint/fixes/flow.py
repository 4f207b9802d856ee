"""Which statement gave a variable its value, and which ones may read it."""

import ast
from collections.abc import Collection, Iterable, Iterator

from fitlint.fixes.nodes import name_of
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.withheld import Withheld


def definition(outline: Outline, name: str, at: Statement) -> Statement | None:
    """The one statement whose binding of the name holds at `at`, if that is certain."""
    scope = at.scope
    for earlier in reversed(outline.statements[scope.index + 1 if scope else 0 : at.index]):
        if name in earlier.binds and earlier.scope is scope:
            if not (earlier.precedes(at) or earlier in at.ancestors):
                return None
            looped = (each for each in _later_rounds(outline, earlier, at) if name in each.binds)
            return None if any(looped) else earlier
    return None


def assigned_value(outline: Outline, node: ast.expr) -> ast.expr:
    """For a variable, the expression that it was set to and still holds; else the node itself."""
    if isinstance(node, ast.Name):
        at = outline.statement_of(node)
        origin = definition(outline, node.id, at)
        if origin and node.id in origin.assignments and not changer(outline, [node.id], origin, at):
            return origin.assignments[node.id]
    return node


def between(outline: Outline, first: Statement, second: Statement) -> list[Statement]:
    """All that may run after the first statement and before the second."""
    straight = outline.statements[first.last + 1 : second.index]
    return [*straight, *_later_rounds(outline, first, second)]


def _later_rounds(outline: Outline, first: Statement, second: Statement) -> list[Statement]:
    loops = [loop for loop in second.loops if loop is not first and loop not in first.loops]
    return outline.statements[second.index : loops[-1].last + 1] if loops else []


def changer(
    outline: Outline,
    names: Iterable[str],
    first: Statement,
    second: Statement,
    ignoring: Collection[Statement] = (),
) -> tuple[str, Statement] | None:
    """A name that may get another value between two statements, and where."""
    names = sorted(names)
    aliases = sorted({alias for name in names for alias in outline.aliases.get(name, ())})
    for statement in between(outline, first, second):
        if statement in ignoring:
            continue
        called = [each for each in outline.definitions if each.binds & statement.reads.keys()]
        for each in [statement, *(inner for body in called for inner in outline.inside(body)[1:])]:
            for name in names:
                if each.changes(name) and _sees(outline, each, name, first.scope):
                    return name, statement
            for name in aliases:
                if name in each.mutates and _sees(outline, each, name, first.scope):
                    return name, statement
    return None


def need_unchanged(
    outline: Outline,
    names: Iterable[str],
    first: Statement,
    second: Statement,
    ignoring: Collection[Statement] = (),
) -> None:
    if found := changer(outline, names, first, second, ignoring):
        raise Withheld(f"`{found[0]}` changes in between, at {outline.where(found[1])}")


def readers(outline: Outline, name: str, after: Statement) -> list[Statement]:
    """The statements that may read what the name holds once `after` has run."""
    scope = after.scope
    region = outline.inside(scope)[1:] if scope else outline.statements
    users = [each for each in region if name in each.reads or name in each.binds]
    found = [
        each
        for each in users
        if name in each.reads and each.scope is not scope and _sees(outline, each, name, scope)
    ]
    own = [each for each in users if each.scope is scope]
    found += _until_rebound(name, [each for each in own if each.index > after.last], after)
    for loop in after.loops:
        again = [each for each in own if loop.index <= each.index <= after.index]
        found += _until_rebound(name, again, after)
    return sorted(set(found), key=lambda each: each.index)


def runs_after(outline: Outline, user: Statement, first: Statement, last: Statement) -> bool:
    """Whether a reader stays out of the stretch from `first` to `last`, even through a call."""
    if user.scope is last.scope:
        return user.index > last.index
    definitions = {
        name for each in user.ancestors if each.scope is last.scope for name in each.binds
    }
    return not any(definitions & each.reads.keys() for each in between(outline, first, last))


def _until_rebound(name: str, users: list[Statement], origin: Statement) -> Iterator[Statement]:
    rebindings: list[Statement] = []
    for user in users:
        if any(each.precedes(user) or each in user.ancestors for each in rebindings):
            continue
        if name in user.reads:
            yield user
        if name in user.binds and isinstance(user.node, ast.Assign | ast.For):
            if user.target and user.block is origin.block:
                return
            rebindings.append(user)


def _sees(outline: Outline, statement: Statement, name: str, scope: Statement | None) -> bool:
    """Whether the name, in that statement, can mean the variable of the given scope."""
    inner = statement.scope
    while inner is not scope and inner is not None:
        if _is_local(outline, name, inner):
            return False
        inner = inner.scope
    return inner is scope


def _is_local(outline: Outline, name: str, function: Statement) -> bool:
    if isinstance(function.node, ast.ClassDef):
        return False
    body = [each for each in outline.inside(function) if each.scope is function]
    if is_shared(body, name):
        return False
    return name in function.parameters or any(name in each.binds for each in body)


def is_shared(statements: Iterable[Statement], name: str) -> bool:
    nodes = (each.node for each in statements)
    return any(isinstance(n, ast.Global | ast.Nonlocal) and name in n.names for n in nodes)


def need_private(outline: Outline, statement: Statement) -> None:
    """What a statement writes must be out of reach of code that `readers` cannot see."""
    scope = statement.scope
    if scope and isinstance(scope.node, ast.ClassDef):
        raise Withheld("the result is a class attribute, which other code may read")
    for name in sorted(statement.binds | statement.mutates):
        if is_shared(outline.statements, name):
            raise Withheld(f"`{name}` is shared with other functions, which may read it")
    for name in sorted(statement.mutates):
        origin = definition(outline, name, statement)
        if origin is None or origin.target is None:
            raise Withheld(f"`{name}` is changed in place, and other code may hold it too")
        for other in outline.statements[origin.index : statement.index]:
            value = other.value if other.target else None
            is_alias = isinstance(value, ast.Name | ast.Attribute) and other is origin
            if (is_alias and getattr(value, "attr", "") != "values") or name_of(value) == name:
                raise Withheld(f"`{name}` is changed in place, and has another name too")
