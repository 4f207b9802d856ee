"""Repaired programs are run: against the reference pipeline, and against the oracle."""

import inspect
from collections import Counter
from unittest.mock import patch

import numpy as np
import pytest
from fixes.harness import findings, repaired, run
from hypothesis import Phase, given, settings
from oracle.programs import programs
from oracle.truth import truth
from sklearn.datasets import make_friedman1
from sklearn.linear_model import Ridge

from fitlint import reference
from fitlint.demo import mistakes


def predictions(pipeline) -> np.ndarray:
    made = []

    def score(model, X, y, **options):
        made.append(model.predict(X))
        return 0.0

    with patch.object(Ridge, "score", score):
        pipeline(*make_friedman1(n_samples=120, n_features=13, random_state=0))
    return made[-1]


@pytest.mark.parametrize("code", ["FL101", "FL102", "FL103"])
def test_a_broken_variant_gives_the_reference_predictions(code):
    broken, expected = mistakes.MISTAKES[code], predictions(reference.step_by_step)
    mended = run(repaired(inspect.getsource(mistakes)))[broken.__name__]
    assert not np.allclose(predictions(broken), expected)
    np.testing.assert_array_equal(predictions(mended), expected)


def test_the_order_of_expansion_is_left_to_the_user():
    after = repaired(inspect.getsource(mistakes))
    assert inspect.getsource(mistakes.expand_before_scale) in after.decode()
    assert [(each.code, each.withheld) for each in findings(after)] == [("FL201", None)]


def test_repaired_programs_still_run_and_no_longer_leak():
    outcomes = Counter()

    @settings(
        derandomize=True, database=None, deadline=None, phases=[Phase.generate], max_examples=150
    )
    @given(programs())
    def holds(program):
        script = program.script(program.meaningless_names).encode()
        after = repaired(script)
        if after != script:
            remaining = [
                each
                for each in findings(after)
                if each.code.startswith("FL1")
                and (each.severity == "error" or each.code == "FL104")
            ]
            assert truth(after.decode()).leaks == bool(remaining), after.decode()
            outcomes[bool(remaining)] += 1

    holds()
    assert outcomes[False] >= 10
