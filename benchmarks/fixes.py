"""Measures `--fix` on a temporary copy of real projects: `python benchmarks/fixes.py FOLDER`"""

import ast
import json
import os
import random
import re
import shutil
import tempfile
import warnings
from collections import Counter
from difflib import unified_diff
from pathlib import Path

import click
from measure import print_heading, print_row

from fitlint.diagnostics import Diagnostic
from fitlint.project.analysis import analyse
from fitlint.project.diagnosis import diagnose
from fitlint.project.fingerprints import identity, normal_source
from fitlint.project.fixing import Change, fix_paths
from fitlint.project.run import Report, check_paths, job_for
from fitlint.project.scheduling import Execution
from fitlint.project.settings import Configuration, Options
from fitlint.project.workers import available_cores
from fitlint.source.document import read_document

Key = tuple[str, str, str]


def key(diagnostic: Diagnostic) -> Key:
    return (
        diagnostic.primary.span.path,
        diagnostic.code,
        identity(normal_source(diagnostic.primary)),
    )


def groups(report: Report) -> dict[Key, str]:
    """The row of the table in which each finding of FL101 to FL105 is counted."""
    found, configuration = {}, Configuration(Options())
    for path in {each.primary.span.path for each in report.diagnostics}:
        document = read_document(path, Path(path).read_bytes())
        analysis = analyse(document, job_for(path, configuration).context)
        for finding, diagnostic in diagnose(analysis.findings, path, analysis.documents).reported:
            if finding.leak and finding.code in ("FL101", "FL102"):
                kind = "transformer objects" if finding.leak.fit.estimator else "other fits"
                found[key(diagnostic)] = f"FL101 and FL102, {kind}"
            elif finding.leak:
                found[key(diagnostic)] = finding.code
    return found


def validity(path: str, content: bytes) -> object:
    """Which cells CPython compiles, and all of a notebook but its sources."""

    def compiles(text: str) -> bool:
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                compile(
                    re.sub(r"(?m)^(\s*)[%!].*", r"\1pass", text),
                    path,
                    "exec",
                    ast.PyCF_ALLOW_TOP_LEVEL_AWAIT,
                )
        except SyntaxError:
            return False
        return True

    document = read_document(path, content)
    rest = document.is_notebook and json.loads(
        content,
        object_hook=lambda each: {k: v for k, v in each.items() if k not in ("source", "input")},
    )
    return [compiles(cell.text) for cell in document.cells], rest


def diff(change: Change, context: int) -> str:
    before, after = (
        [line for cell in read_document(change.path, content).cells for line in cell.lines]
        for content in (change.before, change.after)
    )
    return "\n".join(unified_diff(before, after, change.path, change.path, n=context, lineterm=""))


def print_shares(before: Report, after: Report, group_of: dict[Key, str]) -> None:
    found = Counter(map(key, before.diagnostics))
    gone = found - Counter(map(key, after.diagnostics))
    announced = Counter(key(each) for each in before.diagnostics if each.fix)
    print_heading("Findings", "Found", "Marked fixable", "Gone after `--fix`", "Share")
    for group in sorted(set(group_of.values())):
        total, marked, repaired = (
            sum(count for each, count in counter.items() if group_of.get(each) == group)
            for counter in (found, announced, gone)
        )
        print_row(group, str(total), str(marked), str(repaired), f"{repaired / max(total, 1):.0%}")
    new = Counter(map(key, after.diagnostics)) - found
    click.echo(f"\nMarked fixable, but still there: {list(announced - gone)}")
    click.echo(f"New findings: {dict(Counter(code for _, code, _ in new.elements()))}")


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, resolve_path=True))
@click.option("--diffs", default=0, help="Print the diffs of this many random files.")
@click.option("--seed", default=0, show_default=True)
@click.option("--context", default=6, show_default=True, help="Lines around each change.")
def main(folder: str, diffs: int, seed: int, context: int) -> None:
    """Print the shares of findings that are repaired, and whether any file was harmed."""

    def not_code(parent: str, names: list[str]) -> list[str]:
        files = (name for name in names if not Path(parent, name).is_dir())
        return [".git", *(n for n in files if not n.endswith((".py", ".ipynb", ".toml")))]

    start = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        # Links are followed, so that no repair can reach the originals through one.
        copy = shutil.copytree(folder, Path(scratch, "copy"), ignore=not_code)
        os.chdir(copy)
        for path in copy.rglob("*"):
            path.chmod(path.stat().st_mode | 0o200)
        execution = Execution(available_cores(), str(Path(scratch, "cache")))
        before = check_paths(["."], Options(), execution)
        group_of = groups(before)
        after, changes = fix_paths(["."], Options(), execution, write=True)
        _, further = fix_paths(["."], Options(), execution, write=True)
        os.chdir(start)

    print_shares(before, after, group_of)
    harmed = [c.path for c in changes if validity(c.path, c.before) != validity(c.path, c.after)]
    click.echo(f"Files checked: {before.checked}; changed: {len({c.path for c in changes})}")
    click.echo(f"Less valid than before: {harmed}")
    click.echo(f"New problems: {[each for each in after.problems if each not in before.problems]}")
    click.echo(f"Internal errors: {[p for p in before.problems if 'internal error' in p.message]}")
    click.echo(f"Changed by a second run: {[change.path for change in further]}")
    for change in random.Random(seed).sample(changes, min(diffs, len(changes))):
        click.echo("\n" + diff(change, context))


if __name__ == "__main__":
    main()
