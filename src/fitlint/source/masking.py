"""IPython's syntax to plain Python, keeping the place of every character of the user's code."""

import re
from itertools import accumulate, dropwhile

from fitlint.source import magics
from fitlint.source.lines import Line, joined
from fitlint.source.magics import Unseen
from fitlint.source.scanning import logical_line_end, marks

_UNKNOWN_VALUE = "get_ipython().getoutput()"
_MAX_WRAPPERS = 8

_CELL_MAGIC = re.compile(r"\s*%%(?!\?)([^\s?]+)(?:\s+(.*))?$")
_FOREIGN_CELL = re.compile(r"\s*%([\w-]+)(\s+\S)?")
_LINE_MAGIC = re.compile(r"%*\s*([\w.-]*)\s*")
_NOT_PYTHON = r"(?!(?:and|or|if|in|is|not)\b|[-/.]=|[-/.] )[\w./~$'\"-]"
_BARE_MAGIC = re.compile(rf"(?:{'|'.join(sorted(magics.WITHOUT_PERCENT))})[ \t]+{_NOT_PYTHON}")
_HELP = re.compile(r"[\w.*%\[\]-]+\s*\?\??\s*(?:#.*)?$")
_ASSIGNED_MAGIC = re.compile(r"(?<![=<>!])=[ \t]*(?=!|%[^\W\d])")
_OPTIONS = re.compile(r"(?:(?:-[nrpsfDTltiuv][ \t]*[^\s-]\S*|--?[A-Za-z][\w-]*)(?:[ \t]+|$))*")
_EXPRESSION = re.compile(r"[\w.]+\(.*\)\s*(?:#.*)?$")
_PROMPT = re.compile(r"[ \t]*(?:>>>|In \[\d+\]:)(?: |$)")
_ANY_PROMPT = re.compile(r"[ \t]*(?:>>>|In \[\d+\]:|\.\.\.+:?)(?: |$)")


def starts_with_magic(text: str) -> bool:
    return text.lstrip().startswith(("%", "!"))


def mask_cell(lines: list[Line], unseen: Unseen, *, standalone: bool = True) -> list[Line]:
    """The Python in a cell. What its magics may do besides is added to `unseen`.

    A script's cells are not `standalone`: one may continue the block that another opened.
    """
    for _ in range(_MAX_WRAPPERS):
        lines = list(dropwhile(lambda line: line.text.lstrip()[:1] in ("", "#"), lines))
        if lines and standalone:
            lines = _tidied(lines)
        if not lines or not (magic := _cell_magic(lines[0].text)):
            break
        name, arguments = magic
        lines = lines[1:]
        unseen.add_magic(name, arguments, joined(lines))
        if name not in magics.RUN_CODE:
            return []
    return _mask_lines(lines, unseen)


def _cell_magic(text: str) -> tuple[str, str] | None:
    if found := _CELL_MAGIC.match(text):
        return found[1], found[2] or ""
    found = _FOREIGN_CELL.match(text)
    # With a query on its line, `%sql` is also IPython's line magic.
    if found and found[1] in magics.FOREIGN_CELLS and not (found[1] == "sql" and found[2]):
        return found[1], ""
    return None


def _tidied(code: list[Line]) -> list[Line]:
    """Without what comes with pasted code: prompts, and the first line's indentation."""
    if _PROMPT.match(code[0].text):
        code = [
            line.cut(prompt.end()) if (prompt := _ANY_PROMPT.match(line.text)) else line
            for line in code
        ]
    if indent := code[0].text[: code[0].indent]:
        code = [line.cut(len(indent)) if line.text.startswith(indent) else line for line in code]
    return code


def _mask_lines(lines: list[Line], unseen: Unseen) -> list[Line]:
    """Only the start of a logical line can be a magic: elsewhere `%` and `!=` are operators."""
    text = joined(lines)
    starts = [0, *accumulate(len(line.text) + 1 for line in lines)]
    masked = []
    index = 0
    while index < len(lines):
        line = lines[index]
        rewritten, code_start = _mask_line(line, unseen)
        masked.append(rewritten)
        first = index
        if code_start is None:
            while lines[index].text.endswith("\\") and index + 1 < len(lines):
                index += 1
        else:
            end = logical_line_end(text, starts[index] + code_start)
            while starts[index + 1] <= end and index + 1 < len(lines):
                index += 1
            masked += lines[first + 1 : index + 1]
        index += 1
    return masked


def _mask_line(line: Line, unseen: Unseen) -> tuple[Line, int | None]:
    """The line as Python, and where the user's code in it starts, unless it ends in a magic."""
    text = line.text
    start = line.indent
    stand_in = "pass"
    if not _is_escaped(text, start):
        value = _assigned_magic(text)
        if value is None:
            return line, 0
        start, stand_in = value, _UNKNOWN_VALUE

    at = start
    while text.startswith("%", at) or _BARE_MAGIC.match(text, at):
        magic = _LINE_MAGIC.match(text, at)
        options = magic and _OPTIONS.match(text, magic.end())
        assert magic is not None and options is not None
        name, code = magic[1], options.end()
        # `%timeit` discards assignments and has a result of its own, but its calls do happen.
        timed_call = name == "timeit" and stand_in == "pass" and _EXPRESSION.match(text, code)
        if not (timed_call or name in magics.RUN_CODE) or text.startswith("%%", at):
            unseen.add_magic(name, text[magic.end() :])
            break
        if text[code : code + 1] in ("", "#"):
            break
        if not _is_escaped(text, code):
            return line.cut(0, start).followed_by(line.cut(code)), code
        at = code
    return line.replaced_from(start, stand_in), None


def _is_escaped(text: str, at: int) -> bool:
    return text.startswith(("%", "!", "?", ",", ";", "/"), at) or bool(
        _BARE_MAGIC.match(text, at) or ("?" in text and _HELP.match(text, at))
    )


def _assigned_magic(text: str) -> int | None:
    """Where the magic starts in `x = !ls` or `x = %magic`."""
    if not _ASSIGNED_MAGIC.search(text):
        return None
    depth = done = 0
    for kind, start, end in marks(text + "\n"):
        if not depth and (found := _ASSIGNED_MAGIC.search(text, done, start)):
            return found.end()
        depth += (kind == "open") - (kind == "close")
        done = end
    return None
