"""Text to statements, and a plain account of why that fails."""

import ast
import re
import warnings
from collections.abc import Sequence

import libcst as cst

from fitlint.source.errors import SourceError
from fitlint.source.limits import exceeded_limit

_PYTHON_2 = re.compile(
    r"""(?:^|[:;])\s*(?:(?:print|exec)(?:\s+[\w'"]|['"])|raise\s+[\w.]+\s*,)"""
    r"""|^\s*except\s+[\w.]+\s*,|\b\d+L\b|\bur['"]|<>"""
)


class LimitError(SourceError):
    """Code that is not safe to hand to the parser."""


def statements(text: str) -> Sequence[cst.BaseStatement] | None:
    """None if the text is not Python."""
    if cause := exceeded_limit(text):
        raise LimitError(f"too complex to check: {cause}")
    try:
        return cst.parse_module(text).body
    except (cst.ParserSyntaxError, cst.CSTValidationError, cst.CSTLogicError, UnicodeError):
        return None


def first_error(text: str) -> tuple[int | None, str]:
    """The row and the cause, from CPython, since libcst blames a later token or none at all."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(text)
    except SyntaxError as error:
        if not error.lineno:
            return None, error.msg
        line = "".join(text.split("\n")[error.lineno - 1 : error.lineno])
        if _PYTHON_2.search(line):
            return error.lineno, "this is Python 2, and only Python 3 is supported"
        # Rows inside the message would count the lines of the masked text.
        return error.lineno, re.sub(r" \(detected at line \d+\)| on line \d+", "", error.msg)
    except (ValueError, RecursionError, MemoryError) as error:
        return None, str(error) or "invalid syntax"
    return None, "libcst cannot parse this code"
