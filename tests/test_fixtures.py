"""Every program in fixtures/ gets exactly the findings that its `# expect:` marks name."""

import ast
import json
import re
from itertools import pairwise
from pathlib import Path

import pytest

import fitlint

FIXTURES = Path(__file__).parents[1] / "fixtures"
PROGRAMS = sorted(FIXTURES.rglob("*.py"))
MARK = re.compile(r"# expect: (.+)$")

every_program = pytest.mark.parametrize(
    "path", PROGRAMS, ids=lambda path: path.relative_to(FIXTURES).as_posix()
)


def expected(lines):
    marks = ((row, MARK.search(line)) for row, line in enumerate(lines, 1))
    return sorted((row, code) for row, mark in marks if mark for code in mark[1].split())


def found(source, filename, first_rows):
    report = fitlint.check_source(source, filename)
    assert not report.problems
    return sorted(
        (
            first_rows[each.primary.span.cell] + each.primary.span.row,
            each.code if each.severity == "error" else f"{each.code}:{each.severity}",
        )
        for each in report.diagnostics
    )


@every_program
def test_as_a_script(path):
    source = path.read_text(encoding="utf-8")
    assert found(source, path, {None: 0}) == expected(source.splitlines())


@every_program
def test_as_a_notebook_with_one_statement_a_cell(path):
    source = path.read_text(encoding="utf-8")
    lines = source.splitlines(keepends=True)
    ends = [0, *sorted({statement.end_lineno for statement in ast.parse(source).body})]
    cells = [{"cell_type": "code", "source": lines[start:end]} for start, end in pairwise(ends)]
    notebook = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})
    first_rows = dict(enumerate(ends, 1))
    assert found(notebook, path.with_suffix(".ipynb"), first_rows) == expected(lines)
