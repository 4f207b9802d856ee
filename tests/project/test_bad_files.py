import gc

import pytest
from project.workspace import LEAKY, REFIT, SCALE_TRAIN, SCORE, SPLIT, found, notebook, run, write

from fitlint.project import analysis
from fitlint.project.files import Disk

BAD = {
    "conflict.py": f"<<<<<<< ours\n{LEAKY}=======\n>>>>>>> theirs\n",
    "python2.py": LEAKY + "print 'done'\n",
    "undecodable.py": LEAKY.encode() + b"name = '\xff'\n",
    "utf16.py": LEAKY.encode("utf-16"),
    "nested.py": LEAKY + "[" * 5000 + "]" * 5000,
    "truncated.ipynb": notebook("x = 1")[:-20],
    "other.ipynb": "[1, 2]",
    "pointer.ipynb": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
}
SILENT = {
    "empty.py": "",
    "empty.ipynb": "",
    "python2.py": "print 'hello'\n",
    "undecodable.py": b"name = '\xff'\n",
    "broken_cell.ipynb": notebook("x = = 1"),
    "julia.ipynb": notebook(LEAKY, language="julia"),
}


@pytest.mark.parametrize("name", BAD)
def test_a_bad_file_is_named_and_the_others_are_checked(name):
    write({name: BAD[name], "z.py": LEAKY})
    report = run()
    [problem] = report.problems
    assert (problem.path, problem.fatal) == (name, True)
    assert "internal error" not in problem.message
    assert found(report) == [("z.py", 8, "FL101")]


@pytest.mark.parametrize("name", SILENT)
def test_a_file_without_ml_code_is_silent(name):
    write({name: SILENT[name]})
    report = run()
    assert (report.skipped, report.problems, report.diagnostics) == (1, [], [])


def test_a_broken_cell_is_named_once_and_hides_nothing():
    write({"a.ipynb": notebook(SPLIT, "z = = 1", SCALE_TRAIN, REFIT, SCORE)})
    report = run()
    assert [problem.message[:6] for problem in report.problems] == ["cell 2"]
    assert not report.incomplete
    assert found(report) == [("a.ipynb", 1, "FL101")]


def test_no_permission(monkeypatch):
    def refuse(_disk, _path):  # A mode of 000 would not stop root.
        raise PermissionError(13, "Permission denied")

    write({"a.py": LEAKY})
    monkeypatch.setattr(Disk, "read", refuse)
    assert run().problems == [("a.py", "permission denied", True)]


def test_an_internal_error_names_its_file_and_stops_nothing(monkeypatch):
    interpret = analysis.interpret

    def buggy(parsed, *rest):
        if parsed.document.path == "a.py":
            raise RuntimeError("first\nsecond")
        return interpret(parsed, *rest)

    write({"a.py": LEAKY, "b.py": LEAKY})
    monkeypatch.setattr(analysis, "interpret", buggy)
    report = run()
    [problem] = report.problems
    assert (problem.path, problem.fatal) == ("a.py", True)
    assert "internal error, please report it: RuntimeError: first (at" in problem.message
    assert found(report) == [("b.py", 8, "FL101")]
    assert gc.isenabled()
