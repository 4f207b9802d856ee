"""FL103 on a whole table: the raw table is split, and the steps follow."""

import ast
from collections.abc import Iterable, Iterator

from fitlint.fixes import assumptions, displays, flow, objects, replay, splits
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import is_in_place, method_of, name_of, names_in, root_of, same
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.own_statistics import formula_of
from fitlint.fixes.program import Program
from fitlint.fixes.splits import Split
from fitlint.fixes.steps import Reader, Step
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.operations import Effect
from fitlint.rules.leaks import Leak

MESSAGE = "split first, then fit on the training rows and transform each part"
SHOWN_UNPREPARED = "what displays `{}` before the split now shows it unprepared"
_LAZY = ("map", "filter", "zip", "iter", "open", "reversed", "set", "frozenset")
_LAZY_METHODS = ("values", "keys", "items", "open")
_RESHAPING = ("ravel", "flatten", "reshape")
SLICES_ARE_VIEWS = "slices share the table's memory, so its parts cannot be written to"
NO_SPLIT = "no split that `--fix` can follow comes after it in the same block"


def repair(program: Program, editor: Editor, leak: Leak) -> str:
    outline = program.outline
    starts = learning_calls(program, leak)
    source = _source(program, starts[0])
    steps, split, position = _follow(program, editor, leak, starts, source)
    splits.follow_resplits(program, split, position)
    before = [step for step in steps if step.statement is not split.first]
    statements = [step.statement for step in before]
    if before:
        flow.need_unchanged(outline, names_in(source), statements[0], split.first, statements)
    keep = _must_stay(program, editor, before, split, position, source)
    if keep or split.slices:
        displays.need_repeatable(program, source)
    need(split.call or split.slices, "the split needs the table as it is prepared")
    parts = split.parts[position]
    # A new frame numbered its rows from 0, so the table that is split in its place has to as well.
    is_renumbered = bool(
        split.call and steps[0].frames and assumptions.use_of_labels(outline, parts, split.last)
    )
    if is_renumbered:
        renumbered = f"{_as_primary(outline, source)}.reset_index(drop=True)"
        editor.replace(split.inputs[position], renumbered)
    elif split.slices:
        need(not any(each.mutates for each in statements), SLICES_ARE_VIEWS)
        for cut in split.slices:
            _slice_source(program, editor, cut, source)
    else:
        editor.replace(split.inputs[position], outline.text(source))
    replay.move_after_split(
        program, editor, steps, split, parts, keep=keep, is_renumbered=is_renumbered
    )
    return MESSAGE


def learning_calls(program: Program, leak: Leak) -> list[ast.Call]:
    """In the order of the file."""
    outline = program.outline
    fits = [leak.fit] if leak.fit.estimator else formula_of(program, leak)
    calls = [outline.call_at(fit.place.site) for fit in fits]
    return sorted(calls, key=lambda call: outline.statement_of(call).index)


def _source(program: Program, call: ast.Call) -> ast.expr:
    """What is to be split in place of the prepared table."""
    outline = program.outline
    events = [event for fit in program.fits_of(call) for event in program.applications(fit)]
    for each in filter(
        None, [call, *(outline.find_call(event.place.site) for event in events[:1])]
    ):
        statement = outline.statement_of(each)
        written = statement.value if statement.value and is_in_place(statement.value) else None
        if statement.mutates and (table := statement.target or written):
            return root_of(table)
    source = program.subject(call) or objects.features_of(call)
    while isinstance(source, ast.Call) and program.applies_transformer(source):
        source = objects.features_of(source)
    need(not _is_lazy(outline, source), "the rows come from an iterator, which cannot be split")
    return source


