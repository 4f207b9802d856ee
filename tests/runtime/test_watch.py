"""Each mistake, beside the nearest program that is right."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline as make_sampling_pipeline
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.cross_decomposition import PLSRegression
from sklearn.decomposition import PCA
from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.feature_selection import SelectKBest, f_regression
from sklearn.impute import SimpleImputer
from sklearn.inspection import permutation_importance
from sklearn.linear_model import LogisticRegression, Ridge, SGDRegressor
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    RepeatedKFold,
    StratifiedShuffleSplit,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MaxAbsScaler,
    MinMaxScaler,
    Normalizer,
    OneHotEncoder,
    PolynomialFeatures,
    StandardScaler,
    scale,
)
from sklearn.utils.estimator_checks import check_estimator

from fitlint.runtime import FitlintError, guard, holdout, watch

CONVERSIONS = pytest.mark.parametrize(
    "convert", [np.asarray, pd.DataFrame, sparse.csr_matrix, np.ndarray.tolist]
)


def wrong_and_right(*codes):
    return pytest.mark.parametrize(
        ("wrong", "codes"), [(True, codes), (False, ())], ids=["wrong", "right"]
    )


def split_and_score(X, y):
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    return Ridge().fit(X_train, y_train).score(X_test, y_test)


@CONVERSIONS
def test_a_refit_raises_on_its_own_line(data, convert, raises):
    with watch():
        X_train, X_test = train_test_split(convert(data[0]))
        scaler = MaxAbsScaler().fit(X_train)
        learned = scaler.scale_.copy()
        scaler.transform(X_test)
        with raises("FL101", r"use `scaler.transform\(X_test\)`"):
            scaler.fit_transform(X_test)
    assert np.array_equal(scaler.scale_, learned)


@wrong_and_right("FL101")
def test_only_known_held_out_rows_make_a_refit(parts, finds, wrong, codes):
    with finds(*codes):
        scaler = MinMaxScaler().fit(parts.X_train)
        scaler.fit(holdout(parts.X_test) if wrong else parts.X_test)


def test_holdout_ahead_of_the_block(parts, finds):
    assert holdout(parts.X_test) is parts.X_test
    with finds("FL101"):
        MinMaxScaler().fit(parts.X_train).fit(parts.X_test.copy())
    with finds():
        MinMaxScaler().fit(parts.X_train).fit(parts.X_test)
    with pytest.raises(TypeError, match="not this str"):
        holdout("test.csv")


@wrong_and_right("FL103")
def test_a_fit_on_two_files_joined(parts, finds, wrong, codes):
    with finds(*codes):
        holdout(parts.X_test)
        both = np.vstack([parts.X_train, parts.X_test])
        scaler = StandardScaler().fit(both if wrong else parts.X_train)
        model = Ridge().fit(scaler.transform(parts.X_train), parts.y_train)
        model.predict(scaler.transform(parts.X_test))


@wrong_and_right("FL102")
def test_a_second_scaler(data, finds, wrong, codes):
    with finds(*codes):
        X_train, X_test, y_train, _ = train_test_split(*data)
        model = Ridge().fit(StandardScaler().fit_transform(X_train), y_train)
        model.predict(StandardScaler().fit(X_test if wrong else X_train).transform(X_test))


@wrong_and_right("FL102")
def test_a_block_that_only_prepares(data, finds, wrong, codes):
    with finds(*codes):
        X_train, X_test = train_test_split(data[0])
        scaler = StandardScaler().fit(X_train)
        scaler.transform(X_train)
        (StandardScaler().fit(X_test) if wrong else scaler).transform(X_test)


@wrong_and_right("FL102")
def test_the_scale_function(data, finds, wrong, codes):
    with finds(*codes):
        X_train, X_test, y_train, _ = train_test_split(*data)
        axis = 0 if wrong else 1
        Ridge().fit(scale(X_train, axis=axis), y_train).predict(scale(X_test, axis=axis))


@CONVERSIONS
def test_a_fit_before_the_split(data, convert, raises):
    with watch():
        scaled = MaxAbsScaler().fit_transform(convert(data[0]))
        split_and_score(convert(data[0]), data[1])
        X_train, _, y_train, _ = train_test_split(scaled, data[1])
        with raises("FL103"):
            Ridge().fit(X_train, y_train)


@wrong_and_right("FL103")
def test_text(data, finds, wrong, codes):
    texts = [f"room {number} sold" for number in range(100, 300)]
    with finds(*codes):
        train, test, y_train, _ = train_test_split(texts, data[1])
        words = TfidfVectorizer().fit(texts if wrong else train)
        Ridge().fit(words.transform(train).toarray(), y_train).predict(words.transform(test))


@wrong_and_right("FL103")
def test_a_column_written_back(frame, finds, wrong, codes):
    with finds(*codes):
        frame[["age"]] = StandardScaler().fit_transform(frame[["age"]])
        train, test = train_test_split(frame)
        columns = ["age", "fare"] if wrong else ["rooms", "fare"]
        Ridge().fit(train[columns], train.price).score(test[columns], test.price)


@pytest.mark.parametrize("rows", [200, 20_000])
@wrong_and_right("FL103")
def test_slices_by_hand(rows, finds, wrong, codes):
    X, cut = np.random.default_rng(0).normal(size=(rows, 3)), rows * 3 // 4
    with finds(*codes):
        scaled = MinMaxScaler().fit(X if wrong else X[:cut]).transform(X)
        Ridge().fit(scaled[:cut], X[:cut, 0]).predict(scaled[cut:])


@pytest.mark.parametrize("shuffle", [True, False])
@wrong_and_right("FL103")
def test_a_scaled_target(data, finds, shuffle, wrong, codes):
    X, y = data[0], data[1].reshape(-1, 1)
    with finds(*codes):
        X_train, _, y_train, _ = train_test_split(X, y, shuffle=shuffle)
        scaler = StandardScaler().fit(y if wrong else y_train)
        Ridge().fit(X_train, scaler.transform(y_train).ravel())


def test_fits_that_reach_no_model(data, finds):
    X, y = data
    with finds():
        KMeans(2, n_init=1).fit(PCA(2).fit_transform(StandardScaler().fit_transform(X)))
        SimpleImputer().fit_transform(X)
        selected = SelectKBest(f_regression, k=3).fit(X, y)
        selected.transform(X)
        split_and_score(X, y)
        split_and_score(X[:, np.flatnonzero(selected.get_support())[:2]], y)


@wrong_and_right("FL104")
def test_selection_outside_cross_validation(data, finds, wrong, codes):
    X, y = data
    best = SelectKBest(f_regression, k=5)
    with finds(*codes) as session:
        if wrong:
            cross_val_score(Ridge(), best.fit_transform(X, y), y)
        else:
            cross_val_score(make_pipeline(best, Ridge()), X, y)
    assert all(finding.severity == "error" for finding in session.findings)


@wrong_and_right("FL104")
def test_scaling_outside_a_search(data, finds, wrong, codes):
    with finds(*codes):
        X_train, X_test, y_train, y_test = train_test_split(*data)
        if wrong:
            scaler = StandardScaler()
            X_train, X_test = scaler.fit_transform(X_train), scaler.transform(X_test)
        model = make_pipeline(MinMaxScaler(), Ridge())
        search = GridSearchCV(model, {"ridge__alpha": [0.1, 1]}, cv=2).fit(X_train, y_train)
        search.score(X_test, y_test)
        search.best_estimator_.predict(X_test)


@pytest.mark.parametrize("folds", [KFold(2), RepeatedKFold(n_splits=3, n_repeats=2)])
@wrong_and_right("FL104")
def test_a_fold_loop(data, finds, folds, wrong, codes):
    X, y = data
    with finds(*codes):
        scaler = StandardScaler().fit(X)
        for train, test in folds.split(X):
            if not wrong:
                scaler.fit(X[train])
            Ridge().fit(scaler.transform(X[train]), y[train]).predict(scaler.transform(X[test]))


def test_a_single_shuffle_split_is_no_cross_validation(data, finds):
    X, y = data
    with finds("FL103"):
        X = StandardScaler().fit_transform(X)
        train, _ = next(StratifiedShuffleSplit(n_splits=1).split(X, y > 15))
        Ridge().fit(X[train], y[train])


@wrong_and_right("FL105")
def test_oversampling(data, finds, wrong, codes):
    X, y = data[0] / 100, data[1] > 18
    with finds(*codes):
        if wrong:
            X, y = SMOTE().fit_resample(X, y)
        X_train, X_test, y_train, y_test = train_test_split(X, y)
        model = make_sampling_pipeline(SMOTE(), StandardScaler(), LogisticRegression())
        model.fit(X_train, y_train).score(X_test, y_test)


@wrong_and_right("FL106")
def test_training_on_the_test_rows(data, finds, wrong, codes):
    X, y = data
    with finds(*codes):
        X_train, X_test, y_train, y_test = train_test_split(X, y)
        model = Ridge().fit(X, y) if wrong else Ridge().fit(X_train, y_train)
        model.score(X_train, y_train)
        model.score(X_test, y_test)
        model.fit(X, y)


@wrong_and_right("FL106")
def test_a_second_split(data, finds, wrong, codes):
    with finds(*codes):
        X_train, _, y_train, _ = train_test_split(*data, random_state=np.random.RandomState(0))
        model = Ridge().fit(X_train, y_train)
        _, X_test, _, y_test = train_test_split(*data, random_state=int(wrong))
        model.score(X_test, y_test)


def test_each_half_in_turn(data, finds):
    model = make_pipeline(StandardScaler(), Ridge())
    with finds():
        a, b, y_a, y_b = train_test_split(*data, test_size=0.5)
        model.fit(a, y_a).score(b, y_b)
        model.fit(b, y_b).score(a, y_a)
        model.score(b, y_b)


@wrong_and_right("FL106")
def test_a_subsample_that_is_split_again(data, finds, wrong, codes):
    with finds(*codes):
        _, X, _, y = train_test_split(*data, test_size=0.4)
        if not wrong:
            X, _, y, _ = train_test_split(X, y)
        Ridge().fit(X, y).score(X, y)


@pytest.mark.parametrize("values", [2, 4, 12])
def test_rows_that_are_equal_by_chance(finds, values):
    random = np.random.default_rng(0)
    train, test = (random.integers(values, size=(rows, 3)) for rows in (600, 40))
    with finds():
        holdout(test)
        scaler = StandardScaler()
        model = Ridge().fit(scaler.fit_transform(train), train.sum(axis=1))
        model.score(scaler.transform(test), test.sum(axis=1))
        split_and_score(train, train.sum(axis=1))


def test_models_that_split_or_learn_online(data, finds):
    with finds():
        X_train, X_test, y_train, y_test = train_test_split(*data)
        scaler = StandardScaler()
        a, b = scaler.fit_transform(X_train), scaler.transform(X_test)
        HistGradientBoostingRegressor(early_stopping=True, max_iter=2).fit(a, y_train).predict(b)
        forest = RandomForestRegressor(3, n_jobs=2).fit(a, y_train)
        permutation_importance(forest, b, y_test, n_repeats=1)
        online = SGDRegressor().partial_fit(a, y_train)
        online.score(b, y_test)
        online.partial_fit(scaler.partial_fit(X_test).transform(X_test), y_test).score(b, y_test)


@wrong_and_right("FL201")
@pytest.mark.parametrize("use", ["by hand", "fit", "cross-validate"])
def test_order(data, finds, use, wrong, codes):
    X, y = data
    steps = [PolynomialFeatures(2), StandardScaler()]
    steps = steps if wrong else [MinMaxScaler(), *steps]
    with finds(*codes):
        if use == "by hand":
            for step in steps:
                X = step.fit_transform(X)
        elif use == "fit":
            make_pipeline(*steps, Ridge()).fit(X, y).predict(X)
        else:
            cross_val_score(make_pipeline(*steps, Ridge()), X, y, cv=2)


def test_order_after_scaling_by_hand_or_in_separate_branches(data, finds):
    X, y = data
    branches = make_column_transformer((PolynomialFeatures(2), [0]), (StandardScaler(), [1]))
    with finds():
        make_pipeline(PolynomialFeatures(2), StandardScaler()).fit((X - X.mean(0)) / X.std(0), y)
        branches.fit_transform(X)


@wrong_and_right("FL202")
@pytest.mark.parametrize("split_is_seen", [True, False])
def test_a_model_scored_on_unscaled_data(data, parts, finds, split_is_seen, wrong, codes):
    with finds(*codes):
        if split_is_seen:
            train_test_split(*data, random_state=0)
        scaler = MinMaxScaler()
        model = Ridge().fit(scaler.fit_transform(parts.X_train), parts.y_train)
        by_hand = (parts.X_test - scaler.data_min_) / scaler.data_range_
        model.score(parts.X_test if wrong else by_hand, parts.y_test)


def test_a_step_that_changes_nothing(data, finds):
    with finds():
        X_train, X_test, y_train, _ = train_test_split(1.0 * (data[0] > 10), data[1])
        scaler = MaxAbsScaler()
        Ridge().fit(scaler.fit_transform(X_train), y_train).predict(scaler.transform(X_test).copy())


@wrong_and_right("FL101")
def test_a_column_transformer(frame, finds, wrong, codes):
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["age", "fare"]),
        (OneHotEncoder(), ["city"]),
    )
    with finds(*codes):
        train, test = train_test_split(frame)
        model = Ridge().fit(prepare.fit_transform(train), train.price)
        model.score(prepare.fit_transform(test) if wrong else prepare.transform(test), test.price)


def test_a_transform_before_the_fit_is_still_a_not_fitted_error(data):
    with watch():
        with pytest.raises(NotFittedError) as caught:
            StandardScaler().transform(data[0])
        StandardScaler().fit(data[0]).transform(data[0])
    assert isinstance(caught.value, FitlintError)
    assert caught.value.code == "FL203"


@wrong_and_right("FL204")
def test_a_scaled_bias_column(data, finds, wrong, codes):
    steps = MinMaxScaler(), PolynomialFeatures(2), StandardScaler(), Ridge(fit_intercept=not wrong)
    with finds(*codes):
        make_pipeline(*steps).fit(*data)


@wrong_and_right("FL202")
def test_the_best_estimator_of_a_search(data, finds, wrong, codes):
    with finds(*codes):
        X_train, X_test, y_train, y_test = train_test_split(*data)
        rows = Normalizer()
        search = GridSearchCV(Ridge(), {"alpha": [1]}, cv=2)
        search.fit(rows.fit_transform(X_train), y_train)
        search.best_estimator_.score(X_test if wrong else rows.transform(X_test), y_test)


@wrong_and_right("FL106")
@pytest.mark.parametrize("is_bound_here", [True, False])
def test_a_refit_in_another_thread(data, finds, is_bound_here, wrong, codes):
    with finds(*codes), ThreadPoolExecutor(1) as pool:
        X_train, X_test, y_train, y_test = train_test_split(*data)
        model = Ridge().fit(*data)
        other = Ridge() if wrong else model
        fit = other.fit if is_bound_here else lambda X, y: other.fit(X, y)
        pool.submit(fit, X_train, y_train).result()
        model.score(X_test, y_test)


@wrong_and_right("FL202")
def test_a_step_that_returns_features_and_targets(data, finds, wrong, codes):
    with finds(*codes):
        X_train, X_test, y_train, _ = train_test_split(*data)
        scaler, pls = StandardScaler(), PLSRegression(2)
        scores, _ = pls.fit_transform(scaler.fit_transform(X_train), y_train)
        Ridge().fit(scores, y_train).predict(
            pls.transform(X_test if wrong else scaler.transform(X_test))
        )


@wrong_and_right("FL301")
def test_only_a_guarded_function_must_keep_its_rows(data, finds, wrong, codes):
    head = FunctionTransformer(lambda X: X[:10])
    with finds(*codes):
        (guard(head) if wrong else head).fit_transform(data[0])


def test_asking_whether_a_transformer_is_fitted(data, finds):
    scaler = StandardScaler()
    with finds():
        try:
            scaler.transform(data[0])
        except NotFittedError:
            scaler.fit(data[0])
    with finds("FL203"):
        try:
            StandardScaler().transform(data[0])
        except ValueError:
            scaler.fit(data[0])


def test_an_explained_error_keeps_its_words(data, raises):
    with watch(), raises("FL301", "X has 2 features, but StandardScaler is expecting 13"):
        StandardScaler().fit(data[0]).transform(data[0][:, :2])


@pytest.mark.filterwarnings("ignore:Can't check dok")
@pytest.mark.parametrize("kind", [MinMaxScaler, PolynomialFeatures])
def test_the_checks_of_scikit_learn(kind):
    def failures(estimator):
        results = check_estimator(estimator, on_fail=None, on_skip=None)
        return [result["check_name"] for result in results if result["status"] == "failed"]

    with watch():
        assert failures(kind()) == []
    assert failures(guard(kind())) == []


@wrong_and_right("FL202")
def test_other_steps_that_give_the_same_values(data, finds, wrong, codes):
    with finds(*codes):
        X_train, X_test, y_train, _ = train_test_split(*data)
        scaler, other = StandardScaler(), make_pipeline(MinMaxScaler(), StandardScaler())
        model = Ridge().fit(scaler.fit_transform(X_train), y_train)
        scaled = pd.DataFrame(scaler.transform(X_test))
        other.fit(X_train).transform(X_test)
        model.predict(other[0].transform(X_test) if wrong else scaled)
