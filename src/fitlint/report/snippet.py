"""The lines of one script or cell, with labelled underlines."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fitlint.diagnostics import Excerpt
from fitlint.report.terminal import display_width, one_line, printable

LINE_LIMIT = 120
"""Characters shown of one line."""
_CONTEXT = 20
"""Characters kept before an underline, when the start of its line is cut."""
_SPAN_LIMIT = 4
"""Lines shown of one span."""
ELLIPSIS = "..."


class Underline(NamedTuple):
    indent: int
    width: int
    label: str
    primary: bool


class Line(NamedTuple):
    row: int
    text: str
    underlines: list[Underline]
    after_gap: bool
    """Whether the lines before it belong to a span, and are left out."""


class _Mark(NamedTuple):
    """The part of a span that lies on one line, as a slice of that line."""

    start: int
    end: int
    label: str
    primary: bool


def lay_out(excerpts: Sequence[Excerpt], primary: Excerpt) -> Iterator[Line]:
    texts: dict[int, str] = {}
    marks: dict[int, list[_Mark]] = defaultdict(list)
    resumed = set()
    for excerpt in excerpts:
        rows = list(enumerate(excerpt.lines or ("",), excerpt.span.row))
        if len(rows) > _SPAN_LIMIT:
            del rows[_SPAN_LIMIT - 2 : -1]
            resumed.add(rows[-1][0])
        for row, text in rows:
            texts[row] = text
            label = one_line(excerpt.message) if row == rows[-1][0] else ""
            start, end = _extent(excerpt, row, text)
            if start < end or label or len(rows) == 1:
                marks[row].append(_Mark(start, end, label, excerpt is primary))
    for row, text in sorted(texts.items()):
        after_gap = row in resumed and row - 1 not in texts
        # The primary label ends the story, so it comes last on its line.
        ordered = sorted(marks[row], key=lambda mark: (mark.primary, mark.start))
        for window, visible in _windows(text, ordered):
            yield _line(row, text, window, visible, after_gap)
            after_gap = False


def _extent(excerpt: Excerpt, row: int, text: str) -> tuple[int, int]:
    span = excerpt.span
    start = span.column - 1 if row == span.row else len(text) - len(text.lstrip())
    end = span.end_column - 1 if row == span.end_row else len(text.rstrip())
    return min(start, len(text)), min(end, len(text))


def _windows(text: str, marks: list[_Mark]) -> list[tuple[range, list[_Mark]]]:
    """The stretches of a line to show. Marks that lie far apart get one each."""
    windows: list[tuple[range, list[_Mark]]] = []
    for mark in marks:
        if not windows or mark.start < windows[-1][0].start or mark.end > windows[-1][0].stop:
            start = 0 if mark.end <= LINE_LIMIT else max(0, mark.start - _CONTEXT)
            window = range(start, start + LINE_LIMIT)
            if not windows or windows[-1][0] != window:
                windows.append((window, []))
        windows[-1][1].append(mark)
    return windows or [(range(min(len(text), LINE_LIMIT)), [])]


def _line(row: int, text: str, window: range, marks: list[_Mark], after_gap: bool) -> Line:
    def shown(end: int) -> str:
        stretch = printable(text[window.start : min(end, window.stop)]).replace("\t", "    ")
        return ELLIPSIS + stretch if window.start else stretch

    underlines = []
    for mark in marks:
        indent = display_width(shown(mark.start))
        width = max(1, display_width(shown(mark.end)) - indent)
        underlines.append(Underline(indent, width, mark.label, mark.primary))
    cut_short = ELLIPSIS if text[window.stop :].strip() else ""
    return Line(row, (shown(len(text)) + cut_short).rstrip(), underlines, after_gap)
