"""FL102: the held-out rows go through the training transformer, and the second one goes."""

import ast

from fitlint.fixes import flow, objects, twins
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import method_of, name_of, names_in, receiver_of, same, spine
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.own_statistics import formula_of
from fitlint.fixes.program import Program, owner_of
from fitlint.fixes.refit import HELPER_HAS_OTHER_CALLERS
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.data import Fit
from fitlint.lineage.events import Train
from fitlint.lineage.places import compatible
from fitlint.rules.leaks import Leak

_FITTING = (*objects.FIT_ONLY, "fit_transform")
_DIFFERENT_PARAMETERS = "the two transformers have different parameters; choose one for both parts"


def repair(program: Program, editor: Editor, leak: Leak) -> str:
    outline = program.outline
    call = outline.call_at(leak.fit.place.site)
    fits = program.fits_of(call)
    need(not any(f.rows.overlaps(leak.holdout.training) for f in fits), HELPER_HAS_OTHER_CALLERS)
    twin = _twin(program, call, leak)
    training_call = outline.call_at(twin.place.site)
    first, second = outline.statement_of(training_call), outline.statement_of(call)
    runs_first = first.precedes(second) or (first is second and not first.binds & names_in(call))
    is_pair = first is second and isinstance(first.value, ast.Tuple)
    need(
        (runs_first or is_pair) and first.scope is second.scope,
        f"the training transformer, at {outline.where(first)}, is out of reach here; pass it in",
    )
    if leak.fit.estimator is None:
        need(len(formula_of(program, leak)) == 1, "another scaling without an object goes with it")
        name = _replace_functions(program, editor, training_call, call, twin)
    else:
        program.need_transform(editor, fits)
        twins.need_same_labels(outline, *map(objects.features_of, (training_call, call)))
        made_first, made_second = (_constructor(outline, each) for each in (twin, leak.fit))
        need(_are_built_alike(outline, made_first, made_second), _DIFFERENT_PARAMETERS)
        _need_as_built(outline, made_first, first)
        _need_as_built(outline, made_second, second)
        name = _name_of_first(outline, editor, training_call, made_first, made_second, second)
        _replace_second(outline, editor, call, made_second, name, first)
    return f"use `{name}`, which is fitted on the training rows"


def _twin(program: Program, call: ast.Call, leak: Leak) -> Fit:
    """The one fit on the training rows that this one repeats, and that is still in force."""
    outline, fit = program.outline, leak.fit
    earlier = [
        other
        for other in program.fits[: program.fits.index(fit)]
        if other.operation.name == fit.operation.name
        and compatible(other.place.conditions, fit.place.conditions)
    ]
    kin = [other for other in earlier if twins.is_on_training_rows(other, leak.holdout)]
    need(kin, "nothing of this kind has been fitted on the training rows by this point")
    need(any(other.is_like(fit) for other in kin), _DIFFERENT_PARAMETERS)
    found = [
        other
        for other in kin
        if twins.may_be_twins(program, other, fit)
        and twins.pick_alike(
            outline,
            objects.features_of(outline.call_at(other.place.site)),
            objects.features_of(call),
        )
    ]
    if len({other.place for other in found}) > 1:
        # A loop that is followed round by round leaves one fit for each round at one place.
        raise Withheld("several transformers are fitted on the training rows; pick the right one")
    twin = need(found, "no training transformer is known to be fitted on the same columns")[-1]
    since = program.fits[program.fits.index(twin) + 1 : program.fits.index(fit)]
    if twin.estimator and any(other.estimator is twin.estimator for other in since):
        raise Withheld(f"`{twin.label}` has since been fitted on other data; keep one for each")
    return twin


def _constructor(outline: Outline, fit: Fit) -> ast.Call:
    owner = owner_of(fit)
    place = need(owner.place if owner else None, "the transformer is made out of sight")
    return outline.call_at(place.site)


def _are_built_alike(outline: Outline, first: ast.Call, second: ast.Call) -> bool:
    def spelling(call: ast.Call) -> tuple[list[str], set[str]]:
        return list(map(ast.unparse, call.args)), set(map(ast.unparse, call.keywords))

    earlier, later = sorted(map(outline.statement_of, (first, second)), key=lambda each: each.index)
    variables = names_in(first) - outline.imports.keys()
    return spelling(first) == spelling(second) and not flow.changer(
        outline, variables, earlier, later
    )


def _need_as_built(outline: Outline, constructor: ast.Call, fitting: Statement) -> None:
    """`set_params`, or an assignment to an attribute, overrides what the constructor says."""
    origin = outline.statement_of(constructor)
    for other in flow.between(outline, origin, fitting):
        if changed := sorted(origin.binds & other.mutates):
            raise Withheld(f"{outline.where(other)} may change the parameters of `{changed[0]}`")


