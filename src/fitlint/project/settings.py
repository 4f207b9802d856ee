"""`[tool.fitlint]`, and the options that override it."""

# ruff: noqa: PTH109, PTH110, PTH113, PTH118, PTH120, PTH123

import os
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from fitlint.catalog import Declarations
from fitlint.diagnostics import Severity
from fitlint.project.errors import SettingsError, unknown
from fitlint.project.files import absolute, cause, relative, shown
from fitlint.project.patterns import Patterns
from fitlint.project.selection import ALL_CODES, codes_for

_ROOT_MARKERS = ("pyproject.toml", "setup.py", ".git")


class Options(NamedTuple):
    """What a caller says about a run. None leaves the choice to each file's settings."""

    select: Sequence[str] | None = None
    ignore: Sequence[str] = ()
    exclude: Sequence[str] = ()
    force_exclude: bool | None = None
    fail_on: Severity | None = None
    baseline: str | None = None
    no_baseline: bool = False
    report_unused_suppressions: bool | None = None


class Settings(NamedTuple):
    """What holds for the files of one folder."""

    select: frozenset[str] = ALL_CODES
    ignore: frozenset[str] = frozenset()
    per_file_ignores: tuple[tuple[Patterns, frozenset[str]], ...] = ()
    exclude: Patterns = Patterns("", ())
    force_exclude: bool = False
    fail_on: Severity = "warning"
    baseline: str | None = None
    report_unused_suppressions: bool = False
    transformers: tuple[str, ...] = ()
    split_functions: tuple[str, ...] = ()

    @property
    def declared(self) -> Declarations:
        return Declarations(self.transformers, self.split_functions)

    def codes(self, path: str) -> frozenset[str]:
        """The rules that are on for the file at an absolute path."""
        ignored = (codes for patterns, codes in self.per_file_ignores if patterns.verdict(path))
        return self.select.difference(self.ignore, *ignored)


class Configuration:
    """Finds the settings and the project root of any absolute folder."""

    def __init__(self, options: Options) -> None:
        self.options = options
        self._select = None if options.select is None else codes_for(options.select)
        self._ignore = codes_for(options.ignore)
        self._settings: dict[str, Settings] = {}
        self._roots: dict[str, str | None] = {}

    def settings(self, folder: str) -> Settings:
        """From the nearest `pyproject.toml` that has a `[tool.fitlint]` table."""
        if folder not in self._settings:
            own, parent = _read_settings(folder), os.path.dirname(folder)
            if own is None and parent != folder:
                self._settings[folder] = self.settings(parent)
            else:
                self._settings[folder] = self._overridden(own or Settings())
        return self._settings[folder]

    def root(self, folder: str) -> str:
        """The top of the project around a folder. Without a mark, it is where the user stands."""
        marked = self._marked_root(folder)
        return marked or (os.getcwd() if relative(folder, os.getcwd()) else folder)

    def _marked_root(self, folder: str) -> str | None:
        if folder not in self._roots:
            parent = os.path.dirname(folder)
            if any(os.path.exists(os.path.join(folder, name)) for name in _ROOT_MARKERS):
                self._roots[folder] = folder
            else:
                self._roots[folder] = self._marked_root(parent) if parent != folder else None
        return self._roots[folder]

    def _overridden(self, settings: Settings) -> Settings:
        options = self.options
        if self._select is not None:
            settings = settings._replace(select=self._select, ignore=frozenset())
        given: dict[str, Any] = {
            "ignore": settings.ignore | self._ignore,
            "force_exclude": options.force_exclude,
            "fail_on": options.fail_on,
            "baseline": options.baseline and absolute(options.baseline),
            "report_unused_suppressions": options.report_unused_suppressions,
        }
        settings = settings._replace(**{k: v for k, v in given.items() if v is not None})
        return settings._replace(baseline=None) if options.no_baseline else settings


def _read_settings(folder: str) -> Settings | None:
    path = os.path.join(folder, "pyproject.toml")
    if not os.path.isfile(path):
        return None
    try:
        table = _read_table(path)
        if table is None:
            return None
        values = {key.replace("-", "_"): _value(key, raw, folder) for key, raw in table.items()}
    except SettingsError as error:
        raise SettingsError(f"{shown(path)}: {error}") from None
    return Settings(**values)


def _read_table(path: str) -> dict[str, object] | None:
    try:
        with open(path, "rb") as file:
            content = file.read()
    except OSError as error:
        raise SettingsError(cause(error)) from None
    if b"fitlint" not in content:  # Whatever else is wrong with such a file is not our business.
        return None
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib
    try:
        tools = tomllib.loads(content.decode("utf-8-sig")).get("tool")
    except ValueError as error:
        raise SettingsError(f"not valid TOML: {error}") from None
    table = tools.get("fitlint") if isinstance(tools, dict) else None
    if table is not None and not isinstance(table, dict):
        raise SettingsError("`tool.fitlint` must be a table")
    return table


def _value(key: str, raw: object, folder: str) -> Any:
    if key not in READERS:
        raise SettingsError(unknown("setting", key, READERS))
    try:
        return READERS[key](raw, folder)
    except SettingsError as error:
        raise SettingsError(f"`{key}`: {error}") from None


def _strings(raw: object) -> list[str]:
    if not isinstance(raw, list) or not all(isinstance(item, str) for item in raw):
        raise SettingsError("expected a list of strings")
    return raw


def _codes(raw: object, _folder: str) -> frozenset[str]:
    return codes_for(_strings(raw))


def _patterns(raw: object, folder: str) -> Patterns:
    return Patterns.from_user(folder, _strings(raw))


def _codes_by_pattern(raw: object, folder: str) -> tuple[tuple[Patterns, frozenset[str]], ...]:
    if not isinstance(raw, dict):
        raise SettingsError("expected a table from patterns to lists of rules")
    return tuple((_patterns([key], folder), _codes(codes, folder)) for key, codes in raw.items())


def _switch(raw: object, _folder: str) -> bool:
    if not isinstance(raw, bool):
        raise SettingsError("expected true or false")
    return raw


def _severity(raw: object, _folder: str) -> object:
    if raw not in ("warning", "error"):
        raise SettingsError(f'expected "warning" or "error", not `{raw}`')
    return raw


def _path(raw: object, folder: str) -> str:
    if not isinstance(raw, str) or not raw or "\0" in raw:
        raise SettingsError("expected a path")
    return absolute(os.path.join(folder, raw))


def _dotted_names(raw: object, _folder: str) -> tuple[str, ...]:
    names = _strings(raw)
    for name in names:
        if not all(part.isidentifier() for part in name.split(".")):
            raise SettingsError(f"`{name}` is not a dotted name")
    return tuple(names)


READERS: dict[str, Callable[[object, str], object]] = {
    "select": _codes,
    "ignore": _codes,
    "per-file-ignores": _codes_by_pattern,
    "exclude": _patterns,
    "force-exclude": _switch,
    "fail-on": _severity,
    "baseline": _path,
    "report-unused-suppressions": _switch,
    "transformers": _dotted_names,
    "split-functions": _dotted_names,
}
