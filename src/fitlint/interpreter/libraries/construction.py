"""Constructing and copying estimators."""

from collections.abc import Hashable
from dataclasses import replace

from fitlint import catalog
from fitlint.catalog.entries import Entry, Meaning
from fitlint.catalog.scikit_learn import MEMBER_LISTS
from fitlint.interpreter.libraries import tables
from fitlint.interpreter.libraries.unseen import lose_sight_of
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.state import Slot
from fitlint.interpreter.values import NONE, Instance, Items, Learner, Member, Thing, Value
from fitlint.lineage.data import Estimator

COMPOSITES = (Meaning.SEQUENCE, Meaning.BRANCHES, Meaning.SEARCH)
ESTIMATORS = (
    *COMPOSITES,
    Meaning.TRANSFORMER,
    Meaning.FUNCTION_TRANSFORMER,
    Meaning.MODEL,
    Meaning.CLUSTERER,
)


def parameters_of(m: Machine, call: Call, entry: Entry) -> dict[str, Hashable]:
    given = dict(zip(entry.positional, call.arguments, strict=False)) | call.keywords
    return {name: m.token(value) for name, value in given.items()}


def construct(m: Machine, call: Call, name: str, entry: Entry) -> Learner:
    kind = name.rpartition(".")[2]
    parameters = parameters_of(m, call, entry)
    estimator = Estimator(
        kind,
        m.place(call.node),
        parameters,
        has_intercept=parameters.get("fit_intercept") is not False,
        clusters=entry.meaning is Meaning.CLUSTERER,
    )
    members = (
        layers_in(m, call) if entry.has_layers else tuple(_members(m, call, kind, entry.meaning))
    )
    learner = Learner(estimator, entry, catalog.configured(entry, parameters), members)
    if entry.meaning is Meaning.SEQUENCE:
        m.unused_pipelines[estimator] = learner
    elif entry.meaning not in COMPOSITES:
        for value in call.values:
            lose_sight_of(m, value)
    return learner


def layers_in(m: Machine, call: Call) -> tuple[Member, ...]:
    given = (leaf for value in call.values for leaf in tables.leaves(m, value))
    return tuple(
        Member(None, each) for each in given if isinstance(each, Learner) and each.operation
    )


def _members(m: Machine, call: Call, kind: str, meaning: Meaning) -> list[Member]:
    if meaning is Meaning.FUNCTION_TRANSFORMER:
        return [Member(None, call.get(0, "func") or NONE)]
    if meaning is Meaning.SEARCH:
        return [Member(None, copy(m, call.get(0, "estimator") or Thing()))]
    if meaning not in COMPOSITES:
        return []
    listed = call.get(0, *MEMBER_LISTS)
    if kind.islower():  # A `make_` function takes them one by one.
        listed = Items.of(*call.arguments)
    values = m.contents(listed).values if isinstance(listed, Items) else ()
    members = [_member(m, value) for value in values or [Thing()]]
    if meaning is Meaning.SEQUENCE:
        return members
    if remainder := call.keywords.get("remainder"):
        members.append(Member("remainder", remainder))
    return [member._replace(value=copy(m, member.value)) for member in members]


def _member(m: Machine, value: Value) -> Member:
    """From `step`, `(name, step)`, `(step, columns)` or `(name, step, columns)`."""
    parts = list(m.contents(value).values) if isinstance(value, Items) else [value]
    # Either may be a text: the name, or a step such as "drop" in front of its columns.
    is_step_first = len(parts) == 2 and (
        isinstance(parts[0], Learner | Instance) or isinstance(parts[1], Items)
    )
    has_name = len(parts) > 1 and not is_step_first
    name = str(m.token(parts.pop(0))) if has_name else None
    step = parts[0] if parts else Thing()
    if name is None and isinstance(step, Learner):
        name = step.estimator.kind.lower()
    return Member(name, step, parts[1] if len(parts) > 1 else None)


def copy(m: Machine, value: Value, is_another: bool = False) -> Value:
    """An unfitted copy. One that a library makes for itself still counts as the user's object."""
    if not isinstance(value, Learner):
        return value
    estimator = replace(value.estimator, name=None) if is_another else value.estimator
    members = tuple(each._replace(value=copy(m, each.value, is_another)) for each in value.members)
    return replace(value, estimator=estimator, members=members, lesson=Slot())


def clone(m: Machine, call: Call) -> Value:
    value = call.get(0, "estimator")
    return copy(m, value, is_another=True) if isinstance(value, Learner) else Thing()


def inherited(kind: str, entry: Entry | None) -> Learner:
    """The library's part of an object: what it inherits, or a model if that is not known."""
    if entry is None or entry.meaning not in ESTIMATORS or entry.meaning in COMPOSITES:
        return Learner(Estimator(kind), Entry(Meaning.MODEL), assumed=True)
    estimator = Estimator(kind, clusters=entry.meaning is Meaning.CLUSTERER)
    return Learner(estimator, entry, entry.operation)
