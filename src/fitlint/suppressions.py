"""`# fitlint: ignore[FL101]` and `# fitlint: ignore-file[FL201]` comments."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from fitlint.diagnostics import Span
from fitlint.lineage.places import Place, Site

# `tokenize` gives up at a magic or a stray quote, so strings and comments are told apart here.
# Closing quotes are optional, which keeps the scan linear on broken code.
_STRING_OR_COMMENT = re.compile(
    r"""
      \#[^\n]*
    | "{3} [^"\\]* (?: (?: \\. | "(?!"") ) [^"\\]* )* (?:"{3})?
    | '{3} [^'\\]* (?: (?: \\. | '(?!'') ) [^'\\]* )* (?:'{3})?
    | " [^"\\\n]* (?: \\. [^"\\\n]* )* "?
    | ' [^'\\\n]* (?: \\. [^'\\\n]* )* '?
    """,
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = re.compile(
    r"#\s*fitlint:\s*ignore(?P<file>-file)?(?![\w-])(?:\s*\[(?P<rules>[^\]#]*)\])?"
)


class Suppression(NamedTuple):
    """One rule in one comment."""

    span: Span
    rule: str
    """A code or a name, as written. Empty if the comment names none, and so silences nothing."""
    whole_file: bool

    def names(self, code: str, name: str) -> bool:
        return self.rule.lower() in (code.lower(), name)


def read_suppressions(path: str, cells: Iterable[tuple[int | None, str]]) -> list[Suppression]:
    """The suppressions in a file, given each cell's number (None in a script) and text."""
    return [
        suppression
        for number, text in cells
        if "fitlint:" in text
        for suppression in _read_cell(path, number, text)
    ]


def silencing(
    code: str, name: str, place: Place, suppressions_of: Callable[[str], Iterable[Suppression]]
) -> list[Suppression]:
    """The suppressions that hold for a finding at `place`, given a way to get any file's."""
    return [
        suppression
        for site in (*place.chain, place.site)
        for suppression in suppressions_of(site.path)
        if suppression.names(code, name) and _covers(suppression, site)
    ]


def _covers(suppression: Suppression, site: Site) -> bool:
    return suppression.whole_file or (
        suppression.span.cell == site.span().cell and suppression.span.row in site.statement_rows()
    )


def _read_cell(path: str, cell: int | None, text: str) -> Iterator[Suppression]:
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    row, counted = 1, 0
    for token in _STRING_OR_COMMENT.finditer(text):
        if text[token.start()] != "#":
            continue
        for directive in _DIRECTIVE.finditer(text, token.start(), token.end()):
            start, end = directive.span()
            row += text.count("\n", counted, start)
            counted = start
            line_end_before = text.rfind("\n", 0, start)
            span = Span(path, cell, row, start - line_end_before, row, end - line_end_before)
            for rule in (directive["rules"] or "").replace(",", " ").split() or [""]:
                yield Suppression(span, rule, whole_file=bool(directive["file"]))
