from collections.abc import Iterator

from fitlint.lineage.events import Release
from fitlint.lineage.observations import OUTLIERS, SLIVER, SensitiveTraining, Squeeze
from fitlint.rules import story
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule, notes


def check(evidence: Evidence) -> Iterator[Finding]:
    trace = evidence.trace
    for squeeze in trace.of(Squeeze):
        if squeeze.share >= SLIVER:
            continue
        fit = squeeze.fit
        models = [e.place for e in trace.of(SensitiveTraining) if fit in e.training.features.fits]
        if models or any(fit in release.data.fits for release in trace.of(Release)):
            yield Finding(
                RULE.code,
                "warning",
                squeeze.place,
                f"outliers make {story.name_of(fit)} squeeze {squeeze.column} into a sliver of "
                "its range",
                f"leaves {1 - OUTLIERS:.0%} of the rows {squeeze.share:.2%} of the range",
                "use `RobustScaler`, or clip the column or take its logarithm first",
                notes(*((place, "the model barely sees that column vary") for place in models[:1])),
            )


RULE = Rule(
    code="FL302",
    name="squeezed-range",
    severity="warning",
    what_it_does="Finds, at run time, a many-valued min-max scaled column in which at most 1% of "
    "the rows squeeze the others into under 5% of the range.",
    why_it_matters="The minimum and the maximum are the two least typical values of a column. "
    "With one outlier, all other rows become nearly equal, and a model that weighs columns by "
    "their scale ignores them.\n\n"
    "Trees do not mind, so there is no finding for them.",
    example="""\
X[0, 0] = 1e4
make_pipeline(MinMaxScaler(), Ridge()).fit(X, y)
""",
    use_instead="""\
X[0, 0] = 1e4
make_pipeline(RobustScaler(), Ridge()).fit(X, y)
""",
    check=check,
    runtime_only=True,
)
