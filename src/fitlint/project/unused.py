"""Suppression comments that do nothing."""

from collections.abc import Collection, Iterator

from fitlint.diagnostics import Diagnostic
from fitlint.project.fingerprints import with_fingerprints
from fitlint.project.results import Problem, SuppressionKey
from fitlint.project.selection import rule_for, unknown_rule
from fitlint.rules.rule import Rule
from fitlint.source.document import Document
from fitlint.suppressions import Suppression, read_suppressions

RULE = Rule(
    code="FL001",
    name="unused-suppression",
    severity="warning",
    what_it_does="Finds `# fitlint: ignore` comments that silence nothing. It is switched on by "
    "`report-unused-suppressions`, and not by `select`.",
    why_it_matters="A comment that outlives its finding hides the next mistake on that line.",
    example="X_test = scaler.transform(X_test)  # fitlint: ignore[FL101]\n",
    use_instead="X_test = scaler.transform(X_test)\n",
    check=lambda _evidence: (),  # A trace holds no comments.
)


def suppressions_in(document: Document) -> list[Suppression]:
    return read_suppressions(document.path, ((cell.number, cell.text) for cell in document.cells))


def key_of(suppression: Suppression, code: str) -> SuppressionKey:
    span = suppression.span
    return (span.path, span.cell, span.row, span.column, code)


def malformed(document: Document) -> Iterator[Problem]:
    """A warning for each comment that names no rule, and so could never silence one."""
    for span, word, _ in suppressions_in(document):
        if rule_for(word) is None:
            cell = "" if span.cell is None else f"cell {span.cell}, "
            fault = unknown_rule(word) if word else "name a rule, as in `ignore[FL101]`"
            message = f"{cell}line {span.row}: this suppression does nothing: {fault}"
            yield Problem(document.path, message, fatal=False)


def unused(
    document: Document, used: Collection[SuppressionKey], broken_cells: Collection[int | None]
) -> tuple[tuple[SuppressionKey, Diagnostic], ...]:
    """The comments that silenced nothing, as far as a static check can tell."""
    found: dict[SuppressionKey, Diagnostic] = {}
    for suppression in suppressions_in(document):
        rule = rule_for(suppression.rule)
        if rule is None or rule.runtime_only or suppression.span.cell in broken_cells:
            continue
        if (key := key_of(suppression, rule.code)) not in used:
            found[key] = Diagnostic(
                code=RULE.code,
                name=RULE.name,
                severity="warning",
                message=f"there is no {rule.code} for this comment to suppress",
                help=f"remove `{suppression.rule}` from the comment",
                primary=document.excerpt(suppression.span, "silences nothing"),
                related=(),
                fingerprint="",
            )
    return tuple(zip(found, with_fingerprints(found.values()), strict=True))
