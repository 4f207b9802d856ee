"""Which stages and arrows a diagram draws, and in which direction."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from fitlint.report.flow.stages import Stage

MAX_BOXES = 60
_MAX_ARROWS = 400  # Mermaid refuses more than 500.
_BOXES_ABREAST = 5


class Arrow(NamedTuple):
    start: Stage
    end: Stage
    carries_data: bool


def most_telling(stages: list[Stage], count: int) -> list[Stage]:
    """The faulty stages, then those before and after them, then the earliest. In their order."""
    followers = defaultdict(list)
    for stage in stages:
        for earlier in _before(stage):
            followers[earlier].append(stage)
    faulty = [stage for stage in stages if stage.findings]
    ranked = (*_reached(faulty, _before), *_reached(faulty, followers.__getitem__), *stages)
    chosen = set(list(dict.fromkeys(ranked))[:count])
    return [stage for stage in stages if stage in chosen]


def arrows_between(stages: list[Stage]) -> list[Arrow]:
    """Without the shortcuts that untouched columns and targets take around a step."""
    inputs: dict[Stage, list[Stage]] = {stage: [] for stage in stages}
    for stage, feeders in inputs.items():
        feeders += (feeder for feeder in stage.inputs if feeder in inputs)
    for stage, feeders in inputs.items():
        for feeder in tuple(feeders):
            feeders.remove(feeder)
            if feeder not in _reached([stage], inputs.__getitem__):
                feeders.append(feeder)
    data = (Arrow(feeder, stage, True) for stage in stages for feeder in inputs[stage])
    lessons = (
        Arrow(teacher, stage, False)
        for stage in stages
        for teacher in stage.teachers
        if teacher is not stage and teacher in inputs
    )
    return [*data, *lessons][:_MAX_ARROWS]


def direction(stages: list[Stage]) -> str:
    """A page scrolls down but shrinks what is wide, so a wide diagram is turned on its side."""
    depths: dict[Stage, int] = {}
    for stage in stages:
        depths[stage] = 1 + max((depths.get(earlier, 0) for earlier in _before(stage)), default=0)
    layers = Counter(depths.values())
    return "LR" if max(layers.values(), default=0) > max(_BOXES_ABREAST, len(layers)) else "TD"


def _before(stage: Stage) -> list[Stage]:
    return [*stage.inputs, *stage.teachers]


def _reached(starts: list[Stage], neighbours: Callable[[Stage], Iterable[Stage]]) -> list[Stage]:
    """Nearest first."""
    found, seen = list(starts), set(starts)
    for stage in found:  # Grows as it is read.
        new = [other for other in dict.fromkeys(neighbours(stage)) if other not in seen]
        seen.update(new)
        found += new
    return found