def _name_of_first(
    outline: Outline,
    editor: Editor,
    call: ast.Call,
    constructor: ast.Call,
    second_constructor: ast.Call,
    at: Statement,
) -> str:
    statement, receiver = outline.statement_of(call), receiver_of(call)
    holder = receiver
    if receiver is constructor:
        is_kept = method_of(call) == "fit" and statement.value is call and statement.target
        if not (is_kept and statement.target):
            kind = ast.unparse(constructor.func).rpartition(".")[2]
            name = editor.new_name(objects.name_for_object(kind), statement.scope)
            editor.insert_before(statement, [f"{name} = {outline.text(constructor)}"])
            editor.replace(constructor, name)
            return name
        holder = statement.target
    is_reference = all(isinstance(each, ast.Name | ast.Attribute) for each in spine(holder))
    need(is_reference, "the training transformer is not kept in a variable")
    remade = outline.statement_of(second_constructor)
    replaces_first = remade.target is not None and same(remade.target, holder)
    flow.need_unchanged(outline, names_in(holder), statement, at, [remade] * replaces_first)
    if remade is not at and holder is receiver:
        need(not statement.binds & names_in(holder), "the training transformer is overwritten")
    return outline.text(holder)


def _replace_second(
    outline: Outline,
    editor: Editor,
    call: ast.Call,
    constructor: ast.Call,
    name: str,
    training: Statement,
) -> None:
    statement, receiver, method = outline.statement_of(call), receiver_of(call), method_of(call)
    need(method in _FITTING, "the call is neither `fit` nor `fit_transform`")
    origin = outline.statement_of(constructor)
    is_alone = method != "fit_transform" and statement.value is call
    variable = name_of(statement.target if receiver is constructor and is_alone else receiver)
    if receiver is not constructor or (is_alone and statement.target):
        holds_it = origin is statement or (
            origin.value is constructor
            and flow.definition(outline, variable or "", statement) is origin
        )
        is_rebound = is_alone and statement.target and name_of(statement.target) != variable
        reason = "the second transformer is not kept in one plain variable"
        variable = need(variable if holds_it and not is_rebound else None, reason)
        flow.need_private(outline, origin)
        _redirect(outline, editor, variable, name, origin, statement, training)

    if is_alone:
        editor.delete(statement)
    elif method == "fit_transform":
        editor.replace(receiver, name)
        objects.turn_into_transform(outline, editor, call)
    else:
        editor.replace(call, name)


def _redirect(
    outline: Outline,
    editor: Editor,
    variable: str,
    name: str,
    origin: Statement,
    fitting: Statement,
    training: Statement,
) -> None:
    """Points the users of the second fit at the first, and removes the object if none remain."""
    remaining = [
        each for each in flow.readers(outline, variable, origin) if each.index < fitting.index
    ]
    users = flow.readers(outline, variable, fitting)
    for position, user in enumerate(users):
        if user is fitting:
            continue
        uses = [outline.parents[node] for node in user.reads[variable]]
        if user.opaque or not fitting.precedes(user) or user.scope is not fitting.scope:
            raise Withheld(f"{outline.where(user)} may use `{variable}` too")
        if any(getattr(use, "attr", None) in _FITTING for use in uses):
            need(user.block is fitting.block, f"{outline.where(user)} may fit `{variable}` again")
            remaining += users[position:]
            break
        flow.need_unchanged(outline, {name.partition(".")[0]}, training, user, [origin, fitting])
        if variable != name:
            refitted = (
                each
                for each in flow.between(outline, fitting, user)
                for node in each.reads.get(name, ())
                if getattr(outline.parents[node], "attr", None) in _FITTING
            )
            need(not any(refitted), f"`{name}` is fitted again before {outline.where(user)}")
            for node in user.reads[variable]:
                editor.replace(node, name)
    if variable == name and remaining:
        raise Withheld(f"{outline.where(remaining[0])} uses the second `{variable}` too")
    if not remaining and origin is not fitting:
        editor.delete(origin)


def _replace_functions(
    program: Program, editor: Editor, training_call: ast.Call, call: ast.Call, twin: Fit
) -> str:
    """`scale(train)` and `scale(test)` become two calls on one scaler."""
    outline = program.outline
    kind = need(objects.class_for_function(outline, call), "the function keeps no fit to use again")
    need(objects.class_for_function(outline, training_call) == kind, _DIFFERENT_PARAMETERS)
    need_table(program, twin)
    statement = outline.statement_of(training_call)
    constructor = objects.constructor_for_function(
        outline, editor, [training_call, call], kind, statement
    )
    name = editor.new_name("scaler", statement.scope)
    editor.insert_before(statement, [f"{name} = {constructor}"])
    editor.replace(training_call.func, f"{name}.fit_transform")
    editor.replace(call.func, f"{name}.transform")
    return name


def need_table(program: Program, fit: Fit) -> None:
    """The functions take a single column too, and the classes do not."""
    is_features = any(fit in event.features.fits for event in program.trace.of(Train))
    reason = "the data may be a single column, which a scaler object takes only as a table"
    need(is_features and fit.input.column is None and fit.input.width != 1, reason)
