"""Which files the paths on the command line stand for."""

# ruff: noqa: PTH109, PTH110, PTH113, PTH116, PTH118, PTH120, PTH122, PTH123

import os
import stat
from collections.abc import Iterable, Iterator
from itertools import takewhile

from fitlint.project.files import absolute, ancestors, cause, relative, shown
from fitlint.project.patterns import Patterns
from fitlint.project.results import Problem
from fitlint.project.settings import Configuration

_SUFFIXES = (".py", ".pyw", ".ipynb")
_NEVER_ENTERED = frozenset(
    {
        *(".git", ".hg", ".svn", ".ipynb_checkpoints", ".virtual_documents", "__MACOSX"),
        *(".venv", "venv", ".tox", ".nox", ".pixi", ".eggs", "site-packages", "node_modules"),
        *("__pycache__", ".fitlint_cache", ".mypy_cache", ".pytest_cache", ".ruff_cache"),
    }
)
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})


def discover(paths: Iterable[str], configuration: Configuration) -> tuple[list[str], list[Problem]]:
    """The absolute paths of the files to check, each once, and what was wrong with the others."""
    found: dict[str | Problem, None] = {}
    for given in paths:
        found.update(dict.fromkeys(_expand(given, configuration)))
    return (
        [item for item in found if isinstance(item, str)],
        [item for item in found if isinstance(item, Problem)],
    )


def is_forced_out(path: str, configuration: Configuration, *, is_folder: bool = False) -> bool:
    """Whether `force-exclude` keeps out an absolute path that the user named."""
    folder = os.path.dirname(path)
    settings = configuration.settings(folder)
    if not settings.force_exclude:
        return False
    in_project = relative(path, configuration.root(folder)) or ""
    *_, top = ancestors(folder)
    return not _NEVER_ENTERED.isdisjoint(in_project.split("/")) or any(
        patterns.verdict(path, is_folder=is_folder)
        for patterns in (settings.exclude, _excluded_by_option(path, top, configuration))
    )


def _expand(given: str, configuration: Configuration) -> Iterator[str | Problem]:
    try:
        is_folder = stat.S_ISDIR(os.stat(given).st_mode)
    except OSError as error:
        yield Problem(given, cause(error))
        return
    path = absolute(given)
    if is_forced_out(path, configuration, is_folder=is_folder):
        return
    if is_folder:
        yield from _walk(path, configuration)
    elif os.path.splitext(path)[1].lower() in ("", *_SUFFIXES):
        yield path
    else:
        yield Problem(shown(path), "skipped: not a Python file or a notebook", fatal=False)


def _walk(top: str, configuration: Configuration) -> Iterator[str | Problem]:
    """Links to folders are not followed, as in git, so there are no loops."""
    by_option = _excluded_by_option(top, top, configuration).sparing(top)
    top_settings = configuration.settings(top)
    top_exclude = top_settings.exclude.sparing(top)
    pending = [(top, _gitignores_above(top))]
    while pending:
        folder, gitignores = pending.pop()
        try:
            with os.scandir(folder) as listing:
                entries = {entry.name: entry for entry in listing}
        except OSError as error:
            yield Problem(shown(folder), cause(error))
            continue
        if folder != top and not _ENVIRONMENT_MARKERS.isdisjoint(entries):
            continue
        if ".git" in entries:
            gitignores = _read_gitignore(folder, ".git/info/exclude")
        if ".gitignore" in entries:
            gitignores = _read_gitignore(folder, ".gitignore") + gitignores
        settings = configuration.settings(folder)
        exclude = top_exclude if settings is top_settings else settings.exclude
        for name, entry in sorted(entries.items()):
            is_folder = entry.is_dir(follow_symlinks=False)
            if not (name not in _NEVER_ENTERED if is_folder else _is_source(entry)):
                continue
            if _is_ignored(entry.path, is_folder, gitignores) or any(
                patterns.verdict(entry.path, is_folder=is_folder)
                for patterns in (exclude, by_option)
            ):
                continue
            if is_folder:
                pending.append((entry.path, gitignores))
            else:
                yield entry.path


def _is_source(entry: os.DirEntry[str]) -> bool:
    # macOS leaves `._` files of metadata in archives, and editors leave dangling links as locks.
    return (
        entry.name.lower().endswith(_SUFFIXES)
        and not entry.name.startswith("._")
        and (os.path.isfile(entry.path) if entry.is_symlink() else entry.is_file())
    )


def _excluded_by_option(path: str, fallback: str, configuration: Configuration) -> Patterns:
    """`--exclude` is relative to the working directory, or to `fallback` for a path outside it."""
    folder = os.getcwd() if relative(path, os.getcwd()) else fallback
    return Patterns.from_user(folder, configuration.options.exclude)


def _is_ignored(path: str, is_folder: bool, gitignores: list[Patterns]) -> bool:
    for patterns in gitignores:  # The nearest file that has an opinion decides.
        if (verdict := patterns.verdict(path, is_folder=is_folder)) is not None:
            return verdict
    return False


def _gitignores_above(top: str) -> list[Patterns]:
    """Those of the enclosing repository, which cannot hide a folder that the user named."""
    folders = list(ancestors(top))
    depth = len(list(takewhile(lambda f: not os.path.exists(os.path.join(f, ".git")), folders)))
    if depth in (0, len(folders)):
        return []
    found = [p for folder in folders[1 : depth + 1] for p in _read_gitignore(folder, ".gitignore")]
    found += _read_gitignore(folders[depth], ".git/info/exclude")
    return [patterns.sparing(top) for patterns in found]


def _read_gitignore(folder: str, name: str) -> list[Patterns]:
    path = os.path.join(folder, name)
    if not os.path.isfile(path):
        return []
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            return [Patterns(folder, file.read().split("\n"))]
    except OSError:
        return []
