"""FL103 where columns of a frame are prepared apart and put side by side: the frame is split."""

import ast

from fitlint.fixes import displays, flow, objects, replay, splits
from fitlint.fixes.editing import Editor
from fitlint.fixes.late_fit import MESSAGE
from fitlint.fixes.nodes import calls_in, name_of, names_in, root_of
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.program import Program
from fitlint.fixes.splits import Split
from fitlint.fixes.steps import STACKS, Reader, Step
from fitlint.fixes.withheld import Withheld, need
from fitlint.rules.leaks import Leak

_NOT_FOLLOWED = "the split's input is not made from the columns of one frame alone"


def applies(program: Program, leak: Leak) -> bool:
    return leak.fit.estimator is not None and _stacked_input(program, leak) is not None


def repair(program: Program, editor: Editor, leak: Leak) -> str:
    outline = program.outline
    call = outline.call_at(leak.fit.place.site)
    given, stack = need(_stacked_input(program, leak), _NOT_FOLLOWED)
    split = need(splits.by_function(program, editor, outline.statement_of(given)), _NOT_FOLLOWED)
    # With a target of the same length beside it, the stacking cannot have been of rows.
    need(len(split.inputs) > 1, _NOT_FOLLOWED)
    position = split.inputs.index(given)
    splits.follow_resplits(program, split, position)

    frame = _frame_of(outline, call)
    statements = _makers(program, given, frame.id, split.first)
    need(outline.statement_of(call) in statements, _NOT_FOLLOWED)
    need(not any(frame.id in each.binds for each in statements), _NOT_FOLLOWED)
    flow.need_unchanged(outline, [frame.id], statements[0], split.first)
    steps = _read(program, statements, frame)
    _need_no_other_use(outline, steps, split, given)

    parts = split.parts[position]
    words = ["train", *(part.rpartition("_")[2] if "_" in part else "held" for part in parts[1:])]
    temporaries = {
        name: {
            part: editor.new_name(f"{name}_{word}", split.first.scope)
            for part, word in zip(parts, words, strict=True)
        }
        for step in steps[:-1]
        if not step.only_learns
        for name in step.statement.binds
    }
    need(given.id not in temporaries and given.id in steps[-1].statement.binds, _NOT_FOLLOWED)
    # The split used to turn a sparse matrix into the format that can be indexed.
    is_sparse = outline.dotted(stack.func).startswith("scipy.")
    closing = [f"{part} = {part}.tocsr()" for part in parts if is_sparse]
    editor.replace(given, frame.id)
    replay.move_after_split(
        program, editor, steps, split, parts, temporaries=temporaries, closing=closing
    )
    return MESSAGE


def _stacked_input(program: Program, leak: Leak) -> tuple[ast.Name, ast.Call] | None:
    """An input of the next split that puts arrays side by side."""
    outline = program.outline
    first = outline.statement_of(outline.call_at(leak.fit.place.site))
    later = (splits.split_call(program, each) for each in first.block if each.index > first.index)
    split = next(filter(None, later), None)
    for given in split.args if split else ():
        value = flow.assigned_value(outline, given)
        stacks = [call for call in calls_in(value) if outline.dotted(call.func) in STACKS]
        if isinstance(given, ast.Name) and value in stacks:
            return given, stacks[0]
    return None


def _frame_of(outline: Outline, call: ast.Call) -> ast.Name:
    """The one table that the fit reads. A dictionary looks alike, and cannot be split."""
    nodes = ast.walk(objects.features_of(call))
    found = [n for n in nodes if isinstance(n, ast.Name) and not outline.dotted(n)]
    need(len({node.id for node in found}) == 1, _NOT_FOLLOWED)
    value: ast.expr = found[0]
    while isinstance(root := root_of(value), ast.Name) and not outline.dotted(root):
        origin = flow.definition(outline, root.id, outline.statement_of(root))
        value = need(origin.assignments.get(root.id) if origin else None, _NOT_FOLLOWED)
    need(outline.dotted(root).partition(".")[0] == "pandas", _NOT_FOLLOWED)
    return found[0]


def _makers(program: Program, given: ast.Name, frame: str, split: Statement) -> list[Statement]:
    """The statements that lead from the frame to the split's input, with their fits."""
    outline = program.outline
    found: list[Statement] = []
    pending: list[ast.expr] = [given]
    for expression in pending:
        at = outline.statement_of(expression)
        makers = [
            outline.statement_of(outline.call_at(fit.place.site))
            for call in calls_in(expression)
            for fit in program.fits_applied_by(call)
        ]
        for name in sorted(names_in(expression) - {frame}):
            origin = flow.definition(outline, name, at)
            if origin and _stems_from(outline, origin, frame):
                makers.append(origin)
        for maker in makers:
            if maker not in found:
                value = need(maker.value if maker.block is split.block else None, _NOT_FOLLOWED)
                found.append(maker)
                pending.append(value)
    return sorted(found, key=lambda each: each.index)


def _stems_from(outline: Outline, statement: Statement, frame: str) -> bool:
    origins = [statement]
    for each in origins:
        if frame in each.reads:
            return True
        earlier = (flow.definition(outline, name, each) for name in each.reads)
        origins += [origin for origin in earlier if origin and origin not in origins]
    return False


def _read(program: Program, statements: list[Statement], frame: ast.Name) -> list[Step]:
    reader, steps = Reader(program), []
    for statement in statements:
        step = reader.step(statement, frame) or reader.fit_on_anything(statement, frame)
        if step is None or statement.mutates:
            raise Withheld(
                f"{program.outline.where(statement)} cannot simply be repeated for each part"
            )
        if step.only_learns:
            for call in step.calls:
                displays.need_repeatable(program, objects.features_of(call))
        else:
            reader.results.add(name_of(statement.target) or "")
        steps.append(step)
    return steps


def _need_no_other_use(outline: Outline, steps: list[Step], split: Split, given: ast.Name) -> None:
    moving = [step.statement for step in steps]
    for step in steps:
        for name in sorted(step.learners | step.statement.binds):
            for user in flow.readers(outline, name, step.statement):
                is_later = flow.runs_after(outline, user, step.statement, split.last)
                if user in moving or user.reads[name] == [given]:
                    continue
                if not (is_later and name in step.learners):
                    where = outline.where(user)
                    raise Withheld(f"{where} reads `{name}` as it is before the split")
