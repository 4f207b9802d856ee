"""The reversible patches through which calls are seen. They are on only while they are needed.

Methods are caught where they are looked up, on `BaseEstimator` and on the splitters' bases. That
reaches classes which are imported or defined later, leaves `available_if`, `set_output` and
metadata routing to work on the real methods, and puts nothing into an instance or its pickle.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial, wraps
from inspect import signature
from threading import RLock
from types import CellType, GeneratorType, MethodType
from typing import Any

from sklearn.base import BaseEstimator
from sklearn.model_selection import BaseCrossValidator, BaseShuffleSplit
from sklearn.model_selection._split import _RepeatedSplits

from fitlint.runtime import functions, methods
from fitlint.runtime.context import Guard, guards, thread
from fitlint.runtime.splits import observe_splitter, overhear

_look_up = object.__getattribute__
_CLONE = "__sklearn_clone__"
_ESTIMATOR_NAMES = methods.METHODS | {_CLONE}


class Patches:
    """A set of patches that stays on for as long as anyone holds it."""

    def __init__(self, switch: Callable[[bool], None]) -> None:
        self._switch = switch
        self._is_on = False
        self._holders: set[object] = set()
        self._lock = RLock()

    def hold(self, holder: object) -> None:
        with self._lock:
            self._holders.add(holder)
            self._update()

    def release(self, holder: object) -> None:
        with self._lock:
            self._holders.discard(holder)
            self._update()

    def _update(self) -> None:
        if self._is_on != bool(self._holders):
            self._is_on = not self._is_on
            self._switch(self._is_on)


def _bound(instance: Any, name: str, method: Any, observer: Callable[..., Any]) -> Any:
    """A bound method with the name and signature of the real one, which pickles as that does."""
    if not (isinstance(method, MethodType) and method.__self__ is instance):
        return method
    return MethodType(_observed_method(method.__func__, name, observer), instance)


@lru_cache(maxsize=256)
def _observed_method(function: Any, name: str, observer: Callable[..., Any]) -> Any:
    @wraps(function)
    def observed(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        return observer(self, name, MethodType(function, self), args, kwargs)

    return observed


def _clone(instance: Any, name: str, method: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    clone = method(*args, **kwargs)
    if (guard := guards.all.get(instance)) and clone is not instance:
        add_guard(clone, guard)
    return clone


def _estimator_attribute(self: Any, name: str) -> Any:
    found = _look_up(self, name)
    if name not in _ESTIMATOR_NAMES:
        return found
    if name == _CLONE:
        return _bound(self, name, found, _clone) if id(self) in guards.all.entries else found
    if methods.is_observed(self):
        return _bound(self, name, found, methods.observe)
    if name in methods.LEARNING and methods.would_go_stale(self):
        return _bound(self, name, found, methods.fit_unseen)
    return found


def _split(splitter: Any, name: str, method: Callable[..., Any], args: Any, kwargs: Any) -> Any:
    folds = method(*args, **kwargs)
    if thread.session is None or not isinstance(folds, GeneratorType):
        return folds
    if thread.frame:
        return overhear(thread.frame, folds)
    arrays = [*args[:2], kwargs.get("X"), kwargs.get("y")]
    return observe_splitter(thread.session, splitter, folds, arrays)


def _splitter_attribute(self: Any, name: str) -> Any:
    found = _look_up(self, name)
    return _bound(self, name, found, _split) if name == "split" and thread.session else found


def _intercept(base: type, lookup: Callable[[Any, str], Any], on: bool) -> None:
    if on:
        setattr(base, "__getattribute__", lookup)  # noqa: B010
    else:
        delattr(base, "__getattribute__")


def _inner_cells(function: Any) -> Iterator[CellType]:
    """Where scikit-learn's parameter validation holds the function that it wraps.

    A patch there also reaches code that imported the function before the patch went on.
    """
    inner = getattr(function, "__wrapped__", None)
    return (cell for cell in function.__closure__ or () if cell.cell_contents is inner)


def _observed(function: Callable[..., Any], observer: Any) -> Callable[..., Any]:
    @wraps(function)
    def observed(*args: Any, **kwargs: Any) -> Any:
        return functions.observe(observer, function, args, kwargs)

    vars(observed)["__signature__"] = signature(function)  # It is asked for at every call.
    return observed


_FUNCTION_PATCHES = [
    (cell, cell.cell_contents, _observed(cell.cell_contents, observer))
    for function, observer in functions.OBSERVERS.items()
    for cell in _inner_cells(function)
]


def _patch_functions_and_splitters(on: bool) -> None:
    for base in (BaseCrossValidator, BaseShuffleSplit, _RepeatedSplits):
        _intercept(base, _splitter_attribute, on)
    for cell, original, observed in _FUNCTION_PATCHES:
        cell.cell_contents = observed if on else original


ESTIMATORS = Patches(partial(_intercept, BaseEstimator, _estimator_attribute))
SPLITS = Patches(_patch_functions_and_splitters)
guards.on_last_gone = partial(ESTIMATORS.release, guards)


def add_guard(instance: Any, guard: Guard) -> None:
    guards.all.set(instance, guard)
    ESTIMATORS.hold(guards)
