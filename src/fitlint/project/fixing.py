"""A run that repairs: check, repair the files with fixable findings, and check again."""

# ruff: noqa: PTH123

import errno
import os
from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from fitlint.diagnostics import Diagnostic
from fitlint.project.checking import describe_bug
from fitlint.project.files import absolute, cause, write_atomically
from fitlint.project.results import Problem
from fitlint.project.run import Report, check_content, check_paths, job_for
from fitlint.project.scheduling import Execution
from fitlint.project.settings import Configuration, Options
from fitlint.source.errors import SourceError

if TYPE_CHECKING:
    from fitlint.project.repairing import Applied


class Change(NamedTuple):
    path: str
    before: bytes
    after: bytes
    applied: "list[Applied]"


def fix_paths(
    paths: Iterable[str], options: Options, execution: Execution, *, write: bool
) -> tuple[Report, list[Change]]:
    """The report is of the files as they are afterwards."""
    paths = list(paths)
    fixer = _Fixer(options)
    report = check_paths(paths, options, execution)
    changes: list[Change] = []
    # Repairing a module can change the findings of the files that import it.
    while made := fixer.fix_files(report, write=write):
        changes += made
        if not write:
            break
        report = check_paths(paths, options, execution)
    return fixer.amended(report), changes


def fix_content(path: str, content: bytes, options: Options) -> tuple[Report, list[Change]]:
    fixer = _Fixer(options)
    report = check_content(path, content, options, Execution())
    changes = [
        change
        for name, diagnostics in _with_fixes(report).items()
        if (change := fixer.repair(name, content, report, diagnostics))
    ]
    if changes:
        report = check_content(path, changes[0].after, options, Execution())
    return fixer.amended(report), changes


def _with_fixes(report: Report) -> dict[str, list[Diagnostic]]:
    by_path = defaultdict(list)
    for diagnostic in report.diagnostics:
        by_path[diagnostic.primary.span.path].append(diagnostic)
    return {path: found for path, found in by_path.items() if any(each.fix for each in found)}


class _Fixer:
    def __init__(self, options: Options) -> None:
        self._configuration = Configuration(options)
        self._rejected: dict[str, dict[str, str]] = {}
        self._failures: dict[str, Problem] = {}

    def fix_files(self, report: Report, *, write: bool) -> list[Change]:
        changes = []
        for path, diagnostics in _with_fixes(report).items():
            rejected = self._rejected.get(path, {})
            is_tried = all(each.fingerprint in rejected for each in diagnostics if each.fix)
            if is_tried or path in self._failures:
                continue
            try:
                change = self.repair(path, _read(path), report, diagnostics)
                if change and write:
                    _write(change)
            except OSError as error:
                self._failures[path] = Problem(path, f"not repaired: {cause(error)}")
            else:
                changes += [change] if change else []
        return changes

    def repair(
        self, path: str, content: bytes, report: Report, diagnostics: list[Diagnostic]
    ) -> Change | None:
        from fitlint.project.repairing import repair_content  # A clean run does without libcst.

        context = job_for(path, self._configuration).context
        wanted = {diagnostic.fingerprint for diagnostic in diagnostics}
        try:
            repaired = repair_content(path, content, context, report.examined[path], wanted)
        except SourceError as error:
            self._failures[path] = Problem(path, f"not repaired: {error}")
            return None
        except Exception as error:  # noqa: BLE001 - a bug of ours must not stop the other repairs
            self._failures[path] = Problem(path, f"not repaired: {describe_bug(error)}")
            return None
        self._rejected[path] = repaired.rejected
        return (
            Change(path, content, repaired.content, repaired.applied) if repaired.applied else None
        )

    def amended(self, report: Report) -> Report:
        """With what trying the repairs has shown."""

        def amend(diagnostic: Diagnostic) -> Diagnostic:
            reason = self._rejected.get(diagnostic.primary.span.path, {}).get(
                diagnostic.fingerprint
            )
            return diagnostic._replace(fix=None, withheld=reason) if reason else diagnostic

        return report._replace(
            diagnostics=[amend(diagnostic) for diagnostic in report.diagnostics],
            problems=[*report.problems, *self._failures.values()],
        )


def _read(path: str) -> bytes:
    with open(absolute(path), "rb") as file:
        return file.read()


def _write(change: Change) -> None:
    path = absolute(change.path)
    # Replacing a file asks only the folder's permission, but a read-only file is meant to stay.
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, "the file is read-only")
    if _read(path) != change.before:
        raise OSError(errno.EAGAIN, "the file has changed since it was read")
    write_atomically(path, change.after)
