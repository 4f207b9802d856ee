"""Watching changes nothing else."""

import gc
import inspect
import pickle
import subprocess
import sys
import threading
import warnings
import weakref

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import sparse
from sklearn.base import BaseEstimator, clone
from sklearn.decomposition import PCA
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV, KFold, cross_val_score, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    MinMaxScaler,
    Normalizer,
    PolynomialFeatures,
    StandardScaler,
    TargetEncoder,
)
from sklearn.utils.estimator_checks import estimator_checks_generator

from fitlint.runtime import FitlintWarning, guard, watch


def pipeline():
    return make_pipeline(MinMaxScaler(), PolynomialFeatures(2), PCA(5), Ridge())


def patched_state():
    closure = [cell.cell_contents for cell in train_test_split.__closure__]
    return closure, [dict(vars(kind)) for kind in (*MinMaxScaler.__mro__, *KFold.__mro__)]


def test_results_are_identical_to_the_bit(data, frame):
    def run(wrap):
        np.random.seed(0)
        X_train, X_test, y_train, _ = train_test_split(*data, stratify=data[1] > 15)
        predicted = wrap(pipeline()).fit(X_train, y_train).predict(X_test)
        encoded = wrap(TargetEncoder()).fit_transform(frame[["city"]], frame.price)
        in_place = wrap(StandardScaler(copy=False)).fit_transform(data[0].copy())
        scores = cross_val_score(wrap(pipeline()), *data, cv=KFold(2, shuffle=True))
        return [a.tobytes() for a in (predicted, encoded, in_place, scores, np.random.rand(1))]

    plain = run(lambda estimator: estimator)
    assert run(guard) == plain
    with watch():
        assert run(lambda estimator: estimator) == plain


@pytest.mark.parametrize("convert", [np.float32, pd.DataFrame, sparse.coo_matrix, sparse.csc_array])
def test_arrays_keep_their_types(data, convert):
    def kinds():
        parts = train_test_split(convert(data[0]), list(data[1]))
        return [type(each) for each in (*parts, Normalizer().fit_transform(parts[0]))]

    plain = kinds()
    with watch():
        assert kinds() == plain


@pytest.mark.parametrize(
    "value",
    [
        [[1, 2], [3]],
        [{"a": 1}, {"b": [2]}],
        [np.zeros((2, 2)), np.zeros((2, 3))],
        [10**400, 1],
        [[], []],
        np.zeros((0, 3)),
        np.zeros((6, 2, 2)),
        np.array(3.0),
        np.array([1j, 2]),
        np.full((200, 2), np.inf),
        np.ma.masked_equal([[1, 2]], 1),
        np.zeros(3, dtype=[("a", int), ("b", float)]),
        pd.DataFrame({"a": pd.array([1, None]), "b": pd.to_datetime(["2020-01-01", None])}),
        pd.Series(["a", None], dtype="category"),
        pd.Index([1, 2]),
        sparse.csr_array((3, 4)),
        sparse.csr_array(([1.0], [2**40], [0, 1]), shape=(1, 2**41)),
        sparse.dok_array(np.eye(3, dtype=complex)),
        {0: 1},
        None,
    ],
    ids=lambda value: type(value).__name__,
)
@pytest.mark.filterwarnings("error")
def test_odd_input_passes_through(value):
    with watch():
        assert FunctionTransformer().fit(value).transform(value) is value


def test_an_iterator_is_not_consumed():
    with watch():
        assert FunctionTransformer(list).transform(iter("abc")) == ["a", "b", "c"]


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_a_search_over_a_guarded_pipeline(data, n_jobs):
    def search(model, jobs):
        grid = {"ridge__alpha": [0.1, 1.0]}
        return GridSearchCV(model, grid, cv=2, n_jobs=jobs, error_score="raise").fit(*data)

    expected = search(pipeline(), None).best_score_
    with watch():
        assert search(guard(pipeline(), n_features_out=5), n_jobs).best_score_ == pytest.approx(
            expected
        )


def test_set_output_and_conditional_methods(frame):
    with watch():
        scaler = clone(guard(MinMaxScaler()).set_output(transform="pandas"))
        assert list(scaler.fit_transform(frame[["age"]]).columns) == ["age"]
        assert not hasattr(guard(pipeline()), "transform")
        assert list(inspect.signature(scaler.fit).parameters) == ["X", "y"]


