"""The examples on the rules' pages are true."""

import pytest

import fitlint
from fitlint.rules import RULES

PRELUDE = """\
from imblearn.over_sampling import SMOTE
from sklearn.datasets import make_friedman1
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler
X, y = make_friedman1(n_samples=200, n_features=6, random_state=0)
"""

static_rules = pytest.mark.parametrize(
    "rule", [rule for rule in RULES if not rule.runtime_only], ids=lambda rule: rule.code
)


def codes(code):
    return [each.code for each in fitlint.check_source(PRELUDE + code, "example.py").diagnostics]


@static_rules
def test_the_example_gets_its_finding_alone(rule):
    assert codes(rule.example) == [rule.code]


@static_rules
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_what_to_use_instead_runs_and_is_clean(rule):
    exec(PRELUDE + rule.use_instead, {})
    assert codes(rule.use_instead) == []
