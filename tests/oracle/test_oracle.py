"""The linter against the truth, on programs that nobody has labelled."""

from collections import Counter

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from oracle.programs import programs
from oracle.truth import Truth, truth

from fitlint import check_source

LEAKS = ("FL101", "FL102", "FL103", "FL104", "FL105", "FL106")
"""FL104 is what FL103 is called when the split is a loop over folds."""

seeded = settings(derandomize=True, database=None, deadline=None, phases=[Phase.generate])


def leaks_in(source: str, filename: str = "program.py") -> list[str]:
    report = check_source(source, filename, select=LEAKS)
    assert (report.checked, report.problems) == (1, [])
    # A refitted expansion moves no values, and its warning says so.
    return sorted(d.code for d in report.diagnostics if d.severity == "error" or d.code == "FL104")


def test_findings_agree_with_what_running_shows():
    truths, codes = Counter(), set()

    @settings(seeded, max_examples=150)
    @given(programs())
    def agrees(program):
        script = program.script(program.meaningless_names)
        actual, found = truth(script), leaks_in(script)
        assert bool(found) == actual.leaks, script
        assert ("FL106" in found) == actual.trains_on_held_out, script
        truths[actual.leaks] += 1
        codes.update(found)

    agrees()
    assert min(truths[True], truths[False]) > truths.total() / 4
    assert codes == set(LEAKS)


@settings(seeded, max_examples=100)
@given(programs(), st.data())
def test_names_and_cells_change_no_verdict(program, data):
    misleading = dict(zip(program.names, data.draw(st.permutations(program.names)), strict=True))
    cuts = data.draw(st.lists(st.integers(0, len(program.statements)), min_size=1))
    expected = leaks_in(program.script())
    for names in (program.meaningless_names, misleading):
        assert leaks_in(program.script(names)) == expected, program.script(names)
    assert leaks_in(program.notebook(cuts), "program.ipynb") == expected, program.script()


@pytest.mark.parametrize(
    ("training", "held_out", "expected"),
    [
        ("X[:60] - X[:60].mean()", "X[60:] - X[:60].mean()", Truth(False, False, False)),
        ("X[:60] - X[:60].mean()", "X[60:] - X[60:].mean()", Truth(False, True, False)),
        ("X[:60] - X.mean()", "X[60:]", Truth(True, False, False)),
        ("X", "X[60:]", Truth(True, False, True)),
    ],
)
def test_truth_tells_the_kinds_of_leak_apart(training, held_out, expected):
    program = f"""\
import numpy as np
from sklearn.linear_model import LogisticRegression
table = np.loadtxt("full.csv")
X, y = table[:, :-2], table[:, -1]
training = {training}
LogisticRegression().fit(training, y[: len(training)]).score({held_out}, y[60:])
"""
    assert truth(program) == expected
