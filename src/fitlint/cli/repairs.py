"""What `--fix` and `--diff` print."""

import sys
from collections.abc import Iterator
from difflib import diff_bytes, unified_diff

from fitlint.cli.summary import counted
from fitlint.cli.terminal import emit, tell
from fitlint.project.fixing import Change
from fitlint.report.terminal import paint, printable
from fitlint.report.wording import position
from fitlint.source.document import read_document

_HUES = {b"+": "green", b"-": "red", b"@": "cyan"}


def tally(changes: list[Change]) -> str:
    if not changes:
        return "nothing"
    findings = counted(
        sum(each.removed for change in changes for each in change.applied), "finding"
    )
    return f"{findings} in {counted(len({change.path for change in changes}), 'file')}"


def tell_repairs(changes: list[Change], verb: str, *, quiet: bool) -> None:
    """A repair that can newly raise an error is told even in a quiet run."""
    for change in changes:
        for diagnostic, repair, _ in reversed(change.applied):
            if repair.can_raise or not quiet:
                where = position(diagnostic.primary.span)
                tell(f"{verb}: {where}: {diagnostic.code} {repair.fix.message}")


def show_diffs(changes: list[Change], *, colour: bool) -> None:
    """Into a pipe, a script's diff holds its exact bytes, so that `patch` can apply it."""
    for change in changes:
        lines = list(_diff(change))
        if colour or sys.stdout.isatty():
            emit("".join(_for_terminal(line, colour) + "\n" for line in lines))
        else:
            emit(b"".join(lines))


def _for_terminal(line: bytes, colour: bool) -> str:
    text = printable(line.decode(errors="replace").rstrip("\r\n").expandtabs())
    hue = _HUES.get(line[:1])
    return paint(text, hue, colour=colour) if hue else text


def _diff(change: Change) -> Iterator[bytes]:
    before, after = (read_document(change.path, each) for each in (change.before, change.after))
    if not before.is_notebook:
        yield from _unified(change.path, change.before, change.after)
        return
    for old, new in zip(before.cells, after.cells, strict=True):
        texts = ("".join(line + "\n" for line in cell.lines) for cell in (old, new))
        name = f"{change.path}:cell {old.number}"
        yield from _unified(name, *(text.encode(errors="backslashreplace") for text in texts))


def _unified(name: str, before: bytes, after: bytes) -> Iterator[bytes]:
    label = name.encode(errors="surrogateescape")
    label += b"\t" * (b" " in label)  # Where a name with spaces ends, for `patch`.
    old, new = (text.splitlines(keepends=True) for text in (before, after))
    for line in diff_bytes(unified_diff, old, new, label, label):
        yield line if line.endswith((b"\n", b"\r")) else line + b"\n\\ No newline at end of file\n"
