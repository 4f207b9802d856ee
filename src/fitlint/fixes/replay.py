"""Writes steps out again after a split: learning on the training part, and applied to each."""

import ast
from collections.abc import Iterable, Mapping

from fitlint.fixes import assumptions, flow, objects
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import (
    arguments_of,
    is_in_place,
    method_of,
    name_of,
    names_in,
    receiver_of,
    same,
)
from fitlint.fixes.outline import Statement
from fitlint.fixes.program import Program
from fitlint.fixes.second_fit import need_table
from fitlint.fixes.splits import Split
from fitlint.fixes.steps import Step
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.events import CrossValidate
from fitlint.lineage.operations import Learning

_Temporaries = Mapping[str, Mapping[str, str]]
"""For a variable that holds an intermediate result: its new name for each part."""

_DEPENDS_ON_TABLE = "the transformer's parameters depend on the whole table"


def move_after_split(
    program: Program,
    editor: Editor,
    steps: list[Step],
    split: Split,
    parts: list[str],
    *,
    keep: bool = False,
    is_renumbered: bool = False,
    temporaries: _Temporaries | None = None,
    closing: Iterable[str] = (),
) -> None:
    """With `keep`, the statements also stay where they are."""
    outline, lines = program.outline, []
    moved = [each for step in steps for each in (step.statement, step.loop) if each]
    for step in steps:
        _need_movable(program, step, split, moved)
        fits = [fit for call in step.calls for fit in program.fits_of(call)]
        assumptions.need_free_width(outline, fits, step.statement, parts)
        may_relabel = step.frames and not is_renumbered
        if may_relabel and (user := assumptions.use_of_labels(outline, parts, split.last)):
            raise Withheld(f"{outline.where(user)} uses the row labels, which would change")
        if not keep:
            _need_no_other_name(program, step, split, moved)
        original = step.loop or step.statement
        is_removed = not keep and original is not split.first
        if is_removed:
            lines += editor.cut(original, [each.loop or each.statement for each in steps])
        body = _Writer(program, editor, step, split, temporaries or {}).lines(
            parts, with_comment=is_removed
        )
        if step.loop:
            lines += _inside_loop(program, step.loop, step.statement, body)
        else:
            lines += body
        if step.statement is not split.first:
            flow.need_private(outline, step.statement)
    split.follow_with(program, editor, [*lines, *closing])


def _need_movable(program: Program, step: Step, split: Split, moved: list[Statement]) -> None:
    outline, statement = program.outline, step.statement
    tables = {
        n for node in ast.walk(statement.node) if same(node, step.table) for n in names_in(node)
    }
    if statement is not split.first:
        settings = (
            statement.reads.keys() | (step.loop.reads.keys() if step.loop else set())
        ) - tables
        settings -= step.loop.binds if step.loop else set()
        targets = {name for each in split.inputs for name in names_in(each)}
        flow.need_unchanged(outline, settings, step.loop or statement, split.last, moved)
        if clash := sorted((settings - targets) & split.last.binds):
            raise Withheld(f"the split overwrites `{clash[0]}`, which the step needs")
    fits = [fit for call in step.calls for fit in program.fits_of(call)]
    if any(fit.estimator and fit.estimator.parameters.get("copy") is False for fit in fits):
        raise Withheld("with `copy=False`, the step also changes the table that it is given")
    if not isinstance(split.last.node, ast.Return):
        _need_last_split(program, step, split)
    for search in program.trace.of(CrossValidate):
        if any(f.operation.learning is Learning.TARGET and f in search.features.fits for f in fits):
            raise Withheld("its result is cross-validated too; make it a step of a `Pipeline`")


def _need_no_other_name(program: Program, step: Step, split: Split, moved: list[Statement]) -> None:
    """Before the split, the object is now unfitted, also for a pipeline or a list that holds it."""
    outline = program.outline
    fits = [fit for call in step.calls for fit in program.fits_of(call)]
    names = {fit.estimator.label for fit in fits if fit.estimator and fit.estimator.name}
    for earlier in outline.statements[: step.statement.index]:
        nodes = [node for name in step.learners for node in earlier.reads.get(name, ())]
        if any(not isinstance(outline.parents[node], ast.Attribute) for node in nodes):
            names |= earlier.binds | earlier.mutates
    for other in flow.between(outline, step.statement, split.last):
        if other not in moved and (used := sorted((names - step.learners) & other.reads.keys())):
            raise Withheld(f"{outline.where(other)} uses `{used[0]}` before the split")


def _need_last_split(program: Program, step: Step, split: Split) -> None:
    """A later cut of the training part would leave the moved step leaking still."""
    end = program.outline.span(split.last.node)
    fits = {fit for call in (*step.calls, *step.statistics) for fit in program.fits_of(call)}
    for holdout in program.holdouts:
        if holdout.is_folded or not any(fits.intersection(data.fits) for data in holdout.data):
            continue
        is_one_table = holdout.held.shares_source(holdout.training)
        cut = holdout.cut_site.span() if holdout.cut_site and is_one_table else end
        if cut.path == end.path and (cut.cell or 0, cut.row) > (end.cell or 0, end.end_row):
            raise Withheld("more rows are held out further on; fit after the last split")


def _inside_loop(
    program: Program, loop: Statement, statement: Statement, body: list[str]
) -> list[str]:
    outer, inner = (program.outline.span(each.node) for each in (loop, statement))
    lines = loop.cell.cell.lines
    need(inner.row > outer.row, "the loop's body needs a line to itself")
    indent = lines[inner.row - 1][outer.column - 1 : inner.column - 1]
    header = "\n".join(lines[outer.row - 1 : inner.row - 1])[outer.column - 1 :]
    return [header, *(indent + line for line in body)]


