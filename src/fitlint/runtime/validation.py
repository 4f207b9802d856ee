"""The events of a cross-validation, which may run in other processes and is never looked into."""

from typing import Any

from fitlint.lineage.data import Data
from fitlint.lineage.events import CrossValidate, Event, Train
from fitlint.lineage.rows import Cut, Role
from fitlint.runtime import estimators, fitting
from fitlint.runtime.context import Entry
from fitlint.runtime.estimators import State


def cross_validated(
    entry: Entry, instance: Any, features: Data, target: Data | None, *, clusters: bool
) -> None:
    entry.session.has_models = True
    if not clusters:
        entry.ask(CrossValidate(entry.place, features, target))
    entry.questions += _one_fold(entry, instance, features, clusters=clusters)


def _one_fold(entry: Entry, instance: Any, features: Data, *, clusters: bool) -> list[Event]:
    """What training on a fold does, as read from the structure of the estimator."""
    *transformers, model = estimators.steps_of(instance) or [None]
    fold = Cut(random=True, folds=True).add_side(Role.TRAINING, entry.place.site)
    data = features._replace(rows=features.rows.select(fold))
    fitter = fitting.Fitter(entry.place, entry.site, None)
    for step in transformers:
        branches = fitter.branches(step, State(estimators.describe(step), {}), data)
        data = fitting.transformed(entry.place, branches, data, None, [])
    identity = estimators.describe(model)
    identity.clusters = clusters
    return fitting.training_events(model, Train(entry.place, identity, data))
