"""One stretch of watching: what has been seen, and what becomes of findings."""

import warnings
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from threading import RLock

from fitlint import rules
from fitlint.diagnostics import Diagnostic
from fitlint.lineage.data import Step
from fitlint.lineage.events import Event, Fate, Release, Transform
from fitlint.lineage.places import Place, Site
from fitlint.rules.diagnostic import RULE_NAMES, to_diagnostic
from fitlint.rules.rule import Finding
from fitlint.runtime.errors import FitlintWarning, error_class
from fitlint.runtime.estimators import ByIdentity, State
from fitlint.runtime.ledger import Ledger
from fitlint.runtime.sites import FrameSite, excerpt, listing_of
from fitlint.runtime.slices import comparable_sources, slice_for, taken_as_separate
from fitlint.runtime.tables import SeenCut, SeenFit
from fitlint.suppressions import Suppression, silencing

_OUTPUTS_KEPT = 16


class Session:
    def __init__(self, *, raises: bool) -> None:
        self.findings: list[Diagnostic] = []
        """Those reported so far, each once."""
        self.ledger = Ledger()
        self.states: ByIdentity[State] = ByIdentity()
        self.cuts: dict[Hashable, SeenCut] = {}
        self.cell_of: Callable[[str], int | None] = lambda filename: None
        """The number of the notebook cell that was compiled under a name."""
        self.lock = RLock()
        self.raises = raises
        self.has_models = False
        self.reported: set[tuple[str, str, Site]] = set()
        self.split_outputs: deque[Release] = deque(maxlen=_OUTPUTS_KEPT)
        """Prepared rows that were then split."""
        self._outputs: deque[Release] = deque(maxlen=_OUTPUTS_KEPT)

    def continue_from(self, outer: "Session") -> None:
        """A nested block knows what the enclosing one does, and has only its own mode."""
        self.ledger, self.states, self.cuts = outer.ledger, outer.states, outer.cuts
        self.cell_of, self.has_models = outer.cell_of, outer.has_models

    def forget_findings(self) -> None:
        self.findings.clear()
        self.reported.clear()

    def record(self, events: Sequence[Event]) -> None:
        """Takes note of the events of a call, before they are judged."""
        for event in events:
            if isinstance(event, Transform):
                self._outputs.append(Release(event.place, event.output, Fate.LEFT))
            elif isinstance(event, SeenFit) and event.squeeze:
                data = event.input.then(Step(event.operation.effect, event))
                self._outputs.append(Release(event.place, data, Fate.LEFT))

    def finish(self, *, is_whole_script: bool) -> None:
        """In code that only prepares data, the fits count although no model uses them.

        A fit on all rows is right for a plot, and what follows a block is not known.
        """
        if not self.has_models:
            findings = judge([*self.split_outputs, *self._outputs])
            self.report(f for f in findings if is_whole_script or f.code != "FL103")

    def report(self, findings: Iterable[Finding], explained: ValueError | None = None) -> None:
        """`explained` is the exception with which the call failed, if it did."""
        errors = []
        for finding in _first_of_each(findings):
            stops = self.raises and finding.severity == "error"
            is_new = identity(finding) not in self.reported
            if not (stops or is_new) or self.is_suppressed(finding):
                continue
            diagnostic = to_diagnostic(finding, finding.place, excerpt)
            if is_new:
                self.reported.add(identity(finding))
                self.findings.append(diagnostic)
            if stops:
                errors.append(diagnostic)
            else:
                self.show(finding, diagnostic)
        if errors:
            raise error_class(explained)(errors) from explained

    def is_suppressed(self, finding: Finding) -> bool:
        place = finding.place
        listings = dict.fromkeys(listing_of(site) for site in (*place.chain, place.site))

        def suppressions_of(path: str) -> Iterator[Suppression]:
            return (s for each in listings if each.path == path for s in each.suppressions)

        return bool(silencing(finding.code, RULE_NAMES[finding.code], place, suppressions_of))

    def show(self, finding: Finding, diagnostic: Diagnostic) -> None:
        site = finding.place.site
        filename = site.filename if isinstance(site, FrameSite) else site.path
        row = diagnostic.primary.span.row
        warnings.warn_explicit(FitlintWarning([diagnostic]), FitlintWarning, filename, row)


def judge(events: Sequence[Event]) -> list[Finding]:
    with taken_as_separate(comparable_sources(events)):
        findings = rules.find(slice_for(events))
    return findings and _one_for_each_cause(findings)


def identity(finding: Finding) -> tuple[str, str, Site]:
    return finding.code, finding.severity, finding.place.site


def _first_of_each(findings: Iterable[Finding]) -> Iterable[Finding]:
    """One for each rule and site, errors first."""
    kept: dict[tuple[str, Site], Finding] = {}
    for finding in sorted(findings, key=lambda finding: finding.severity != "error"):
        kept.setdefault((finding.code, finding.place.site), finding)
    return kept.values()


def _one_for_each_cause(findings: list[Finding]) -> list[Finding]:
    """A skipped step explains a wrong shape. The shape's notes still say who made the array."""
    mismatches = {finding.place for finding in findings if finding.code == "FL202"}
    shapes: dict[Place, Finding] = {
        finding.place: finding
        for finding in findings
        if finding.code == "FL301" and finding.place in mismatches
    }
    return [
        finding._replace(
            label=f"{finding.label}, with {shape.message.partition('` gets ')[2]}",
            notes=finding.notes + shape.notes[1:],
        )
        if finding.code == "FL202" and (shape := shapes.get(finding.place))
        else finding
        for finding in findings
        if not (finding.code == "FL301" and finding.place in shapes)
    ]
