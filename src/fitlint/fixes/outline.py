"""A file's statements in order, each with the names that it reads and writes.

Built on CPython's parser: it gives positions and name contexts for a tenth of what one walk over
a libcst tree costs, and no tree is ever printed.
"""

import ast
import builtins
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from fitlint import catalog
from fitlint.diagnostics import Span
from fitlint.fixes.nodes import (
    arguments_of,
    constant_of,
    is_in_place,
    keyword_of,
    method_of,
    name_of,
    root_of,
    spine,
)
from fitlint.fixes.withheld import need
from fitlint.lineage.places import Site
from fitlint.source.lines import joined
from fitlint.source.parsing import Parsed, ParsedCell

Located = ast.expr | ast.stmt | ast.alias | ast.keyword

_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_LOOPS = (ast.For, ast.AsyncFor, ast.While)
_NOTED = {
    ast.Call,
    ast.Attribute,
    ast.Subscript,
    ast.arg,
    ast.alias,
    ast.ExceptHandler,
    ast.MatchAs,
    *_SCOPES,
}
_PLAIN_FIELDS = {"ctx", "op", "ops", "attr", "arg", "type_comment"}
_MUTATORS = re.compile("append|extend|insert|pop|remove|sort|update|clear|fill|resize|set_params")
_WRITERS = re.compile("shuffle|copyto|put|putmask|place|fill_diagonal")
_WORD = re.compile(r"[^\W\d]\w*")
_MAGIC = re.compile(r"\s*(?:\w+\s*=\s*)?[!%]+[^\s=]")
_MAGIC_ARGUMENT = re.compile(r"(?<=%store )[\w ]+|\{[^}]*\}|\$\w+")


@dataclass(eq=False, slots=True)
class Statement:
    """A simple statement, or the header of a compound one."""

    node: ast.stmt
    cell: ParsedCell
    block: "list[Statement]"
    """Itself and its siblings. The top level of a notebook is one block."""
    parent: "Statement | None"
    index: int
    last: int = 0
    """The index of the last statement inside it, or its own."""
    reads: dict[str, list[ast.Name]] = field(default_factory=dict)
    binds: set[str] = field(default_factory=set)
    mutates: set[str] = field(default_factory=set)
    parameters: set[str] = field(default_factory=set)
    opaque: bool = False
    """Whether it stands for code that could not be read, which may do anything to its names."""

    @property
    def ancestors(self) -> "Iterator[Statement]":
        statement = self.parent
        while statement:
            yield statement
            statement = statement.parent

    @property
    def scope(self) -> "Statement | None":
        return next((each for each in self.ancestors if isinstance(each.node, _SCOPES)), None)

    @property
    def loops(self) -> "list[Statement]":
        return [each for each in self.ancestors if isinstance(each.node, _LOOPS)]

    @property
    def target(self) -> ast.expr | None:
        """The left side of a plain assignment."""
        node = self.node
        return node.targets[0] if isinstance(node, ast.Assign) and len(node.targets) == 1 else None

    @property
    def value(self) -> ast.expr | None:
        """The right side of a plain assignment, or the expression that stands alone."""
        is_plain = self.target or isinstance(self.node, ast.Expr)
        return self.node.value if is_plain else None  # type: ignore[attr-defined]

    @property
    def assignments(self) -> dict[str, ast.expr]:
        """The variables that it sets to an expression of their own, as in `a, b = c, d`."""
        target, value = self.target, self.value
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            has_star = any(isinstance(each, ast.Starred) for each in (*target.elts, *value.elts))
            pairs = [] if has_star else list(zip(target.elts, value.elts, strict=False))
        else:
            pairs = [(target, value)] if target and value else []
        return {left.id: right for left, right in pairs if isinstance(left, ast.Name)}

    def changes(self, name: str) -> bool:
        return name in self.binds or name in self.mutates

    def precedes(self, other: "Statement") -> bool:
        """Whether it has always run by the time that the other one does."""
        enclosing = (other, *other.ancestors)
        return any(each.block is self.block and self.index < each.index for each in enclosing)


