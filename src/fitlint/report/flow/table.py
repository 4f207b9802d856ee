"""The stages as a table for the terminal."""

from collections.abc import Iterable

from fitlint.lineage.events import Trace
from fitlint.report.flow.faults import marked_stages
from fitlint.report.flow.folding import without_repeated_uses
from fitlint.report.flow.stages import NOTHING_FOUND, Stage, home_path
from fitlint.report.terminal import one_line, tabulate
from fitlint.rules.rule import Finding

_HEADINGS = ("", "Where", "Rows", "Step", "Learned from", "Columns")


def render_table(trace: Trace, findings: Iterable[Finding]) -> str:
    stages = without_repeated_uses(marked_stages(trace, findings))
    if not stages:
        return NOTHING_FOUND + "\n"
    home = home_path(stages)
    rows = [_row(stage, home) for stage in stages]
    used = [index for index, column in enumerate(zip(*rows, strict=True)) if any(column)]
    lines = tabulate([[row[index] for index in used] for row in (_HEADINGS, *rows)])
    legend = [
        f"{finding.code} at {stage.where(home)}: {one_line(finding.message)}"
        for stage in stages
        for finding in stage.findings
    ]
    return "\n".join([*lines, "", *legend] if legend else lines) + "\n"


def _row(stage: Stage, home: str) -> tuple[str, ...]:
    lessons = dict.fromkeys(f"{t.lane.value} rows" for t in stage.teachers if t.lane)
    return (
        " ".join(finding.code for finding in stage.findings),
        stage.where(home),
        (stage.lane.value if stage.lane else "") + (f" ({stage.length})" if stage.length else ""),
        stage.title,
        ", ".join(lessons),
        stage.columns(),
    )
