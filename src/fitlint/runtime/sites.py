"""Places in the user's code, read from the call stack."""

import ast
import linecache
import os
import site
import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import islice
from types import CodeType, FrameType
from typing import Literal

from fitlint.diagnostics import Excerpt, Span
from fitlint.lineage.places import Place, Site
from fitlint.runtime.timed import Timed, timed_code
from fitlint.suppressions import Suppression, read_suppressions

NOTEBOOK = "notebook"
"""The path of all cells."""

_MACHINERY = ("fitlint.runtime", "sklearn.", "imblearn.", "joblib.")
_LIBRARY_FOLDERS = tuple(
    folder + os.sep
    for folder in (
        sysconfig.get_path("stdlib"),
        site.getusersitepackages(),
        *site.getsitepackages(),
    )
)
_SITES_KEPT = 4096
_CALLS_KEPT = 8


class Listing:
    """The text of one file or cell."""

    def __init__(self, path: str, cell: int | None, text: str) -> None:
        self.path, self.cell, self.text = path, cell, text
        self.lines = text.split("\n")

    @cached_property
    def suppressions(self) -> list[Suppression]:
        return read_suppressions(self.path, [(self.cell, self.text)])

    @cached_property
    def _nodes(self) -> list[ast.stmt | ast.Call]:
        try:
            tree = ast.parse(self.text)
        except (SyntaxError, ValueError):  # The file has changed since it was imported.
            return []
        return [node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.Call)]

    def around(self, row: int) -> list[ast.stmt | ast.Call]:
        """The statements and calls that cover a row, outermost first."""
        return [node for node in self._nodes if node.lineno <= row <= (node.end_lineno or 0)]

    def line(self, row: int) -> str:
        return self.lines[row - 1] if 0 < row <= len(self.lines) else ""

    def span(self, node: ast.expr) -> Span:
        def column(row: int, offset: int) -> int:
            return len(self.line(row).encode()[:offset].decode(errors="ignore")) + 1

        end_row = node.end_lineno or node.lineno
        start, end = column(node.lineno, node.col_offset), column(end_row, node.end_col_offset or 0)
        return Span(self.path, self.cell, node.lineno, start, end_row, end)


_listing = lru_cache(maxsize=256)(Listing)


