from collections.abc import Iterator

from fitlint.lineage.data import Data, Fit, Step
from fitlint.lineage.events import Evaluate, Train
from fitlint.lineage.operations import Effect, Learning
from fitlint.lineage.rows import Origin, Role
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule, notes

# The others may rightly differ: complete rows need no imputer, and columns can be picked by hand.
_COMPARED = (Effect.SCALE, Effect.EXPAND, Effect.CONVERT)
_BEYOND_ANY_SCALE = 20


def check(evidence: Evidence) -> Iterator[Finding]:
    reported = set()
    pairs = [
        (each, each.training, _compared(each.training.features), _compared(each.features))
        for each in evidence.trace.of(Evaluate)
        if each.training and _comparable(each.training, each)
    ]
    # Two tests that could not be decided may be one, so a line that is right on some path is right.
    right = {each.place[:2] for each, _, expected, given in pairs if _agree(expected, given)}
    for evaluation, training, expected, given in pairs:
        place = evaluation.place
        if _agree(expected, given) or (place.conditions and place[:2] in right):
            continue
        if any(fit in evidence.leaks for fit in given if fit not in expected):
            continue
        if _may_be_made_up_for(training.features, evaluation.features, expected, given):
            continue
        if (cause := (tuple(expected), tuple(given))) in reported:
            continue
        reported.add(cause)
        yield Finding(
            RULE.code,
            "error",
            evaluation.place,
            f"`{training.model.label}` gets data prepared otherwise than its training data",
            _difference(expected, given),
            "pass the data through the same fitted steps, in the same order",
            notes(
                *(
                    (fit.place, "prepares the training data")
                    for fit in expected
                    if fit not in given
                ),
                (training.place, f"trained on {_describe(expected)}"),
                *((fit.place, "prepares this data") for fit in given if fit not in expected),
            ),
        )


def _comparable(training: Train, evaluation: Evaluate) -> bool:
    if not training.place.in_one_run_with(evaluation.place):
        return False
    learned, given = training.features.rows, evaluation.features.rows
    if learned.shares_source(given):
        return True
    if given.comes_from(Origin.MADE_UP):
        return _is_plainly_raw(evaluation.features, training.features)
    # Rows of unknown origin may be in the model's units already.
    if learned.comes_from(Origin.UNKNOWN) and given.comes_from(Origin.UNKNOWN):
        return (learned.role, given.role) == (Role.TRAINING, Role.HELD_OUT)
    return learned.comes_from(Origin.LOADED) and given.comes_from(Origin.LOADED)


def _is_plainly_raw(typed_in: Data, learned: Data) -> bool:
    """Whether typed-in numbers lie far outside the range of the scaled training data."""
    scales_all = any(
        step.fit and step.fit.estimator and step.fit.operation.centres and reach is None
        for step, reach in learned.history
    )
    largest = max(part.source.largest for part in typed_in.rows.parts)
    return scales_all and not typed_in.fits and largest > _BEYOND_ANY_SCALE


def _compared(data: Data) -> list[Fit]:
    """The fits that must agree. One kind of step that goes column by column counts once."""
    fits: list[Fit] = []
    for step, reach in data.history:
        fit = step.fit
        if fit is None or not (
            step.effect in _COMPARED or _encodes_whole_rows(step, reach is None)
        ):
            continue
        piecemeal = fit.estimator is None or reach is not None
        if not (piecemeal and fits and fits[-1] is not fit and _kind(fits[-1]) == _kind(fit)):
            fits.append(fit)
    return fits


def _encodes_whole_rows(step: Step, everywhere: bool) -> bool:
    fit = step.fit
    by_object = fit is not None and fit.estimator is not None and fit.input.column is None
    return step.effect is Effect.ENCODE and everywhere and by_object


def _kind(fit: Fit) -> str:
    return fit.operation.name if fit.estimator else "statistics by hand"


def _agree(expected: list[Fit], given: list[Fit]) -> bool:
    return len(expected) == len(given) and all(map(_is_one_fit, expected, given))


def _is_one_fit(first: Fit, second: Fit) -> bool:
    if first is second or (first.estimator is None and second.estimator is None):
        return True
    if first.operation.learning in (Learning.NOTHING, Learning.COLUMNS):
        return first.is_like(second)
    if first.estimator is second.estimator and first.input.column != second.input.column:
        return False  # The object has been fitted on another column since.
    return first.is_like(second) and first.rows == second.rows


def _may_be_made_up_for(learned: Data, data: Data, expected: list[Fit], given: list[Fit]) -> bool:
    """Whether a step that is not followed in detail could stand in for the missing one."""
    if any(fit.estimator is None for fit in expected + given) and expected and given:
        return True  # Arithmetic by hand can be the same as any transformer.
    unseen = (Effect.UNKNOWN, Effect.COMPUTE)
    ours, theirs = ({s for s in each.steps if s.effect in unseen} for each in (learned, data))
    if any(step.effect is Effect.UNKNOWN for step in ours ^ theirs):
        return True
    return bool(theirs - ours if len(given) < len(expected) else ours - theirs)


def _describe(fits: list[Fit]) -> str:
    return "data after " + ", ".join(map(_kind, fits)) if fits else "raw data"


def _difference(expected: list[Fit], given: list[Fit]) -> str:
    if list(map(_kind, expected)) == list(map(_kind, given)):
        return f"gets {_describe(given)}, but from another fit"
    return f"gets {_describe(given)}"


RULE = Rule(
    code="FL202",
    name="preprocessing-mismatch",
    severity="error",
    what_it_does="Finds a model that gets data prepared otherwise than its training data: a step "
    "is skipped, added, repeated or reordered.",
    why_it_matters="As long as the width fits, the model accepts the data and predicts nonsense. "
    "If the width does not fit, the error names the model and not the missing step.",
    example="""\
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = MinMaxScaler()
model = Ridge().fit(scaler.fit_transform(X_train), y_train)
model.score(X_test, y_test)
""",
    use_instead="""\
X_train, X_test, y_train, y_test = train_test_split(X, y)
model = make_pipeline(MinMaxScaler(), Ridge()).fit(X_train, y_train)
model.score(X_test, y_test)
""",
    check=check,
)