class Outline:
    def __init__(self, parsed: Parsed) -> None:
        self.path = parsed.document.path
        self.statements: list[Statement] = []
        self.imports: dict[str, str] = {}
        """The dotted name behind each imported one."""
        self.parents: dict[ast.AST, ast.AST] = {}
        self._owners: dict[ast.AST, Statement] = {}
        self._calls: dict[tuple[int | None, int, int], ast.Call] = {}
        top: list[Statement] = []
        for cell in parsed.cells:
            self._add_cell(cell, top)
        self.definitions = [each for each in self.statements if isinstance(each.node, _SCOPES)]

    def _add_cell(self, cell: ParsedCell, top: list[Statement]) -> None:
        body = None if cell.problem else _parse(cell)
        if body is None or cell.clobbered:
            words = set(_WORD.findall(cell.cell.text)) if body is None else set(cell.clobbered)
            self._add_unseen(cell, top, words).mutates = words
        magics = _read_by_magics(cell)
        for node in body or ():
            row = _point(cell, node.end_lineno, 0)[0] if magics else 0
            while magics and magics[0][0] <= row:
                self._add_unseen(cell, top, magics.pop(0)[1])
            self._add(node, cell, top, None)
        for _, words in magics:
            self._add_unseen(cell, top, words)

    def _add_unseen(self, cell: ParsedCell, top: list[Statement], words: set[str]) -> Statement:
        unseen = self._add(ast.Pass(), cell, top, None)
        unseen.opaque, unseen.reads = True, {word: [] for word in words}
        return unseen

    @cached_property
    def aliases(self) -> dict[str, set[str]]:
        """For each side of an `a = b` anywhere, the other one."""
        found: dict[str, set[str]] = {}
        for statement in self.statements:
            for name, value in statement.assignments.items():
                if other := name_of(value):
                    found.setdefault(name, set()).add(other)
                    found.setdefault(other, set()).add(name)
        return found

    def _add(
        self, node: ast.stmt, cell: ParsedCell, block: list[Statement], parent: Statement | None
    ) -> Statement:
        statement = Statement(node, cell, block, parent, len(self.statements))
        self.statements.append(statement)
        block.append(statement)
        for suite in self._read_header(statement):
            inner: list[Statement] = []
            for child in suite:
                self._add(child, cell, inner, statement)
        statement.last = len(self.statements) - 1
        return statement

    def _read_header(self, statement: Statement) -> list[list[ast.stmt]]:
        """Notes all but the blocks inside the statement, and returns those."""
        suites: list[list[ast.stmt]] = []
        pending: list[ast.AST] = [statement.node]
        owners, parents = self._owners, self.parents
        for node in pending:
            owners[node] = statement
            kind: Any = type(node)
            if type(node) is ast.Name:
                self._note_name(statement, node)
                continue
            if kind in _NOTED:
                self._note(statement, node)
            for name in _child_fields(kind):
                value = getattr(node, name, None)
                children: list[Any] = value if type(value) is list else [value]
                if children and isinstance(children[0], ast.stmt):
                    suites.append(children)
                    continue
                for child in children:
                    if isinstance(child, ast.AST):
                        parents[child] = node
                        pending.append(child)
        return sorted(suites, key=lambda suite: suite[0].lineno)

    def _note_name(self, statement: Statement, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Store) or isinstance(statement.node, ast.AugAssign):
            statement.reads.setdefault(node.id, []).append(node)
        if not isinstance(node.ctx, ast.Load) and not self.is_deferred(node):
            statement.binds.add(node.id)

    def _note(self, statement: Statement, node: ast.AST) -> None:
        if isinstance(node, ast.Call):
            end = _point(statement.cell, node.end_lineno, node.end_col_offset)
            self._calls[(statement.cell.cell.number, *end)] = node
            if is_in_place(node) or _MUTATORS.fullmatch(method_of(node) or ""):
                statement.mutates.add(name_of(root_of(node)) or "")
            for output in self._outputs(node):
                statement.mutates.add(name_of(root_of(output)) or "")
        elif isinstance(node, ast.Attribute | ast.Subscript):
            if not isinstance(node.ctx, ast.Load):
                statement.mutates.add(name_of(root_of(node)) or "")
        elif isinstance(node, ast.arg):
            statement.parameters.add(node.arg)
        elif isinstance(node, ast.alias):
            module = getattr(statement.node, "module", None)
            package = node.name if node.asname or module else node.name.partition(".")[0]
            statement.binds.add(node.asname or package)
            self.imports[node.asname or package] = f"{module}.{package}" if module else package
        elif isinstance(node, (*_SCOPES, ast.ExceptHandler, ast.MatchAs)) and node.name:
            statement.binds.add(node.name)

    def _outputs(self, call: ast.Call) -> list[ast.expr]:
        """The arguments that a call may write to."""
        if out := keyword_of(call, "out"):
            return [out]
        function = name_of(call.func)
        if _WRITERS.fullmatch(method_of(call) or function or ""):
            return call.args[:1]
        if not isinstance(self.parents[call], ast.Expr):
            return []
        dotted = self.dotted(call.func)
        # Unknown code whose result is dropped is there for its effect.
        is_unknown = dotted.partition(".")[0] not in catalog.LIBRARIES if dotted else function
        is_builtin = function == "display" or hasattr(builtins, function or "")
        is_copy = constant_of(keyword_of(call, "copy")) is not False
        return arguments_of(call) if (is_unknown and not is_builtin) or not is_copy else []

    def statement_of(self, node: ast.AST) -> Statement:
        return self._owners[node]

    def inside(self, statement: Statement) -> list[Statement]:
        """The statement and all that are nested in it."""
        return self.statements[statement.index : statement.last + 1]

    def enclosing(self, node: ast.AST) -> Iterator[ast.AST]:
        """The expressions around a node, and last its statement."""
        while node in self.parents:
            yield (node := self.parents[node])

    def is_deferred(self, node: ast.AST) -> bool:
        """Whether it may be evaluated any number of times when its statement runs once."""
        kinds = ast.Lambda | ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp
        return any(
            isinstance(each, kinds | ast.IfExp | ast.BoolOp) for each in self.enclosing(node)
        )

    def find_call(self, site: Site) -> ast.Call | None:
        if site.path != self.path:
            return None
        span = site.span()
        return self._calls.get((span.cell, span.end_row, span.end_column))

    def call_at(self, site: Site) -> ast.Call:
        need(site.path == self.path, f"the code to change is in {site.path}")
        call = self.find_call(site)
        plain = call if call and not self.is_deferred(call) else None
        return need(plain, "the fit is not a plain call that runs once with its statement")

    def dotted(self, node: ast.expr) -> str:
        """The full name of an imported function or class; empty for anything else."""
        *attributes, root = spine(node)
        if not (isinstance(root, ast.Name) and all(type(a) is ast.Attribute for a in attributes)):
            return ""
        origin = self.imports.get(root.id) or catalog.customary_meaning(root.id)
        names = [each.attr for each in reversed(attributes) if isinstance(each, ast.Attribute)]
        return ".".join([origin, *names]) if origin else ""

    def span(self, node: Located) -> Span:
        cell = self._owners[node].cell
        start = _point(cell, node.lineno, node.col_offset)
        end = _point(cell, node.end_lineno, node.end_col_offset)
        return Span(self.path, cell.cell.number, *start, *end)

    def text(self, node: Located) -> str:
        span = self.span(node)
        lines = list(self._owners[node].cell.cell.lines[span.row - 1 : span.end_row])
        lines[-1] = lines[-1][: span.end_column - 1]
        lines[0] = lines[0][span.column - 1 :]
        return "\n".join(lines)

    def where(self, statement: Statement) -> str:
        number = statement.cell.cell.number
        if statement.opaque:
            return "code that could not be read" if number is None else f"cell {number}"
        line = f"line {self.span(statement.node).row}"
        return line if number is None else f"{line} of cell {number}"


