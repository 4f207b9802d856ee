"""Path patterns in the syntax of `.gitignore`."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from fitlint.project.errors import SettingsError
from fitlint.project.files import relative

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


class Patterns:
    """Patterns that are relative to one absolute folder."""

    def __init__(self, folder: str, lines: Iterable[str]) -> None:
        self._folder = folder
        self._lines = list(lines)
        self._spec: GitIgnoreSpec | None = None

    @classmethod
    def from_user(cls, folder: str, patterns: Iterable[str]) -> "Patterns":
        """Also takes plain paths, as a shell completes them, and refuses a malformed pattern."""
        lines = []
        for pattern in patterns:
            inside = pattern[2:] if pattern.startswith("./") else relative(pattern, folder)
            lines.append(f"/{inside}" if inside else pattern)
            if _compile(lines[-1:]) is None:
                raise SettingsError(f"`{pattern}` is not a valid pattern")
        return cls(folder, lines)

    def verdict(self, path: str, *, is_folder: bool = False) -> bool | None:
        """True if the absolute path matches, False if `!` takes it back, None if nothing says."""
        inside = relative(path, self._folder) if self._lines else None
        if inside is None or inside == ".":
            return None
        if self._spec is None:
            self._spec = _compile(self._lines)
        if self._spec is None:  # Git passes over a malformed line.
            self._lines = [line for line in self._lines if _compile([line]) is not None]
            return self.verdict(path, is_folder=is_folder)
        return self._spec.check_file(inside + "/" * is_folder).include

    def sparing(self, folder: str) -> "Patterns":
        """These patterns, less those that would hide the whole of a folder."""
        if not self.verdict(folder, is_folder=True):
            return self
        kept = [
            line
            for line in self._lines
            if not Patterns(self._folder, [line]).verdict(folder, is_folder=True)
        ]
        return Patterns(self._folder, kept)


def _compile(lines: list[str]) -> "GitIgnoreSpec | None":
    from pathspec import GitIgnoreSpec  # Slow to import, and many runs have no pattern.

    try:
        return GitIgnoreSpec.from_lines(lines)
    except (ValueError, re.error):
        return None