class _Writer:
    def __init__(
        self, program: Program, editor: Editor, step: Step, split: Split, temporaries: _Temporaries
    ) -> None:
        self._temporaries = temporaries
        self._program = program
        self._outline = program.outline
        self._editor = editor
        self._step = step
        self._split = split
        self._prelude: list[str] = []
        self._names: dict[ast.AST, str] = {}
        """For the objects and statistics that had none."""

    def lines(self, parts: list[str], *, with_comment: bool) -> list[str]:
        step, editor = self._step, self._editor
        need(parts[0], "the training part of this table is not known")
        for call in step.calls:
            self._program.need_transform(editor, self._program.fits_of(call))
        if step.only_learns:
            parts = parts[:1]
        else:
            self._name_objects()
            self._name_statistics(parts[0])
        lines = [self._line(part, is_training=part is parts[0]) for part in parts]
        if with_comment:
            lines[0] += editor.comment_after(step.statement)
        return [*self._prelude, *lines]

    def _name_objects(self) -> None:
        outline, editor = self._outline, self._editor
        for call in self._step.calls:
            receiver = receiver_of(call)
            if kind := objects.class_for_function(outline, call):
                for fit in self._program.fits_of(call):
                    need_table(self._program, fit)
                is_gone = editor.is_deleted(self._step.statement)
                constructor = objects.constructor_for_function(
                    outline, editor, [call], kind, self._step.statement, is_gone=is_gone
                )
            elif isinstance(receiver, ast.Call) and method_of(receiver) != "fit":
                kind, constructor = ast.unparse(receiver.func), outline.text(receiver)
                need(not names_in(receiver) & names_in(self._step.table), _DEPENDS_ON_TABLE)
            else:
                continue
            wish = objects.name_for_object(kind.rpartition(".")[2])
            self._names[call] = editor.new_name(wish, self._step.statement.scope)
            self._prelude.append(f"{self._names[call]} = {constructor}")

    def _name_statistics(self, training: str) -> None:
        by_spelling: dict[str, str] = {}
        for call in self._step.statistics:
            spelling = ast.unparse(call)
            if spelling not in by_spelling:
                wish = objects.name_for_statistic(call, self._program.subject(call) or call)
                by_spelling[spelling] = name = self._editor.new_name(
                    wish, self._step.statement.scope
                )
                value = self._editor.rewritten(call, self._tables(call, training))
                self._prelude.append(f"{name} = {value}")
            self._names[call] = by_spelling[spelling]

    def _tables(self, node: ast.AST, part: str) -> dict[ast.AST, str]:
        changes = {each: part for each in ast.walk(node) if same(each, self._step.table)}
        for each in ast.walk(node):
            if names := self._temporaries.get(name_of(each) or ""):
                changes[each] = names[part]
        return changes

    def _line(self, part: str, *, is_training: bool) -> str:
        step, editor, statement = self._step, self._editor, self._step.statement
        changes = self._tables(statement.node, part)
        changes |= {call: self._names[call] for call in step.statistics if call in self._names}
        self._label_frames(changes, part)
        for call in step.calls:  # Inner ones come first.
            self._rewrite_call(call, changes, is_training=is_training)
        if statement is self._split.first:
            [value] = [each for each in self._split.inputs if changes.keys() & ast.walk(each)]
            return f"{part} = {editor.rewritten(value, changes)}"
        if statement.target and name_of(statement.target) and not step.only_learns:
            changes.setdefault(statement.target, part)
        if isinstance(statement.value, ast.Call) and is_in_place(statement.value):
            return self._as_assignment(statement.value, changes)
        return editor.rewritten(statement.node, changes)

    def _rewrite_call(
        self, call: ast.Call, changes: dict[ast.AST, str], *, is_training: bool
    ) -> None:
        editor, receiver = self._editor, receiver_of(call)
        features, *targets = arguments_of(call)
        is_function = bool(objects.class_for_function(self._outline, call))
        if is_training:
            changes |= {each: self._training_target(each) for each in targets}
            if is_function:
                changes[call.func] = f"{self._names[call]}.fit_transform"
            elif call in self._names:
                changes[receiver] = self._names[call]
            return
        holder = self._names.get(call) or editor.rewritten(receiver, changes)
        if method_of(call) in objects.FIT_ONLY:
            changes[call] = holder
        else:
            changes[call] = f"{holder}.transform({editor.rewritten(features, changes)})"

    def _training_target(self, target: ast.expr) -> str:
        statement, split = self._step.statement, self._split
        flow.need_unchanged(self._outline, names_in(target), statement, split.first)
        reason = f"the fit takes `{ast.unparse(target)}`, which is not split with the features"
        return need(split.training_part(target), reason)

    def _label_frames(self, changes: dict[ast.AST, str], part: str) -> None:
        for frame in self._step.frames:
            columns = next(each.value for each in frame.keywords if each.arg == "columns")
            changes[columns] = f"{part}.columns, index={part}.index"

    def _as_assignment(self, call: ast.Call, changes: dict[ast.AST, str]) -> str:
        """On a column, `inplace=True` changes only a copy since pandas 3."""
        texts = [self._editor.rewritten(each, changes) for each in call.args]
        texts += [self._editor.rewritten(k, changes) for k in call.keywords if k.arg != "inplace"]
        table = self._editor.rewritten(receiver_of(call), changes)
        return f"{table} = {table}.{method_of(call)}({', '.join(texts)})"
