from pathlib import Path

import pytest
from project.workspace import HELPER, LEAKY, USES_HELPER, found, notebook, run, write

from fitlint.project.files import Disk, shown
from fitlint.project.imports import locate
from fitlint.project.prefilter import imports_in
from fitlint.project.scheduling import Execution

TREE = [
    "top.py",
    "pkg/__init__.py",
    "pkg/a.py",
    "pkg/sub/__init__.py",
    "pkg/sub/b.py",
    "src/lib/__init__.py",
    "src/lib/c.py",
    "scripts/main.py",
    "scripts/pkg.py",
    "work/regular/__init__.py",
    "work/regular/d.py",
    "work/spread/e.py",
    "work/beside.py",
]


@pytest.mark.parametrize(
    ("importer", "name", "level", "expected"),
    [
        ("top.py", "pkg", 0, "pkg/__init__.py"),
        ("top.py", "pkg.sub.b", 0, "pkg/sub/b.py"),
        ("pkg/sub/b.py", "", 1, "pkg/sub/__init__.py"),
        ("pkg/sub/b.py", "a", 2, "pkg/a.py"),
        ("scripts/main.py", "top", 0, "top.py"),
        ("scripts/main.py", "lib.c", 0, "src/lib/c.py"),
        ("scripts/main.py", "pkg", 0, "scripts/pkg.py"),
        ("scripts/main.py", "pkg.a", 0, None),
        ("work/regular/d.py", "beside", 0, "work/beside.py"),
        ("work/spread/f.py", "spread.e", 0, "work/spread/e.py"),
        ("top.py", "work", 0, None),
        ("top.py", "json", 0, None),
        ("top.py", "pkg", 99, None),
    ],
)
def test_locate(importer, name, level, expected, workspace):
    write(dict.fromkeys(TREE, ""))
    location = locate(str(workspace / importer), name, level, str(workspace), Disk())
    assert (location and shown(location)) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("import a.b as c, d", {"a", "a.b", "d"}),
        ("from a import (\n b,  # (one)\n c as d,\n)", {"a", "a.b", "a.c"}),
        ("from a \\\n import b, \\\n c", {"a", "a.b", "a.c"}),
        ("from a import *", {"a"}),
        ("from .import a; from ..b import c", {".", ".a", "..", "..b", "..b.c"}),
        ("# taken from x\nif y: import a", {"a"}),
        ("import numpy.linalg\nimportant = 1", set()),
    ],
)
def test_imports_in(code, expected):
    assert {"." * level + name for name, level in imports_in(code)} == expected


def test_a_finding_in_a_module_stands_at_the_call_and_points_there():
    write({"a.py": USES_HELPER, "helper.py": HELPER})
    report = run("a.py")
    assert found(report) == [("a.py", 8, "FL102")]
    notes = {(note.span.path, note.span.row) for note in report.diagnostics[0].related}
    assert ("helper.py", 3) in notes


def test_the_call_chain_becomes_notes():
    write({"a.py": USES_HELPER.replace("from helper import prepare\n", HELPER)})
    [diagnostic] = run().diagnostics
    assert diagnostic.primary.span.row == 8
    assert 10 in [note.span.row for note in diagnostic.related]


def test_a_broken_module_is_just_unknown():
    write({"a.py": USES_HELPER, "helper.py": HELPER + "def ("})
    report = run("a.py")
    assert (report.checked, report.diagnostics, report.problems) == (1, [], [])


@pytest.mark.parametrize("paths", [["."], ["main.py", "main.ipynb"]])
def test_a_file_that_only_calls_the_projects_ml_code_is_parsed(paths):
    caller = "import middle\nmiddle.go()\n"
    write(
        {
            "main.py": caller,
            "main.ipynb": notebook(caller),
            "middle.py": "import main\nfrom inner import go\n",
            "inner.py": "def go():\n" + "".join(f"    {x}\n" for x in LEAKY.splitlines()),
            "unrelated.py": "import cycle\n",
            "cycle.py": "import unrelated\n",
        }
    )
    report = run(*paths)
    assert {("main.py", 2, "FL101"), ("main.ipynb", 2, "FL101")} <= set(found(report))
    assert report.skipped == (2 if paths == ["."] else 0)
    everything = run(*paths, execution=Execution(skip_irrelevant=False))
    assert (everything.diagnostics, everything.skipped) == (report.diagnostics, 0)


def test_without_a_marked_root_the_working_directory_is_searched():
    Path(".git").rmdir()
    write({"notebooks/a.py": USES_HELPER, "helper.py": HELPER})
    assert found(run("notebooks")) == [("notebooks/a.py", 8, "FL102")]
