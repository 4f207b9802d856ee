"""FL103 on named columns of a frame: they are prepared in each part, after the split."""

import ast

from fitlint.fixes import columns, displays, flow, replay, splits
from fitlint.fixes.columns import NONE, Columns
from fitlint.fixes.editing import Editor
from fitlint.fixes.late_fit import (
    MESSAGE,
    NO_SPLIT,
    SHOWN_UNPREPARED,
    SLICES_ARE_VIEWS,
    learning_calls,
)
from fitlint.fixes.nodes import (
    calls_in,
    constant_of,
    is_in_place,
    method_of,
    name_of,
    receiver_of,
    root_of,
)
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.program import Program
from fitlint.fixes.splits import Split
from fitlint.fixes.steps import Reader, Step, column_key, column_names, is_column_attribute
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.data import Fit
from fitlint.lineage.operations import Effect, Learning
from fitlint.rules.leaks import Leak

_CONVERTING = ("astype", "replace")


def applies(program: Program, leak: Leak) -> bool:
    """Whether what is learned is written into named columns."""
    outline = program.outline
    calls = (outline.find_call(event.place.site) for event in program.applications(leak.fit))
    statements = [outline.statement_of(c) for c in (*learning_calls(program, leak), *calls) if c]
    return any(_named(outline, written) for each in statements if (written := _written(each)))


def repair(program: Program, editor: Editor, leak: Leak) -> str:
    return _Journey(program, editor, leak).repair()


def _written(statement: Statement) -> ast.expr | None:
    value = statement.value
    if method_of(value) == "fillna" and isinstance(value, ast.Call) and value.args:
        is_written_back = is_in_place(value) or name_of(statement.target) == name_of(
            receiver_of(value)
        )
        if isinstance(value.args[0], ast.Dict) and is_written_back:
            return value
    if isinstance(value, ast.Call) and is_in_place(value):
        return receiver_of(value)
    return statement.target


def _named(outline: Outline, node: ast.AST) -> Columns | None:
    """The columns that `frame[key]`, `frame.name` or `frame.fillna({key: ...})` is about."""
    if isinstance(node, ast.Call) and method_of(node) == "fillna" and name_of(receiver_of(node)):
        keys = getattr(node.args[0], "keys", []) if node.args else []
        names = [constant_of(key) for key in keys]
        return frozenset(map(str, names)) if all(isinstance(n, str) for n in names) else None
    if isinstance(node, ast.Attribute) and is_column_attribute(outline, node):
        return frozenset([node.attr]) if name_of(node.value) not in (None, "self") else None
    pick = column_key(node) if isinstance(node, ast.expr) else None
    return column_names(outline, pick[1]) if pick and name_of(pick[0]) else None