@cache
def _child_fields(kind: Any) -> list[str]:
    return [] if kind is ast.Constant else [f for f in kind._fields if f not in _PLAIN_FIELDS]


def _read_by_magics(cell: ParsedCell) -> list[tuple[int, set[str]]]:
    """The rows like `%store X` and `!echo {X}`, each with the names that it reads."""
    return [
        (row, set(_WORD.findall(" ".join(arguments))))
        for row, line in enumerate(cell.cell.lines if cell.masked is not None else (), 1)
        if _MAGIC.match(line) and (arguments := _MAGIC_ARGUMENT.findall(line))
    ]


def _parse(cell: ParsedCell) -> list[ast.stmt] | None:
    """None for syntax that is newer than the running Python."""
    if not cell.body:
        return []
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(cell.cell.text if cell.masked is None else joined(cell.masked)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _point(cell: ParsedCell, line: int | None, utf8_offset: int | None) -> tuple[int, int]:
    """The user's row and column. Before Python 3.12, those inside an f-string may be off."""
    lines = cell.cell.lines if cell.masked is None else cell.masked
    row = min(line or 1, len(lines))
    found = lines[row - 1]
    text = found if isinstance(found, str) else found.text
    before = text.encode(errors="replace")[:utf8_offset]
    column = len(before.decode(errors="replace"))
    return (row, column + 1) if isinstance(found, str) else (found.row, found.columns[column])
