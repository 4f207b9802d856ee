"""Findings that are known, so that only new ones are reported."""

import json
import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from fitlint.diagnostics import Diagnostic
from fitlint.project.errors import SettingsError
from fitlint.project.files import absolute, cause, shown, write_atomically
from fitlint.project.fingerprints import identity, normal_source

FORMAT_VERSION = 1


class _Entry(NamedTuple):
    path: str
    """Relative to the baseline, so that it holds in any checkout and from any directory."""
    code: str
    source: str

    def key(self) -> tuple[str, str, str]:
        return (self.path, self.code, identity(self.source))


class Baseline:
    def __init__(self, path: str) -> None:
        self._folder = Path(absolute(path)).parent
        self._unclaimed = Counter(entry.key() for entry in _read(path))

    def claims(self, diagnostic: Diagnostic) -> bool:
        """Whether the finding is known. An entry covers one finding: a copy of it is new."""
        key = _entry(diagnostic, self._folder).key()
        self._unclaimed[key] -= 1
        return self._unclaimed[key] >= 0


def write_baseline(
    path: str, diagnostics: Iterable[Diagnostic], examined: Mapping[str, frozenset[str]]
) -> None:
    """Records the findings. Entries of files and rules that were not examined stay as they are."""
    file = Path(absolute(path))
    codes = {_relative(name, file.parent): codes for name, codes in examined.items()}
    entries = [_entry(diagnostic, file.parent) for diagnostic in diagnostics]
    try:
        if file.exists() and not file.is_file():
            raise OSError("not a regular file")
        if file.exists() and file.stat().st_size:
            entries += [
                entry
                for entry in _read(path)
                if entry.code not in codes.get(entry.path, ())
                and (file.parent / entry.path).exists()
            ]
        # One sorted line a finding, without positions, keeps diffs and merges small.
        lines = ",".join(f"\n    {json.dumps(entry._asdict())}" for entry in sorted(entries))
        text = f'{{\n  "version": {FORMAT_VERSION},\n  "findings": [{lines}\n  ]\n}}\n'
        write_atomically(path, text.encode())
    except SettingsError as error:
        raise SettingsError(f"{error}; delete it to write a new one") from None
    except OSError as error:
        raise SettingsError(f"{path}: cannot write the baseline: {cause(error)}") from None


def _entry(diagnostic: Diagnostic, folder: Path) -> _Entry:
    primary = diagnostic.primary
    return _Entry(_relative(primary.span.path, folder), diagnostic.code, normal_source(primary))


def _relative(path: str, folder: Path) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")


def _read(path: str) -> list[_Entry]:
    name = shown(absolute(path))
    try:
        content = json.loads(Path(path).read_bytes())
        version = content["version"]
        entries = [_Entry(**e) for e in content["findings"]] if version == FORMAT_VERSION else None
    except OSError as error:
        raise SettingsError(f"{name}: cannot read the baseline: {cause(error)}") from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise SettingsError(f"{name}: not a fitlint baseline") from None
    if entries is None:
        raise SettingsError(f"{name}: baseline version {version} is not {FORMAT_VERSION}")
    if not all(isinstance(field, str) for entry in entries for field in entry):
        raise SettingsError(f"{name}: not a fitlint baseline")
    return entries
