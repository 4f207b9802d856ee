"""A document's cells as libcst statements."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import libcst as cst

from fitlint.source import exports
from fitlint.source.document import Cell, Document
from fitlint.source.errors import SourceError, version_control_cause
from fitlint.source.limits import exceeded_size
from fitlint.source.lines import Line, joined, numbered
from fitlint.source.magics import Unseen
from fitlint.source.masking import mask_cell, starts_with_magic
from fitlint.source.positions import Positions
from fitlint.source.syntax import LimitError, first_error, statements


@dataclass(eq=False, repr=False)
class ParsedCell:
    path: str
    cell: Cell
    body: Sequence[cst.BaseStatement]
    problem: str | None = None
    """Why the cell did not parse."""
    clobbered: frozenset[str] = frozenset()
    """The names that code outside `body` may have assigned or changed."""
    hides_code: bool = False
    """Whether code from elsewhere was run, which may have assigned any name."""
    masked: list[Line] | None = None
    """What was parsed, if not the cell's own text."""

    @cached_property
    def positions(self) -> Positions:
        return Positions(self.body, self.cell.text, self.masked)

    @cached_property
    def masked_rows(self) -> frozenset[int]:
        """Rows with code inside a magic, string, comment or prompt: new lines do not fit there."""
        lines = self.cell.lines
        return frozenset(x.row for x in self.masked or () if x.text != lines[x.row - 1])


@dataclass(eq=False, repr=False)
class Parsed:
    document: Document
    cells: list[ParsedCell]


def parse(document: Document) -> Parsed:
    """Raises `SourceError` for a script that is not Python 3, and for code past the limits."""
    if excess := exceeded_size([cell.text for cell in document.cells]):
        raise LimitError(f"too large to check: {excess}")
    if not document.is_notebook:
        return Parsed(document, [_parse_script(document)])
    cells = []
    for cell in document.cells:
        try:
            cells.append(_parse_cell(document.path, cell))
        except LimitError as error:
            raise LimitError(f"cell {cell.number} is {error}") from error
    return Parsed(document, cells)


def _parse_cell(path: str, cell: Cell) -> ParsedCell:
    if not cell.text or cell.text.isspace():
        return ParsedCell(path, cell, ())
    if not starts_with_magic(cell.text) and (body := statements(cell.text)) is not None:
        return ParsedCell(path, cell, body)
    unseen = Unseen()
    masked = mask_cell(numbered(cell.lines), unseen)
    body = statements(joined(masked))
    problem = None
    if body is None:
        unseen.add_code(cell.text)
        problem = _problem(masked)
    return ParsedCell(
        path, cell, body or (), problem, frozenset(unseen.names), unseen.hides_code, masked
    )


def _parse_script(document: Document) -> ParsedCell:
    [cell] = document.cells
    unseen = Unseen()
    masked = exports.unwrap(numbered(cell.lines), unseen) if exports.wraps_code(cell.text) else None
    body = statements(cell.text if masked is None else joined(masked))
    if body is None and exports.was_notebook(cell.text):
        masked = exports.mask_bare_magics(masked or numbered(cell.lines), unseen)
        body = statements(joined(masked))
    if body is None:
        cause = version_control_cause(document.content)
        raise SourceError(cause or _problem(masked or numbered(cell.lines)))
    return ParsedCell(
        document.path, cell, body, None, frozenset(unseen.names), unseen.hides_code, masked
    )


def _problem(lines: list[Line]) -> str:
    row, cause = first_error(joined(lines))
    if row is None:
        return f"syntax error: {cause}"
    return f"syntax error at line {lines[min(row, len(lines)) - 1].row}: {cause}"
