"""What the demo prints. Every figure comes from a run."""

from collections.abc import Iterator
from typing import Any

from fitlint import reference
from fitlint.demo.datasets import Dataset
from fitlint.demo.mistakes import MISTAKES
from fitlint.report.terminal import printable, tabulate
from fitlint.rules.diagnostic import RULE_NAMES

_NAMES_SHOWN = 3
_DIGITS = 4


def tour(dataset: Dataset) -> str:
    run = reference.step_by_step(dataset.X, dataset.y)
    rows, width = dataset.X.shape
    sections = (
        [f"{rows} rows and {width} features of {dataset.description}"],
        tabulate(list(_shapes(run))),
        _breakdown(run.expansion, dataset.names),
        tabulate(list(_scores(run, dataset)), right={1}),
        ["A mistake can raise a score, lower it or leave it, so the score does not give it away."],
    )
    return "\n\n".join("\n".join(map(printable, lines)) for lines in sections) + "\n"


def _shapes(run: reference.Walkthrough) -> Iterator[tuple[str, ...]]:
    yield "After", "Training", "Test"
    for step, shapes in run.shapes.items():
        yield step, *(f"{rows} x {width}" for rows, width in shapes)


def column_groups(expansion: Any, names: list[str]) -> dict[str, list[str]]:
    """The names of the columns of a second-degree expansion, by kind."""
    kinds = {(0, 0): "constant", (1, 1): "features", (2, 2): "squares", (2, 1): "products"}
    groups: dict[str, list[str]] = {kind: [] for kind in kinds.values()}
    for name, powers in zip(expansion.get_feature_names_out(names), expansion.powers_, strict=True):
        groups[kinds[powers.sum(), powers.max()]].append(name)
    return groups


def _breakdown(expansion: Any, names: list[str]) -> list[str]:
    groups = column_groups(expansion, names)
    counts = [len(group) for group in groups.values()]
    rows = [(str(len(group)), kind, _abridged(group)) for kind, group in groups.items()]
    heading = f"Expanded columns: {' + '.join(map(str, counts))} = {sum(counts)}"
    return [heading, *tabulate(rows, right={0})]


def _abridged(names: list[str]) -> str:
    is_long = len(names) > _NAMES_SHOWN + 1
    return ", ".join([*names[:_NAMES_SHOWN], "...", names[-1]] if is_long else names)


def _scores(run: reference.Walkthrough, dataset: Dataset) -> Iterator[tuple[str, str, str]]:
    def row(label: str, score: float, compared: bool = True) -> tuple[str, str, str]:
        change = round(score, _DIGITS) - round(run.score, _DIGITS)
        verdict = f"{abs(change):.{_DIGITS}f} {'higher' if change > 0 else 'lower'}"
        return label, f"{score:.{_DIGITS}f}", (verdict if change else "equal") if compared else ""

    yield "Ridge", "Test R^2", ""
    yield row("scaled only", run.scaled_score, compared=False)
    yield row("scaled and expanded", run.score, compared=False)
    yield row("the same as a Pipeline", reference.as_pipeline(dataset.X, dataset.y))
    for code, mistake in MISTAKES.items():
        yield row(f"with {code} {RULE_NAMES[code]}", mistake(dataset.X, dataset.y))
