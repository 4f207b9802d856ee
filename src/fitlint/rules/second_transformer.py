from collections.abc import Iterator

from fitlint.rules import story
from fitlint.rules.evidence import Evidence
from fitlint.rules.leaks import Cause, Leak
from fitlint.rules.rule import Finding, Rule


def check(evidence: Evidence) -> Iterator[Finding]:
    for leak in evidence.leaks_by(Cause.OWN_FIT):
        yield Finding(
            RULE.code,
            story.refit_severity(leak),
            leak.fit.place,
            f"{story.is_fitted(leak.fit)} separately for the test rows",
            story.refit_harm(leak),
            _advice(leak),
            story.leak_notes(leak),
            leak,
        )


def _advice(leak: Leak) -> str:
    fit, first = leak.fit, leak.training_fit
    if fit.estimator is None:
        return f"take the {fit.operation.learns} from the training rows, for both parts"
    owner = first and (first.container or first.estimator)
    if first and owner and owner.name and first.place.site != fit.place.site:
        name = story.quote(first.receiver, owner.name)
        return f"use the object that was fitted on the training rows: `{name}.transform(...)`"
    return "fit one transformer on the training rows, keep it, and call its `transform` here"


RULE = Rule(
    code="FL102",
    name="second-transformer",
    severity="error; warning for a polynomial expansion",
    what_it_does="Finds held-out rows that get a fit of their own: from a second object, a helper "
    "that fits inside, a function such as `scale`, or their own statistics.",
    why_it_matters="The model learned what its inputs mean from the training fit. Another fit "
    "gives the same raw value another number, or the same category another code, and nothing "
    "raises an error.",
    example="""\
X_train, X_test, y_train, y_test = train_test_split(X, y)
model = Ridge().fit(StandardScaler().fit_transform(X_train), y_train)
model.score(StandardScaler().fit_transform(X_test), y_test)
""",
    use_instead="""\
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler()
model = Ridge().fit(scaler.fit_transform(X_train), y_train)
model.score(scaler.transform(X_test), y_test)
""",
    check=check,
)
