"""Whether a fit on the training rows is the counterpart of one on held-out rows."""

import ast

from fitlint.fixes import displays, flow
from fitlint.fixes.nodes import (
    argument_of,
    arguments_of,
    is_whole_slice,
    method_of,
    name_of,
    names_in,
    root_of,
    same,
)
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.program import Program
from fitlint.fixes.withheld import need
from fitlint.lineage.data import Data, Fit
from fitlint.lineage.events import Evaluate, Train
from fitlint.lineage.operations import Learning
from fitlint.rules.holdouts import Holdout
from fitlint.rules.leaks import Leak

_MORE_ARGUMENTS = "the fit takes more than the rows and their target"
_DEEPEST_LOOK = 4
_LITERALS = (ast.Constant, ast.List)


def is_on_training_rows(fit: Fit, holdout: Holdout) -> bool:
    return bool(fit.rows.overlaps(holdout.training)) and not fit.rows.overlaps(holdout.held)


def may_be_twins(program: Program, training: Fit, held: Fit) -> bool:
    """False if the lineage shows that the two learn from different things."""
    mine, theirs = training.input, held.input
    if mine.column != theirs.column and None not in (mine.column, theirs.column):
        return False
    if mine.width != theirs.width and None not in (mine.width, theirs.width):
        return False
    if not training.is_like(held) or _learned_steps(mine) != _learned_steps(theirs):
        return False
    served = [
        (use.training.features, use.features)
        for use in program.trace.of(Evaluate)
        if use.training and held in use.features.fits
    ]
    if served:
        return any(training in features.fits for features, _ in served)
    return not any(
        use.training
        and use.target
        and held in use.target.fits
        and training in use.training.features.fits
        for use in program.trace.of(Evaluate)
        if held not in use.features.fits
    )


def _learned_steps(data: Data) -> set[str]:
    """Those that change what the columns are or mean. Filling and encoding do not."""
    return {
        fit.operation.name
        for fit in data.fits
        if fit.estimator and fit.operation.learning is not Learning.CATEGORIES
    }


def training_arguments(
    program: Program, leak: Leak, call: ast.Call, rows: ast.expr, at: Statement
) -> str:
    """What to pass to this fit, standing at `at`, so that it learns from the training rows."""
    outline, given = program.outline, arguments_of(call)
    displays.need_repeatable(program, rows)
    texts = [outline.text(rows)]
    fits = program.fits_of(call)
    if len(given) > 1 and any(fit.operation.learning is Learning.TARGET for fit in fits):
        reason = "it is not clear which variable holds the training target"
        use = leak.holdout.use
        training = use.training if isinstance(use, Evaluate) else use
        model_call = outline.find_call(training.place.site) if isinstance(training, Train) else None
        target = need(argument_of(model_call, 1, "y") if model_call else None, reason)
        there = outline.statement_of(target)
        need(len(given) == 2 and at.precedes(there) and at.scope is there.scope, reason)
        need(not any(map(at.changes, names_in(target))), reason)
        flow.need_unchanged(outline, names_in(target), at, there)
        texts.append(outline.text(target))
    else:
        need(len(given) <= 2 and all(k.arg in ("X", "y") for k in call.keywords), _MORE_ARGUMENTS)
    return ", ".join(texts)


def pick_alike(outline: Outline, training: ast.expr, held: ast.expr) -> bool:
    """Whether two expressions take the same columns of their tables, if they take any."""
    mine, theirs = _column_keys(training, held), _column_keys(held, training)
    if _spelling(mine) != _spelling(theirs):
        return False
    if _is_one_column(training) != _is_one_column(held) or _were_split_apart(
        outline, training, held
    ):
        return False
    first, second = sorted(map(outline.statement_of, (training, held)), key=lambda s: s.index)
    variables = {name for key in mine for name in names_in(key)}
    if variables and first.scope is not second.scope:
        return False
    return not flow.changer(outline, variables, first, second) and (
        bool(mine) or not _were_picked_apart(outline, training, held)
    )


def need_same_labels(outline: Outline, training: ast.expr, held: ast.expr) -> None:
    """`transform` rejects a frame whose columns have other names than those of the fit."""
    mine, theirs = (_labels(outline, each) for each in (training, held))
    is_copied = any(".columns" in each for each in mine | theirs)
    need(mine == theirs or is_copied, "the two tables' columns may have different names")


def _labels(outline: Outline, table: ast.expr) -> set[str]:
    """What has been assigned to its `columns`."""
    target = f"{name_of(table)}.columns"
    return {
        ast.unparse(each.value)
        for each in outline.statements[: outline.statement_of(table).index]
        if each.mutates and each.target and each.value and ast.unparse(each.target) == target
    }


def _is_one_column(node: ast.expr) -> bool:
    return "reshape(-1, 1)" in ast.unparse(node)


def _were_split_apart(outline: Outline, training: ast.expr, held: ast.expr) -> bool:
    """Whether they come from different inputs of one split, as features and target do."""
    mine, theirs = (_split_input(outline, each) for each in (training, held))
    return bool(mine and theirs and mine[0] == theirs[0] and mine[1] != theirs[1])


def _split_input(outline: Outline, node: ast.expr) -> tuple[list[str], int] | None:
    """The inputs of the split that the data comes from, and the position of its own."""
    while True:
        if (
            isinstance(node, ast.Call)
            and node.args
            and (outline.dotted(node.func) or "transform" in (method_of(node) or ""))
        ):
            node = node.args[0]
        elif isinstance(node, ast.Call | ast.Attribute | ast.Subscript | ast.BinOp):
            node = next(each for each in ast.iter_child_nodes(node) if isinstance(each, ast.expr))
        else:
            name = name_of(node) or ""
            origin = flow.definition(outline, name, outline.statement_of(node))
            if origin is None or name not in origin.assignments:
                break
            node = origin.assignments[name]
    call = origin.value if origin else None
    if not (origin and isinstance(call, ast.Call) and "split" in outline.dotted(call.func)):
        return None
    names = [name_of(each) for each in getattr(origin.target, "elts", ())]
    return (_spelling(call.args), names.index(name) // 2) if name in names else None


def _were_picked_apart(outline: Outline, training: ast.expr, held: ast.expr) -> bool:
    """Whether the variables were set to different columns. One table may just lack the target."""
    for _ in range(_DEEPEST_LOOK):
        training, held = (flow.assigned_value(outline, root_of(each)) for each in (training, held))
        mine, theirs = _column_keys(training, held), _column_keys(held, training)
        if mine and theirs:
            return _spelling(mine) != _spelling(theirs)
    return False


def _spelling(keys: list[ast.expr]) -> list[str]:
    return [ast.unparse(key) for key in keys]


def _column_keys(node: ast.expr, other: ast.expr) -> list[ast.expr]:
    """The two have different rows, so where both index one table, they pick its rows."""
    tables = [each.value for each in ast.walk(other) if isinstance(each, ast.Subscript)]
    keys = []
    for each in ast.walk(node):
        if isinstance(each, ast.Subscript):
            key = each.slice
            picks_rows = (
                isinstance(key, ast.Slice)
                or getattr(each.value, "attr", None) in ("iloc", "loc")
                or (not isinstance(key, _LITERALS) and any(same(each.value, t) for t in tables))
            )
            if isinstance(key, ast.Tuple):
                keys += [item for item in key.elts[1:] if not is_whole_slice(item)]
            elif not picks_rows:
                keys.append(key)
    return keys


def names_its_columns(fit: Fit, argument: ast.expr, other: ast.expr) -> bool:
    return fit.input.column is not None or bool(_column_keys(argument, other))
