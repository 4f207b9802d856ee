"""Turns one call of a scikit-learn function into events."""

from collections.abc import Callable
from typing import Any

from sklearn import model_selection, preprocessing

from fitlint import catalog
from fitlint.runtime import fitting
from fitlint.runtime.arrays import shape_of
from fitlint.runtime.context import Entry, Frame, thread
from fitlint.runtime.estimators import Branch, holds_no_rows_out
from fitlint.runtime.fingerprints import fingerprint
from fitlint.runtime.measurements import profile
from fitlint.runtime.splits import observe_split
from fitlint.runtime.tables import Table
from fitlint.runtime.validation import cross_validated

_Observer = Callable[[Entry, Callable[..., Any], Any, Any], Any]


def observe(observer: _Observer, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    if thread.session is None or thread.frame is not None:
        return function(*args, **kwargs)
    entry = Entry.at(thread.session, function.__name__)
    thread.frame = Frame(entry)
    try:
        result = observer(entry, function, args, kwargs)
    finally:
        thread.frame = None
    entry.conclude()
    return result


def _observe_validation(entry: Entry, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    given = dict(zip(("estimator", "X", "y"), args, strict=False)) | kwargs
    ledger = entry.session.ledger
    features = ledger.identify(given.get("X")).data
    target = ledger.identify_target(given.get("y"))
    result = function(*args, **kwargs)
    clusters = holds_no_rows_out(given.get("estimator"), given.get("y"))
    cross_validated(entry, given.get("estimator"), features, target, clusters=clusters)
    return result


def _observe_scaling(entry: Entry, function: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    value = args[0] if args else kwargs.get("X")
    table = entry.session.ledger.identify(value)
    result = function(*args, **kwargs)
    operation = catalog.operation_of(f"sklearn.{function.__name__}", kwargs)
    if operation is None:
        return result
    fit = fitting.Fitter(entry.place, entry.site, None).fit(operation, table.data, None)
    fit.output = profile(result)
    fitting.measure_squeeze(fit, result)
    entry.events.append(fit)
    branches, width = [Branch((fit,))], shape_of(result).width
    data = fitting.transformed(entry.place, branches, table.data, width, entry.events)
    maker = (function.__name__, entry.place)
    made = Table(fingerprint(result), data, table.order, maker, table.columns)
    entry.session.ledger.remember(made, result)
    return result


OBSERVERS: dict[Callable[..., Any], _Observer] = {
    model_selection.train_test_split: observe_split,
    model_selection.cross_val_score: _observe_validation,
    model_selection.cross_validate: _observe_validation,
    model_selection.cross_val_predict: _observe_validation,
    model_selection.learning_curve: _observe_validation,
    model_selection.validation_curve: _observe_validation,
    model_selection.permutation_test_score: _observe_validation,
    preprocessing.scale: _observe_scaling,
    preprocessing.robust_scale: _observe_scaling,
    preprocessing.minmax_scale: _observe_scaling,
    preprocessing.maxabs_scale: _observe_scaling,
    preprocessing.power_transform: _observe_scaling,
    preprocessing.quantile_transform: _observe_scaling,
}
