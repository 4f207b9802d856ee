import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin, clone
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    Normalizer,
    PolynomialFeatures,
    StandardScaler,
)

from fitlint.runtime import FitlintError, FitlintWarning, guard, watch


def test_it_returns_the_estimator_itself():
    scaler = MinMaxScaler()
    assert guard(scaler) is scaler
    assert type(scaler) is MinMaxScaler
    assert vars(scaler) == vars(MinMaxScaler())


@pytest.mark.parametrize(
    ("estimator", "width", "error"),
    [
        (MinMaxScaler, None, TypeError),
        ("scaler", None, TypeError),
        (MinMaxScaler(), 0, ValueError),
        (MinMaxScaler(), 2.5, ValueError),
        (MinMaxScaler(), True, ValueError),
        (Ridge(), 3, ValueError),
    ],
)
def test_wrong_arguments(estimator, width, error):
    with pytest.raises(error):
        guard(estimator, n_features_out=width)


@pytest.mark.parametrize("convert", [np.asarray, pd.DataFrame, sparse.csr_array, np.ndarray.tolist])
@pytest.mark.parametrize("method", ["fit", "fit_transform"])
def test_a_refit_raises_before_the_state_is_lost(parts, convert, method):
    scaler = guard(MaxAbsScaler()).fit(convert(parts.X_train))
    learned = scaler.scale_.copy()
    with pytest.raises(AssertionError, match="is fitted again") as caught:
        getattr(scaler, method)(convert(parts.X_test))
    assert isinstance(caught.value, FitlintError)
    assert caught.value.code == "FL101"
    assert np.array_equal(scaler.scale_, learned)


def test_a_refit_of_a_vectorizer(raises):
    texts = [f"room {number} sold" for number in range(10, 60)]
    words = guard(TfidfVectorizer()).fit(texts[:40])
    words.fit(texts[:40])
    with raises("FL101"):
        words.fit_transform(texts[40:])


def test_a_refit_on_a_large_table(raises):
    X = np.random.default_rng(0).normal(size=(30_000, 4))
    scaler = guard(StandardScaler()).fit(X[:20_000])
    scaler.fit(X[10_000:])
    with raises("FL101"):
        scaler.fit(X[20_000:])


def test_a_refit_of_a_pipeline_or_model(parts, raises):
    for model in (make_pipeline(MinMaxScaler(), Ridge()), Ridge()):
        before = guard(model).fit(parts.X_train, parts.y_train).predict(parts.X_test)
        with raises("FL101", "`predict` or `score`"):
            model.fit(parts.X_test, parts.y_test)
        assert np.array_equal(model.predict(parts.X_test), before)


def test_a_few_rows_that_are_equal_by_chance_do_not_hide_a_refit(parts, raises):
    scaler = guard(MinMaxScaler()).fit(parts.X_train)
    with raises("FL101"):
        scaler.fit(np.vstack([parts.X_test, parts.X_train[:1]]))


def test_a_refitted_expansion_is_a_warning(parts):
    poly = guard(PolynomialFeatures(2)).fit(parts.X_train)
    with pytest.warns(FitlintWarning, match=r"warning\[FL101\]"):
        poly.fit(parts.X_test)


def test_refits_that_are_right(data, parts):
    scaler = guard(StandardScaler()).fit(parts.X_train)
    scaler.fit(parts.X_train[::-1].copy())
    scaler.partial_fit(parts.X_test)
    assert scaler.fit(data[0]).n_samples_seen_ == 200
    assert guard(Normalizer()).fit(parts.X_train).fit(parts.X_test).n_features_in_ == 13


@pytest.mark.parametrize("folds", [KFold(3), KFold(5, shuffle=True), TimeSeriesSplit(4)])
def test_overlapping_folds_pass(data, folds):
    X, y = data
    scaler, poly, model = guard(MinMaxScaler()), guard(PolynomialFeatures(2)), guard(Ridge())
    whole = guard(make_pipeline(MinMaxScaler(), PolynomialFeatures(2), Ridge()))
    for train, test in folds.split(X):
        model.fit(poly.fit_transform(scaler.fit_transform(X[train])), y[train])
        score = model.score(poly.transform(scaler.transform(X[test])), y[test])
        assert score == whole.fit(X[train], y[train]).score(X[test], y[test])


def test_a_guard_does_not_take_a_fold_for_a_split(data, finds):
    def scores():
        scaled = guard(StandardScaler()).fit_transform(data[0])
        return cross_val_score(model, scaled, data[1], error_score="raise").tolist()

    model = guard(Ridge())
    unwatched = scores()
    with finds("FL104"):
        assert scores() == unwatched


def test_one_scaler_for_one_named_column_after_another(frame):
    scaler = guard(StandardScaler())
    means = [scaler.fit(frame[[name]]).mean_[0] for name in ("age", "fare")]
    assert means == pytest.approx(frame[["age", "fare"]].mean().tolist())


def test_a_clone_is_guarded_and_has_no_history(parts, raises):
    copy = clone(guard(MinMaxScaler()).fit(parts.X_train)).fit(parts.X_test)
    with raises("FL101"):
        copy.fit(parts.X_train)


