"""The correct pipeline: split, scale, expand, fit, score.

Every object is fitted once, on the training rows, and then only applied.
"""

from typing import Any, NamedTuple

from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures


class Walkthrough(NamedTuple):
    shapes: dict[str, tuple[tuple[int, int], tuple[int, int]]]
    """After each step: of the training rows, and of the test rows."""
    expansion: PolynomialFeatures
    scaled_score: float
    score: float


def step_by_step(X: Any, y: Any, random_state: int = 0) -> Walkthrough:
    # Split first, so that nothing below can learn from the test rows.
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=random_state)

    # The minimum and maximum are those of the training rows, for both parts.
    scaler = MinMaxScaler()
    X_train_scaled = scaler.fit_transform(X_train)
    X_test_scaled = scaler.transform(X_test)

    # Expand after scaling, so that the products are of values between 0 and 1.
    poly = PolynomialFeatures(degree=2)
    X_train_poly = poly.fit_transform(X_train_scaled)
    X_test_poly = poly.transform(X_test_scaled)

    # Each model is scored on data that went through the same steps as its training data.
    scaled_score = Ridge().fit(X_train_scaled, y_train).score(X_test_scaled, y_test)
    score = Ridge().fit(X_train_poly, y_train).score(X_test_poly, y_test)

    shapes = {
        "split": (X_train.shape, X_test.shape),
        "scale": (X_train_scaled.shape, X_test_scaled.shape),
        "expand": (X_train_poly.shape, X_test_poly.shape),
    }
    return Walkthrough(shapes, poly, float(scaled_score), float(score))


def as_pipeline(X: Any, y: Any, random_state: int = 0) -> float:
    """The same score. A pipeline fits its steps in `fit` and only applies them in `score`."""
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=random_state)
    model = make_pipeline(MinMaxScaler(), PolynomialFeatures(degree=2), Ridge())
    return float(model.fit(X_train, y_train).score(X_test, y_test))
