from collections.abc import Iterator
from itertools import zip_longest

from fitlint.lineage.observations import ShapeCheck
from fitlint.rules.evidence import Evidence
from fitlint.rules.rule import Finding, Rule, notes


def check(evidence: Evidence) -> Iterator[Finding]:
    for event in evidence.trace.of(ShapeCheck):
        if event.expected.allows(event.given):
            continue
        given, expected = _difference(event)
        verb = "returns" if event.is_output else "gets"
        maker, made_at = event.maker or (None, None)
        made = "the input" if event.is_output else "this array"
        yield Finding(
            RULE.code,
            "error",
            event.place,
            f"`{event.subject}` {verb} {given}, not {expected}",
            f"{verb} {given}",
            _advice(event),
            notes(
                (event.expected_since, f"sets the expectation: {expected}"),
                (made_at, f"`{maker}` makes {made}"),
            ),
        )


def _difference(event: ShapeCheck) -> tuple[str, str]:
    given, expected = event.given, event.expected
    if not expected._replace(width=None, names=None).allows(given):
        return _count(given.rows, "row"), str(expected.rows)
    if not expected._replace(names=None).allows(given):
        return _count(given.width, "column"), str(expected.width)
    pairs = enumerate(zip_longest(given.names or (), expected.names or ()))
    position, (found, wanted) = next(pair for pair in pairs if pair[1][0] != pair[1][1])
    return f"`{found}` as column {position}", f"`{wanted}`"


def _count(number: int | None, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _advice(event: ShapeCheck) -> str:
    if event.is_output and event.expected.rows not in (None, event.given.rows):
        return "add or drop rows outside the transformer, in the features and the target alike"
    if event.expected_since is None:
        return "check the steps that lead here, or change the declared shape"
    if event.is_output:
        return "decide the columns in `fit`, so that every later call returns the same ones"
    return "pass the same columns, in the same order and through the same steps, as in training"


RULE = Rule(
    code="FL301",
    name="shape-mismatch",
    severity="error",
    what_it_does="Finds, at run time, an array whose rows, width or column names differ from "
    "those in training, or from what was declared.",
    why_it_matters="A library complains where the array is used, if at all, and that can be many "
    "lines after the step that made it. This finding names that step.",
    example="""\
scaler = MinMaxScaler().fit(X)
scaler.transform(X[:, :5])
""",
    use_instead="""\
scaler = MinMaxScaler().fit(X)
scaler.transform(X)[:, :5]
""",
    check=check,
    runtime_only=True,
)
