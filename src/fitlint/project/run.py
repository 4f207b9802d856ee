"""A whole run: from paths, or a text, to what is reported."""

# ruff: noqa: PTH120

import os
import re
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from fitlint.diagnostics import Diagnostic
from fitlint.project import unused
from fitlint.project.baseline import Baseline
from fitlint.project.diagnosis import position
from fitlint.project.discovery import discover, is_forced_out
from fitlint.project.files import absolute, shown
from fitlint.project.results import Context, Job, Problem
from fitlint.project.scheduling import Execution, run_jobs
from fitlint.project.settings import Configuration, Options

_NOTEBOOK_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:cells|metadata|nbformat|worksheets)')


class Report(NamedTuple):
    diagnostics: list[Diagnostic]
    """Sorted by file and position."""
    problems: list[Problem]
    checked: int
    skipped: int
    """Files without ML code, and notebooks in other languages."""
    baselined: int
    failing: bool
    """Whether a finding is as severe as `fail-on`."""
    examined: dict[str, frozenset[str]]
    """For each file that could be read, the rules that were on."""

    @property
    def incomplete(self) -> bool:
        """Whether a file or a folder went unchecked."""
        return any(problem.fatal for problem in self.problems)


def check_paths(paths: Iterable[str], options: Options, execution: Execution) -> Report:
    configuration = Configuration(options)
    files, problems = discover(paths, configuration)
    jobs = [job_for(path, configuration) for path in files]
    return _run(jobs, problems, configuration, execution)


def check_content(path: str, content: bytes, options: Options, execution: Execution) -> Report:
    """Checks `content` as if it were the file at `path`, which need not exist."""
    if path == "-" and _NOTEBOOK_START.match(content):  # As a script, it would parse and be clean.
        path = "stdin.ipynb"
    configuration = Configuration(options)
    excluded = is_forced_out(absolute(path), configuration)
    jobs = [] if excluded else [job_for(path, configuration)._replace(content=content)]
    return _run(jobs, [], configuration, execution)


def job_for(path: str, configuration: Configuration) -> Job:
    """A file's path as reports spell it, and the context in which it is analysed."""
    path = absolute(path)
    folder = os.path.dirname(path)
    context = Context(configuration.root(folder), configuration.settings(folder).declared)
    return Job(shown(path), context)


def _run(
    jobs: list[Job], problems: list[Problem], configuration: Configuration, execution: Execution
) -> Report:
    settings_by_path = {
        job.path: configuration.settings(os.path.dirname(absolute(job.path))) for job in jobs
    }
    names = {settings.baseline for settings in settings_by_path.values()}
    baselines = {name: Baseline(name) for name in sorted(filter(None, names))}

    results = run_jobs(jobs, execution)
    used = {key for result in results.values() for key in result.used}
    diagnostics: list[Diagnostic] = []
    examined: dict[str, frozenset[str]] = {}
    baselined, failing = 0, False
    for path, result in results.items():
        problems += result.problems
        if result.status == "failed":
            continue
        settings = settings_by_path[path]
        codes = settings.codes(absolute(path))
        found = [diagnostic for diagnostic in result.diagnostics if diagnostic.code in codes]
        if settings.report_unused_suppressions:
            found += [d for key, d in result.unused if key not in used and key[-1] in codes]
            codes |= {unused.RULE.code}
        baseline = baselines.get(settings.baseline or "")
        new = [d for d in found if not (baseline and baseline.claims(d))]
        baselined += len(found) - len(new)
        failing |= any(d.severity in ("error", settings.fail_on) for d in new)
        diagnostics += new
        examined[path] = codes

    statuses = Counter(result.status for result in results.values())
    return Report(
        diagnostics=sorted(diagnostics, key=position),
        problems=sorted(problems, key=lambda problem: problem.path),
        checked=statuses["checked"],
        skipped=statuses["skipped"],
        baselined=baselined,
        failing=failing,
        examined=examined,
    )
