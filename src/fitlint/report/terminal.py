"""Text from checked files, made safe to print and measured as a terminal shows it."""

import re
from collections.abc import Collection, Sequence

from click import style

from fitlint.diagnostics import Severity

_UNPRINTABLE = re.compile(
    r"[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029"  # controls and line separators
    r"\u061c\u200e\u200f\u202a-\u202e\u2066-\u2069"  # these reorder the text around them
    r"\ud800-\udfff]"  # lone surrogates, which cannot be encoded
)

SEVERITY_COLOURS: dict[Severity, str] = {"error": "red", "warning": "yellow"}


def printable(text: str) -> str:
    """With control characters (line ends too, but not tabs) spelled as Python escapes."""
    return _UNPRINTABLE.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def one_line(text: str) -> str:
    """Printable, and with any code that it quotes from several lines joined."""
    return printable(" ".join(line.strip(" \t\r") for line in text.split("\n"))).replace("\t", " ")


def display_width(text: str) -> int:
    """How many columns of a terminal printable text takes."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth  # Its tables are slow to load, and seldom needed.

    return wcswidth(text)


def paint(text: str, hue: str | None = None, *, colour: bool) -> str:
    """In bold and the given hue, if colour is wanted."""
    return style(text, fg=hue, bold=True) if colour else text


def tabulate(rows: Sequence[Sequence[str]], *, right: Collection[int] = ()) -> list[str]:
    """One line for each row, with the columns aligned left, or right if listed."""
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]

    def pad(index: int, cell: str) -> str:
        gap = " " * (widths[index] - display_width(cell))
        return gap + cell if index in right else cell + gap

    return ["  ".join(pad(*cell) for cell in enumerate(row)).rstrip() for row in rows]
