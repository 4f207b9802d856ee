"""Later code that counts on something that only the fit on all rows gave."""

import ast
import re
from collections.abc import Collection, Iterable

from fitlint.fixes import flow
from fitlint.fixes.nodes import arguments_of, calls_in, constant_of, method_of, name_of, names_in
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.withheld import Withheld
from fitlint.lineage.data import Estimator, Fit

_LEARNS_ITS_WIDTH = re.compile(
    r"(?:Count|Tfidf|Dict)Vectorizer|OneHotEncoder|VarianceThreshold|RFECV"
    r"|Select(?:FromModel|Fpr|Fdr|Fwe)"
)
_WIDTH_KEYWORDS = ("input_dim", "input_shape", "input_size", "in_features", "shape")
_BY_LABEL = ("index", "loc", "at", "join", "merge", "concat")


def need_free_width(
    outline: Outline, fits: Iterable[Fit], after: Statement, parts: Collection[str] = ()
) -> None:
    """Fewer rows give a vocabulary fewer columns, which a number in the code does not follow."""
    if not any(fit.estimator and _learns_its_width(fit.estimator) for fit in fits):
        return
    for statement in outline.statements:
        if statement.last > statement.index or (
            statement.scope is after.scope and statement.index < after.index
        ):
            continue
        for call in calls_in(statement.node):
            if any(_is_written_out(outline, size) for size in _sizes(outline, call, parts)):
                where = outline.where(statement)
                raise Withheld(f"{where} fixes the number of columns, which the fit decides")


def _learns_its_width(estimator: Estimator) -> bool:
    is_share = isinstance(estimator.parameters.get("n_components"), float)
    return is_share or bool(_LEARNS_ITS_WIDTH.fullmatch(estimator.kind))


def _sizes(outline: Outline, call: ast.Call, parts: Collection[str]) -> list[ast.expr]:
    if method_of(call) == "reshape" and names_in(call).intersection(parts):
        return arguments_of(call)
    if outline.dotted(call.func).endswith("Input"):
        return arguments_of(call)[:1]
    return [keyword.value for keyword in call.keywords if keyword.arg in _WIDTH_KEYWORDS] or (
        call.args[:1] if outline.dotted(call.func).endswith("nn.Linear") else []
    )


def _is_written_out(outline: Outline, size: ast.expr) -> bool:
    size = flow.assigned_value(outline, size)
    if isinstance(size, ast.Tuple | ast.List):
        return any(_is_written_out(outline, each) for each in size.elts)
    value = constant_of(size)
    return isinstance(value, int) and value > 1


def use_of_labels(outline: Outline, parts: Iterable[str], split: Statement) -> Statement | None:
    """Code that would notice if the parts' rows were numbered otherwise."""
    for part in parts:
        for user in flow.readers(outline, part, split):
            outer = (each for node in user.reads[part] for each in outline.enclosing(node))
            if any(map(_goes_by_label, outer)):
                return user
    return None


def _goes_by_label(node: ast.AST) -> bool:
    named = node.func if isinstance(node, ast.Call) else node
    return (name_of(named) or getattr(named, "attr", None)) in _BY_LABEL
