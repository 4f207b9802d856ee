from collections.abc import Iterator

from fitlint.lineage.data import Estimator
from fitlint.lineage.events import Transform
from fitlint.lineage.operations import Effect
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule, notes


def check(evidence: Evidence) -> Iterator[Finding]:
    reported: set[Estimator | None] = set()
    for scaling in evidence.trace.of(Transform):
        if scaling.step.effect is not Effect.SCALE:
            continue
        for step in scaling.input.steps:
            fit = step.fit
            if step.effect is not Effect.EXPAND or not fit or not step.place:
                continue
            if fit.input.has(Effect.SCALE, Effect.UNKNOWN):
                continue
            if fit.estimator in reported:
                continue
            reported.add(fit.estimator)
            yield Finding(
                RULE.code,
                "warning",
                step.place,
                "unscaled data is expanded, and scaled only afterwards",
                "takes powers and products of the raw values",
                "scale before expanding; scaling again afterwards is fine",
                notes((scaling.step.place, "scaled here")),
            )


RULE = Rule(
    code="FL201",
    name="expand-before-scale",
    severity="warning",
    what_it_does="Finds a polynomial expansion of unscaled data that a scaler follows, by hand or "
    "in a pipeline.",
    why_it_matters="This is a convention about conditioning, not a leak. Powers of raw values span "
    "many orders of magnitude and are nearly collinear, which scaling afterwards does not undo.\n\n"
    "Neither order always scores better. Mean test R² of Ridge over 50 splits (`random_state` 0 to "
    "49) of the 13-feature Boston table: min-max then expand 0.818, expand then min-max 0.798, "
    "standardize then expand 0.810, expand then standardize 0.839. scikit-learn's own examples "
    "use the last order. Scaling on both sides of the expansion is clean.",
    example="""\
model = make_pipeline(PolynomialFeatures(2), MinMaxScaler(), Ridge())
model.fit(X, y)
""",
    use_instead="""\
model = make_pipeline(MinMaxScaler(), PolynomialFeatures(2), Ridge())
model.fit(X, y)
""",
    check=check,
)
