"""One row of the table, and one box of the diagram."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from pathlib import PurePath

from fitlint.diagnostics import Span
from fitlint.lineage.operations import Effect
from fitlint.lineage.places import Place
from fitlint.report.flow.lanes import Lane
from fitlint.report.terminal import one_line
from fitlint.report.wording import whereabouts
from fitlint.rules.rule import Finding

NOTHING_FOUND = "No splits, fits or models were found."

TRAIN, CROSS_VALIDATE, PREDICT, SCORE = "train", "cross-validate", "predict with", "score"

_QUOTE_LIMIT = 48
_WIDTH_LIMIT = 3


@dataclass(eq=False)
class Stage:
    """All the events that do one thing, at one site, on one path."""

    action: str
    subject: str
    lane: Lane | None
    span: Span | None
    effect: Effect | None = None
    length: int | None = None
    places: list[Place] = field(default_factory=list)
    widths: dict[tuple[int | None, int | None], None] = field(default_factory=dict)
    """The columns that go in and come out, each time it runs. Like the next two, an ordered set."""
    inputs: "dict[Stage, None]" = field(default_factory=dict)
    teachers: "dict[Stage, None]" = field(default_factory=dict)
    """The stages that fitted what this one applies: itself, if it is a fit."""
    findings: list[Finding] = field(default_factory=list)
    folded: "list[Stage]" = field(default_factory=list)
    """The later stages that this one stands for."""

    @property
    def title(self) -> str:
        return f"{self.action} {self.subject}".strip()

    def take(self, inputs: "Iterable[Stage]") -> None:
        self.inputs.update((stage, None) for stage in inputs if stage is not self)

    def where(self, home: str) -> str:
        if self.span is None:
            return ""
        if self.span.path == home:
            return whereabouts(self.span, home)
        return whereabouts(self.span._replace(path=PurePath(self.span.path).name), "")

    def columns(self) -> str:
        known = [pair for pair in self.widths if pair != (None, None)]
        shown = [
            str(before) if before == after else f"{before or '?'} to {after or '?'}"
            for before, after in known[:_WIDTH_LIMIT]
        ]
        return ", ".join(shown) + (", ..." if len(known) > _WIDTH_LIMIT else "")


def home_path(stages: Sequence[Stage]) -> str:
    """The file in which the program starts."""
    callers = ((*place.chain, place.site)[0].path for stage in stages for place in stage.places)
    return next(chain(callers, (stage.span.path for stage in stages if stage.span)), "")


def quoted(text: str) -> str:
    """The user's text, on one short line."""
    line = one_line(text)
    half = _QUOTE_LIMIT // 2
    return line if len(line) <= _QUOTE_LIMIT else f"{line[: half - 3]}...{line[-half:]}"
