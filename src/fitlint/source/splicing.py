"""Edits by row and column, as replacements by offset in the text as it is stored."""

import re
from collections.abc import Iterable
from typing import AnyStr, NamedTuple

from fitlint.diagnostics import Edit

LINE_END = re.compile(r"\r\n?|\n")


class Replacement(NamedTuple):
    start: int
    end: int
    content: str


def replacements(text: str, edits: Iterable[Edit]) -> list[Replacement]:
    """The edits in order, with the text's own line ends, and joined where they touch."""
    breaks = list(LINE_END.finditer(text))
    starts = [0, *(found.end() for found in breaks)]
    ends = [*(found.start() for found in breaks), len(text)]

    def offset(row: int, column: int) -> int:
        # "The start of the next row" also names the end of a last line that has no line end.
        if (row, column) == (len(starts) + 1, 1):
            return len(text)
        if not (1 <= row <= len(starts) and 0 <= column - 1 <= ends[row - 1] - starts[row - 1]):
            raise ValueError(f"row {row}, column {column} is outside the code")
        return starts[row - 1] + column - 1

    result: list[Replacement] = []
    for span, content in sorted(edits, key=lambda edit: edit.span[2:]):
        start, end = offset(span.row, span.column), offset(span.end_row, span.end_column)
        if end < start:
            raise ValueError(f"the edit at row {span.row} ends before it starts")
        if breaks:
            content = content.replace("\n", breaks[min(span.row, len(breaks)) - 1].group())
        if result and start < result[-1].end:
            raise ValueError(f"edits overlap at row {span.row}")
        if result and start == result[-1].end:
            start, _, earlier = result.pop()
            content = earlier + content
        result.append(Replacement(start, end, content))
    return result


def splice(original: AnyStr, changes: Iterable[tuple[int, int, AnyStr]]) -> AnyStr:
    """Applies changes that are in order and do not overlap."""
    pieces: list[AnyStr] = []
    done = 0
    for start, end, content in changes:
        pieces += [original[done:start], content]
        done = end
    pieces.append(original[done:])
    return original[:0].join(pieces)