@dataclass(frozen=True)
class FrameSite:
    """A call that a frame was making, or a part of it. It never holds the frame."""

    filename: str
    cell: int | None
    row: int
    instruction: int
    part: Literal["call", "receiver", "argument"]
    callee: str = field(compare=False)
    """The function or method that was reached, perhaps through a library."""
    code: CodeType = field(compare=False, repr=False)
    timed: Timed | None = field(default=None, compare=False, repr=False)

    @cached_property
    def listing(self) -> Listing:
        if self.timed:
            return _listing(self.path, self.cell, self.timed.text)
        linecache.checkcache(self.filename)
        return _listing(self.path, self.cell, "".join(linecache.getlines(self.filename)))

    @cached_property
    def path(self) -> str:
        if self.cell is not None:
            return NOTEBOOK
        return self.filename.removeprefix(os.getcwd() + os.sep)  # noqa: PTH109

    @cached_property
    def receiver(self) -> "FrameSite":
        return replace(self, part="receiver")

    @cached_property
    def argument(self) -> "FrameSite":
        return replace(self, part="argument")

    @cached_property
    def variable(self) -> str | None:
        """The name by which the receiver of the call is known."""
        text = self.receiver.text()
        return text if text.replace(".", "").isidentifier() else None

    def span(self) -> Span:
        if self._node:
            return self.listing.span(self._node)
        line = self.listing.line(self.row)
        indent = len(line) - len(line.lstrip())
        return Span(self.path, self.cell, self.row, indent + 1, self.row, len(line) + 1)

    def statement_rows(self) -> range:
        statements = [node for node in self.listing.around(self.row) if isinstance(node, ast.stmt)]
        if not statements:
            return range(self.row, self.row + 1)
        statement = statements[-1]
        body = getattr(statement, "body", None)
        end = body[0].lineno - 1 if body else statement.end_lineno or 0
        return range(statement.lineno, max(end, self.row) + 1)

    def handles(self, exception: str) -> bool:
        """Whether the call is tried, with a handler that names this exception."""
        return any(
            exception in (getattr(name, "id", None), getattr(name, "attr", None))
            for node in self.listing.around(self.row)
            if isinstance(node, ast.Try) and self.row <= (node.body[-1].end_lineno or 0)
            for handler in node.handlers
            if handler.type
            for name in ast.walk(handler.type)
        )

    def text(self) -> str:
        return self._text

    @cached_property
    def _text(self) -> str:
        if self._node is None:
            return ""
        span = self.span()
        lines = self.listing.lines[span.row - 1 : span.end_row]
        lines[-1] = lines[-1][: span.end_column - 1]
        return "\n".join(lines)[span.column - 1 :]

    @cached_property
    def _node(self) -> ast.expr | None:
        call = self._call()
        if call is None or self.part == "call":
            return call
        if _called_name(call) != self.callee:
            return None
        if self.part == "receiver":
            return call.func.value if isinstance(call.func, ast.Attribute) else None
        return next(iter([*call.args, *(keyword.value for keyword in call.keywords)]), None)

    def _call(self) -> ast.Call | None:
        calls = [node for node in self.listing.around(self.row) if isinstance(node, ast.Call)]
        if sys.version_info >= (3, 11):
            _, row, _, column = next(islice(self.code.co_positions(), self.instruction // 2, None))
            row = row and row + (self.timed.rows_above if self.timed else 0)
            calls = [c for c in calls if (c.end_lineno, c.end_col_offset) == (row, column)]
        elif len(calls) > 1:
            calls = [call for call in calls if _called_name(call) == self.callee]
        return calls[0] if len(calls) == 1 else None


def _called_name(call: ast.Call) -> str | None:
    return getattr(call.func, "attr", None) or getattr(call.func, "id", None)


def listing_of(where: Site) -> Listing:
    assert isinstance(where, FrameSite)
    return where.listing


def excerpt(where: Site, message: str) -> Excerpt:
    span, listing = where.span(), listing_of(where)
    lines = tuple(listing.line(row) for row in range(span.row, span.end_row + 1))
    return Excerpt(span, message, lines, span.row)


_sites: dict[tuple[int, int, int | None], FrameSite] = {}


def calling_place(callee: str, cell_of: Callable[[str], int | None]) -> tuple[Place, FrameSite]:
    """The deepest call on the stack in the user's own code, and the calls that led to it."""
    calls: list[FrameSite] = []
    nearest = None
    frame: FrameType | None = sys._getframe(1)
    while frame and len(calls) < _CALLS_KEPT:
        module = frame.f_globals.get("__name__") or ""
        if not module.startswith(_MACHINERY):
            nearest = nearest or frame
            if not _is_library(frame.f_code.co_filename):
                calls.append(_site(frame, "" if calls else callee, cell_of))
            elif calls:
                break  # Whatever runs the user's code: a test runner or a kernel.
        frame = frame.f_back
    deepest = calls[0] if calls else _site(nearest or sys._getframe(1), callee, cell_of)
    return Place(deepest, tuple(reversed(calls[1:]))), deepest


@lru_cache(maxsize=1024)
def _is_library(filename: str) -> bool:
    return filename.startswith((*_LIBRARY_FOLDERS, "<frozen "))


def _site(frame: FrameType, callee: str, cell_of: Callable[[str], int | None]) -> FrameSite:
    code = frame.f_code
    cell = cell_of(code.co_filename)
    key = (id(code), frame.f_lasti, cell)  # The site keeps the code alive, so the id stays its own.
    found = _sites.get(key)
    if found is None:
        if len(_sites) >= _SITES_KEPT:
            _sites.clear()
        row = frame.f_lineno or 1
        if timed := timed_code(frame, cell_of):
            cell, row = timed.cell, row + timed.rows_above
        found = FrameSite(code.co_filename, cell, row, frame.f_lasti, "call", callee, code, timed)
        _sites[key] = found
    return found
