from collections.abc import Iterator

from fitlint.rules import story
from fitlint.rules.evidence import Evidence
from fitlint.rules.leaks import Cause, Leak
from fitlint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for leak in evidence.leaks_by(Cause.BEFORE_SPLIT):
        fit = leak.fit
        learns = fit.operation.learns
        yield Finding(
            RULE.code,
            "error",
            fit.place,
            f"{story.is_fitted(fit)} on training and test rows together",
            f"learns the {learns} of the held-out rows too",
            _advice(leak),
            story.leak_notes(leak),
            leak,
        )


def _advice(leak: Leak) -> str:
    is_one_table = leak.holdout.held.shares_source(leak.holdout.training)
    start = "split first, and " if is_one_table else ""
    if leak.fit.estimator:
        return f"{start}fit on the training rows alone; then transform both parts"
    return f"{start}take the {leak.fit.operation.learns} from the training rows alone"


RULE = Rule(
    code="FL103",
    name="fit-before-split",
    severity="error",
    what_it_does="Finds a learned step, or a statistic by hand, that is fitted on training and "
    "held-out rows together.",
    why_it_matters="The held-out rows shape the training data, so they are no longer new to the "
    "model. The score can flatter it: a little after scaling, and a great deal after feature "
    "selection or target encoding.\n\n"
    "Row-wise steps such as a logarithm, and category codes, are fine on the whole table.",
    example="""\
X = StandardScaler().fit_transform(X)
X_train, X_test, y_train, y_test = train_test_split(X, y)
Ridge().fit(X_train, y_train).score(X_test, y_test)
""",
    use_instead="""\
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler()
model = Ridge().fit(scaler.fit_transform(X_train), y_train)
model.score(scaler.transform(X_test), y_test)
""",
    check=check,
)
