"""Calls of code that cannot be seen. They pass rows along, but prove nothing about steps."""

from fitlint.interpreter.libraries import scoring, tables
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import Learner, Thing, Value
from fitlint.lineage.data import Step
from fitlint.lineage.operations import Effect
from fitlint.lineage.rows import Origin


def call_unseen(m: Machine, call: Call) -> Value:
    for value in call.values:
        lose_sight_of(m, value)
    found = [table for value in call.values for table in tables.tables_in(m, value)]
    if not found:
        return Thing()
    scoring.compare_with_truth(m, found, call.node)
    step = Step(Effect.UNKNOWN)
    guesses = [tables.as_data(m, table, None).then(step) for table in found]
    first = tables.main_one(guesses)
    if all(data.rows.role is first.rows.role or not data.rows.role for data in guesses):
        result = tables.derived(found[guesses.index(first)], first)
    else:
        result = Thing(tables.new_source(m, Origin.UNKNOWN, call.node).then(step))
    result.guesses = tuple(guesses)
    result.prediction = next((table.prediction for table in found if table.prediction), None)
    return result


def lose_sight_of(m: Machine, value: Value) -> None:
    """Whoever gets an estimator may fit it."""
    for leaf in tables.leaves(m, value):
        if isinstance(leaf, Learner) and leaf.estimator not in m.maybe_fitted:
            m.maybe_fitted.add(leaf.estimator)
            for member in leaf.members:
                lose_sight_of(m, member.value)
