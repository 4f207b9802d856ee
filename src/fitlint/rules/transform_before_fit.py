from collections.abc import Iterator

from fitlint.lineage.data import Fit
from fitlint.lineage.events import UnfittedUse
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule, notes


def check(evidence: Evidence) -> Iterator[Finding]:
    reported = set()
    for use in evidence.trace.of(UnfittedUse):
        estimator = use.estimator
        if estimator in reported:
            continue
        reported.add(estimator)
        later = next((f.place for f in evidence.trace.of(Fit) if f.estimator is estimator), None)
        yield Finding(
            RULE.code,
            "error",
            use.place,
            f"`{estimator.label}` is used before it is fitted",
            "has learned nothing yet",
            "fit it on the training rows first",
            notes((estimator.place, "a new, unfitted object"), (later, "fitted only here")),
        )


RULE = Rule(
    code="FL203",
    name="transform-before-fit",
    severity="error",
    what_it_does="Finds a transformer that needs a fit and is used before it has any.",
    why_it_matters="Run from the top, the code raises an error. In a notebook it often seems to "
    "work, because the object still holds a fit from an earlier run, perhaps on other data.",
    example="""\
X_train, X_test = train_test_split(X)
scaler = StandardScaler()
X_test = scaler.transform(X_test)
X_train = scaler.fit_transform(X_train)
""",
    use_instead="""\
X_train, X_test = train_test_split(X)
scaler = StandardScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.transform(X_test)
""",
    check=check,
)
