"""Predictions that meet the truth: in a metric, a loss, a comparison or a subtraction."""

from collections.abc import Sequence

import libcst as cst

from fitlint.interpreter.libraries import tables
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import Lesson, Symbol, Thing, Value
from fitlint.lineage.events import Evaluate, Train


def compare_with_truth(m: Machine, operands: Sequence[Thing], node: cst.CSTNode) -> None:
    predicted = next((each for each in operands if each.prediction), None)
    truth = next((each for each in operands if not each.prediction), None)
    if predicted and predicted.prediction and truth:
        _, training, features = predicted.prediction
        target = tables.as_data(m, truth, node).joined(tables.as_data(m, predicted, node))
        m.emit(Evaluate(m.place(node), training, features or target, target, scored=True))


def metric(m: Machine, call: Call) -> Value:
    operands = [v for v in call.values[:2] if tables.tables_in(m, v)]
    compare_with_truth(m, [tables.as_table(m, each, call.node) for each in operands], call.node)
    return Symbol()


def backpropagate(m: Machine, call: Call) -> Value:
    """A network is trained on whatever the loss was computed from."""
    loss = call.get(0)
    if isinstance(loss, Thing) and loss.prediction and loss.prediction.features:
        model = loss.prediction.model
        training = Train(m.place(call.node), model.estimator, loss.prediction.features)
        m.emit(training)
        m.state.write(model.lesson, Lesson(training=training))
    return Thing()
