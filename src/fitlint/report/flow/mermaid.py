"""The stages as a Mermaid flowchart, without a Markdown fence."""

import re
from collections.abc import Iterable

from fitlint.lineage.events import Trace
from fitlint.report.flow.faults import marked_stages
from fitlint.report.flow.folding import with_models_grouped, without_repeated_uses
from fitlint.report.flow.lanes import Lane
from fitlint.report.flow.layout import MAX_BOXES, arrows_between, direction, most_telling
from fitlint.report.flow.stages import NOTHING_FOUND, Stage, home_path
from fitlint.report.terminal import one_line
from fitlint.rules.rule import Finding

_MAX_TEXT = 45_000  # Mermaid refuses more than 50,000 characters.
_MODELS_NAMED = 4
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
    stages = with_models_grouped(without_repeated_uses(marked_stages(trace, findings)))
    if not stages:
        return f'flowchart TD\n    nothing["{NOTHING_FOUND}"]\n'
    count = MAX_BOXES
    while len(diagram := _diagram(stages, count)) > _MAX_TEXT and count:
        count //= 2
    return diagram


def _diagram(stages: list[Stage], count: int) -> str:
    shown, home = most_telling(stages, count), home_path(stages)
    nodes = {stage: f"n{number}" for number, stage in enumerate(shown, 1)}
    lines = [_WIDE_BOXES]
    for stage, node in nodes.items():
        style = "faulty" if stage.findings else _LANE_STYLES.get(stage.lane, "plain")
        lines.append(f'{node}["{_label(stage, home)}"]:::{style}')
    if len(shown) < len(stages):
        lines.append('more["Some steps are left out.<br>The table has them."]:::plain')
    for start, end, carries_data in arrows_between(shown):
        lines.append(f"{nodes[start]} {'-->' if carries_data else '-.->'} {nodes[end]}")
    lines += [f"classDef {name} {style}" for name, style in _STYLES.items()]
    return f"flowchart {direction(shown)}\n" + "".join(f"    {line}\n" for line in lines)


def _label(stage: Stage, home: str) -> str:
    facts = [f"{stage.lane.value} rows"] if stage.lane else []
    if columns := stage.columns():
        facts.append(f"{columns} {'column' if columns == '1' else 'columns'}")
    where = stage.where(home)
    if any(other.where(home) != where for other in stage.folded):
        where += " and later"
    lines = [*_heading(stage), _text(", ".join(facts)), _text(where)]
    for finding in stage.findings:
        lines.append(f"<b>{finding.code}</b> {_text(finding.message.replace('`', ''))}")
    return "<br>".join(filter(None, lines))


def _heading(stage: Stage) -> list[str]:
    subjects = list(dict.fromkeys(each.subject for each in (stage, *stage.folded)))
    if len(subjects) == 1:
        return [f"<b>{_text(stage.title)}</b>"]
    if len(subjects) > _MODELS_NAMED:
        subjects[_MODELS_NAMED - 1 :] = [f"and {len(subjects) - _MODELS_NAMED + 1} more"]
    return [f"<b>{stage.action} several models</b>", *map(_text, subjects)]


def _text(text: str) -> str:
    return _ACTIVE.sub(lambda match: f"#{ord(match[0])};", one_line(text))
