"""`watch`, `guard` and `holdout`."""

from collections import deque
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from numbers import Integral
from typing import Literal, TypeVar

from sklearn.base import BaseEstimator

from fitlint.runtime import estimators, hooks
from fitlint.runtime.context import Entry, Guard, current_session, guards, open_sessions, thread
from fitlint.runtime.session import Session
from fitlint.runtime.splits import declare_held_out
from fitlint.runtime.tables import Table

_T = TypeVar("_T")

_declared_ahead: deque[Table] = deque(maxlen=16)
"""What `holdout` was given outside of `watch`, for the next one."""


def watch(mode: Literal["raise", "warn"] = "raise") -> AbstractContextManager[Session]:
    """Checks all use of scikit-learn by this thread within a `with` block.

    With `mode="raise"`, a finding of severity error raises `FitlintError` from the call that
    completes the mistake. With `mode="warn"`, every finding is a `FitlintWarning`. The block's
    value lists them in `findings`.
    """
    if mode not in ("raise", "warn"):
        raise ValueError(f"mode must be 'raise' or 'warn', not {mode!r}")
    return _watch(mode == "raise")


@contextmanager
def _watch(raises: bool) -> Iterator[Session]:
    session = Session(raises=raises)
    if outer := thread.session:
        session.continue_from(outer)
    with watched_by(session):
        yield session
    if outer:
        outer.has_models |= session.has_models
    else:
        session.finish(is_whole_script=False)


@contextmanager
def watched_by(session: Session) -> Iterator[None]:
    while _declared_ahead:
        session.ledger.remember(_declared_ahead.popleft())
    outer, thread.session = thread.session, session
    try:
        open_sessions.add(session)
        hooks.ESTIMATORS.hold(session)
        hooks.SPLITS.hold(session)
        yield
    finally:
        thread.session = outer
        open_sessions.discard(session)
        hooks.SPLITS.release(session)
        hooks.ESTIMATORS.release(session)


def guard(estimator: _T, *, n_features_out: int | None = None) -> _T:
    """Makes a transformer, pipeline or model check its own use, and returns that same object.

    It checks shapes, that it is not fitted again on other rows, and that its input went through
    the same fits as its training data. `n_features_out` is the width that a transformer must
    return, or that the model at the end of a pipeline must get.
    """
    if not isinstance(estimator, BaseEstimator):
        raise TypeError(f"guard() takes an instance of a scikit-learn estimator, not {estimator!r}")
    if n_features_out is not None:
        is_count = isinstance(n_features_out, Integral) and not isinstance(n_features_out, bool)
        if not is_count or n_features_out < 1:
            raise ValueError(f"n_features_out must be a positive integer, not {n_features_out!r}")
        steps = estimators.steps_of(estimator)
        if (
            len(steps) == 1
            and not hasattr(steps[0], "fit_transform")
            and estimators.is_model(steps[0])
        ):
            raise ValueError(f"n_features_out needs a transformer, and {estimator!r} has none")
    guards.session.forget_findings()
    hooks.add_guard(estimator, Guard(n_features_out))
    return estimator


def holdout(X: _T) -> _T:
    """Declares rows as held out although no split made them, and returns them as they are."""
    entry = Entry.at(current_session(), "holdout")
    with entry.session.lock:
        table = entry.session.ledger.identify(X)
        if table.fingerprint is None:
            kind = type(X).__name__
            raise TypeError(f"holdout() takes the rows of an array, frame or list, not this {kind}")
        declare_held_out(table, entry.place)
    if thread.session is None:
        _declared_ahead.append(table)
    return X
