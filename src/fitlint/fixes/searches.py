"""Giving a parameter search a pipeline in place of its model."""

import ast

from fitlint.fixes import displays, flow, objects
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import (
    argument_of,
    has_stars,
    keyword_of,
    method_of,
    name_of,
    names_in,
    receiver_of,
    same,
)
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.program import Program
from fitlint.fixes.withheld import Withheld, need

_GRID_KEYWORDS = {"GridSearchCV": "param_grid", "RandomizedSearchCV": "param_distributions"}
_MODEL_STEP = "model"
_UNCHANGED = ("best_score_", "best_index_", "n_splits_")
_PREDICTING = ("predict", "predict_proba", "decision_function", "score")
_KEYS_UNKNOWN = "the keys of the grid are not written out, so they cannot be renamed"


def wrap(
    program: Program, editor: Editor, call: ast.Call, chain: list[ast.Call], transformers: list[str]
) -> dict[ast.expr, ast.expr]:
    """Returns the prepared data that the fitted search is given, and what it is made from."""
    outline, fitting = program.outline, program.outline.statement_of(call)
    search = flow.assigned_value(outline, receiver_of(call))
    kind = outline.dotted(search.func).rpartition(".")[2] if isinstance(search, ast.Call) else ""
    if not isinstance(search, ast.Call) or kind not in _GRID_KEYWORDS or has_stars(search):
        raise Withheld("the validation rows are not cut by a plain grid or randomized search")
    need(len(call.args) + len(call.keywords) <= 2, "the search passes options on to the model")
    need_plain_scoring(outline, keyword_of(search, "scoring"))
    made = outline.statement_of(search)
    for applying in chain:
        ready = outline.statement_of(applying)
        for name in names_in(receiver_of(applying)) - outline.imports.keys():
            is_there = flow.definition(outline, name, made) is flow.definition(outline, name, ready)
            need(is_there, f"`{name}` is made after the search")

    model = need(argument_of(search, 0, "estimator"), "the model is not a plain argument")
    grid = need(argument_of(search, 1, _GRID_KEYWORDS[kind]), "the grid is not a plain argument")
    _rename_keys(outline, editor, grid)
    quote = "'" if "'" in outline.text(flow.assigned_value(outline, grid)) else '"'
    labels = [objects.name_for_object(program.fits_applied_by(each)[-1].label) for each in chain]
    need(len({*labels, _MODEL_STEP}) > len(labels), "two steps would have one name")
    pairs = zip([*labels, _MODEL_STEP], [*transformers, outline.text(model)], strict=True)
    steps = ", ".join(f"({quote}{label}{quote}, {step})" for label, step in pairs)
    editor.replace(model, f"{editor.pipeline_function('Pipeline', made)}([{steps}])")
    editor.remark(f"the keys of the grid gain the prefix `{_MODEL_STEP}__`")

    need(fitting.value is call, "the fitted search is used in the same statement")
    holders = {(name, made) for name in made.binds} | {(name, fitting) for name in fitting.binds}
    need(holders and all(name_of(each.target) for _, each in holders), "the search has no name")
    replaced: dict[ast.expr, ast.expr] = {}
    for name, origin in sorted(holders, key=lambda pair: pair[0]):
        flow.need_private(outline, origin)
        for user in flow.readers(outline, name, origin):
            if user is not fitting:
                replaced |= _raw_inputs(program, user, name, chain)
    return replaced


def is_search(outline: Outline, model: ast.expr) -> bool:
    value = flow.assigned_value(outline, model)
    return isinstance(value, ast.Call) and outline.dotted(value.func).endswith("SearchCV")


def need_plain_scoring(outline: Outline, scoring: ast.expr | None) -> None:
    """A function of the user's own is handed the model and the features, and both change."""
    value = scoring and flow.assigned_value(outline, scoring)
    for each in filter(None, value.values if isinstance(value, ast.Dict) else [value]):
        is_defined = any(name_of(each) in function.binds for function in outline.definitions)
        is_own = is_defined or isinstance(flow.assigned_value(outline, each), ast.Lambda)
        need(not is_own, "the scoring function may expect the bare model")


def _rename_keys(outline: Outline, editor: Editor, grid: ast.expr) -> None:
    value = flow.assigned_value(outline, grid)
    if isinstance(grid, ast.Name) and value is not grid:
        users = flow.readers(outline, grid.id, outline.statement_of(value))
        need(users == [outline.statement_of(grid)], f"other code uses the grid `{grid.id}` too")
    for each in value.elts if isinstance(value, ast.List) else [value]:
        if isinstance(each, ast.Call) and name_of(each.func) == "dict" and not each.args:
            need(not has_stars(each), _KEYS_UNKNOWN)
            starts = [(outline.span(keyword), 0) for keyword in each.keywords]
        elif isinstance(each, ast.Dict):
            keys = [k for k in each.keys if k and outline.text(k)[1:-1] == getattr(k, "value", 0)]
            need(len(keys) == len(each.keys), _KEYS_UNKNOWN)
            starts = [(outline.span(key), 1) for key in keys]
        else:
            raise Withheld(_KEYS_UNKNOWN)
        for span, quotes in starts:
            column = span.column + quotes
            point = span._replace(column=column, end_row=span.row, end_column=column)
            editor.replace_span(outline.statement_of(each), point, f"{_MODEL_STEP}__")


def _raw_inputs(
    program: Program, user: Statement, name: str, chain: list[ast.Call]
) -> dict[ast.expr, ast.expr]:
    """The search now prepares its own input, and holds a pipeline where it held a model."""
    outline = program.outline
    reason = f"{outline.where(user)} expects `{name}` to hold the bare model"
    need(not user.opaque, reason)
    replaced = {}
    for node in user.reads[name]:
        member = outline.parents[node]
        attribute, outer = getattr(member, "attr", None), outline.parents.get(member)
        is_shown = isinstance(member, ast.Attribute) and displays.shows_anything(outline, member)
        if attribute in _UNCHANGED or is_shown:
            continue
        if not (isinstance(outer, ast.Call) and method_of(outer) in _PREDICTING):
            raise Withheld(reason)
        prepared = objects.features_of(outer)
        replaced[prepared] = _unprepared(program, prepared, chain, reason)
    return replaced


def _unprepared(program: Program, node: ast.expr, chain: list[ast.Call], reason: str) -> ast.expr:
    outline = program.outline
    for applying in reversed(chain):
        value = flow.assigned_value(outline, node)
        if not (isinstance(value, ast.Call) and same(receiver_of(value), receiver_of(applying))):
            raise Withheld(reason)
        need(program.fits_applied_by(value) == program.fits_applied_by(applying), reason)
        node = objects.features_of(value)
    return node
