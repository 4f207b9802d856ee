"""The user's rows and columns for the nodes of one cell, worked out a statement at a time."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, islice

import libcst as cst

from fitlint.source.layout import Layout
from fitlint.source.lines import Line, joined
from fitlint.source.scanning import logical_lines

Point = tuple[int, int]
"""A row and a column, both from 1."""


class Positions:
    def __init__(
        self, body: Sequence[cst.BaseStatement], text: str, masked: list[Line] | None
    ) -> None:
        self._masked = masked
        self._text = text if masked is None else joined(masked)
        self._row_starts = [0, *accumulate(len(line) + 1 for line in self._text.split("\n"))]
        self._units = _units(body)
        self._unscanned = logical_lines(self._text)
        self._logical: list[tuple[int, int]] = []
        self._layouts: dict[cst.CSTNode, Layout] = {}

    def layout(self, top: cst.CSTNode, statement: cst.CSTNode, node: cst.CSTNode) -> Layout:
        """That of `statement` alone if it holds the node, since `top` may be a whole class."""
        if statement in self._units and node in (layout := self._layout(statement)):
            return layout
        return self._layout(top)

    def _layout(self, statement: cst.CSTNode) -> Layout:
        unit, index = self._units[statement]
        if unit not in self._layouts:
            self._logical += islice(self._unscanned, max(index + 1 - len(self._logical), 0))
            self._layouts[unit] = Layout(unit, self._text, self._logical[index][0])
        return self._layouts[unit]

    def point(self, offset: int) -> Point:
        index = bisect_right(self._row_starts, offset) - 1
        column = offset - self._row_starts[index]
        if self._masked is None:
            return index + 1, column + 1
        line = self._masked[index]
        return line.row, line.columns[column]

    def logical_line(self, offset: int) -> tuple[int, int]:
        """Where the logical line around an offset starts and ends."""
        while not self._logical or self._logical[-1][1] < offset:
            self._logical.append(next(self._unscanned))
        return self._logical[bisect_right(self._logical, offset, key=lambda line: line[0]) - 1]


def _units(body: Sequence[cst.BaseStatement]) -> dict[cst.CSTNode, tuple[cst.CSTNode, int]]:
    """For each statement, the least that can be laid out alone, and its first logical line.

    Every simple line, decorator and clause header is one logical line, so counting them finds
    a statement in the text without printing any of the code before it.
    """
    units: dict[cst.CSTNode, tuple[cst.CSTNode, int]] = {}
    index = 0
    pending: list[cst.CSTNode] = list(reversed(body))
    while pending:
        node = pending.pop()
        units[node] = node, index
        index += 1
        if type(node) is cst.SimpleStatementLine:
            units.update(dict.fromkeys(node.body, units[node]))
            continue
        index += len(getattr(node, "decorators", ()))
        suite = getattr(node, "body", None)
        children = [
            *(suite.body if isinstance(suite, cst.IndentedBlock) else ()),
            *getattr(node, "cases", ()),
            *getattr(node, "handlers", ()),
            getattr(node, "orelse", None),
            getattr(node, "finalbody", None),
        ]
        pending += [child for child in reversed(children) if child is not None]
    return units
