"""Why a file cannot be checked."""

import re

_CONFLICT = re.compile(rb"^<<<<<<<(?: |\r?$)", re.MULTILINE)


class SourceError(Exception):
    """A file that cannot be checked. The message is one line, without the file's name."""


def version_control_cause(content: bytes) -> str | None:
    """What Git left in place of a usable file, if that is why it is unusable."""
    if content.startswith(b"version https://git-lfs."):
        return "a Git LFS pointer, not the file itself (run `git lfs pull`)"
    if conflict := _CONFLICT.search(content):
        line = content.count(b"\n", 0, conflict.start()) + 1
        return f"unresolved merge conflict at line {line}"
    return None
