"""Checks to call by hand."""

from collections.abc import Sequence
from numbers import Integral
from typing import Any

import joblib
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from fitlint.lineage.data import Estimator
from fitlint.lineage.events import Evaluate, Train
from fitlint.lineage.observations import Shape, ShapeCheck
from fitlint.rules import second_transformer
from fitlint.rules.rule import Finding, notes
from fitlint.runtime.arrays import shape_of
from fitlint.runtime.context import Entry, current_session, guards, thread
from fitlint.runtime.session import judge
from fitlint.runtime.slices import sources_of, taken_as_separate


def assert_shape(
    X: Any, *, rows: int | None = None, columns: int | Sequence[str] | None = None
) -> None:
    """Asserts the number of rows, and the number or the names of the columns (FL301)."""
    given = shape_of(X)
    if given.rows is None:
        raise TypeError(f"assert_shape() takes an array, frame or list, not {type(X).__name__}")
    if columns is None or isinstance(columns, int | Integral):
        expected = Shape(rows, None if columns is None else int(columns))
    elif isinstance(columns, str):
        raise TypeError("columns must be a number or a sequence of names")
    elif given.names is None:
        raise TypeError("column names were given, but the array has none")
    else:
        expected = Shape(rows, len(columns), tuple(columns))
    if expected.allows(given):
        return
    entry = Entry.at(current_session(), "assert_shape")
    maker = entry.session.ledger.identify(X).maker
    entry.ask(ShapeCheck(entry.place, "assert_shape", False, given, expected, None, maker))
    entry.conclude()


def assert_same_fit(a: Any, b: Any) -> None:
    """Asserts that two estimators learned the same, or that two arrays went through the same fits.

    For arrays, the steps must have been guarded or watched.
    """
    are_estimators = {isinstance(each, BaseEstimator) for each in (a, b)}
    if len(are_estimators) > 1:
        raise TypeError("assert_same_fit() takes two estimators or two arrays")
    entry = Entry.at(current_session(), "assert_same_fit")
    with entry.session.lock:
        compare = _compare_estimators if are_estimators.pop() else _compare_arrays
        entry.session.report(compare(entry, a, b))


def _compare_arrays(entry: Entry, a: Any, b: Any) -> list[Finding]:
    if thread.session is None and not guards.all.entries:
        raise RuntimeError("the steps behind an array are known only under watch() or guard()")
    first, second = (entry.session.ledger.identify(each) for each in (a, b))
    place = first.maker[1] if first.maker else entry.place
    training = Train(place, Estimator("assert_same_fit"), first.data)
    with taken_as_separate(sources_of(first.data, second.data)):
        findings = judge([Evaluate(entry.place, training, second.data)])
    return [finding for finding in findings if finding.code in ("FL101", "FL102", "FL202")]


def _compare_estimators(entry: Entry, a: Any, b: Any) -> list[Finding]:
    for each in (a, b):
        check_is_fitted(each)
    if a is b or joblib.hash(a) == joblib.hash(b):
        return []
    states = [guards.session.states.get(e) or entry.session.states.get(e) for e in (a, b)]
    return [
        Finding(
            second_transformer.RULE.code,
            "error",
            entry.place,
            f"this `{type(a).__name__}` and this `{type(b).__name__}` are not one fit",
            "they have learned different things",
            "fit one transformer on the training rows, keep it, and use it for both parts",
            notes(*((state.fitted_at, "fitted here") for state in states if state)),
        )
    ]
