"""Whether a program leaks, found by running it with other held-out values.

A program reads `full.csv` or `gaps.csv` (which has NaNs) with `pd.read_csv` or `np.loadtxt`: eight
features, then `day`, then `label`. It fits one of `MODELS`, and tests it with `score`, or with
`predict` and `accuracy_score`. Its splits are seeded, and do not depend on features or labels.
"""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from types import CodeType
from typing import NamedTuple
from unittest.mock import patch

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

MODELS = (LogisticRegression, KNeighborsClassifier)
FEATURES = list("abcdefgh")
ROWS = 80
_PUSHES = 6

_random = np.random.default_rng(0)
_VALUES = _random.normal(5, 1, (ROWS, len(FEATURES)))
_GAPS = _random.random(_VALUES.shape) < 0.15
# Noise, so that any change of the values can change what a selector picks.
_LABELS = (np.arange(ROWS) % 3 == 0).astype(int)


class Truth(NamedTuple):
    moves_training: bool
    """Held-out values change the matrix that the model is fitted on."""
    moves_held_out: bool
    """One held-out row changes another."""
    trains_on_held_out: bool

    @property
    def leaks(self) -> bool:
        return any(self)


@dataclass
class _Evaluation:
    training: np.ndarray
    training_labels: np.ndarray
    held_out: np.ndarray
    held_out_labels: np.ndarray | None = None


def truth(program: str) -> Truth:
    """Raises whatever the program raises."""
    code = compile(program, "<program>", "exec")
    # With a class for each row, the labels that reach the model say which rows these are.
    numbered = _run(code, _VALUES, np.arange(ROWS))
    plain = _run(code, _VALUES, _LABELS)
    assert plain, "the program tests no model"
    effects = [
        effect
        for index, evaluation in enumerate(numbered)
        for effect in _effects(code, index, plain[index], evaluation.held_out_labels.astype(int))
    ]
    return Truth(
        any(training for training, _ in effects),
        any(held_out for _, held_out in effects),
        any(np.isin(each.held_out_labels, each.training_labels).any() for each in numbered),
    )


def _effects(
    code: CodeType, index: int, before: _Evaluation, held_out: np.ndarray
) -> Iterator[tuple[bool, bool]]:
    """Pushes half of the held-out rows at a time far past the range of the others.

    The comparison is exact: a second scaler undoes a first one, except for its rounding.
    """
    random = np.random.default_rng(1)
    for push in range(_PUSHES):
        positions = np.arange(push % 2, len(held_out), 2)
        shape = (len(positions), len(FEATURES))
        values = _VALUES.copy()
        values[held_out[positions]] += random.choice([-1, 1], shape) * random.uniform(9, 99, shape)
        after = _run(code, values, _LABELS)[index]
        others = [np.delete(each.held_out, positions, axis=0) for each in (before, after)]
        yield not np.array_equal(before.training, after.training), not np.array_equal(*others)


def _run(code: CodeType, values: np.ndarray, labels: np.ndarray) -> list[_Evaluation]:
    evaluations: list[_Evaluation] = []

    def load(path, **options):
        features = {"full.csv": values, "gaps.csv": np.where(_GAPS, np.nan, values)}[path]
        return np.column_stack([features, np.arange(ROWS), labels])

    def read(path):
        return pd.DataFrame(load(path), columns=[*FEATURES, "day", "label"])

    def fit(model, X, y):
        model.seen_ = _matrix(X), np.array(y)
        assert len(X) == len(y)
        return model

    def predict(model, X):
        evaluations.append(_Evaluation(*model.seen_, _matrix(X)))
        assert X.shape[1] == model.seen_[0].shape[1]
        return np.zeros(len(X))

    def compare(y, predicted):
        assert len(y) == len(predicted)
        evaluations[-1].held_out_labels = np.array(y)
        return 0.0

    def score(model, X, y):
        return compare(y, predict(model, X))

    with ExitStack() as stack:
        stack.enter_context(warnings.catch_warnings())
        warnings.simplefilter("ignore")
        stack.enter_context(patch("numpy.loadtxt", load))
        stack.enter_context(patch("pandas.read_csv", read))
        stack.enter_context(patch("sklearn.metrics.accuracy_score", compare))
        for model in MODELS:
            stack.enter_context(patch.multiple(model, fit=fit, predict=predict, score=score))
        exec(code, {"__name__": "__main__", "print": lambda *values: None})
    return evaluations


def _matrix(features) -> np.ndarray:
    matrix = np.array(features, dtype=float)
    assert np.isfinite(matrix).all()
    return matrix
