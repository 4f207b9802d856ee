"""Phrases that several formats share."""

from fitlint.diagnostics import Span
from fitlint.report.terminal import printable


def container(span: Span) -> str:
    """The file, and in a notebook the cell."""
    path = printable(span.path)
    return path if span.cell is None else f"{path}:cell {span.cell}"


def position(span: Span) -> str:
    return f"{container(span)}:{span.row}:{span.column}"
