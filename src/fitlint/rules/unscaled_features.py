from collections.abc import Iterator

from fitlint.lineage.observations import SensitiveTraining, Sensitivity
from fitlint.lineage.operations import Effect
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule, notes

_UNEVEN = 1e3
_ILL_CONDITIONED = 1e12


def check(evidence: Evidence) -> Iterator[Finding]:
    for event in evidence.trace.of(SensitiveTraining):
        if event.extremes is None:
            continue
        narrow, wide = event.extremes
        ratio = wide.deviation / narrow.deviation
        if ratio <= _limit(event, wide.deviation):
            continue
        training = event.training
        expansions = [s.place for s in training.features.steps if s.effect is Effect.EXPAND]
        yield Finding(
            RULE.code,
            "warning",
            event.place,
            f"`{training.model.label}` {event.sensitivity.value}, but the spreads of its columns "
            f"differ {ratio:{',.0f' if ratio < 1e6 else '.0e'}}-fold",
            f"the standard deviation of {wide.column} is {wide.deviation:.2g}, and that of "
            f"{narrow.column} {narrow.deviation:.2g}",
            "scale before expanding" if expansions else "scale the columns first",
            notes(*((place, "takes powers and products") for place in expansions)),
        )


def _limit(event: SensitiveTraining, widest: float) -> float:
    data = event.training.features
    expanded = data.has(Effect.EXPAND)
    if event.sensitivity is Sensitivity.CONDITIONING:
        return _ILL_CONDITIONED if expanded else float("inf")
    # What follows a scaler is uneven by design: minor components, or products of small values.
    scaled = any(step.effect is Effect.SCALE and reach is None for step, reach in data.history)
    return _ILL_CONDITIONED if scaled or (expanded and widest <= 1) else _UNEVEN


RULE = Rule(
    code="FL303",
    name="unscaled-features",
    severity="warning",
    what_it_does="Finds, at run time, unscaled many-valued columns whose spreads differ more than "
    "1,000-fold at a distance-based or penalised model, and an expansion whose columns differ "
    "more than 1e12-fold at a linear one.",
    why_it_matters="The widest column decides every distance, and a penalty silences the narrow "
    "ones. High powers of raw values exhaust the 16 digits of a float, so that even plain least "
    "squares returns noise.\n\n"
    "Trees do not mind, so there is no finding for them.",
    example="""\
X[:, 0] *= 1e5
Ridge().fit(X, y)
""",
    use_instead="""\
X[:, 0] *= 1e5
make_pipeline(StandardScaler(), Ridge()).fit(X, y)
""",
    check=check,
    runtime_only=True,
)
