"""Pipelines, column transformers and searches, which are what their members are."""

from dataclasses import replace

from fitlint.catalog.entries import Meaning, Verb
from fitlint.interpreter.libraries import indexing, models, tables
from fitlint.interpreter.machine import Call, Frame, Machine
from fitlint.interpreter.values import Const, Items, Learner, Member, Slice, Thing, Value
from fitlint.lineage.events import CrossValidate
from fitlint.lineage.operations import RESAMPLING, Effect
from fitlint.source.sites import NodeSite

_FITTING = (Verb.FIT, Verb.FIT_MORE, Verb.FIT_TRANSFORM, Verb.FIT_PREDICT, Verb.RESAMPLE)


def call_method(
    m: Machine, composite: Learner, name: str, verb: Verb, call: Call, given: list[Value]
) -> Value:
    """`given` is the features, and the target if there is one."""
    meaning = composite.entry.meaning
    if verb in _FITTING:
        m.unused_pipelines.pop(composite.estimator, None)
    if meaning is Meaning.SEARCH:
        if verb in _FITTING:
            target = given[1] if len(given) > 1 else None
            m.emit(CrossValidate(m.place(call.node), *models.examples(m, call, given[0], target)))
        inner = replace(call, arguments=given, container=call.container)
        result = m.call_method(composite.members[0].value, name, inner)
    else:
        inner = Call(call.node, given, {}, container=call.container or composite.estimator)
        run = _in_sequence if meaning is Meaning.SEQUENCE else _side_by_side
        result = run(m, composite, name, verb, inner)
    return composite if verb in (Verb.FIT, Verb.FIT_MORE) else result


def _pass_through(m: Machine, member: Member, verb: Verb, call: Call, features: Value) -> Value:
    step = member.value
    if isinstance(step, Const) or _effect(step) in RESAMPLING:
        return features  # A sampler in a pipeline only ever sees training rows.
    if verb in _FITTING:
        return m.call_method(step, "fit_transform", call.passing(features, *call.arguments[1:]))
    return m.call_method(step, "transform", call.passing(features))


def _effect(value: Value) -> Effect | None:
    return value.operation.effect if isinstance(value, Learner) and value.operation else None


def _in_sequence(m: Machine, pipeline: Learner, name: str, verb: Verb, call: Call) -> Value:
    features = call.arguments[0]
    if verb is Verb.INVERT:
        for member in reversed(pipeline.members):
            features = m.call_method(member.value, name, call.passing(features))
        return features
    *steps, last = pipeline.members
    for member in steps:
        features = _pass_through(m, member, verb, call, features)
    if isinstance(last.value, Const) or (verb is Verb.FIT and _effect(last.value) is Effect.SCALE):
        return _pass_through(m, last, verb, call, features)
    return m.call_method(last.value, name, call.passing(features, *call.arguments[1:]))


def _side_by_side(m: Machine, union: Learner, name: str, verb: Verb, call: Call) -> Value:
    table = tables.as_table(m, call.arguments[0], call.node)
    whole = tables.as_data(m, table, call.node)
    taken = [n for each in union.members for n in tables.column_names(m, each.columns) or ()]
    outputs = []
    for member in union.members:
        if m.token(member.value) == "drop":
            continue
        if member.columns is not None:
            part = indexing.pick_columns(m, table, member.columns, call.node)
        else:
            part = Thing(whole.drop(taken))
        output = _pass_through(m, member, verb, call, part)
        outputs.append(tables.as_data(m, output, call.node).flattened())
    joined = tables.side_by_side(outputs or [whole])
    return Thing(joined._replace(rows=whole.rows, width=None, column=None))


def member_at(m: Machine, composite: Learner, key: Value) -> Value:
    members, wanted = composite.members, m.token(key)
    if isinstance(key, Slice):
        start, stop = m.token(key.start), m.token(key.stop)
        if isinstance(start, int | None) and isinstance(stop, int | None) and members[start:stop]:
            return replace(composite, members=members[start:stop])
    elif type(wanted) is int and -len(members) <= wanted < len(members):
        return members[wanted].value
    return next((member.value for member in members if member.name == wanted), None) or Thing()


def listed_members(composite: Learner) -> Items:
    return Items.of(*(Items.of(Const(each.name), each.value) for each in composite.members))


def try_out_unused(m: Machine) -> None:
    """The order of a pipeline's steps can be wrong even if it is only fitted elsewhere."""
    for estimator, pipeline in list(m.unused_pipelines.items()):
        site = estimator.place and estimator.place.site
        expands = any(_effect(member.value) is Effect.EXPAND for member in pipeline.members)
        if expands and isinstance(site, NodeSite):
            m.frame, m.entry = Frame(m.frame.scope, site.cell, site.top, site.statement), estimator
            m.call_method(pipeline, "fit", Call(site.node, [Thing()], {}))
