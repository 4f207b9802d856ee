"""Which files are worth parsing: those that have ML code, or import their way to some."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping

from fitlint.catalog import LIBRARIES, ML_TRACE, Declarations
from fitlint.project.files import Disk
from fitlint.project.imports import locate
from fitlint.project.results import Context, Import

_COMMENT = re.compile(r"#[^\n]*")
# Matching too much, say in a docstring, costs no more than a look at another file.
_IMPORT = re.compile(
    r"\b(?:from\b[ \t]*(?P<dots>\.*)[ \t]*(?P<module>\w[\w.]*)?[ \t]*\b)?"
    r"import\b[ \t]*(?P<names>\([^()]*\)|[^\n;]*)"
)
_NAME_WITHOUT_ALIAS = re.compile(r"(?:^|,)[\s(]*(\w[\w.]*)")


def rough_text(content: bytes) -> str:
    """Enough of a script's text to look for ML code in, whatever its encoding."""
    return content.decode("utf-8", errors="replace").replace("\0", "")


def has_ml_trace(code: str, declared: Declarations) -> bool:
    names = (*declared.transformers, *declared.splits)
    return bool(ML_TRACE.search(code)) or any(name.rpartition(".")[2] in code for name in names)


def imports_in(code: str) -> tuple[Import, ...]:
    """Every module that the code may load, apart from known libraries."""
    code = code.replace("\r\n", "\n").replace("\r", "\n")
    found: dict[Import, None] = {}
    for match in _IMPORT.finditer(_COMMENT.sub("", code).replace("\\\n", " ")):
        level = len(match["dots"] or "")
        package = match["module"].split(".") if match["module"] else []
        if level:
            found["", level] = None
        for name in _NAME_WITHOUT_ALIAS.findall(match["names"]) or [""]:
            parts = [part for part in (*package, *name.split(".")) if part]
            if parts and (level or parts[0] not in LIBRARIES):
                found.update({(".".join(parts[: n + 1]), level): None for n in range(len(parts))})
    return tuple(found)


def reaching_ml_code(
    traceless: Mapping[str, tuple[Import, ...]], traced: set[str], context: Context
) -> set[str]:
    """Those files without a trace that import one with a trace, however indirectly.

    Paths are absolute. A module that is in neither collection is read. Each import is followed
    once for all files together, so that a large project without ML code costs linear time.
    """
    disk = Disk()
    importers: defaultdict[str, list[str]] = defaultdict(list)
    pending, seen = list(traceless), set(traceless)
    relevant: list[str] = []
    located: dict[tuple[str, str, int], str | None] = {}
    while pending:
        path = pending.pop()
        imports = None if path in traced else traceless.get(path)
        if imports is None and path not in traced:
            imports = _imports_unless_traced(path, context.declared, disk)
        if imports is None:
            relevant.append(path)
            continue
        for name, level in imports:
            key = (os.path.dirname(path), name, level)  # noqa: PTH120
            if key not in located:
                located[key] = locate(path, name, level, context.root, disk)
            if module := located[key]:
                importers[module].append(path)
                if module not in seen:
                    seen.add(module)
                    pending.append(module)
    for path in relevant:  # Grows as it is read.
        relevant.extend(importers.pop(path, ()))
    return traceless.keys() & relevant


def _imports_unless_traced(
    path: str, declared: Declarations, disk: Disk
) -> tuple[Import, ...] | None:
    try:
        code = rough_text(disk.read(path))
    except OSError:
        return ()
    return None if has_ml_trace(code, declared) else imports_in(code)
