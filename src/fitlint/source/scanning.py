"""The coarse structure of code that may not parse: strings, comments, brackets and lines.

The standard tokenizer is several times slower, gives up at magics, and knows only the f-strings
of the Python that runs it.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal

Mark = tuple[Literal["string", "comment", "open", "close", "newline"], int, int]

_CODE = re.compile(r"""[()\[\]{}\n]|#[^\n]*|\\\n|"(?:"")?|'(?:'')?""")
_FIELD = re.compile(_CODE.pattern + "|:")
_INTERPOLATED = re.compile(r"(?<!\w)(?:[ft]r?|r[ft])\Z", re.IGNORECASE)
_BLANK_LINES = re.compile(r"(?:(?:\A\ufeff)?[ \t\f]*(?:#[^\n]*|\\)?(?:\n|\Z))*")
_STRING_REST = {
    **{q: re.compile(rf"[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}?", re.DOTALL) for q in "'\""},
    **{
        q * 3: re.compile(rf"[^{q}\\]*(?:(?:\\.|{q}(?!{q}{q}))[^{q}\\]*)*(?:{q * 3})?", re.DOTALL)
        for q in "'\""
    },
}


@cache
def _literal_stop(quote: str) -> re.Pattern[str]:
    """What matters in the literal text of an f-string."""
    return re.compile(rf"\\[^{{}}]|[{{}}]|{quote}" + ("|\n" if len(quote) == 1 else ""))


@cache
def _ordinary_line() -> re.Pattern[str]:
    """Most logical lines in one step: shallow brackets, no f-string, no triple quotes.

    Each character can match in only one way, so failing takes linear time.
    """
    strings = "|".join(rf"{q}(?!{q}{q})[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q}" for q in "'\"")
    opaque = rf"(?<![fFtT])(?<![fFtT][rR])(?:{strings})|#[^\n]*(?![^\n])"
    special = r"""()\[\]{}'"#\\"""
    item = opaque
    for _ in range(3):
        item = rf"[(\[{{][^{special}]*(?:(?:{item})[^{special}]*)*[)\]}}]|{opaque}"
    return re.compile(rf"[^{special}\n]*(?:(?:{item})[^{special}\n]*)*(?![^\n])")


def marks(text: str, at: int = 0) -> Iterator[Mark]:
    """Newlines inside brackets are left out. An f-string's fields count as bracketed code."""
    # Each entry is an open bracket, or "field", "spec" or "literal" for the parts of an f-string.
    stack: list[str] = []
    quotes: list[str] = []
    while True:
        mode = stack[-1] if stack else ""
        if mode in ("literal", "spec"):
            found = _literal_stop(quotes[-1]).search(text, at)
            if not found:
                return
            token, end = found.group(), found.end()
            if token == "{" and mode == "literal" and text.startswith("{", end):
                end += 1
            yield "string", at, end
            if token == "{" and end == found.end():
                stack.append("field")
                yield "open", end, end
            elif token == "}" and mode == "spec":
                stack.pop()
                yield "close", end, end
            elif token in (quotes[-1], "\n"):
                if stack.pop() == "literal":
                    quotes.pop()
                else:
                    yield "close", end, end
                if token == "\n" or mode == "spec":
                    end = found.start()
            at = end
            continue

        found = (_FIELD if mode == "field" else _CODE).search(text, at)
        if not found:
            return
        start, at = found.span()
        first = text[start]
        if first in "([{":
            stack.append(first)
            yield "open", start, at
        elif first in ")]}":
            if stack:
                stack.pop()
                yield "close", start, at
        elif first == "\n":
            if not stack:
                yield "newline", start, at
        elif first == "#":
            yield "comment", start, at
        elif first == ":":
            stack[-1] = "spec"
        elif first != "\\":
            if _INTERPOLATED.search(text, max(start - 2, 0), start):
                stack.append("literal")
                quotes.append(found.group())
            elif rest := _STRING_REST[found.group()].match(text, at):
                at = rest.end()
            yield "string", start, at


def logical_line_end(text: str, start: int) -> int:
    """The offset of the line end that closes the logical line at `start`, or of the text's end."""
    if ordinary := _ordinary_line().match(text, start):
        return ordinary.end()
    return next((at for kind, at, _ in marks(text, start) if kind == "newline"), len(text))


def logical_lines(text: str) -> Iterator[tuple[int, int]]:
    """Where each logical line that holds code starts and ends."""
    at = 0
    while (blank := _BLANK_LINES.match(text, at)) and blank.end() < len(text):
        at = logical_line_end(text, blank.end())
        yield blank.end(), at
