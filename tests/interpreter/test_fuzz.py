"""No program that parses can break the interpreter, or keep it busy for ever."""

import inspect

import libcst as cst
import pytest
from interpreter.nonsense import Writer

from fitlint import check, check_source
from fitlint.catalog import Declarations
from fitlint.interpreter.language import expressions, statements
from fitlint.project.analysis import analyse
from fitlint.project.diagnosis import diagnose
from fitlint.project.results import Context
from fitlint.source.document import read_document

START = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler
X = pd.read_csv("houses.csv")
y = X.pop("price")
"""
LEAK = "X = pd.DataFrame(StandardScaler().fit_transform(X))\n"
END = """\
X_train, X_test, y_train, y_test = train_test_split(X, y)
Ridge().fit(X_train, y_train).score(X_test, y_test)
"""


def codes_found(program, folder):
    """Goes round `check_source`, which would turn an exception into a message."""
    path = str(folder / "program.py")
    analysis = analyse(read_document(path, program.encode()), Context(str(folder), Declarations()))
    reported, _ = diagnose(analysis.findings, path, analysis.documents)
    return {diagnostic.code for _, diagnostic in reported}


@pytest.mark.parametrize("write", [Writer.program, Writer.mutant])
def test_nonsense_is_checked_without_an_error(write, tmp_path):
    codes = set()
    for seed in range(300):
        codes |= codes_found(write(Writer(seed)), tmp_path)
    assert len(codes) >= 4  # The nonsense gets as far as the rules.


@pytest.mark.parametrize(
    ("handled", "bases"),
    [  # Copied before any test runs, since a table stores its fallback once that is used.
        (set(expressions.HANDLERS), cst.BaseExpression),
        (set(statements.HANDLERS), (cst.BaseSmallStatement, cst.BaseCompoundStatement)),
    ],
    ids=["expressions", "statements"],
)
def test_every_kind_of_node_has_a_handler(handled, bases):
    kinds = {
        kind
        for _, kind in inspect.getmembers(cst, inspect.isclass)
        if issubclass(kind, bases) and not inspect.isabstract(kind)
    }
    assert len(kinds) > 20
    assert kinds - handled == set()


def nested_branches(depth):
    heads = [f"{' ' * n}if X.a{n}.any():\n{' ' * n} X = X + {n}\n" for n in range(depth)]
    tails = [f"{' ' * n}else:\n{' ' * n} X = X * {n}\n" for n in reversed(range(depth))]
    return "".join([*heads, " " * depth + LEAK, *tails])


def doubling_helpers(count):
    helpers = (f"def h{n}(X):\n    return h{n + 1}(h{n + 1}(X))\n" for n in range(count))
    return "".join(helpers) + f"def h{count}(X):\n    {LEAK}    return X\nX = h0(X)\n"


STRAINS = {
    "500 chained calls": LEAK + "X = X" + ".abs().copy()" * 250 + "\n",
    "1,000 terms": LEAK + "X = X" + " + X" * 999 + "\n",
    "30 nested branches": nested_branches(30),
    "30 branches in a row": LEAK + "".join(f"if c{n}:\n    X = X.abs()\n" for n in range(30)),
    "50 helpers that call the next twice": doubling_helpers(50),
    "recursion": f"def again(X, n):\n    if n:\n        return again(X, n - 1)\n    {LEAK}"
    "    return X\nX = again(X, len(X))\n",
    "mutual recursion": f"def ping(X):\n    {LEAK}    return pong(X) if len(X) else X\n"
    "def pong(X):\n    return ping(ping(X))\nX = pong(X)\n",
}


@pytest.mark.parametrize("strain", STRAINS)
def test_a_leak_is_found_under_strain(strain):
    program = START + STRAINS[strain] + END
    report = check_source(program, select=["FL103"])
    assert report.problems == []
    assert [each.primary.lines[0].strip() for each in report.diagnostics] == [LEAK.strip()]


def test_a_leak_is_found_through_an_import_cycle(tmp_path):
    modules = {
        "main": f"{START}import first\nX = first.prepare(X)\n{END}",
        "first": "import main, second\ndef prepare(X):\n    return second.scale(X)\n",
        "second": f"{START}from first import *\nfrom second import scale\n"
        f"def scale(X):\n    {LEAK}    return X\n",
    }
    for name, text in modules.items():
        (tmp_path / f"{name}.py").write_text(text)
    report = check(tmp_path / "main.py")
    assert report.problems == []
    assert [(each.code, each.primary.lines) for each in report.diagnostics] == [
        ("FL103", ("X = first.prepare(X)",))
    ]
