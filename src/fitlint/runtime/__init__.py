"""Checks scikit-learn code while it runs, with the rules of the linter."""

from importlib.util import find_spec

if find_spec("sklearn") is None:
    raise ModuleNotFoundError(
        "fitlint.runtime needs scikit-learn: pip install 'fitlint[runtime]'", name="sklearn"
    )

from fitlint.runtime.assertions import assert_same_fit, assert_shape
from fitlint.runtime.errors import FitlintError, FitlintWarning
from fitlint.runtime.watching import guard, holdout, watch

__all__ = [
    "FitlintError",
    "FitlintWarning",
    "assert_same_fit",
    "assert_shape",
    "guard",
    "holdout",
    "watch",
]
