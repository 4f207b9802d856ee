"""Repairs a program, and asserts what must hold for every repair."""

import ast
import json
import warnings

from project.workspace import notebook

from fitlint import check_source
from fitlint.project.fixing import fix_content
from fitlint.project.settings import Options
from fitlint.source.document import read_document


def findings(content: bytes, name: str = "program.py"):
    report = check_source(content, name)
    assert report.problems == []
    return report.diagnostics


def repaired(source: str | bytes, name: str = "program.py") -> bytes:
    content = source.encode() if isinstance(source, str) else source
    before = findings(content, name)
    for diagnostic in before:
        if diagnostic.fix:  # An editor may apply any one of them alone.
            edited = read_document(name, content).edited(diagnostic.fix.edits)
            assert _count(findings(edited, name), diagnostic) < _count(before, diagnostic)

    report, changes = fix_content(name, content, Options())
    assert report.problems == []
    assert bool(changes) == any(diagnostic.fix for diagnostic in before)
    after = changes[0].after if changes else content
    assert not any(diagnostic.fix for diagnostic in findings(after, name))
    return after


def _count(diagnostics, like) -> int:
    return sum(diagnostic.code == like.code for diagnostic in diagnostics)


def run(source: str | bytes) -> dict:
    variables = {"__name__": "__main__", "print": lambda *values: None}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        exec(compile(source, "<program>", "exec"), variables)
    return variables


def as_notebook(script: str) -> str:
    """With a cell for each statement at the top level."""
    lines = script.splitlines()
    ends = sorted({statement.end_lineno for statement in ast.parse(script).body})
    return notebook(*("\n".join(lines[a:b]) for a, b in zip([0, *ends], ends, strict=False)))


def code_of(content: bytes) -> str:
    return "\n".join("".join(cell["source"]) for cell in json.loads(content)["cells"]) + "\n"