def _is_lazy(outline: Outline, source: ast.expr) -> bool:
    """A vectorizer takes whatever it can loop over, and a split only what it can index."""
    value = flow.assigned_value(outline, source)
    if isinstance(value, ast.Name):
        origin = flow.definition(outline, value.id, outline.statement_of(value))
        return bool(origin and isinstance(origin.node, ast.With))
    if not isinstance(value, ast.Call):
        return isinstance(value, ast.GeneratorExp | ast.SetComp | ast.Set)
    functions = [each.node for each in outline.definitions if name_of(value.func) in each.binds]
    return (
        name_of(value.func) in _LAZY
        or method_of(value) in _LAZY_METHODS
        or outline.dotted(value.func).startswith("itertools.")
        or any(isinstance(n, ast.Yield | ast.YieldFrom) for f in functions for n in ast.walk(f))
    )


def _follow(
    program: Program, editor: Editor, leak: Leak, starts: list[ast.Call], source: ast.expr
) -> tuple[list[Step], Split, int]:
    """The steps from the fit to the split, and the input of the split that they make."""
    outline, reader = program.outline, Reader(program, is_frame=False)
    first = outline.statement_of(starts[0])
    steps: list[Step] = []
    table, results = source, set[str]()
    for statement in first.block[first.block.index(first) :]:
        is_start = any(outline.statement_of(call) is statement for call in starts)
        used = sorted(results.intersection(n for s in outline.inside(statement) for n in s.reads))
        if not (is_start or used):
            if lost := sorted(
                results.intersection(
                    n for s in outline.inside(statement) if s.scope is first.scope for n in s.binds
                )
            ):
                raise Withheld(f"`{lost[0]}` changes in between, at {outline.where(statement)}")
            continue
        if split := splits.at(program, editor, statement, leak, [name_of(table) or ""]):
            return steps, split, _position(reader, split, table, steps)
        if step := reader.step(statement, table):
            steps.append(step)
            results |= step.learners | statement.binds | statement.mutates
            if not step.only_learns and statement.target and name_of(statement.target):
                table = statement.target
        elif is_start:
            raise Withheld(f"{outline.where(statement)} cannot simply be repeated for each part")
        elif not (
            displays.only_explores(program, statement) or _only_counts(program, statement, used)
        ):
            raise Withheld(f"{outline.where(statement)} uses `{used[0]}` before the split")
    raise Withheld(NO_SPLIT)


def _position(reader: Reader, split: Split, table: ast.expr, steps: list[Step]) -> int:
    for position, given in enumerate(split.inputs):
        if same(given, table) and not all(step.only_learns for step in steps):
            return position
        if not same(given, table) and (step := reader.expression(given, table)):
            steps.append(step)
            return position
    raise Withheld("the split is not given the step's result as it is")


def _only_counts(program: Program, statement: Statement, names: Iterable[str]) -> bool:
    nodes = [node for name in names for node in statement.reads.get(name, ())]
    is_simple = statement.last == statement.index and bool(nodes)
    return is_simple and all(_counts_rows(program, node) for node in nodes)


def _counts_rows(program: Program, node: ast.Name) -> bool:
    outline = program.outline
    if not displays.measures(outline, node):
        return False
    user = outline.parents[node]
    return isinstance(user, ast.Call) or ast.unparse(outline.parents[user]).endswith("shape[0]")


def _must_stay(
    program: Program,
    editor: Editor,
    steps: list[Step],
    split: Split,
    position: int,
    source: ast.expr,
) -> bool:
    """Whether the steps on the whole table are still needed, by code that displays the result."""
    outline, moving = program.outline, [step.statement for step in steps]
    learners = {name for step in steps for name in step.learners}
    keeps_shape = all(_keeps_shape(program, step) for step in steps)
    shown: list[tuple[Statement, str]] = []
    counts: list[ast.Name] = []
    for user, name, nodes in _other_uses(program, steps, split, position):
        mixes_fits = user.index > split.last.index and learners & user.reads.keys()
        if nodes and keeps_shape and all(displays.measures(outline, node) for node in nodes):
            counts += nodes
        elif displays.only_explores(program, user) and not mixes_fits:
            shown.append((user, name))
        else:
            raise Withheld(f"{outline.where(user)} reads `{name}` as it is before the split")

    is_overwritten = any(each.changes(name) for each in moving for name in names_in(source))
    if not is_overwritten and (shown or (counts and not name_of(source))):
        editor.remark("the fit on all rows stays for what is displayed")
        return True
    for user, name in shown:
        is_plain = all(displays.shows_anything(outline, node) for node in user.reads[name])
        if name != name_of(source) or not is_plain or user.index > split.first.index:
            raise Withheld(f"{outline.where(user)} displays `{name}` as it is before the split")
        editor.remark(SHOWN_UNPREPARED.format(name))
    _count_source(program, editor, counts, source, moving)
    return False


