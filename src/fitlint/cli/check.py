"""`fitlint check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from fitlint.cli.rule import complete_rule
from fitlint.cli.summary import counted, coverage, summary
from fitlint.cli.terminal import Failure, emit, progress, tell, wants_colour
from fitlint.project.errors import SettingsError
from fitlint.project.files import cause
from fitlint.report import FORMATS, render

if TYPE_CHECKING:
    from fitlint.project.fixing import Change
    from fitlint.project.run import Report
    from fitlint.project.settings import Options

_FOR_PEOPLE = ("full", "concise")

_EPILOG = """\b
Examples:
  fitlint check
  fitlint check train.py notebooks/ --ignore FL201
  fitlint check --diff
  fitlint check --output-format sarif --output-file fitlint.sarif
  fitlint check --write-baseline fitlint-baseline.json
  fitlint check --stdin-filename train.ipynb < train.ipynb

Exit status: 0 if clean, 1 for findings, 2 for wrong usage or a file that could not be checked.
"""


class _Request(NamedTuple):
    """The parameters that are about this run, and not about the project."""

    paths: tuple[str, ...]
    stdin_filename: str | None
    fix: bool
    diff: bool
    exit_zero: bool
    write_baseline: str | None
    output_format: str
    output_file: str | None
    statistics: bool
    color: str
    quiet: bool
    jobs: int | None
    no_cache: bool
    cache_dir: str | None

    @property
    def reads_stdin(self) -> bool:
        return self.stdin_filename is not None or "-" in self.paths


def _words(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> list[str]:
    return [word.strip() for value in values for word in value.split(",") if word.strip()]


# Paths are opened later, so that a bad one is named in one line and the others are still checked.
_ANY_PATH = click.Path(readable=False)
_RULE_LIST: dict[str, Any] = {
    "metavar": "RULES",
    "multiple": True,
    "callback": _words,
    "shell_complete": complete_rule,
}


@click.command(epilog=_EPILOG)
@click.argument("paths", nargs=-1, type=_ANY_PATH)
@click.option("--fix", is_flag=True, help="Repair what can be repaired safely. Results change.")
@click.option("--diff", is_flag=True, help="Show what --fix would change, and write nothing.")
@click.option("--select", **_RULE_LIST, help="Only these codes, names or prefixes: FL1,FL202.")
@click.option("--ignore", **_RULE_LIST, help="Not these rules.")
@click.option(
    "--exclude",
    metavar="PATTERNS",
    multiple=True,
    callback=_words,
    help="Leave out paths that match, as in .gitignore.",
)
@click.option(
    "--force-exclude/--no-force-exclude",
    default=None,
    help="Apply exclusions also to paths that are named.",
)
@click.option("--stdin-filename", type=_ANY_PATH, help="Check standard input as this file.")
@click.option(
    "--fail-on",
    type=click.Choice(["warning", "error"]),
    help="The least severity that exits with 1.  [default: warning]",
)
@click.option("--exit-zero", is_flag=True, help="Exit with 0 even if there are findings.")
@click.option("--baseline", type=_ANY_PATH, help="Report only findings that this file lacks.")
@click.option("--no-baseline", is_flag=True, help="Report the findings in the baseline too.")
@click.option("--write-baseline", type=_ANY_PATH, help="Record today's findings in this file.")
@click.option(
    "--report-unused-suppressions/--no-report-unused-suppressions",
    default=None,
    help="Report `# fitlint: ignore` comments that silence nothing.",
)
@click.option(
    "--output-format",
    type=click.Choice(FORMATS),
    default="full",
    show_default=True,
    help="How findings are written.",
)
@click.option("-o", "--output-file", type=_ANY_PATH, help="Write the findings to this file.")
@click.option("--statistics", is_flag=True, help="Count the findings of each rule.")
@click.option(
    "--color",
    type=click.Choice(["auto", "always", "never"]),
    default="auto",
    help="By default, only on a terminal and without NO_COLOR.",
)
@click.option("-q", "--quiet", is_flag=True, help="Print no summary, progress or notices.")
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(min=1),
    metavar="N",
    help="Use at most this many processes.  [default: one a core]",
)
@click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
@click.option(
    "--cache-dir",
    type=_ANY_PATH,
    envvar="FITLINT_CACHE_DIR",
    show_envvar=True,
    help="Keep the cache here, and not in the project's .fitlint_cache.",
)
def check(**given: Any) -> None:
    """Check scripts and notebooks.

    PATHS are files and folders (default: the current folder), or - for standard input.
    Settings come from [tool.fitlint] in the pyproject.toml nearest to each file.
    """
    from fitlint.project.settings import Options

    request = _Request(*(given.pop(name) for name in _Request._fields))
    options = Options(**given)._replace(select=given["select"] or None)
    if request.write_baseline is not None:
        options = options._replace(no_baseline=True)
    try:
        report, changes = _run(request, options)
        status = (_preview if request.diff else _conclude)(request, report, changes)
    except SettingsError as error:
        raise Failure(str(error)) from None
    sys.exit(2 if report.incomplete else status)


def _run(request: _Request, options: "Options") -> tuple["Report", list["Change"]]:
    from fitlint.project.cache import default_folder
    from fitlint.project.run import check_content, check_paths
    from fitlint.project.scheduling import Execution
    from fitlint.project.workers import available_cores

    if request.output_file and request.output_file.lower().endswith((".py", ".ipynb")):
        raise Failure(f"{request.output_file}: will not write a report over source code")
    repairs = request.fix or request.diff
    if repairs and request.write_baseline is not None:
        raise Failure("--write-baseline cannot be combined with --fix or --diff")
    if request.diff and (request.output_file or request.output_format not in _FOR_PEOPLE):
        raise Failure("--diff prints a diff, and no report")
    if request.reads_stdin:
        if set(request.paths) - {"-"}:
            raise Failure("standard input cannot be checked together with paths")
        name, content = request.stdin_filename or "-", sys.stdin.buffer.read()
        if not repairs:
            return check_content(name, content, options, Execution()), []
        from fitlint.project.fixing import fix_content

        report, changes = fix_content(name, content, options)
        if not request.diff:
            emit(changes[0].after if changes else content)
        return report, changes
    with progress(wanted=not request.quiet) as on_progress:
        execution = Execution(
            jobs=request.jobs or available_cores(),
            cache_folder=None if request.no_cache else request.cache_dir or default_folder(),
            progress=on_progress,
        )
        if not repairs:
            return check_paths(request.paths or ["."], options, execution), []
        from fitlint.project.fixing import fix_paths

        return fix_paths(request.paths or ["."], options, execution, write=not request.diff)


def _preview(request: _Request, report: "Report", changes: list["Change"]) -> int:
    from fitlint.cli.repairs import show_diffs, tally, tell_repairs

    show_diffs(changes, colour=wants_colour(request.color))
    tell_repairs(changes, "would fix", quiet=request.quiet)
    _tell_problems(request, report)
    if not request.quiet:
        tell(f"Would fix {tally(changes)}. {coverage(report)}")
    return int(bool(changes) and not request.exit_zero)


def _conclude(request: _Request, report: "Report", changes: list["Change"]) -> int:
    """Writes all output, and gives the exit status that the findings call for."""
    if request.write_baseline is None:
        _write_findings(request, report)
        closing, status = summary(report), int(report.failing and not request.exit_zero)
    else:
        from fitlint.project.baseline import write_baseline

        write_baseline(request.write_baseline, report.diagnostics, report.examined)
        recorded = counted(len(report.diagnostics), "finding")
        closing, status = f"Recorded {recorded} in {request.write_baseline}. {coverage(report)}", 0
    if changes:
        from fitlint.cli.repairs import tally, tell_repairs

        tell_repairs(changes, "fixed", quiet=request.quiet)
        closing = f"Fixed {tally(changes)}. {closing}"
    _tell_problems(request, report)
    if not request.quiet:
        tell(closing)
    return status


def _tell_problems(request: _Request, report: "Report") -> None:
    for problem in report.problems:
        if problem.fatal or not request.quiet:
            tell(f"{'error' if problem.fatal else 'warning'}: {problem.path}: {problem.message}")


def _write_findings(request: _Request, report: "Report") -> None:
    err = request.fix and request.reads_stdin  # Standard output holds the repaired code.
    colour = request.output_file is None and wants_colour(request.color, err=err)
    counts = ""
    if request.statistics:
        from fitlint.report.statistics import render_statistics

        counts = render_statistics(report.diagnostics)
    if request.statistics and request.output_format in _FOR_PEOPLE:
        text, counts = counts, ""
    else:
        text = render(report.diagnostics, request.output_format, colour=colour)
    if request.output_file is None:
        emit(text, err=err)
    else:
        file = Path(request.output_file)
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text, encoding="utf-8", errors="backslashreplace")
        except OSError as error:
            raise Failure(f"{file}: cannot write the report: {cause(error)}") from None
    emit(counts, err=True)
