"""Method calls on estimators, and their attributes."""

from fitlint import catalog
from fitlint.catalog import keras, scikit_learn
from fitlint.catalog.entries import Meaning, Verb
from fitlint.interpreter.libraries import composites, construction, models, tables, transformers
from fitlint.interpreter.libraries.unseen import call_unseen, lose_sight_of
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    Const,
    Contents,
    Entries,
    Items,
    Learner,
    Statistic,
    Symbol,
    Thing,
    Value,
)
from fitlint.lineage.data import Data
from fitlint.lineage.operations import Effect

_TRANSFORMING = (Verb.TRANSFORM, Verb.FIT_TRANSFORM, Verb.INVERT, Verb.RESAMPLE)


def call_method(m: Machine, learner: Learner, name: str, call: Call) -> Value:
    verb = catalog.VERBS.get(name)
    if verb is Verb.CONFIGURE or (verb is None and name.startswith("set")):
        return learner
    if verb is None:
        return _other_method(m, learner, name, call)
    features = call.get(0, *scikit_learn.FEATURE_KEYWORDS)
    target = call.get(1, *scikit_learn.TARGET_KEYWORDS)
    if features is None or isinstance(features, Const | Symbol):
        if verb is Verb.PREDICT:
            return models.predict(m, learner, call, None)
        lose_sight_of(m, learner)
        return learner if verb is Verb.FIT else Thing()
    if verb is Verb.FIT and learner.entry.fit_copies and not call.container:
        copy = construction.copy(m, learner)
        assert isinstance(copy, Learner)
        learner = copy

    if learner.entry.meaning in construction.COMPOSITES:
        given = [features, target] if target else [features]
        return composites.call_method(m, learner, name, verb, call, given)
    if learner.operation and verb not in (Verb.PREDICT, Verb.SCORE):
        return _as_transformer(m, learner, verb, call, features, target)
    if verb is Verb.PREDICT or (verb is Verb.TRANSFORM and learner.entry.fit_copies):
        return models.predict(m, learner, call, features)
    if verb in _TRANSFORMING:
        return call_unseen(m, call.passing(features))
    return _as_model(m, learner, verb, call, *models.examples(m, call, features, target))


def _as_transformer(
    m: Machine, learner: Learner, verb: Verb, call: Call, features: Value, target: Value | None
) -> Value:
    table = tables.as_table(m, features, call.node)
    if verb is Verb.INVERT:
        return transformers.invert(m, learner, call, table)
    if verb is not Verb.TRANSFORM:
        transformers.fit(m, learner, call, table, m.data(target), adds=verb is Verb.FIT_MORE)
    if verb in (Verb.FIT, Verb.FIT_MORE):
        return learner
    output = transformers.transform(m, learner, call, table)
    if verb is Verb.RESAMPLE:
        return Items.of(output, Thing(tables.as_data(m, target or Thing(), call.node)))
    return output


def _as_model(
    m: Machine, model: Learner, verb: Verb, call: Call, features: Data, target: Data | None
) -> Value:
    if verb is Verb.SCORE:
        models.evaluate(m, model, call, features, target, scored=True)
        return Thing()
    models.train(m, model, call, features, target, adds=verb is Verb.FIT_MORE)
    return Thing(Data(features.rows)) if verb is Verb.FIT_PREDICT else model


def _other_method(m: Machine, learner: Learner, name: str, call: Call) -> Value:
    used = transformers.last_fit(m, learner)
    if used and used.operation.effect is Effect.SELECT and name.startswith("get_"):
        return Statistic((used,))
    if learner.entry.has_layers and name == keras.ADD_LAYER:
        learner.members += construction.layers_in(m, call)
    if not name.startswith("get_"):
        lose_sight_of(m, learner)
    return call_unseen(m, call)


def call_directly(m: Machine, learner: Learner, call: Call) -> Value:
    """A network or a preprocessing layer is applied by calling it."""
    if learner.assumed or not any(tables.tables_in(m, each) for each in call.values[:1]):
        return call_unseen(m, call)
    return call_method(m, learner, "transform" if learner.operation else "predict", call)


def get_attribute(m: Machine, learner: Learner, name: str) -> Value:
    members = learner.members
    if name in scikit_learn.MEMBERS_BY_NAME:
        names = tuple(Const(member.name) for member in members)
        return Entries(Contents(tuple(member.value for member in members), False, names))
    if name in scikit_learn.MEMBER_LISTS and members:
        return composites.listed_members(learner)
    if learner.entry.meaning is Meaning.SEARCH and name in scikit_learn.BEST_MODEL:
        return members[0].value
    used = transformers.last_fit(m, learner) if name.endswith("_") else None
    return Statistic((used,)) if used and not name.startswith("n_") else Thing()