def test_a_guard_remembers_across_a_watch(parts, raises):
    scaler = guard(MinMaxScaler()).fit(parts.X_train)
    with watch(), raises("FL101"):
        scaler.fit(parts.X_test)
    with raises("FL101"):
        scaler.fit(parts.X_test)


def test_an_estimator_of_ones_own(parts, raises):
    class Centre(TransformerMixin, BaseEstimator):
        def fit(self, X, y=None):
            self.mean_ = X.mean(axis=0)
            return self

        def transform(self, X):
            return X - self.mean_

    centre = guard(Centre())
    model = guard(Ridge()).fit(centre.fit_transform(parts.X_train), parts.y_train)
    model.predict(centre.transform(parts.X_test))
    with raises("FL202"):
        model.predict(parts.X_test)
    with raises("FL101"):
        centre.fit_transform(parts.X_test)


class TestSameFits:
    @pytest.fixture
    def fitted(self, parts):
        scaler = guard(MinMaxScaler())
        return scaler, guard(Ridge()).fit(scaler.fit_transform(parts.X_train), parts.y_train)

    def test_the_same_scaler(self, parts, fitted):
        scaler, model = fitted
        assert model.score(scaler.transform(parts.X_test).copy(), parts.y_test) > 0.5

    def test_a_second_scaler(self, parts, fitted, raises):
        scaled = guard(MinMaxScaler()).fit_transform(parts.X_test)
        with raises("FL102"):
            fitted[1].score(scaled, parts.y_test)

    def test_a_second_scaler_with_the_same_fit(self, parts, fitted):
        twin = guard(MinMaxScaler()).fit(parts.X_train)
        assert fitted[1].score(twin.transform(parts.X_test), parts.y_test) > 0.5

    def test_no_scaler(self, parts, fitted, raises):
        with raises("FL202", "gets raw data"):
            fitted[1].score(parts.X_test, parts.y_test)

    def test_scaled_twice(self, parts, fitted, raises):
        scaler, model = fitted
        with raises("FL202"):
            model.predict(scaler.transform(scaler.transform(parts.X_test)))

    def test_steps_that_it_cannot_see(self, parts, fitted):
        scaler, model = fitted
        by_hand = (parts.X_test - scaler.data_min_) / scaler.data_range_
        assert model.score(by_hand, parts.y_test) > 0.5
        assert model.score(MinMaxScaler().fit_transform(parts.X_test), parts.y_test) > 0.5

    def test_a_step_after_a_skipped_step(self, parts, fitted, raises):
        scaler, _ = fitted
        poly = guard(PolynomialFeatures(2)).fit(scaler.transform(parts.X_train))
        poly.transform(scaler.transform(parts.X_test))
        with raises("FL202", "`poly` gets"):
            poly.transform(parts.X_test)


class TestShapes:
    def test_a_declared_width(self, parts, raises):
        assert guard(PolynomialFeatures(2), n_features_out=105).fit_transform(parts.X_train).size
        with raises("FL301", "returns 560 columns, not 105"):
            guard(PolynomialFeatures(3), n_features_out=105).fit_transform(parts.X_train)

    @pytest.mark.parametrize("last", [Ridge, MinMaxScaler])
    def test_a_declared_width_of_a_pipeline(self, parts, raises, last):
        def run(degree):
            steps = make_pipeline(MinMaxScaler(), PolynomialFeatures(degree), last())
            guard(steps, n_features_out=105).fit(parts.X_train, parts.y_train)
            return steps.predict(parts.X_test) if last is Ridge else steps.transform(parts.X_test)

        assert len(run(2)) == 50
        with raises("FL301", "14 columns, not 105"):
            run(1)

    def test_lost_rows(self, parts, raises):
        with raises("FL301", "returns 149 rows, not 150"):
            guard(FunctionTransformer(lambda X: X[1:])).fit_transform(parts.X_train)

    def test_columns_that_depend_on_the_values(self, frame, raises):
        dummies = guard(FunctionTransformer(pd.get_dummies))
        dummies.fit_transform(frame)
        dummies.transform(frame[:8])
        with raises("FL301", "returns 6 columns, not 8"):
            dummies.transform(frame[:2])
        with raises("FL301", "returns `city_e` as column 7, not `city_d`"):
            dummies.transform(frame.replace("d", "e"))

    def test_reordered_columns(self, frame, raises):
        scaler = guard(MinMaxScaler()).fit(frame[["age", "fare"]])
        with raises("FL301", "gets `fare` as column 0, not `age`"):
            scaler.transform(frame[["fare", "age"]])

    def test_the_error_names_the_step_that_made_the_array(self, parts):
        model = guard(Ridge()).fit(parts.X_train, parts.y_train)
        poly = guard(PolynomialFeatures(2)).fit(parts.X_train)
        expanded = poly.transform(parts.X_test)
        with pytest.raises(FitlintError, match="105 columns, not 13") as caught:
            model.predict(expanded)
        notes = {
            note.message: note.lines[0].strip() for note in caught.value.diagnostics[0].related
        }
        assert notes["`poly` makes this array"] == "expanded = poly.transform(parts.X_test)"
        assert isinstance(caught.value, ValueError)
