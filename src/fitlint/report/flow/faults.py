"""Puts each finding on the stage that it blames."""

from collections.abc import Iterable

from fitlint.lineage.events import Trace
from fitlint.lineage.operations import Effect
from fitlint.lineage.places import Place
from fitlint.report.flow.graph import Graph
from fitlint.report.flow.stages import Stage, quoted
from fitlint.rules.rule import Finding

_BLAMED_STEPS = {"FL201": Effect.EXPAND, "FL204": Effect.SCALE, "FL302": Effect.SCALE}
"""For the rules that blame a preprocessing step without naming its fit."""


def marked_stages(trace: Trace, findings: Iterable[Finding]) -> list[Stage]:
    graph = Graph(trace)
    stages = graph.stages
    for finding in findings:
        stage = graph.stage_of.get(finding.leak.fit) if finding.leak else None
        stage = stage or _standing_at(finding, stages)
        if stage is None:
            site = finding.place.site
            stage = Stage("", quoted(site.text()), None, site.span(), places=[finding.place])
            stages.append(stage)
        if all(finding.code != known.code for known in stage.findings):
            stage.findings.append(finding)
    return stages


def _standing_at(finding: Finding, stages: list[Stage]) -> Stage | None:
    """One call of a pipeline or a helper makes several stages, and ends with the model."""
    found = [s for s in stages if any(_is_under(place, finding.place) for place in s.places)]
    blamed = (s for s in found if s.effect and s.effect is _BLAMED_STEPS.get(finding.code))
    return next(blamed, found[-1] if found else None)


def _is_under(place: Place, call: Place) -> bool:
    calls = (*call.chain, call.site)
    return (*place.chain, place.site)[: len(calls)] == calls
