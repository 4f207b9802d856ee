"""The stages as a Mermaid flowchart, without a Markdown fence."""

import re
from collections.abc import Iterable, Iterator

from fitlint.lineage.events import Trace
from fitlint.report.flow.faults import marked_stages
from fitlint.report.flow.lanes import Lane
from fitlint.report.flow.stages import NOTHING_FOUND, Stage, home_path
from fitlint.report.terminal import one_line
from fitlint.rules.rule import Finding

_WIDE_BOXES = '%%{init: {"flowchart": {"wrappingWidth": 340}}}%%'

# Each sets its text colour too, so that it reads the same in light and dark themes.
_STYLES = {
    "plain": "fill:#f3f4f6,stroke:#6b7280,color:#111827",
    "training": "fill:#dbeafe,stroke:#2563eb,color:#111827",
    "heldOut": "fill:#fef3c7,stroke:#b45309,color:#111827",
    "faulty": "fill:#fee2e2,stroke:#dc2626,stroke-width:3px,color:#111827",
}
_LANE_STYLES: dict[Lane | None, str] = {Lane.TRAINING: "training", Lane.HELD_OUT: "heldOut"}

# Even in quotes, Mermaid reads HTML, Markdown, maths, icons, comments and `direction TB`.
_ACTIVE = re.compile(r"[^\w ,.()+?-]|(?<![^\W_])_|_(?![^\W_])|(?<=direction) |(?<=www)\.")


def render_mermaid(trace: Trace, findings: Iterable[Finding]) -> str:
    stages = marked_stages(trace, findings)
    lines = _statements(stages) if stages else [f'nothing["{NOTHING_FOUND}"]']
    return "flowchart TD\n" + "".join(f"    {line}\n" for line in lines)


def _statements(stages: list[Stage]) -> Iterator[str]:
    yield _WIDE_BOXES
    home = home_path(stages)
    nodes = {stage: f"n{number}" for number, stage in enumerate(stages, 1)}
    for stage, node in nodes.items():
        style = "faulty" if stage.findings else _LANE_STYLES.get(stage.lane, "plain")
        yield f'{node}["{_label(stage, home)}"]:::{style}'
    for stage, node in nodes.items():
        for feeder in stage.inputs:
            yield f"{nodes[feeder]} --> {node}"
        for teacher in stage.teachers:
            if teacher is not stage:
                yield f"{nodes[teacher]} -.-> {node}"
    for name, style in _STYLES.items():
        yield f"classDef {name} {style}"


def _label(stage: Stage, home: str) -> str:
    facts = [f"{stage.lane.value} rows"] if stage.lane else []
    if columns := stage.columns():
        facts.append(f"{columns} {'column' if columns == '1' else 'columns'}")
    lines = [f"<b>{_text(stage.title)}</b>", _text(", ".join(facts)), _text(stage.where(home))]
    lines += [f"<b>{finding.code}</b> {_text(finding.message)}" for finding in stage.findings]
    return "<br>".join(filter(None, lines))


def _text(text: str) -> str:
    return _ACTIVE.sub(lambda match: f"#{ord(match[0])};", one_line(text))
