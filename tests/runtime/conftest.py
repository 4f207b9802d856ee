import gc
import warnings
from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_friedman1
from sklearn.model_selection import train_test_split

from fitlint.runtime import FitlintError, FitlintWarning, watch
from fitlint.runtime.context import guards


@pytest.fixture(autouse=True)
def _isolated():
    """An unexpected warning fails a test, and no guard of an earlier test is alive in it."""
    if guards.all.entries:
        gc.collect()
    with warnings.catch_warnings():
        warnings.simplefilter("error", FitlintWarning)
        yield


@pytest.fixture
def data():
    X, y = make_friedman1(n_samples=200, n_features=13, random_state=0)
    return X * np.arange(10, 140, 10) + 5, y


@pytest.fixture
def frame(data):
    return pd.DataFrame(data[0][:, :3], columns=["age", "fare", "rooms"]).assign(
        price=data[1], city=list("abcd") * 50
    )


@pytest.fixture
def parts(data):
    """A split that fitlint has not seen."""
    names = ("X_train", "X_test", "y_train", "y_test")
    return SimpleNamespace(**dict(zip(names, train_test_split(*data, random_state=0), strict=True)))


@pytest.fixture
def finds():
    """Watches a block, and asserts that it gets exactly these codes."""

    @contextmanager
    def check(*codes):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", FitlintWarning)
            with watch(mode="warn") as session:
                yield session
        assert [finding.code for finding in session.findings] == list(codes)

    return check


@pytest.fixture
def raises():
    return lambda code, match=None: pytest.raises(
        FitlintError, match=rf"(?s)^error\[{code}\].*{match or ''}"
    )