def _keeps_shape(program: Program, step: Step) -> bool:
    for fit in (fit for call in step.calls for fit in program.fits_of(call)):
        picks_columns = fit.container and "pipeline" not in fit.container.kind.lower()
        adds_columns = fit.estimator and fit.estimator.parameters.get("add_indicator")
        is_in_kind = fit.operation.effect in (Effect.SCALE, Effect.IMPUTE)
        if picks_columns or adds_columns or not is_in_kind:
            return False
    if step.only_learns or step.statement.mutates:
        return True
    nodes = list(ast.walk(step.statement.node))
    unchanged = [each for each in nodes if same(each, step.table)] + step.statistics
    return not any(
        isinstance(node, ast.Subscript) or method_of(node) in _RESHAPING
        for node in set(nodes).difference(*map(ast.walk, unchanged))
    )


def _other_uses(
    program: Program, steps: list[Step], split: Split, position: int
) -> Iterator[tuple[Statement, str, list[ast.Name]]]:
    """Reads of the prepared table, and of what is learned before it has been learned again."""
    outline, moving = program.outline, [step.statement for step in steps]
    given = {*ast.walk(split.inputs[position]), *(cut.value for cut in split.slices)}
    for step in steps:
        statement = step.statement
        for name in sorted(step.learners | statement.binds | statement.mutates):
            for user in flow.readers(outline, name, statement):
                nodes = [node for node in user.reads[name] if node not in given]
                if user in moving or not (nodes or user.opaque):
                    continue
                if name in step.learners and (
                    flow.runs_after(outline, user, statement, split.last)
                    or (name == "self" and user in split.statements)
                ):
                    continue
                yield user, name, nodes


def _count_source(
    program: Program,
    editor: Editor,
    counts: list[ast.Name],
    source: ast.expr,
    moving: list[Statement],
) -> None:
    outline = program.outline
    for node in dict.fromkeys(counts):
        user = outline.statement_of(node)
        reason = f"{outline.where(user)} measures `{node.id}` as it is before the split"
        name = need(name_of(source) if user.scope is moving[0].scope else None, reason)
        origin = flow.definition(outline, name, moving[0])
        is_list = origin and _is_list(origin.value)
        need(not is_list or isinstance(outline.parents[node], ast.Call), reason)
        flow.need_unchanged(outline, [name], moving[0], user, moving)
        editor.replace(node, name)


def _is_list(node: ast.expr | None) -> bool:
    if isinstance(node, ast.Call):
        return (method_of(node) or name_of(node.func)) in ("list", "tolist", "to_list")
    return isinstance(node, ast.List | ast.ListComp)


def _as_primary(outline: Outline, node: ast.expr) -> str:
    is_primary = isinstance(node, ast.Name | ast.Attribute | ast.Subscript | ast.Call)
    return outline.text(node) if is_primary else f"({outline.text(node)})"


def _slice_source(program: Program, editor: Editor, cut: ast.Subscript, source: ast.expr) -> None:
    """`[:n, :]` fails on a frame, where `[:n]` works on all tables."""
    outline = program.outline
    editor.replace(cut.value, _as_primary(outline, source))
    if isinstance(cut.slice, ast.Tuple):
        rows, whole = outline.span(cut.slice.elts[0]), outline.span(cut.slice)
        rest = whole._replace(row=rows.end_row, column=rows.end_column)
        editor.replace_span(outline.statement_of(cut), rest, "")
