"""A trace as stages, joined by the data that flows between them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable

from fitlint.lineage.data import Data, Estimator, Fit, Step
from fitlint.lineage.events import CrossValidate, Evaluate, Event, Split, Trace, Train, Transform
from fitlint.lineage.operations import RESAMPLING, Effect
from fitlint.lineage.places import Place, Site
from fitlint.lineage.rows import Cut, Part, Rows, Selection, Side
from fitlint.report.flow.lanes import Lane, Lanes
from fitlint.report.flow.stages import CROSS_VALIDATE, PREDICT, SCORE, TRAIN, Stage, quoted

_BOOKKEEPING = (Effect.REARRANGE, Effect.COMPUTE, Effect.UNKNOWN)


class Graph:
    def __init__(self, trace: Trace) -> None:
        self._lanes = Lanes(trace)
        self._stages: dict[tuple[str, str, Lane, Site | None], Stage] = {}
        self._splits: dict[Cut, list[Split]] = defaultdict(list)
        self._cut_order: dict[Selection, int] = {}
        self._transforms: dict[Step, Transform] = {}
        self._first_use: dict[Fit, Transform] = {}
        self.stage_of: dict[Event, Stage] = {}
        for transform in trace.of(Transform):
            if transform.step.fit:
                self._first_use.setdefault(transform.step.fit, transform)
        for event in trace.events:
            self._add(event)

    @property
    def stages(self) -> list[Stage]:
        """In the order in which they first happen."""
        return list(self._stages.values())

    def _add(self, event: Event) -> None:
        match event:
            case Split():
                self._add_split(event)
            case Fit() if event.estimator or event in self._first_use:
                self._add_fit(event)
            case Transform(step=step) if step.fit or step.effect not in _BOOKKEEPING:
                self._add_transform(event)
            case Train():
                stage = self._consume(event, TRAIN, _named(event.model), event.features)
                stage.teachers[stage] = None
            case Evaluate(training=training):
                model = _named(training.model) if training else "a model"
                action = SCORE if event.scored else PREDICT
                stage = self._consume(event, action, model, event.features)
                if training in self.stage_of:
                    stage.teachers[self.stage_of[training]] = None
            case CrossValidate():
                self._consume(event, CROSS_VALIDATE, "", event.features)

    def _add_split(self, split: Split) -> None:
        self._splits[split.cut].append(split)
        for side in split.cut.sides:
            self._cut_order.setdefault(side, len(self._cut_order))
            self._feeders(split.input._replace(rows=split.input.rows.select(side)))

    def _add_fit(self, fit: Fit) -> Stage:
        if fit in self.stage_of:
            return self.stage_of[fit]
        use = self._first_use.get(fit)
        at_once = use is not None and _fits_and_applies(fit, use)
        if fit.estimator:
            action = "fit and apply" if at_once else "fit"
        else:
            action = "compute and apply" if at_once else "compute"
        stage = self._consume(fit, action, _fitted(fit), fit.input, sets_width=not at_once)
        stage.teachers[stage] = None
        return stage

    def _add_transform(self, transform: Transform) -> None:
        step, fit = transform.step, transform.step.fit
        if fit is None:
            action = step.effect.value
            subject = "" if step.effect in RESAMPLING else quoted(transform.place.site.text())
            stage = self._consume(transform, action, subject, transform.input, sets_width=False)
        else:
            teacher = self._add_fit(fit)
            if self._first_use[fit] is transform and _fits_and_applies(fit, transform):
                stage = self.stage_of[transform] = teacher
                stage.places.append(transform.place)
                stage.take(self._feeders(transform.input))
            else:
                stage = self._consume(
                    transform, "apply", _fitted(fit), transform.input, sets_width=False
                )
                stage.teachers[teacher] = None
        stage.widths[transform.input.width, transform.output.width] = None
        stage.effect = step.effect
        self._transforms[step] = transform

    def _consume(
        self, event: Event, action: str, subject: str, data: Data, *, sets_width: bool = True
    ) -> Stage:
        feeders = self._feeders(data)
        stage = self._stage(action, subject, self._lanes.of(data.rows), event.place.site)
        stage.places.append(event.place)
        stage.take(feeders)
        stage.length = data.length
        if sets_width:
            stage.widths[data.width, data.width] = None
        self.stage_of[event] = stage
        return stage

    def _stage(self, action: str, subject: str, lane: Lane, site: Site | None) -> Stage:
        """Events that would read alike share a stage, which folds loops and forked paths."""
        key = action, subject, lane, site
        if key not in self._stages:
            self._stages[key] = Stage(action, subject, lane, site.span() if site else None)
        return self._stages[key]

    def _feeders(self, data: Data) -> list[Stage]:
        """The stages that last touched the data."""
        return [stage for part in data.rows.parts for stage in self._part_feeders(part, data)]

    def _part_feeders(self, part: Part, data: Data) -> list[Stage]:
        latest = self._latest_transforms(part, data)
        cuts = self._lanes.cuts(part)
        feeders = []
        uncrossed = set() if latest else cuts
        for transform in latest:
            if since := cuts - _selections(transform.output.rows):
                uncrossed = uncrossed | since
            else:
                feeders.append(self.stage_of[transform])
        if uncrossed:
            feeders.append(self._cut(max(uncrossed, key=self._recency), part, data))
        if feeders:
            return feeders
        source = part.source
        lane = self._lanes.of(Rows.of(source))
        return [self._stage("from", quoted(source.label), lane, source.site)]

    def _latest_transforms(self, part: Part, data: Data) -> list[Transform]:
        """Several, if they were applied to different columns."""
        latest = []
        earlier: set[Step] = set()
        for step in reversed(data.steps):
            transform = self._transforms.get(step)
            if transform and step not in earlier and transform.output.rows.covers(Rows((part,))):
                latest.append(transform)
                earlier.update(transform.input.steps)
        return latest[::-1]

    def _recency(self, cut: Selection) -> tuple[int, int, int, int]:
        """Cuts by hand have no event, so their order is that of the text."""
        span = cut.site.span() if cut.site else None
        position = (span.cell or 0, span.row, span.column) if span else (0, 0, 0)
        return (self._cut_order.get(cut, -1), *position)

    def _cut(self, cut: Selection, part: Part, data: Data) -> Stage:
        before = data._replace(rows=Rows((Part(part.source, part.selections - {cut}),)))
        feeders = self._feeders(before)
        lane = self._lanes.of(Rows((part,)))
        split = self._split_behind(cut, before)
        if split:
            subject = "in folds" if split.cut.folds else ""
            stage = self._stage("split off", subject, lane, split.place.site)
            stage.places.append(split.place)
        else:
            stage = self._stage("split off", quoted(cut.describe()), lane, cut.site)
        stage.take(feeders)
        return stage

    def _split_behind(self, cut: Selection, before: Data) -> Split | None:
        """Splits with one seed share a cut, and differ in how their input was prepared."""
        splits = self._splits[cut.cut] if isinstance(cut, Side) else []
        steps = self._drawn(before.steps, before.rows)
        alike = (s for s in reversed(splits) if self._drawn(s.input.steps, before.rows) == steps)
        return next(alike, splits[-1] if splits else None)

    def _drawn(self, steps: Iterable[Step], rows: Rows) -> set[Step]:
        known = self._transforms
        return {step for step in steps if step in known and known[step].output.rows.covers(rows)}


def _selections(rows: Rows) -> set[Selection]:
    return {selection for part in rows.parts for selection in part.selections}


def _fits_and_applies(fit: Fit, use: Transform) -> bool:
    return fit.rows == use.input.rows and _statement(fit.place) == _statement(use.place)


def _statement(place: Place) -> Hashable:
    return place.site.path, place.site.span().cell, place.site.statement_rows()


def _named(estimator: Estimator) -> str:
    kind = quoted(estimator.kind)
    return f"{quoted(estimator.name)} ({kind})" if estimator.name else kind


def _fitted(fit: Fit) -> str:
    if fit.estimator is None:
        return quoted(fit.place.site.text())
    if fit.container and not fit.estimator.name:
        return f"{quoted(fit.estimator.kind)} in {quoted(fit.container.label)}"
    return _named(fit.estimator)
