from collections.abc import Iterator

from fitlint.lineage.operations import Learning
from fitlint.rules import story
from fitlint.rules.evidence import Evidence
from fitlint.rules.leaks import Cause, Leak
from fitlint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for leak in evidence.leaks_by(Cause.OUTSIDE_FOLDS):
        fit = leak.fit
        saw_target = _saw_target(leak)
        yield Finding(
            RULE.code,
            "error" if saw_target else "warning",
            fit.place,
            f"{story.is_fitted(fit)} once, on rows that are then held out for validation",
            f"learns {'from the target' if saw_target else 'the ' + fit.operation.learns} "
            "of the validation rows too",
            "fit it on the training part of each fold, for instance as a step of a `Pipeline`",
            story.leak_notes(leak),
            leak,
        )


def _saw_target(leak: Leak) -> bool:
    fit = leak.fit
    is_of_target = fit.grouped and leak.holdout.has_target_named(fit.input.column)
    return is_of_target or fit.operation.learning is Learning.TARGET


RULE = Rule(
    code="FL104",
    name="fit-outside-cv",
    severity="error if the step saw the target, else warning",
    what_it_does="Finds a learned step that is fitted once on rows that are then cross-validated, "
    "searched over, or cut by `validation_split=`.",
    why_it_matters="Every validation fold has already helped to prepare its own training data. "
    "For a scaler the effect is usually small. A step that sees the target can turn pure noise "
    "into a good score.",
    example="""\
best = SelectKBest(f_regression, k=5).fit_transform(X, y)
cross_val_score(Ridge(), best, y)
""",
    use_instead="""\
model = make_pipeline(SelectKBest(f_regression, k=5), Ridge())
cross_val_score(model, X, y)
""",
    check=check,
)
