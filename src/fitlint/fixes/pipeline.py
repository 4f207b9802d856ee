"""FL104: the step joins the model in a pipeline, which is fitted anew for each fold."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from fitlint.fixes import displays, flow, objects, searches
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import (
    argument_of,
    arguments_of,
    has_stars,
    method_of,
    names_in,
    receiver_of,
    same,
)
from fitlint.fixes.outline import Statement
from fitlint.fixes.program import Program
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.data import Fit
from fitlint.lineage.events import CrossValidate
from fitlint.lineage.operations import Learning
from fitlint.rules.leaks import Leak

_FUNCTIONS = ("cross_val_score", "cross_val_predict", "cross_validate", "permutation_test_score")
_COMPATIBLE = ("sklearn", "category_encoders")
_OPTIONS_FOR_THE_MODEL = ("fit_params", "params", "return_estimator")
_RUNS_AGAIN = "this code also runs for other rows; give each caller a pipeline"


class Chain(NamedTuple):
    """The transformers between a table and the features that are cross-validated."""

    source: ast.expr
    calls: list[ast.Call]
    """In the order in which they are applied."""


def repair(program: Program, editor: Editor, leak: Leak) -> str:
    outline, fit = program.outline, leak.fit
    need(fit.estimator, "a pipeline needs a transformer object in place of this")
    fitting = outline.call_at(fit.place.site)
    need(len({each.place for each in program.fits_of(fitting)}) == 1, _RUNS_AGAIN)
    events = [event for event in program.trace.of(CrossValidate) if fit in event.features.fits]
    need(
        events and isinstance(leak.holdout.use, CrossValidate),
        "it is not the features of a library's cross-validation; fit inside the loop over folds",
    )
    calls = list(dict.fromkeys(outline.call_at(event.place.site) for event in events))
    chains = {call: _chain(program, _features(program, call), leak) for call in calls}
    sources = {_features(program, call): chain.source for call, chain in chains.items()}
    for call, chain in chains.items():
        transformers = [_transformer(program, editor, each, call) for each in chain.calls]
        if method_of(call) == "fit":
            sources |= searches.wrap(program, editor, call, chain.calls, transformers)
        else:
            _wrap_model(program, editor, call, transformers)

    gone = _remove_unused(program, editor, sources)
    for prepared, source in sources.items():
        editor.replace(prepared, outline.text(source))
        start, end = outline.statement_of(source), outline.statement_of(prepared)
        if start is not end:
            displays.need_repeatable(program, source)
            if start not in gone and (clash := sorted(start.binds & names_in(source))):
                raise Withheld(f"other code needs `{clash[0]}` as it is prepared")
            flow.need_unchanged(outline, names_in(source), start, end, gone)
    return "cross-validate a pipeline that starts with this step"


def _features(program: Program, call: ast.Call) -> ast.expr:
    if method_of(call) == "fit":
        return objects.features_of(call)
    dotted = program.outline.dotted(call.func)
    is_known = dotted.startswith("sklearn.") and dotted.rpartition(".")[2] in _FUNCTIONS
    features = argument_of(call, 1, "X") if is_known and not has_stars(call) else None
    return need(features, "the folds are not cut by one of scikit-learn's plain functions")


def _chain(program: Program, features: ast.expr, leak: Leak) -> Chain:
    """Walks back from the features to the reported fit."""
    outline, calls = program.outline, list[ast.Call]()
    at = outline.statement_of(features)
    first = {outline.find_call(event.place.site) for event in program.applications(leak.fit)}
    while not calls or calls[0] not in first:
        value = flow.assigned_value(outline, features)
        if not (isinstance(value, ast.Call) and program.applies_transformer(value)):
            raise Withheld(f"the features at {outline.where(at)} are not just the step's result")
        calls.insert(0, value)
        features = objects.features_of(value)
    return Chain(features, calls)


def _transformer(program: Program, editor: Editor, applying: ast.Call, user: ast.Call) -> str:
    """The object behind a call, as it can be spelled where the model is cross-validated."""
    outline = program.outline
    holder = receiver_of(applying)
    if isinstance(holder, ast.Call) and method_of(holder) == "fit":
        holder = receiver_of(holder)
    fits = program.fits_applied_by(applying)
    program.need_transform(editor, fits)
    for fit in fits:
        fitting = outline.call_at(fit.place.site)
        kind = fit.estimator.kind if fit.estimator else ""
        need(_fits_in_pipeline(program, fit), f"`{kind}` may not work in a pipeline")
        is_same = same(objects.features_of(fitting), objects.features_of(applying))
        need(is_same, "the step is fitted on other rows than are cross-validated")
        targets = arguments_of(fitting)[1:]
        given = argument_of(user, 1 if method_of(user) == "fit" else 2, "y")
        if targets and (len(targets) > 1 or fit.operation.learning is Learning.TARGET):
            is_alike = len(targets) == 1 and given and same(targets[0], given)
            need(is_alike, "the step is fitted on another target than the model")
    start, end = outline.statement_of(applying), outline.statement_of(user)
    flow.need_unchanged(outline, names_in(holder), start, end)
    return outline.text(holder)


def _fits_in_pipeline(program: Program, fit: Fit) -> bool:
    place = fit.estimator.place if fit.estimator else None
    constructor = program.outline.find_call(place.site) if place else None
    dotted = program.outline.dotted(constructor.func) if constructor else ""
    return dotted.partition(".")[0] in _COMPATIBLE and "Label" not in dotted


def _wrap_model(program: Program, editor: Editor, call: ast.Call, transformers: list[str]) -> None:
    outline = program.outline
    for keyword in call.keywords:
        need(keyword.arg not in _OPTIONS_FOR_THE_MODEL, f"`{keyword.arg}` expects the bare model")
    model = need(argument_of(call, 0, "estimator"), "the model is not a plain argument")
    searches.need_plain_scoring(outline, argument_of(call, 4, "scoring"))
    need(not searches.is_search(outline, model), "the model is a search; give that the pipeline")
    if isinstance(model, ast.Call) and outline.dotted(model.func).endswith(".make_pipeline"):
        first = need(next(iter(model.args), None), "the pipeline has no steps")
        editor.replace(first, f"{', '.join(transformers)}, {outline.text(first)}")
        return
    maker = editor.pipeline_function("make_pipeline", outline.statement_of(call))
    editor.replace(model, f"{maker}({', '.join(transformers)}, {outline.text(model)})")


def _remove_unused(
    program: Program, editor: Editor, sources: dict[ast.expr, ast.expr]
) -> list[Statement]:
    """Deletes the statements whose results only the cross-validations needed."""
    outline = program.outline
    replaced = {node for prepared in sources for node in ast.walk(prepared)}
    calls = {call for pair in sources.items() for call in _calls_between(program, *pair)}
    fittings = {outline.call_at(f.place.site) for c in calls for f in program.fits_applied_by(c)}
    candidates = {outline.statement_of(call) for call in (calls | fittings) - replaced}
    gone: list[Statement] = []
    for statement in sorted(candidates, key=lambda each: -each.index):
        value = statement.value
        is_step = value in calls | fittings and not (method_of(value) == "fit" and statement.target)
        if not (is_step and isinstance(value, ast.Call)):
            continue  # It does more, or gives the object its name.
        holders = names_in(receiver_of(value)) if value in fittings else set()
        needed = [
            user
            for name in statement.binds | (holders - outline.imports.keys())
            for user in flow.readers(outline, name, statement)
            if user not in gone and (user.opaque or not replaced.issuperset(user.reads[name]))
        ]
        if needed:
            editor.remark("the fit on all rows stays for the other code that uses it")
        else:
            flow.need_private(outline, statement)
            editor.delete(statement)
            gone.append(statement)
    # A fit inside a replaced expression has gone with it.
    for call in fittings & replaced:
        for name in names_in(receiver_of(call)) - outline.imports.keys():
            users = flow.readers(outline, name, outline.statement_of(call))
            need(not users, f"other code needs `{name}` to be fitted")
    return gone


def _calls_between(program: Program, prepared: ast.expr, source: ast.expr) -> Iterator[ast.Call]:
    while prepared is not source:
        call = flow.assigned_value(program.outline, prepared)
        assert isinstance(call, ast.Call)
        yield call
        prepared = objects.features_of(call)
