"""Whether a fit on the training rows is the counterpart of one on held-out rows."""

import ast

from fitlint.fixes import flow
from fitlint.fixes.nodes import keys_in, names_in
from fitlint.fixes.outline import Outline
from fitlint.fixes.program import Program
from fitlint.lineage.data import Data, Fit
from fitlint.lineage.events import Evaluate
from fitlint.lineage.operations import Learning
from fitlint.rules.holdouts import Holdout

_ROW_WORDS = {"train", "test", "val", "valid", "tr", "te", "va", "idx", "index", "rows"}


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


def pick_alike(outline: Outline, training: ast.expr, held: ast.expr) -> bool:
    """Whether two expressions take the same columns of their tables, if they take any."""
    keys = [_column_keys(each) for each in (training, held)]
    if [ast.unparse(key) for key in keys[0]] != [ast.unparse(key) for key in keys[1]]:
        return False
    first, second = sorted(map(outline.statement_of, (training, held)), key=lambda s: s.index)
    variables = {name for key in keys[0] for name in names_in(key)}
    if variables and first.scope is not second.scope:
        return False
    return not flow.changer(outline, variables, first, second)


def _column_keys(node: ast.expr) -> list[ast.expr]:
    """Row slices and the index arrays of folds differ between the parts, and are left out."""
    keys = []
    for each in ast.walk(node):
        if isinstance(each, ast.Subscript):
            key = each.slice
            if isinstance(key, ast.Tuple):
                keys += key.elts[1:]
            elif not isinstance(key, ast.Slice) and not _picks_rows(each):
                keys.append(key)
    return keys


def _picks_rows(node: ast.Subscript) -> bool:
    if getattr(node.value, "attr", None) in ("iloc", "loc"):
        return True
    words = set(ast.unparse(node.slice).lower().split("_"))
    return isinstance(node.slice, ast.Name) and bool(words & _ROW_WORDS) and "cols" not in words


def names_its_columns(fit: Fit, argument: ast.expr) -> bool:
    return fit.input.column is not None or bool(keys_in(argument) and _column_keys(argument))
