import inspect

import pytest
from mlxtend.data import boston_housing_data
from sklearn.linear_model import Ridge
from sklearn.preprocessing import PolynomialFeatures

from fitlint import check_source, reference
from fitlint.demo import mistakes
from fitlint.demo.datasets import generated
from fitlint.demo.tour import column_groups
from fitlint.runtime import guard, watch

TABLES = pytest.mark.parametrize(
    "load", [boston_housing_data, lambda: generated()[:2]], ids=["boston", "generated"]
)


def test_the_expansion_of_one_row():
    poly = PolynomialFeatures(degree=2)
    assert poly.fit_transform([[2, 3]]).tolist() == [[1, 2, 3, 4, 6, 9]]
    assert poly.get_feature_names_out().tolist() == ["1", "x0", "x1", "x0^2", "x0 x1", "x1^2"]
    assert column_groups(poly, ["x0", "x1"]) == {
        "constant": ["1"],
        "features": ["x0", "x1"],
        "squares": ["x0^2", "x1^2"],
        "products": ["x0 x1"],
    }


def test_the_boston_table():
    run = reference.step_by_step(*boston_housing_data())
    assert (round(run.scaled_score, 3), round(run.score, 3)) == (0.621, 0.753)
    assert run.shapes["scale"] == ((379, 13), (127, 13))
    assert run.shapes["expand"] == ((379, 105), (127, 105))


@TABLES
def test_both_forms_are_equal_and_clean_when_watched(load):
    with watch() as session:
        assert reference.step_by_step(*load()).score == reference.as_pipeline(*load())
    assert session.findings == []


@pytest.mark.filterwarnings("error")
def test_a_guarded_model_accepts_its_narrow_products(monkeypatch):
    monkeypatch.setattr(reference, "Ridge", lambda: guard(Ridge()))
    assert round(reference.step_by_step(*boston_housing_data()).score, 3) == 0.753


def test_it_is_clean_under_the_linter():
    assert check_source(inspect.getsource(reference)).diagnostics == []


@TABLES
@pytest.mark.filterwarnings("ignore::fitlint.runtime.FitlintWarning")
@pytest.mark.parametrize(("code", "mistake"), mistakes.MISTAKES.items())
def test_a_mistake_when_watched(load, code, mistake):
    with watch(mode="warn") as session:
        mistake(*load())
    assert [finding.code for finding in session.findings] == [code]


@pytest.mark.filterwarnings("ignore::fitlint.runtime.FitlintWarning")
def test_the_linter_and_the_runtime_agree():
    def verdicts(findings):
        return [(f.code, f.severity, f.primary.span.row, f.message) for f in findings]

    with watch(mode="warn") as session:
        for mistake in mistakes.MISTAKES.values():
            mistake(*generated()[:2])
    linted = verdicts(check_source(inspect.getsource(mistakes)).diagnostics)
    assert [code for code, *_ in linted] == list(mistakes.MISTAKES)
    assert verdicts(session.findings) == linted
