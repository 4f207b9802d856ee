"""Finds the cell and the text of code under `%time`, which IPython compiles without either."""

import ast
import linecache
from collections.abc import Callable
from types import FrameType
from typing import NamedTuple


class Timed(NamedTuple):
    cell: int
    rows_above: int
    text: str
    """With every line where it stands in the cell."""


def timed_code(frame: FrameType, cell_of: Callable[[str], int | None]) -> Timed | None:
    # A function that was defined under `%time` may be called from any cell.
    if not frame.f_code.co_filename.startswith("<timed ") or frame.f_code.co_name != "<module>":
        return None
    caller = frame.f_back
    while caller:
        if (cell := cell_of(caller.f_code.co_filename)) is not None:
            return _from_magic(cell, caller)
        caller = caller.f_back
    return None


def _from_magic(cell: int, caller: FrameType) -> Timed | None:
    """IPython has rewritten the magic as a call, with the code as its last argument."""
    line = linecache.getline(caller.f_code.co_filename, caller.f_lineno)
    try:
        tree = ast.parse(line.strip())
    except SyntaxError:
        return None
    for node in ast.walk(tree):
        match node:
            case ast.Call(args=[ast.Constant("time"), *head, ast.Constant(str(body))]):
                code = body.lstrip("\n")
                above = caller.f_lineno - 1 + len(head) + len(body) - len(code)
                return Timed(cell, above, "\n" * above + code)
    return None
