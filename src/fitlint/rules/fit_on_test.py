from collections.abc import Iterator

from fitlint.rules import story
from fitlint.rules.evidence import Evidence
from fitlint.rules.leaks import Cause
from fitlint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for leak in evidence.leaks_by(Cause.REFIT):
        fit = leak.fit
        again = " again," if leak.training_fit else ""
        call = (
            f"{story.quote(fit.receiver, fit.label)}.transform({story.quote(fit.argument, '...')})"
        )
        yield Finding(
            RULE.code,
            story.refit_severity(leak),
            fit.place,
            f"{story.is_fitted(fit)}{again} on the test rows",
            story.refit_harm(leak),
            f"use `{call}`"
            if leak.training_fit
            else f"fit on the training rows, then use `{call}`",
            story.leak_notes(leak),
            leak,
        )


RULE = Rule(
    code="FL101",
    name="fit-on-test",
    severity="error; warning for a polynomial expansion",
    what_it_does="Finds the transformer that prepares the training rows being fitted on held-out "
    "rows.",
    why_it_matters="A second fit replaces what the first one learned. One raw value then reaches "
    "the model as two different numbers, and the score describes a procedure that cannot be "
    "applied to a single new row.\n\n"
    "Refitting a polynomial expansion moves no values between the parts. It only throws away the "
    "check that their columns agree, so there the finding is a warning.",
    example="""\
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = MinMaxScaler()
model = Ridge().fit(scaler.fit_transform(X_train), y_train)
model.score(scaler.fit_transform(X_test), y_test)
""",
    use_instead="""\
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = MinMaxScaler()
model = Ridge().fit(scaler.fit_transform(X_train), y_train)
model.score(scaler.transform(X_test), y_test)
""",
    check=check,
)
