"""Findings as plain data: what is reported, cached and passed between processes."""

from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]


class Span(NamedTuple):
    """A stretch of the user's own text. Rows and columns count characters from 1."""

    path: str
    cell: int | None
    """Counts all of a notebook's cells from 1; None in a script."""
    row: int
    column: int
    end_row: int
    end_column: int
    """The column after the last character."""


class Excerpt(NamedTuple):
    """A span with all that a report needs, so that reports never open a file."""

    span: Span
    message: str
    lines: tuple[str, ...]
    """The whole lines from `span.row` to `span.end_row`, without their line ends."""
    file_row: int
    """The line of the file as stored on which the span starts: in a notebook, of its JSON."""


class Edit(NamedTuple):
    span: Span
    content: str


class Fix(NamedTuple):
    message: str
    edits: tuple[Edit, ...]


class Diagnostic(NamedTuple):
    code: str
    name: str
    severity: Severity
    message: str
    help: str
    primary: Excerpt
    related: tuple[Excerpt, ...]
    fingerprint: str
    """Stays the same when lines are inserted, cells are moved or the code is reformatted."""
    fix: Fix | None = None
    withheld: str | None = None
    """Why `--fix` leaves a finding of a kind that it often repairs."""
