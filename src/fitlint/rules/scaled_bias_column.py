from collections.abc import Iterator

from fitlint.lineage.data import Data, Step
from fitlint.lineage.events import Train
from fitlint.lineage.operations import Effect
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule, notes


def check(evidence: Evidence) -> Iterator[Finding]:
    for training in evidence.trace.of(Train):
        found = not training.model.has_intercept and _lost_constant(training.features)
        if found and (place := found[1].place):
            yield Finding(
                RULE.code,
                "error",
                place,
                f"the constant column is scaled to zeros, and `{training.model.label}` has no "
                "intercept",
                "turns the ones into zeros",
                "let the model fit its intercept, and leave the constant out of the expansion",
                notes(
                    (found[0].place, "adds a column of ones"),
                    (training.model.place, "relies on that column"),
                ),
            )


def _lost_constant(data: Data) -> tuple[Step, Step] | None:
    """The expansion that adds the constant and the scaler that zeroes it for good."""
    expansion = scaling = None
    for step in data.steps:
        if step.fit and step.fit.operation.adds_constant:
            expansion, scaling = step, None
        elif step.effect is not Effect.SCALE:
            expansion = scaling = None
        elif step.fit and step.fit.operation.centres and expansion in step.fit.input.steps:
            scaling = scaling or step
    return (expansion, scaling) if expansion and scaling else None


RULE = Rule(
    code="FL204",
    name="scaled-bias-column",
    severity="error",
    what_it_does="Finds a centring or min-max scaler that turns an expansion's constant column "
    "into zeros, ahead of a model with `fit_intercept=False`.",
    why_it_matters="The column of ones was meant to be the intercept. After the scaler the model "
    "has none at all, and its fit is forced through the origin of the scaled data.",
    example="""\
model = make_pipeline(
    MinMaxScaler(), PolynomialFeatures(2), StandardScaler(), Ridge(fit_intercept=False)
)
model.fit(X, y)
""",
    use_instead="""\
model = make_pipeline(
    MinMaxScaler(), PolynomialFeatures(2, include_bias=False), StandardScaler(), Ridge()
)
model.fit(X, y)
""",
    check=check,
)
