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
        self._specs: dict[bool, GitIgnoreSpec] = {}

    @classmethod
    def from_user(cls, folder: str, patterns: Iterable[str]) -> "Patterns":
        """Also takes plain paths, as a shell completes them, and refuses a malformed pattern."""
        lines = []
        for pattern in patterns:
            inside = pattern[2:] if pattern.startswith("./") else relative(pattern, folder)
            lines.append(f"/{inside}" if inside else pattern)
            if not _is_valid(lines[-1]):
                raise SettingsError(f"`{pattern}` is not a valid pattern")
        return cls(folder, lines)

    def verdict(self, path: str, *, is_folder: bool = False) -> bool | None:
        """True if the absolute path matches, False if `!` takes it back, None if nothing says."""
        inside = relative(path, self._folder) if self._lines else None
        if inside is None or inside == ".":
            return None
        if is_folder not in self._specs:
            # Asked about `data/`, pathspec lets `data/**` match and `!*/` lose, unlike git. So a
            # folder is asked about as a file, of patterns that do not insist on a folder.
            lines = [line.rstrip().removesuffix("/") if is_folder else line for line in self._lines]
            self._specs[is_folder] = _compile_what_is_valid(lines)
        return self._specs[is_folder].check_file(inside).include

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


def _compile_what_is_valid(lines: list[str]) -> "GitIgnoreSpec":
    try:
        return _compile(lines)
    except (ValueError, re.error):  # Git passes over a malformed line.
        return _compile(filter(_is_valid, lines))


def _is_valid(line: str) -> bool:
    try:
        _compile([line])
    except (ValueError, re.error):
        return False
    return True


def _compile(lines: Iterable[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec  # Slow to import, and many runs have no pattern.

    return GitIgnoreSpec.from_lines(lines)
