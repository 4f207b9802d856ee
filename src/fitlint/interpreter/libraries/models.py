"""Training, validating and using one model."""

from collections.abc import Iterator

from fitlint import catalog
from fitlint.catalog.entries import Entry, Verb
from fitlint.catalog.keras import VALIDATION_SHARE
from fitlint.interpreter.libraries import construction, rows, tables
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    Const,
    Items,
    Learner,
    Lesson,
    Prediction,
    Thing,
    Value,
)
from fitlint.lineage.data import Data, Step
from fitlint.lineage.events import CrossValidate, Evaluate, Train
from fitlint.lineage.operations import Effect
from fitlint.lineage.rows import Origin, Role, Rows, Source


def examples(
    m: Machine, call: Call, features: Value, target: Value | None
) -> tuple[Data, Data | None]:
    if (target is None or isinstance(target, Const)) and (pair := rows.example_of(m, features)):
        features, target = pair[0], pair[-1]
    has_target = target is not None and not isinstance(target, Const)
    known_target = tables.as_data(m, target, call.node) if target and has_target else None
    return tables.as_data(m, features, call.node), known_target


def train(
    m: Machine, model: Learner, call: Call, features: Data, target: Data | None, adds: bool = False
) -> None:
    if adds and (earlier := training_of(m, model)):
        features = features._replace(rows=Rows.union([earlier.features.rows, features.rows]))
    place = m.place(call.node)
    training = Train(place, model.estimator, _through_layers(m, model, call, features), target)
    m.emit(training)
    m.state.write(model.lesson, Lesson(training=training))
    share = call.keywords.get(VALIDATION_SHARE)
    validation = [call.keywords[k] for k in catalog.VALIDATION_KEYWORDS if k in call.keywords]
    sets = [pair for value in validation for pair in _validation_sets(m, value)]
    for pair in sets:
        evaluate(m, model, call, *examples(m, call, *pair), scored=True)
    if share is not None and m.token(share) and not sets:
        m.emit(CrossValidate(place, training.features, target))


def evaluate(
    m: Machine, model: Learner, call: Call, features: Data, target: Data | None, scored: bool
) -> Evaluate:
    prepared = _through_layers(m, model, call, features)
    event = Evaluate(m.place(call.node), training_of(m, model), prepared, target, scored)
    m.emit(event)
    return event


def _through_layers(m: Machine, model: Learner, call: Call, features: Data) -> Data:
    for layer in model.members:
        output = m.call_method(layer.value, "transform", call.passing(Thing(features)))
        features = tables.as_data(m, output, call.node)
    return features


def _validation_sets(m: Machine, value: Value) -> Iterator[tuple[Value, Value | None]]:
    if isinstance(value, Const):
        return
    if not isinstance(value, Items) or not (contents := m.contents(value)).exact:
        yield value, None
    elif all(isinstance(each, Items) for each in contents.values):
        for each in contents.values:
            yield from _validation_sets(m, each) if each is not value else ()
    else:
        yield contents.values[0], contents.values[1] if len(contents.values) > 1 else None


def training_of(m: Machine, model: Learner) -> Train | None:
    lesson = m.state.read(model.lesson)
    if lesson and lesson.fit and not lesson.training:
        # It was fitted as a transformer, and only now turns out to be used as a model.
        training = Train(lesson.fit.place, model.estimator, lesson.fit.input, lesson.target)
        m.emit(training)
        m.state.write(model.lesson, lesson._replace(training=training))
        return training
    return lesson.training if lesson else None


def predict(m: Machine, model: Learner, call: Call, value: Value | None) -> Thing:
    """Without data, it is a forecast, whose rows are those of whatever it is compared with."""
    training = training_of(m, model)
    has_rows = not isinstance(value, Const)
    features = examples(m, call, value, None)[0] if value and has_rows else None
    if features:
        features = evaluate(m, model, call, features, None, scored=False).features
    rows_predicted = (features or tables.as_data(m, Thing(), call.node)).rows
    result = Thing(Data(rows_predicted).then(Step(Effect.UNKNOWN)))
    result.prediction = Prediction(model, training, features)
    return result


def assumed(m: Machine, unknown: Thing, method: str, call: Call) -> Learner:
    """An unknown object is used as a model. If it predicts at once, it was trained out of sight."""
    model = construction.inherited("model", None)
    data = m.data(unknown)
    if catalog.VERBS[method] in (Verb.PREDICT, Verb.SCORE) and (data or unknown.is_from_file):
        elsewhere = Source("the rows of an earlier run", Origin.UNKNOWN, role=Role.TRAINING)
        learned = data or Data(Rows.of(elsewhere)).then(Step(Effect.UNKNOWN))
        train(m, model, call.passing(), learned, None)
    return model


def model_of_data(m: Machine, call: Call, name: str, entry: Entry) -> Value:
    model = construction.construct(m, call, name, entry)
    if features := call.given(entry.features):
        train(m, model, call, *examples(m, call, features, call.given(entry.target)))
    return model


def cross_validate(m: Machine, call: Call, entry: Entry) -> Value:
    features, target = call.given(entry.features), call.given(entry.target)
    if features is None:
        return Thing()
    m.emit(CrossValidate(m.place(call.node), *examples(m, call, features, target)))
    estimator = call.get(0, "estimator")
    if isinstance(estimator, Learner) and estimator.members:
        # The steps inside are right by construction, but their order is not.
        copy = construction.copy(m, estimator)
        m.call_method(copy, "fit", call.passing(features, *filter(None, [target])))
    return Thing()


def score_model(m: Machine, call: Call, entry: Entry) -> Value:
    model, features = call.get(0, "estimator"), call.given(entry.features)
    if isinstance(model, Learner) and features:
        given = filter(None, [features, call.given(entry.target)])
        return m.call_method(model, "score", call.passing(*given))
    return Thing()
