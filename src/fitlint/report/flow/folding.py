"""Fewer stages that tell the same story. A stage with a finding is never folded away."""

from collections.abc import Callable, Hashable

from fitlint.report.flow.lanes import Lane
from fitlint.report.flow.stages import CROSS_VALIDATE, PREDICT, SCORE, TRAIN, Stage

_USES = (PREDICT, SCORE)


def without_repeated_uses(stages: list[Stage]) -> list[Stage]:
    """One stage for all uses of a model on the same data, and none for its training scores."""

    def key(stage: Stage) -> Hashable:
        return (stage.subject, *_wiring(stage)) if stage.action in _USES else None

    return _folded([stage for stage in stages if not _is_training_score(stage)], key)


def with_models_grouped(stages: list[Stage]) -> list[Stage]:
    """One stage for all models that are trained on the same data, and likewise for their uses."""

    def training(stage: Stage) -> Hashable:
        return (stage.action, *_wiring(stage)) if stage.action in (TRAIN, CROSS_VALIDATE) else None

    def use(stage: Stage) -> Hashable:
        return _wiring(stage) if stage.action in _USES else None

    return _folded(_folded(stages, training), use)


def _is_training_score(stage: Stage) -> bool:
    return (
        stage.action in _USES
        and stage.lane is Lane.TRAINING
        and not stage.findings
        and any(teacher.inputs.keys() == stage.inputs.keys() for teacher in stage.teachers)
    )


def _wiring(stage: Stage) -> tuple[Hashable, ...]:
    return stage.lane, frozenset(stage.inputs), frozenset(stage.teachers) - {stage}


def _folded(stages: list[Stage], key: Callable[[Stage], Hashable]) -> list[Stage]:
    """The first stage with each key takes in the others. No stage may feed on those with a key."""
    first: dict[Hashable, Stage] = {}
    heir: dict[Stage, Stage] = {}
    for stage in stages:
        found = None if stage.findings else key(stage)
        if found is not None and (keeper := first.setdefault(found, stage)) is not stage:
            heir[stage] = keeper
            keeper.folded += [stage, *stage.folded]
            keeper.widths.update(stage.widths)
            if stage.action == SCORE:
                keeper.action = SCORE
    kept = [stage for stage in stages if stage not in heir]
    for stage in kept:
        stage.teachers = dict.fromkeys(heir.get(teacher, teacher) for teacher in stage.teachers)
    return kept
