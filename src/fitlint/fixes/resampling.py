"""FL105: the original rows are split, and only the training part is resampled."""

import ast

from fitlint.fixes import displays, flow, splits
from fitlint.fixes.editing import Editor
from fitlint.fixes.late_fit import NO_SPLIT
from fitlint.fixes.nodes import constant_of, keyword_of, method_of, name_of, names_in
from fitlint.fixes.outline import Statement
from fitlint.fixes.program import Program
from fitlint.fixes.splits import Split
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.events import CrossValidate
from fitlint.rules.leaks import Cause, Leak

_USE_A_PIPELINE = "make the sampler a step of an `imblearn` pipeline, which resamples each fold"


def repair(program: Program, editor: Editor, leak: Leak) -> str:
    outline = program.outline
    call = outline.call_at(leak.fit.place.site)
    statement = outline.statement_of(call)
    results = [name_of(each) or "" for each in getattr(statement.target, "elts", ())]
    is_plain = statement.value is call and len(call.args) == len(results) == 2 and all(results)
    need(
        is_plain and method_of(call) in ("fit_resample", "fit_sample") and not call.keywords,
        "the rows are not resampled by a plain `X, y = sampler.fit_resample(X, y)`",
    )
    if leak.cause in (Cause.REFIT, Cause.OWN_FIT):
        fits = program.fits_of(call)
        need(all(fit.rows == leak.fit.rows for fit in fits), "this code also runs for other rows")
        if results == [name_of(each) for each in call.args]:
            editor.delete(statement)
        else:
            editor.replace(call, ", ".join(map(outline.text, call.args)))
        return "leave the held-out rows as they are"

    searches = program.trace.of(CrossValidate)
    is_searched = any(leak.fit in search.features.fits for search in searches)
    need(leak.cause is Cause.BEFORE_SPLIT and not is_searched, _USE_A_PIPELINE)
    _move_after_split(program, editor, call, results)
    return "split first, and resample the training rows only"


def _move_after_split(program: Program, editor: Editor, call: ast.Call, results: list[str]) -> None:
    outline, statement = program.outline, program.outline.statement_of(call)
    flow.need_private(outline, statement)
    users = {user: None for name in results for user in flow.readers(outline, name, statement)}
    split = _split_of(program, editor, statement, list(users), results)
    splits.follow_resplits(program, split, 0)
    flow.need_unchanged(outline, statement.reads.keys() | results, statement, split.first)
    sampler = names_in(call.func) - outline.imports.keys()
    for other in flow.between(outline, statement, split.last):
        need(not sampler & other.reads.keys(), f"{outline.where(other)} uses the sampler too")

    for source_node in call.args:
        displays.need_repeatable(program, source_node)
    sources = dict(zip(results, map(outline.text, call.args), strict=True))
    for name, source in sources.items():
        for node in split.first.reads[name]:
            is_argument = isinstance(outline.parents[node], ast.Call | ast.keyword)
            need(is_argument, f"the split uses `{name}` in more than one way")
            editor.replace(node, source)
    keep = False
    for user in users:
        if user is not split.first:
            # With the old names, a count of the classes would no longer show what it says.
            is_spared = not statement.binds & names_in(call) and displays.only_explores(
                program, user
            )
            name = next(each for each in results if each in user.reads)
            need(is_spared, f"{outline.where(user)} reads `{name}` as it is before the split")
            keep = True
            editor.remark("the resampling of all rows stays for what is displayed")

    parts = [need(each[0], NO_SPLIT) for each in split.parts]
    changes: dict[ast.AST, str] = dict(zip(call.args, parts, strict=True))
    line = f"{', '.join(parts)} = {editor.rewritten(call, changes)}"
    lines = [line] if keep else [*editor.cut(statement), line + editor.comment_after(statement)]
    split.follow_with(program, editor, lines)


def _split_of(
    program: Program,
    editor: Editor,
    statement: Statement,
    users: list[Statement],
    results: list[str],
) -> Split:
    for user in users:
        is_near = user.block is statement.block and user.index > statement.index
        if is_near and (split := splits.by_function(program, editor, user)) and split.call:
            is_pair = [name_of(each) for each in split.inputs] == results
            need(is_pair, "the split is not given just the resampled features and target")
            for option in ("test_size", "train_size"):
                size = keyword_of(split.call, option)
                if size and isinstance(
                    constant_of(flow.assigned_value(program.outline, size)), int
                ):
                    raise Withheld(f"`{option}` counts resampled rows")
            return split
    raise Withheld(NO_SPLIT)
