"""The project's own classes and their instances."""

from collections.abc import Iterator

import libcst as cst

from fitlint import catalog
from fitlint.catalog.entries import Verb
from fitlint.interpreter.language import functions
from fitlint.interpreter.language.names import bind, store
from fitlint.interpreter.libraries import construction, estimators
from fitlint.interpreter.libraries.unseen import call_unseen
from fitlint.interpreter.machine import Call, Machine
from fitlint.interpreter.values import (
    Class,
    Function,
    Imported,
    Instance,
    Learner,
    Scope,
    Super,
    Thing,
    Value,
)
from fitlint.lineage.events import Evaluate, Train

_MODEL_VERBS = (Verb.FIT, Verb.PREDICT, Verb.SCORE)


def define(m: Machine, node: cst.ClassDef) -> bool:
    frame = m.frame
    bases = tuple(m.evaluate(base.value) for base in node.bases)
    outer, scope = frame.scope, Scope(frame.scope)
    kind = Class(m.site(node), node.name.value, bases, scope, tuple(_annotated_names(node)))
    known = len(m.definitions)
    frame.scope = scope
    m.execute(node.body.body)
    frame.scope = outer
    for method in m.definitions[known:]:
        if isinstance(method, Function) and method.closure is scope:
            method.owner, method.closure = kind, outer
    m.definitions.append(kind)
    bind(m, kind.name, kind, node.name)
    return True


def _annotated_names(node: cst.ClassDef) -> Iterator[str]:
    for line in node.body.body:
        first = line.body[0] if isinstance(line, cst.SimpleStatementLine) else line
        if isinstance(first, cst.AnnAssign) and isinstance(first.target, cst.Name):
            yield first.target.value


def ancestors(kind: Class) -> list[Class]:
    """The class and the project's classes that it inherits from, nearest first."""
    found = [kind]
    for each in found:
        found += [base for base in each.bases if isinstance(base, Class) and base not in found]
    return found


def look_up(m: Machine, owner: Instance | Class | Super, name: str) -> Value | None:
    if isinstance(owner, Super):
        line = ancestors(owner.instance.kind)
        kinds = line[line.index(owner.after) + 1 :] if owner.after in line else []
        scopes = [kind.scope for kind in kinds]
    else:
        kind = owner.kind if isinstance(owner, Instance) else owner
        scopes = [owner.scope, *(each.scope for each in ancestors(kind))]
    for scope in scopes:
        if name in scope.variables and (value := m.state.read(scope.variables[name])):
            return value
    return None


def method_of(m: Machine, receiver: Value, name: str) -> Function | None:
    found = look_up(m, receiver, name) if isinstance(receiver, Instance | Class | Super) else None
    return found if isinstance(found, Function) else None


def instantiate(m: Machine, kind: Class, call: Call, is_called: bool = True) -> Instance:
    instance = Instance(kind)
    if initialiser := method_of(m, instance, "__init__"):
        functions.enter(m, initialiser, call.on(instance), is_called)
        return instance
    fields = [name for each in reversed(ancestors(kind)) for name in each.fields]
    for name, value in [*zip(fields, call.arguments, strict=False), *call.keywords.items()]:
        store(m, instance.scope, name, value, call.node)
    if after := method_of(m, instance, "__post_init__"):
        functions.enter(m, after, call.passing(instance), is_called)
    return instance


def call_method(m: Machine, receiver: Instance | Class | Super, name: str, call: Call) -> Value:
    found = look_up(m, receiver, name)
    instance = receiver.instance if isinstance(receiver, Super) else receiver
    if not isinstance(found, Function) or found.owner is None:
        if found is not None and not (isinstance(found, Thing) and name in catalog.VERBS):
            return m.call(found, call)
        if isinstance(instance, Class):
            return call_unseen(m, call)
        return _inherited(m, instance, name, call)
    if "classmethod" in found.decorators:
        kind = instance.kind if isinstance(instance, Instance) else instance
        return functions.enter(m, found, call.on(kind))
    if "staticmethod" in found.decorators or isinstance(instance, Class):
        return functions.enter(m, found, call)

    before = len(m.trace.events)
    result = functions.enter(m, found, call.on(instance))
    is_model = catalog.VERBS.get(name) in _MODEL_VERBS and m.has_method(instance, "predict")
    # A model that is written from scratch, unless it turned out to wrap another one.
    if is_model and not any(isinstance(e, Train | Evaluate) for e in m.trace.events[before:]):
        prediction = estimators.call_method(m, stand_in(m, instance), name, call)
        return result if isinstance(prediction, Learner) else prediction
    return result


def call_instance(m: Machine, instance: Instance, call: Call) -> Value:
    if m.has_method(instance, "__call__"):
        return call_method(m, instance, "__call__", call)
    return estimators.call_directly(m, stand_in(m, instance), call)


def _inherited(m: Machine, instance: Instance, name: str, call: Call) -> Value:
    if name == "fit_transform" and m.has_method(instance, "transform"):
        call_method(m, instance, "fit", call)
        return call_method(m, instance, "transform", call.passing(*call.values[:1]))
    if name == "__init__":
        return Thing()
    result = estimators.call_method(m, stand_in(m, instance), name, call)
    return instance if result is instance.model else result


def stand_in(m: Machine, instance: Instance) -> Learner:
    if instance.model is None:
        bases = (base for kind in ancestors(instance.kind) for base in kind.bases)
        entries = (catalog.entry_of(base.name) for base in bases if isinstance(base, Imported))
        entry = next(filter(None, entries), None)
        instance.model = construction.inherited(instance.kind.name, entry)
    return instance.model
