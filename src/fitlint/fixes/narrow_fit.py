"""FL103 where each part is already transformed by itself: only the fit's rows are wrong."""

import ast

from fitlint.fixes import assumptions, flow, objects, splits, twins
from fitlint.fixes.editing import Editor
from fitlint.fixes.late_fit import learning_calls
from fitlint.fixes.nodes import method_of, names_in, root_of, same
from fitlint.fixes.outline import Statement
from fitlint.fixes.program import Program
from fitlint.fixes.steps import Reader
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.events import Transform
from fitlint.rules.leaks import Leak

_UNCLEAR = "it is not clear which variable holds just the training rows"


def applies(program: Program, leak: Leak) -> bool:
    events = program.applications(leak.fit)
    return bool(events) and not any(event.input.rows.covers(leak.fit.rows) for event in events)


def repair(program: Program, editor: Editor, leak: Leak) -> str:
    training = _training_application(program, leak)
    calls = learning_calls(program, leak)
    for call in calls:
        sites = {fit.place for fit in program.fits_of(call)}
        need(len(sites) == 1, "this code also runs for other rows; fit outside it")
    if leak.fit.estimator:
        _narrow_object(program, editor, calls[0], leak, training)
    else:
        _narrow_statistics(program, editor, calls, leak, training)
    return "fit on the training rows alone"


def _training_application(program: Program, leak: Leak) -> Transform:
    """The one use of the fit on rows that nothing holds out."""
    held = [
        holdout.held
        for holdout in program.holdouts
        if not holdout.is_folded and any(leak.fit in data.fits for data in holdout.data)
    ]
    found = {
        event.place.site: event
        for event in program.applications(leak.fit)
        if event.input.rows.overlaps(leak.holdout.training)
        and not any(map(event.input.rows.overlaps, held))
    }
    need(len(found) == 1 or (found and not leak.fit.estimator), _UNCLEAR)
    return next(iter(found.values()))


def _narrow_object(
    program: Program, editor: Editor, call: ast.Call, leak: Leak, training: Transform
) -> None:
    outline = program.outline
    use = outline.call_at(training.place.site)
    rows = objects.features_of(use)
    here, there = outline.statement_of(call), outline.statement_of(use)
    need(method_of(call) in objects.FIT_ONLY and here.precedes(there), _UNCLEAR)
    need(here.scope is there.scope and here.loops == there.loops, _UNCLEAR)
    program.need_transform(editor, program.fits_of(call))
    assumptions.need_free_width(outline, program.fits_of(call), here)
    is_ready = not flow.changer(outline, names_in(rows), here, there)
    arguments = twins.training_arguments(program, leak, call, rows, here if is_ready else there)
    narrowed = f"{outline.text(call.func)}({arguments})"
    if is_ready:
        editor.replace(call, narrowed)
        return
    holders = here.binds or names_in(root_of(call))
    flow.need_unchanged(outline, names_in(call.func), here, there)
    _move_before(
        program, editor, here, there, holders, editor.rewritten(here.node, {call: narrowed})
    )


def _move_before(
    program: Program,
    editor: Editor,
    here: Statement,
    there: Statement,
    holders: set[str],
    text: str,
) -> None:
    """The training rows do not exist yet, so the fit waits until they do."""
    outline = program.outline
    need(here.block is there.block, "the training rows are prepared in another block")
    for other in flow.between(outline, here, there):
        if used := sorted(holders & (other.reads.keys() | other.binds)):
            raise Withheld(f"{outline.where(other)} uses `{used[0]}` before the training rows do")
    editor.insert_before(there, [*editor.cut(here), text + editor.comment_after(here)])


def _part_of(
    program: Program, editor: Editor, whole: ast.expr, at: Statement
) -> tuple[Statement, str]:
    """The split that cuts `whole`, and the variable that still holds its training part at `at`."""
    outline, origin = program.outline, program.outline.statement_of(whole)
    for statement in reversed(outline.statements[: at.index]):
        if statement.target and statement.precedes(at) and splits.split_call(program, statement):
            split = need(splits.by_function(program, editor, statement), _UNCLEAR)
            part = split.training_part(whole)
            if part and statement.scope is at.scope:
                earlier, later = sorted((origin, statement), key=lambda each: each.index)
                flow.need_unchanged(outline, names_in(whole), earlier, later)
                flow.need_unchanged(outline, [part], statement, at)
                return statement, part
    raise Withheld(_UNCLEAR)


def _narrow_statistics(
    program: Program, editor: Editor, calls: list[ast.Call], leak: Leak, training: Transform
) -> None:
    outline = program.outline
    first = outline.statement_of(calls[0])
    table = root_of(need(program.subject(calls[0]), _UNCLEAR))
    split, part = _part_of(program, editor, table, first)
    cuts = {selection for each in training.input.rows.parts for selection in each.sides}
    own = {selection for each in leak.fit.rows.parts for selection in each.sides}
    need(len(cuts - own) == 1 and split.block is first.block, _UNCLEAR)

    spellings: dict[str, list[ast.Call]] = {}
    for fit in program.fits:
        if fit.estimator is None and fit.rows == leak.fit.rows:
            twin = outline.find_call(fit.place.site)
            if twin and any(same(twin, call) for call in calls):
                spellings.setdefault(ast.unparse(twin), []).append(twin)
    for call, *repeats in spellings.values():
        subject = need(program.subject(call), _UNCLEAR)
        step = Reader(program).expression(subject, table)
        need(step and not step.calls and not step.statistics, _UNCLEAR)
        statement = outline.statement_of(call)
        need(all(outline.statement_of(c).block is first.block for c in (call, *repeats)), _UNCLEAR)
        flow.need_unchanged(outline, [part], split, statement)
        if not repeats and statement.value is call:
            editor.replace(root_of(subject), part)
            continue
        last = outline.statement_of([call, *repeats][-1])
        flow.need_unchanged(outline, names_in(call), first, last)
        name = editor.new_name(objects.name_for_statistic(call, subject), first.scope)
        value = editor.rewritten(call, {root_of(subject): part})
        editor.insert_before(statement, [f"{name} = {value}"])
        for each in dict.fromkeys([call, *repeats]):
            editor.replace(each, name)