def test_metadata_routing(data):
    def coefficients(wrap):
        scaler = wrap(StandardScaler()).set_fit_request(sample_weight=False)
        model = wrap(Ridge()).set_fit_request(sample_weight=True)
        wrap(make_pipeline(scaler, model)).fit(*data, sample_weight=np.arange(200))
        return model.coef_.tolist()

    with sklearn.config_context(enable_metadata_routing=True):
        plain = coefficients(lambda estimator: estimator)
        with watch():
            assert coefficients(guard) == plain


@pytest.mark.parametrize("estimator", [MinMaxScaler(), LinearRegression()], ids=repr)
def test_scikit_learns_own_checks(estimator):
    checks = [
        (instance, check)
        for instance, check in estimator_checks_generator(estimator)
        if "array_api" not in check.func.__name__
    ]
    assert len(checks) > 30
    for instance, check in checks:
        with warnings.catch_warnings(), watch(mode="warn"):
            warnings.simplefilter("ignore", FitlintWarning)  # Some checks make mistakes on purpose.
            check(instance)


def test_a_pickle_does_not_mention_fitlint(data):
    plain = pickle.dumps(pipeline().fit(*data))
    with watch():
        model = guard(pipeline()).fit(*data)
        assert pickle.dumps(model) == plain
        assert b"fitlint" not in pickle.dumps(model.predict)


def test_no_data_is_kept_alive(data):
    with watch():
        X = data[0].copy()
        X_train, X_test, y_train, _ = train_test_split(X, data[1])
        scaler = guard(MinMaxScaler())
        scaled = scaler.fit_transform(X_train)
        model = Ridge().fit(scaled, y_train)
        references = [weakref.ref(each) for each in (X, X_train, X_test, scaled, scaler, model)]
        del X, X_train, X_test, scaled, scaler, model
        assert [reference() for reference in references] == [None] * 6


def test_a_long_session_stays_bounded():
    def live_objects(rounds):
        for _ in range(rounds):
            X = random.normal(size=(8, 2))
            scaler.transform(train_test_split(X, test_size=2)[0])
        gc.collect()
        return sum(str(type(each).__module__).startswith("fitlint") for each in gc.get_objects())

    random = np.random.default_rng(0)
    with watch():
        scaler = MinMaxScaler().fit(random.normal(size=(8, 2)))
        assert live_objects(150) * 1.5 > live_objects(450)


def test_everything_is_restored_after_an_exception():
    before = patched_state()
    with pytest.raises(ZeroDivisionError), watch(), watch(mode="warn"):
        assert patched_state() != before
        raise ZeroDivisionError
    assert patched_state() == before


def test_other_estimators_are_left_alone(parts):
    guarded, other = guard(MinMaxScaler()), MinMaxScaler()
    assert other.fit.__func__ is MinMaxScaler.fit
    other.fit(parts.X_train).fit(parts.X_test)
    del guarded
    assert "__getattribute__" not in vars(BaseEstimator)


def test_other_threads_are_left_alone(data):
    scores = []

    def leak():
        X_train, _ = train_test_split(MinMaxScaler().fit_transform(data[0]))
        scores.append(len(X_train))

    with watch():
        worker = threading.Thread(target=leak)
        worker.start()
        worker.join()
    assert scores == [150]


def test_the_errors_of_scikit_learn_are_its_own(data):
    with watch():
        with pytest.raises(ValueError, match=r"samples: \[200, 5\]$"):
            train_test_split(data[0], data[1][:5])
        with pytest.raises(TypeError, match="Last step"):
            Pipeline([("model", 3)]).fit(*data)
        with pytest.raises(ValueError, match="NaN") as caught:
            Ridge().fit(*data).predict(data[0] * np.nan)
    assert type(caught.value) is ValueError


def test_what_it_imports():
    def error_of(code):
        return subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stderr

    without = "import sys; sys.modules[{!r}] = None; import fitlint.runtime.notebook"
    assert "pip install 'fitlint[runtime]'" in error_of(without.format("sklearn"))
    assert error_of(without.format("libcst")) == ""
