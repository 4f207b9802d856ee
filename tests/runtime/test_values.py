"""FL302 and FL303, and the examples on the pages of the rules that need a run."""

import numpy as np
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, RobustScaler, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from fitlint.rules import RULES


@pytest.mark.parametrize("rows", [200, 50_000])
@pytest.mark.parametrize(
    ("outliers", "scaler", "model", "codes"),
    [
        (0.005, MinMaxScaler, Ridge, ["FL302"]),
        (0.005, MinMaxScaler, KNeighborsRegressor, ["FL302"]),
        (0.05, MinMaxScaler, Ridge, []),
        (0.005, RobustScaler, Ridge, []),
        (0.005, MinMaxScaler, lambda: DecisionTreeRegressor(max_depth=1), []),
    ],
)
def test_a_squeezed_range(finds, rows, outliers, scaler, model, codes):
    X = np.random.default_rng(0).uniform(size=(rows, 3))
    X[: int(rows * outliers), 1] = 1000
    with finds(*codes) as session:
        make_pipeline(scaler(), model()).fit(X, X[:, 0])
    assert all("column 1" in f.message and "RobustScaler" in f.help for f in session.findings)


def test_a_squeezed_column_with_gaps_and_no_model(frame, finds):
    frame.loc[:1, "fare"] = [np.nan, -1e6]
    with finds("FL302") as session:
        MinMaxScaler().fit_transform(frame[["age", "fare"]])
    assert "column `fare`" in session.findings[0].message


def test_a_scaler_that_is_only_fitted(frame, finds):
    frame.loc[0, "fare"] = 1e6
    with finds("FL302"):
        MinMaxScaler().fit(frame[["age", "fare"]])


def test_a_squeezed_column_in_a_column_transformer(frame, finds):
    frame.loc[0, "fare"] = 1e6
    with finds("FL302"):
        prepare = make_column_transformer((StandardScaler(), ["age"]), (MinMaxScaler(), ["fare"]))
        make_pipeline(prepare, Ridge()).fit(frame, frame.price)


def test_a_rare_flag_is_not_squeezed(data, finds):
    X, y = data
    X[:, 0] = np.arange(200) == 0
    with finds():
        make_pipeline(MinMaxScaler(), Ridge()).fit(X, y)


@pytest.mark.parametrize(
    ("model", "codes"),
    [
        (KNeighborsRegressor(), ["FL303"]),
        (Ridge(), ["FL303"]),
        (Ridge(alpha=0), []),
        (LinearRegression(), []),
        (RandomForestRegressor(2), []),
        (make_pipeline(StandardScaler(), KNeighborsRegressor()), []),
    ],
)
def test_columns_orders_of_magnitude_apart(data, finds, model, codes):
    X, y = data
    X[:, 0] *= 1e5
    with finds(*codes):
        model.fit(X, y)


@pytest.mark.parametrize("unit", [1e3, 1e-3, 1e10])
@pytest.mark.parametrize("scaled", [False, True])
def test_an_expansion_of_extreme_magnitudes(finds, unit, scaled):
    x = np.linspace(0.1, 1, 50).reshape(-1, 1)
    steps = [MinMaxScaler()] * scaled + [PolynomialFeatures(20 if unit < 1e5 else 10)]
    with finds(*([] if scaled else ["FL303"])):
        make_pipeline(*steps, LinearRegression()).fit(x * unit, x.ravel())


@pytest.mark.parametrize("rule", [r for r in RULES if r.runtime_only], ids=lambda rule: rule.code)
def test_the_examples_of_a_rule(data, finds, rule):
    def run(code):
        exec(code, {**globals(), "X": data[0].copy(), "y": data[1]})

    with finds(rule.code):
        if rule.code == "FL301":
            with pytest.raises(ValueError, match="5 features"):
                run(rule.example)
        else:
            run(rule.example)
    with finds():
        run(rule.use_instead)
