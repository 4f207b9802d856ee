"""Reads scikit-learn objects, and keeps what is known about them outside of them."""

import weakref
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
from sklearn.base import ClusterMixin, DensityMixin
from sklearn.compose import ColumnTransformer
from sklearn.model_selection._search import BaseSearchCV
from sklearn.pipeline import FeatureUnion, Pipeline

from fitlint import catalog
from fitlint.catalog.scale_sensitivity import PENALTY_SWITCHES, PRECOMPUTED_SWITCHES, SENSITIVITY
from fitlint.lineage.data import Estimator
from fitlint.lineage.events import Train
from fitlint.lineage.observations import Sensitivity, Shape
from fitlint.lineage.operations import Effect, Learning, Operation
from fitlint.lineage.places import Place
from fitlint.runtime.tables import SeenFit, Table

_V = TypeVar("_V")
_UNLABELLED = -1
_CONSTANTS = (str, int, float, type(None))


class ByIdentity(Generic[_V]):
    """A weak mapping for keys that may compare equal to others, or not hash."""

    def __init__(self, on_empty: Callable[[], None] | None = None) -> None:
        self.entries: dict[int, tuple[weakref.ref[Any], _V]] = {}
        self._on_empty = on_empty

    def get(self, key: object) -> _V | None:
        entry = self.entries.get(id(key))
        return entry[1] if entry else None

    def set(self, key: object, value: _V) -> None:
        owner, identity = weakref.ref(self), id(key)

        def forget(_: object) -> None:
            if (mapping := owner()) is not None:
                mapping.entries.pop(identity, None)
                if mapping._on_empty and not mapping.entries:
                    mapping._on_empty()

        self.entries[identity] = (weakref.ref(key, forget), value)


@dataclass(frozen=True)
class Branch:
    """The fits of one chain of steps that gets the input of a transformer."""

    fits: tuple[SeenFit | None, ...]
    """None for a step that the catalog does not know."""


@dataclass(eq=False)
class State:
    """One object's identity in the trace, and its latest fit."""

    estimator: Estimator
    parts: dict[tuple[int, ...], Estimator]
    """By position: the steps of a column transformer, which are cloned at every fit."""
    branches: tuple[Branch, ...] = ()
    training: Train | None = None
    is_tested: bool = False
    """Whether a model that was trained on the held-out side has since met other rows."""
    fitted_on: Table | None = None
    fitted_at: Place | None = None
    input: Shape | None = None
    output: Shape | None = None
    output_at: Place | None = None
    first: tuple[Table, Shape, Place] | None = None

    def forget_fit(self) -> None:
        self.branches, self.training, self.fitted_on = (), None, None
        self.input = self.output = None


def parameters_of(instance: Any) -> dict[str, object]:
    """Ten times faster than `get_params`, and runs none of the user's code."""
    attributes = getattr(instance, "__dict__", {})
    return {name: v for name, v in attributes.items() if "_" not in (name[:1], name[-1:])}


def describe(instance: Any, identity: Estimator | None = None) -> Estimator:
    """Brings an identity up to date, or makes one."""
    parameters = parameters_of(instance)
    identity = identity or Estimator(type(instance).__name__)
    identity.parameters = {name: _token(value) for name, value in parameters.items()}
    identity.has_intercept = parameters.get("fit_intercept") is not False
    return identity


def _token(value: object) -> Hashable:
    """A parameter can be a whole array, which must not be kept alive."""
    if isinstance(value, _CONSTANTS):
        return value
    if isinstance(value, tuple) and all(isinstance(item, _CONSTANTS) for item in value):
        return value
    return type(value).__name__


def operation_of(instance: Any) -> Operation | None:
    kind = type(instance)
    return catalog.operation_of(f"{kind.__module__}.{kind.__name__}", parameters_of(instance))


def any_learning(instance: Any) -> Operation:
    """What is assumed of a guarded object that the catalog does not know."""
    return Operation(type(instance).__name__, Learning.VALUES, Effect.CONVERT, "parameters")


def learned_attributes(instance: Any) -> dict[str, Any]:
    return {
        name: value
        for name, value in vars(instance).items()
        if name.endswith("_") and not name.startswith("_")
    }


def steps_of(instance: Any) -> list[Any]:
    """A pipeline's steps in order, or else the object itself."""
    if not isinstance(instance, Pipeline):
        return [] if instance is None or isinstance(instance, str) else [instance]
    return [leaf for step in _members(instance.steps) for leaf in steps_of(step)]


def has_branches(instance: Any) -> bool:
    return isinstance(instance, ColumnTransformer | FeatureUnion)


def branches_of(instance: Any) -> list[tuple[str, list[Any]]]:
    """The name and the steps of each branch of a column transformer or a union."""
    if isinstance(instance, FeatureUnion):
        named = instance.transformer_list
    else:
        named = getattr(instance, "transformers_", None) or [
            *instance.transformers,
            ("remainder", instance.remainder),
        ]
        # Passed-through columns become a `FunctionTransformer`, and unused branches stay unfitted.
        used = getattr(instance, "output_indices_", {})
        named = [n for n in named if n[0] not in used or used[n[0]].stop > used[n[0]].start]
    return [(entry[0], steps_of(entry[1])) for entry in named]


def _members(named: Any) -> list[Any]:
    """Malformed steps are for scikit-learn to complain about."""
    entries = named if isinstance(named, list | tuple) else ()
    return [entry[1] for entry in entries if isinstance(entry, list | tuple) and len(entry) > 1]


def is_model(instance: Any) -> bool:
    steps = steps_of(instance)
    kind = type(steps[-1] if steps else None)
    return hasattr(kind, "predict") or hasattr(kind, "fit_predict")


def holds_no_rows_out(instance: Any, target: Any) -> bool:
    """Whether a model only groups rows, or is meant to see those that it is to label."""
    *_, model = steps_of(instance) or [None]
    if isinstance(model, BaseSearchCV):
        return holds_no_rows_out(model.estimator, target)
    if target is None or isinstance(model, ClusterMixin | DensityMixin):
        return True
    is_semi_supervised = type(model).__module__.startswith("sklearn.semi_supervised.")
    return is_semi_supervised and _UNLABELLED in np.asarray(target, dtype=object)


def sensitivity_of(instance: Any, parameters: Mapping[str, Hashable]) -> Sensitivity | None:
    kind = type(instance)
    found = SENSITIVITY.get(kind.__name__) if kind.__module__.startswith("sklearn.") else None
    if found is None:
        return None
    if any(parameters.get(name) == "precomputed" for name in PRECOMPUTED_SWITCHES):
        return None
    unpenalised = PENALTY_SWITCHES.items() & parameters.items()
    return Sensitivity.CONDITIONING if found is Sensitivity.PENALTY and unpenalised else found
