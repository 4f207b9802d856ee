import re

import pytest
from click.testing import CliRunner
from project.workspace import HELPER, LEAKY, REFIT, USES_HELPER, notebook, write

from fitlint.cli import cli
from fitlint.project import analysis


def invoke(*words):
    return CliRunner().invoke(cli, words, catch_exceptions=False)


def test_the_table_marks_the_faulty_step():
    write({"train.py": LEAKY})
    result = invoke("trace", "train.py")
    assert (result.exit_code, result.stderr) == (0, "")
    assert re.search("FL101 +line 8 +held-out +fit and apply scaler", result.stdout)


def test_the_diagram_of_a_notebook_with_a_broken_cell():
    write({"train.ipynb": notebook("x = (", LEAKY)})
    result = invoke("trace", "train.ipynb", "--format", "mermaid")
    assert result.stdout.startswith("flowchart TD\n")
    assert re.search("cell 2, line 8<br><b>FL101</b> scaler .*:::faulty", result.stdout)
    assert result.stderr.startswith("warning: train.ipynb: cell 1 is skipped")


def test_steps_in_the_projects_modules_are_shown():
    write({"train.py": USES_HELPER, "helper.py": HELPER})
    assert re.search("FL102 +helper.py, line 3 +held-out", invoke("trace", "train.py").stdout)


@pytest.mark.parametrize(
    "files",
    [
        {"train.py": LEAKY.replace(REFIT, REFIT.strip() + "  # fitlint: ignore[FL101]\n")},
        {"train.py": LEAKY, "pyproject.toml": "[tool.fitlint]\nignore = ['FL101']"},
    ],
    ids=["comment", "setting"],
)
def test_silenced_findings_are_not_marked(files):
    write(files)
    table = invoke("trace", "train.py").stdout
    assert "line 8" in table
    assert "FL101" not in table


@pytest.mark.parametrize(
    ("name", "content"), [("a.py", "x = 1"), ("a.ipynb", notebook("x <- 1", language="R"))]
)
def test_a_file_with_nothing_to_show_says_so(name, content):
    write({name: content})
    result = invoke("trace", name)
    assert (result.exit_code, result.stdout) == (0, "No splits, fits or models were found.\n")


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("a.py", {}),
        ("a.py", {"a.py": LEAKY + "print 'old'\n"}),
        ("a.py", {"a.py": LEAKY.encode() + b"'\xff'"}),
        ("a.py", {"a.py": LEAKY + "[" * 5_000 + "]" * 5_000}),
        ("a.py", {"a.py": LEAKY, "pyproject.toml": "[tool.fitlint]\nselct = []"}),
        ("a.ipynb", {"a.ipynb": notebook(LEAKY)[:-9]}),
    ],
    ids=["missing", "Python 2", "undecodable", "nested", "settings", "truncated"],
)
def test_a_bad_file_gets_the_error_that_check_gives(name, files):
    write(files)
    result = invoke("trace", name)
    assert (result.exit_code, result.stdout) == (2, "")
    assert result.stderr == invoke("check", "--quiet", name).stderr


def test_an_internal_error_names_the_file(monkeypatch):
    write({"a.py": LEAKY})
    monkeypatch.setattr(analysis, "find", lambda trace: 1 / 0)
    result = invoke("trace", "a.py")
    assert result.exit_code == 2
    assert result.stderr.startswith("error: a.py: internal error, please report it: ZeroDivision")
