"""Giving a name to a transformer or a statistic, and calling `transform` in place of a fit."""

import ast
import re

from fitlint.diagnostics import Span
from fitlint.fixes.editing import Editor
from fitlint.fixes.nodes import argument_of, arguments_of, has_stars, keys_in, receiver_of
from fitlint.fixes.outline import Outline, Statement
from fitlint.fixes.withheld import need

_CLASS_OF_FUNCTION = {
    "scale": "StandardScaler",
    "minmax_scale": "MinMaxScaler",
    "maxabs_scale": "MaxAbsScaler",
    "robust_scale": "RobustScaler",
}
_CUSTOMARY_ENDINGS = ("scaler", "imputer", "encoder", "vectorizer", "discretizer", "transformer")
FIT_ONLY = ("fit", "fit_on_texts", "adapt")


def features_of(call: ast.Call) -> ast.expr:
    given = None if has_stars(call) else argument_of(call, 0, "X")
    return need(given, "the rows are not passed as a plain first argument")


def name_for_object(kind: str) -> str:
    ending = next((each for each in _CUSTOMARY_ENDINGS if kind.lower().endswith(each)), None)
    if kind.startswith("Select"):
        return "selector"
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kind).lower().removeprefix("make_")
    return ending or {"polynomial_features": "poly"}.get(words, words)


def name_for_statistic(call: ast.Call, subject: ast.expr) -> str:
    """`train_mean`, or `train_age_mean` for a column called `Age`."""
    statistic = ast.unparse(call.func).rpartition(".")[2]
    keys = keys_in(subject) or [repr(getattr(subject, "attr", ""))]
    column = re.fullmatch(r"'([A-Za-z][\w ]{0,24})'", keys[0], re.ASCII)
    words = re.sub(r"(?<=[a-z])(?=[A-Z])| +", "_", column[1]).lower() if column else "values"
    return f"train_{statistic}" if words == "values" else f"train_{words}_{statistic}"


def class_for_function(outline: Outline, call: ast.Call) -> str | None:
    """The scaler that does what a call such as `scale(X)` does."""
    dotted = outline.dotted(call.func)
    is_plain = dotted.startswith("sklearn.") and len(arguments_of(call)) == 1
    return _CLASS_OF_FUNCTION.get(dotted.rpartition(".")[2]) if is_plain else None


def constructor_for_function(
    outline: Outline,
    editor: Editor,
    calls: list[ast.Call],
    kind: str,
    at: Statement,
    *,
    is_gone: bool = True,
) -> str:
    """If the function's only calls are gone, the class takes its place in the import."""
    function = calls[0].func
    if isinstance(function, ast.Attribute):
        return f"{outline.text(function.value)}.{kind}()"
    name = outline.text(function)
    uses = sum(len(each.reads.get(name, ())) + each.opaque for each in outline.statements)
    imports = [each for each in outline.statements if name in each.binds]
    if is_gone and uses == len(calls) and len(imports) == 1 and kind not in outline.imports:
        aliases: list[ast.alias] = getattr(imports[0].node, "names", [])
        if alias := next((each for each in aliases if (each.asname or each.name) == name), None):
            editor.replace(alias, kind)
            return f"{kind}()"
    return f"{editor.imported('sklearn.preprocessing', kind, at)}()"


def turn_into_transform(outline: Outline, editor: Editor, call: ast.Call) -> None:
    """`fit_transform(X, y)` becomes `transform(X)`."""
    statement, method = outline.statement_of(call), outline.span(call.func)
    start = method.end_column - len("fit_transform")
    editor.replace_span(statement, method._replace(row=method.end_row, column=start), "transform")
    features, *rest = arguments_of(call)
    need(features is features_of(call), "the rows are not passed as a plain first argument")
    if rest:
        whole = outline.span(call)
        brackets = Span(whole.path, whole.cell, *method[4:], *whole[4:])
        editor.replace_span(statement, brackets, f"({outline.text(features)})")


def drop_fit(outline: Outline, editor: Editor, call: ast.Call) -> None:
    """Removes a call of `fit`, which returns its receiver."""
    statement, receiver = outline.statement_of(call), outline.text(receiver_of(call))
    target = statement.target
    if statement.value is call and (target is None or outline.text(target) == receiver):
        editor.delete(statement)
    else:
        editor.replace(call, receiver)
