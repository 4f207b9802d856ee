"""FL102 by hand: the training rows' statistics are kept, and used for the held-out rows too."""

import ast
from collections import defaultdict

from fitlint.fixes import flow, objects, twins
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import name_of, names_in, root_of
from fitlint.fixes.outline import Statement
from fitlint.fixes.program import Program
from fitlint.fixes.refit import HELPER_HAS_OTHER_CALLERS
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.data import Fit
from fitlint.lineage.operations import Effect
from fitlint.rules.leaks import Leak

_NOT_PLAIN = "it is not a plain statistic of one table; keep what it learns from the training rows"


def repair(program: Program, editor: Editor, leak: Leak) -> str:
    outline = program.outline
    names: dict[tuple[Statement, str], str] = {}
    replaced: set[ast.Call] = set()
    for fit in formula_of(program, leak):
        call = outline.call_at(fit.place.site)
        others = program.fits_of(call)
        need(
            not any(f.rows.overlaps(leak.holdout.training) for f in others),
            HELPER_HAS_OTHER_CALLERS,
        )
        twin_calls = _twin_calls(program, call, fit, leak)
        key = (outline.statement_of(twin_calls[0]), ast.unparse(twin_calls[0]))
        if key not in names:
            names[key] = _keep(program, editor, twin_calls, outline.statement_of(call))
        if call not in replaced:
            replaced.add(call)
            statement = outline.statement_of(call)
            if statement.value is call and name_of(statement.target) == names[key]:
                editor.delete(statement)
            else:
                editor.replace(call, names[key])
    return "use the training rows' statistics for both parts"


def formula_of(program: Program, leak: Leak) -> list[Fit]:
    """The statistics of the same rows that are applied together with the reported one."""
    outline = program.outline

    def users(fit: Fit) -> set[tuple[int | None, range]]:
        sites = [event.place.site for event in program.applications(fit)]
        return {program.statement_key(site) for site in sites if site.path == outline.path}

    scaled_reaches = defaultdict(set)
    for step, reach in (entry for data in leak.holdout.data for entry in data.history):
        if step.effect is Effect.SCALE:
            scaled_reaches[step.fit].add(reach)

    statements, reaches = users(leak.fit), scaled_reaches[leak.fit]
    return [
        fit
        for fit in program.fits
        if fit is leak.fit
        or (
            fit.estimator is None
            and fit.rows == leak.fit.rows
            and (scaled_reaches[fit] & reaches or users(fit) & statements)
        )
    ]


def _shape(program: Program, editor: Editor, call: ast.Call) -> str | None:
    """The call without the name of its table."""
    subject = program.subject(call)
    root = subject and root_of(subject)
    if not isinstance(root, ast.Name):
        return None
    tables: dict[ast.AST, str] = {n: "_" for n in ast.walk(call) if name_of(n) == root.id}
    return "".join(editor.rewritten(call, tables).split()).replace('"', "'")


def _twin_calls(program: Program, call: ast.Call, fit: Fit, leak: Leak) -> list[ast.Call]:
    """The same statistic of the training rows, each time that one statement spells it."""
    outline, editor = program.outline, Editor(program.outline)
    shape = need(not fit.grouped and _shape(program, editor, call), _NOT_PLAIN)
    subject, at = program.subject(call) or call, outline.statement_of(call)
    found: dict[ast.Call, Fit] = {}
    for other in program.fits:
        if other.operation == fit.operation and twins.is_on_training_rows(other, leak.holdout):
            twin = outline.find_call(other.place.site)
            if (
                twin
                and not outline.is_deferred(twin)
                and _shape(program, editor, twin) == shape
                and _effects(program, other) & _effects(program, fit)
                and twins.may_be_twins(program, other, fit)
                and twins.pick_alike(outline, program.subject(twin) or twin, subject)
            ):
                found[twin] = other
    spellings = {(outline.statement_of(twin), ast.unparse(twin)) for twin in found}
    need(spellings, "the training rows have no statistic that is taken in the same way")
    need(len(spellings) == 1, "the training rows have several such statistics; pick the right one")
    [(statement, _)] = spellings
    need(
        statement.scope is at.scope and (statement.precedes(at) or statement.block is at.block),
        f"the training statistic, at {outline.where(statement)}, is out of reach here",
    )
    only_fills = _effects(program, fit) == {Effect.IMPUTE}
    from_one_table = all(other.rows.shares_source(fit.rows) for other in found.values())
    if not (
        only_fills or from_one_table or twins.names_its_columns(fit, subject, next(iter(found)))
    ):
        raise Withheld("the two tables may not have the same columns")
    return list(found)


def _effects(program: Program, fit: Fit) -> set[Effect]:
    return {event.step.effect for event in program.applications(fit)}


def _keep(program: Program, editor: Editor, calls: list[ast.Call], user: Statement) -> str:
    """A variable that holds the training statistic, taken before its rows are overwritten."""
    outline, call = program.outline, calls[0]
    statement = outline.statement_of(call)
    name = name_of(statement.target) if statement.value is call else None
    if name and statement.index < user.index and not flow.changer(outline, [name], statement, user):
        return name
    first = min(statement, user, key=lambda each: each.index)
    if first is not statement:
        need(not any(map(first.changes, names_in(call))), "the training rows are not ready yet")
        flow.need_unchanged(outline, names_in(call), first, statement)
    name = editor.new_name(
        objects.name_for_statistic(call, program.subject(call) or call), first.scope
    )
    editor.insert_before(first, [f"{name} = {outline.text(call)}"])
    for each in calls:
        editor.replace(each, name)
    return name
