"""Phrases that several formats share."""

from pathlib import PurePath

from fitlint.diagnostics import Diagnostic, Excerpt, Span
from fitlint.report.terminal import one_line, printable


def container(span: Span) -> str:
    """The file, and in a notebook the cell."""
    path = printable(span.path)
    return path if span.cell is None else f"{path}:cell {span.cell}"


def position(span: Span) -> str:
    return f"{container(span)}:{span.row}:{span.column}"


def whereabouts(span: Span, home: str) -> str:
    """A position in words, for a reader who is looking at the file `home`."""
    path = "" if span.path == home else f"{printable(span.path)}, "
    cell = "" if span.cell is None else f"cell {span.cell}, "
    return f"{path}{cell}line {span.row}"


def repository_path(span: Span) -> str:
    """As code hosts match it: with forward slashes, and no leading `./`."""
    return printable(PurePath(span.path).as_posix())


def with_cell(excerpt: Excerpt, message: str) -> str:
    """A message for formats that can only point into a notebook's JSON."""
    span = excerpt.span
    cell = "" if span.cell is None else f"{whereabouts(span, span.path)}: "
    return cell + one_line(message)


def help_lines(diagnostic: Diagnostic) -> list[str]:
    return [f"help: {one_line(diagnostic.help)}"] if diagnostic.help else []
