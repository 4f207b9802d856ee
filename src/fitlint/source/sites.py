"""A libcst node as a place in the user's code."""

import libcst as cst

from fitlint.diagnostics import Span
from fitlint.source.layout import Layout
from fitlint.source.parsing import ParsedCell


class NodeSite:
    """Costs nothing until asked where it is. Sites of one node are equal."""

    __slots__ = ("_borrowed", "_statement", "cell", "node", "top")

    def __init__(
        self, cell: ParsedCell, top: cst.BaseStatement, statement: cst.CSTNode, node: cst.CSTNode
    ) -> None:
        self.cell = cell
        self.top = top
        """The element of `cell.body` that contains the node."""
        self._statement = statement
        self.node = node
        self._borrowed = False
        """Whether `_statement` is only that of the site that this one was made from."""

    def __eq__(self, other: object) -> bool:
        return isinstance(other, NodeSite) and other.node is self.node

    def __hash__(self) -> int:
        return id(self.node) >> 4

    def __repr__(self) -> str:
        span = self.span()
        cell = "" if span.cell is None else f"cell {span.cell}:"
        return f"<{type(self.node).__name__} at {span.path}:{cell}{span.row}:{span.column}>"

    @property
    def path(self) -> str:
        return self.cell.path

    @property
    def statement(self) -> cst.CSTNode:
        """The innermost small or compound statement that contains the node."""
        if self._borrowed:
            self._borrowed = False
            self._statement = self._layout(self.node).statement_of(self.node) or self.node
        return self._statement

    def at(self, node: cst.CSTNode) -> "NodeSite":
        """The site of another node under the same `top`."""
        site = NodeSite(self.cell, self.top, self._statement, node)
        site._borrowed = True
        return site

    def span(self) -> Span:
        """An expression's span leaves out its own outer parentheses."""
        start, end = self._layout(self.node).offsets(self.node)
        point = self.cell.positions.point
        return Span(self.cell.path, self.cell.cell.number, *point(start), *point(end))

    def statement_rows(self) -> range:
        positions = self.cell.positions
        statement = self.statement
        if isinstance(statement, cst.BaseCompoundStatement):
            start, end = positions.logical_line(self._layout(self.node).offsets(self.node)[0])
        else:
            start, end = self._layout(statement).offsets(statement)
        return range(positions.point(start)[0], positions.point(end)[0] + 1)

    def text(self) -> str:
        span = self.span()
        lines = list(self.cell.cell.lines[span.row - 1 : span.end_row])
        lines[-1] = lines[-1][: span.end_column - 1]
        lines[0] = lines[0][span.column - 1 :]
        return "\n".join(lines)

    def _layout(self, node: cst.CSTNode) -> Layout:
        return self.cell.positions.layout(self.top, self._statement, node)
