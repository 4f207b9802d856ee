"""The reference pipeline, broken in four ways. Each function has one mistake, on purpose."""

from typing import Any

from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures


def fit_on_test(X: Any, y: Any, random_state: int = 0) -> float:
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=random_state)
    scaler, poly = MinMaxScaler(), PolynomialFeatures(degree=2)
    X_train = poly.fit_transform(scaler.fit_transform(X_train))
    X_test = poly.transform(scaler.fit_transform(X_test))
    return float(Ridge().fit(X_train, y_train).score(X_test, y_test))


def second_transformer(X: Any, y: Any, random_state: int = 0) -> float:
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=random_state)
    poly = PolynomialFeatures(degree=2)
    X_train = poly.fit_transform(MinMaxScaler().fit_transform(X_train))
    X_test = poly.transform(MinMaxScaler().fit_transform(X_test))
    return float(Ridge().fit(X_train, y_train).score(X_test, y_test))


def fit_before_split(X: Any, y: Any, random_state: int = 0) -> float:
    X = MinMaxScaler().fit_transform(X)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=random_state)
    poly = PolynomialFeatures(degree=2)
    X_train, X_test = poly.fit_transform(X_train), poly.transform(X_test)
    return float(Ridge().fit(X_train, y_train).score(X_test, y_test))


def expand_before_scale(X: Any, y: Any, random_state: int = 0) -> float:
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=random_state)
    scaler, poly = MinMaxScaler(), PolynomialFeatures(degree=2)
    X_train = scaler.fit_transform(poly.fit_transform(X_train))
    X_test = scaler.transform(poly.transform(X_test))
    return float(Ridge().fit(X_train, y_train).score(X_test, y_test))


MISTAKES = {
    "FL101": fit_on_test,
    "FL102": second_transformer,
    "FL103": fit_before_split,
    "FL201": expand_before_scale,
}