class _Journey:
    """The columns' way from the fit to the split."""

    def __init__(self, program: Program, editor: Editor, leak: Leak) -> None:
        self._program = program
        self._outline = program.outline
        self._editor = editor
        self._leak = leak
        self._starts = [self._outline.statement_of(c) for c in learning_calls(program, leak)]
        self._reader = Reader(program)
        self._steps: list[Step] = []
        self._columns = NONE
        self._frames: dict[str, Columns] = {}
        """The variables that hold some of the columns, and which."""
        self._arrays: dict[str, tuple[ast.expr, ast.expr]] = {}
        """Those of them that are turned into arrays: the frame, and its conversion."""
        self._learners: set[str] = set()
        self._are_numbers = _is_numeric(leak.fit)

    def repair(self) -> str:
        first = self._starts[0]
        if first.parent and isinstance(first.parent.node, ast.For) and len(first.block) == 1:
            first = first.parent
        for statement in first.block[first.block.index(first) :]:
            if not self._concerns(statement):
                self._forget(statement)
            elif split := splits.at(
                self._program, self._editor, statement, self._leak, self._frames
            ):
                self._finish(split)
                return MESSAGE
            elif not self._take_step(statement):
                self._pass(statement)
        raise Withheld(NO_SPLIT)

    def _concerns(self, statement: Statement) -> bool:
        watched = self._frames.keys() | self._learners
        inside = self._outline.inside(statement)
        return any(each in self._starts or watched & each.reads.keys() for each in inside)

    def _forget(self, statement: Statement) -> None:
        for each in self._outline.inside(statement):
            for name in sorted(each.binds & self._frames.keys()):
                if each.scope is statement.scope:
                    need(each is statement, f"{self._outline.where(each)} may replace `{name}`")
                    need(name not in self._arrays, f"`{name}` is replaced before the split")
                    del self._frames[name]

    def _take_step(self, statement: Statement) -> bool:
        """Takes along the fit itself, and any later step that works on the same columns."""
        inside = self._outline.inside(statement)
        is_loop = isinstance(statement.node, ast.For) and len(inside) == 2
        body, is_start = inside[is_loop], inside[is_loop] in self._starts
        step, used = self._read_step(body)
        follows = self._columns & used or self._learners & body.reads.keys()
        if step and (is_start or follows) and not (is_loop and step.only_learns):
            frame = name_of(step.table) or ""
            if self._frames.get(frame, NONE) >= self._columns & used or is_start:
                step.loop = statement if is_loop else None
                self._steps.append(step)
                self._learners |= step.learners
                if not step.only_learns:
                    self._frames[frame] = self._frames.get(frame, NONE) | used
                self._columns |= used
                self._are_numbers &= not any(
                    method_of(call) in _CONVERTING for call in calls_in(body.node)
                )
                return True
        if any(each in self._starts for each in inside):
            where = self._outline.where(statement)
            raise Withheld(f"{where} cannot simply be repeated for each part")
        return False

    def _read_step(self, statement: Statement) -> tuple[Step | None, Columns]:
        """A step that reads and writes the same columns of one frame, and nothing else of it."""
        if statement.value is None:
            return None, NONE
        outline = self._outline
        picks = {
            node: names
            for node in ast.walk(statement.node)
            if isinstance(node, ast.expr) and (names := _named(outline, node))
            if not outline.dotted(node)
        }
        roots, written = [root_of(pick) for pick in picks], _written(statement)
        if len(set(map(name_of, roots))) != 1:
            return None, NONE
        step = self._reader.step(statement, roots[0])
        used = NONE.union(*picks.values())
        is_all = len(statement.reads[name_of(roots[0]) or ""]) == len(roots)
        if not (step and is_all and (step.only_learns or (written and picks.get(written) == used))):
            return None, NONE
        fits = [fit for call in step.calls for fit in self._program.fits_of(call)]
        if any(fit.operation.learning is Learning.CATEGORIES for fit in fits):
            return None, NONE  # Encoded in each part, it could meet categories that are new to it.
        return step, used

    def _pass(self, statement: Statement) -> None:
        """Code that stays where it is must do the same with the columns unprepared."""
        outline = self._outline
        targets = {value: name for name, value in statement.assignments.items()}
        made: dict[str, Columns] = {}
        arrays: dict[str, tuple[ast.expr, ast.expr]] = {}
        for each in outline.inside(statement):
            if learner := sorted(self._learners & each.reads.keys()):
                raise Withheld(f"{outline.where(each)} uses `{learner[0]}` before the split")
            for name in sorted(self._frames.keys() & each.reads.keys()):
                for frame, held in self._uses(each, name):
                    if not held or (frame is each.value and is_in_place(frame)):
                        continue
                    if (
                        conversion := columns.conversion_of(outline, frame)
                    ) and conversion in targets:
                        made[targets[conversion]] = held
                        arrays[targets[conversion]] = frame, conversion
                    elif frame in targets and not name_of(frame):
                        made[targets[frame]] = made.get(targets[frame], NONE) | held
                    elif displays.is_display(self._program, each):
                        self._editor.remark(SHOWN_UNPREPARED.format(name))
                    else:
                        raise Withheld(f"{outline.where(each)} may depend on {_listed(held)}")
        self._forget(statement)
        self._frames |= made
        self._arrays |= arrays

    def _uses(self, statement: Statement, name: str) -> list[tuple[ast.expr, Columns]]:
        need(not statement.opaque, f"{self._outline.where(statement)} may read `{name}`")
        if name in self._arrays:
            nodes = statement.reads[name]
            is_split = splits.split_call(self._program, statement)
            if not (is_split or all(displays.measures(self._outline, node) for node in nodes)):
                raise Withheld(f"{self._outline.where(statement)} needs `{name}` as an array")
            return [(node, self._frames[name] if is_split else NONE) for node in nodes]
        return [
            columns.carried(self._outline, node, self._frames[name], are_numbers=self._are_numbers)
            for node in statement.reads[name]
        ]

    def _finish(self, split: Split) -> None:
        outline, statement = self._outline, split.first
        used = [
            use
            for name in self._frames
            if name in statement.reads
            for use in self._uses(statement, name)
        ]
        need(not split.slices, SLICES_ARE_VIEWS)
        holders = [(node, held) for node, held in used if held]
        reason = f"the split does not get {_listed(self._columns)} in one frame"
        need(len(holders) == 1 and holders[0][1] == self._columns, reason)
        frame = holders[0][0] if split.call else split.inputs[0]
        conversion = columns.conversion_of(outline, frame)
        given = conversion or frame
        need(given in split.inputs and self._arrays.keys() <= {name_of(given)}, reason)
        position = split.inputs.index(given)
        frame, conversion = self._arrays.get(name_of(given) or "", (frame, conversion))
        splits.follow_resplits(self._program, split, position)
        for name in self._frames:
            self._need_no_later_use(name, statement if split.call else split.last)
        for step in self._steps:
            for name in sorted(step.learners):
                for user in flow.readers(outline, name, step.statement):
                    is_ours = user is statement or any(user is s.statement for s in self._steps)
                    if not (is_ours or flow.runs_after(outline, user, step.statement, split.last)):
                        raise Withheld(f"{outline.where(user)} uses `{name}` before the split")
            for variable in step.loop.binds if step.loop else ():
                later = flow.readers(outline, variable, step.loop or step.statement)
                need(not later, f"later code reads the loop variable `{variable}`")
        parts, closing = split.parts[position], []
        if conversion:
            self._editor.replace(conversion, outline.text(frame))
            closing = [
                f"{part} = {self._editor.rewritten(conversion, {frame: part})}" for part in parts
            ]
        replay.move_after_split(
            self._program, self._editor, self._steps, split, parts, closing=closing
        )

    def _need_no_later_use(self, name: str, split: Statement) -> None:
        outline = self._outline
        first = self._steps[0].loop or self._steps[0].statement
        later = [] if name in split.binds else flow.readers(outline, name, split)
        for user in later:
            if first.index <= user.index <= split.index and user.scope is split.scope:
                raise Withheld(f"the next round of the loop reads `{name}` as it is prepared")
            if any(held for _, held in self._uses(user, name)):
                raise Withheld(f"{outline.where(user)} reads `{name}` as it is before the split")


def _is_numeric(fit: Fit) -> bool:
    """Whether it would have failed on text."""
    if fit.estimator is None:
        return fit.operation.name in ("mean", "median", "spread")
    return fit.operation.effect is Effect.SCALE


def _listed(names: Columns) -> str:
    first, *others = sorted(names)
    return f"the column `{first}`" + (f" and {len(others)} more" if others else "")
