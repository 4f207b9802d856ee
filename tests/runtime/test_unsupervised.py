"""A fit on all rows is a leak only once a supervised model gets them."""

import numpy as np
import pytest
from imblearn.over_sampling import SMOTE
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge, SGDRegressor
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV, cross_val_score, train_test_split
from sklearn.preprocessing import StandardScaler
from sklearn.semi_supervised import LabelSpreading

from fitlint.runtime import watch

HARMLESS = {
    "plot": lambda X, y: np.histogram(X),
    "cluster": lambda X, y: KMeans(2, n_init=1).fit(X).predict(X),
    "cluster with ignored labels": lambda X, y: KMeans(2, n_init=1).fit(X, y),
    "search": lambda X, y: GridSearchCV(GaussianMixture(), {"n_components": [1]}, cv=2).fit(X),
    "cross-validate": lambda X, y: cross_val_score(GaussianMixture(), X, cv=2),
}
SUPERVISED = {
    "fit": lambda X, y: Ridge().fit(X, y),
    "fit in single precision": lambda X, y: Ridge().fit(X.astype(np.float32), y),
    "learn online": lambda X, y: SGDRegressor().partial_fit(X, y),
    "search": lambda X, y: GridSearchCV(Ridge(), {"alpha": [1]}, cv=2).fit(X, y),
    "cross-validate": lambda X, y: cross_val_score(Ridge(), X, y, cv=2),
}


def scale_and_split(X, y):
    return train_test_split(StandardScaler().fit_transform(X), y)[::2]


@pytest.mark.parametrize("use", HARMLESS)
def test_scaled_and_split_rows_that_train_nothing(data, finds, use):
    with finds():
        HARMLESS[use](*scale_and_split(*data))


@pytest.mark.parametrize("use", SUPERVISED)
def test_scaled_and_split_rows_that_train_a_model(data, finds, use):
    with finds("FL103") as session:
        SUPERVISED[use](*scale_and_split(*data))
    assert session.findings[0].primary.span.row == scale_and_split.__code__.co_firstlineno + 1


def test_oversampled_rows_need_no_model(data, raises):
    with watch():
        X, y = SMOTE().fit_resample(data[0], data[1] > 18)
        with raises("FL105"):
            train_test_split(X, y)


@pytest.mark.parametrize(("is_labelled", "codes"), [(True, ["FL106"]), (False, [])])
def test_labels_that_spread_to_the_test_rows(data, finds, is_labelled, codes):
    with finds(*codes):
        a, b, y_a, y_b = train_test_split(data[0] / 200, 1 * (data[1] > 15))
        labels = np.r_[y_a, y_b if is_labelled else np.full(len(b), -1)]
        LabelSpreading().fit(np.vstack([a, b]), labels).score(b, y_b)
