"""Repairs a file's content one finding at a time, and keeps only what a new analysis confirms."""

from collections import Counter
from collections.abc import Callable, Collection
from typing import NamedTuple

from fitlint.diagnostics import Diagnostic
from fitlint.fixes.editing import Repair
from fitlint.fixes.planning import plan
from fitlint.fixes.program import Program
from fitlint.fixes.withheld import Withheld
from fitlint.project.analysis import Analysis, analyse
from fitlint.project.diagnosis import diagnose
from fitlint.project.fingerprints import identity, normal_source
from fitlint.project.results import Context
from fitlint.rules.rule import Finding
from fitlint.source.document import read_document
from fitlint.source.errors import SourceError

_MILDER_LEAK = ("FL104", "warning")
"""A fit before a split hides that its result is cross-validated too, until it is moved."""


class Applied(NamedTuple):
    diagnostic: Diagnostic
    repair: Repair
    removed: int
    """How many findings it took away: one repair can mend several steps."""


class Repaired(NamedTuple):
    content: bytes
    applied: list[Applied]
    rejected: dict[str, str]
    """Why a planned repair was dropped, by the fingerprint of its finding."""


class _Version(NamedTuple):
    analysis: Analysis
    reported: list[tuple[Finding, Diagnostic]]

    @property
    def tally(self) -> Counter[tuple[str, str, str]]:
        return Counter(_key(diagnostic) for _, diagnostic in self.reported)

    @property
    def broken_cells(self) -> int:
        return sum(cell.problem is not None for cell in self.analysis.parsed.cells)


def repair_content(
    path: str,
    content: bytes,
    context: Context,
    codes: Collection[str],
    fingerprints: Collection[str],
) -> Repaired:
    """Repairs the findings with these fingerprints, and any of `codes` that this uncovers."""

    def examine(text: bytes) -> _Version:
        analysis = analyse(read_document(path, text), context)
        return _Version(analysis, diagnose(analysis.findings, path, analysis.documents).reported)

    version = examine(content)
    accepted = {d.fingerprint for _, d in version.reported if d.fingerprint not in fingerprints}
    applied: list[Applied] = []
    rejected: dict[str, str] = {}
    # This ends: each round removes a finding, and can add none but a milder one.
    while True:
        wanted = [
            (finding, diagnostic)
            for finding, diagnostic in version.reported
            if diagnostic.code in codes and diagnostic.fingerprint not in accepted
        ]
        outcome = _first_that_holds(version, wanted, examine, rejected)
        if outcome is None:
            return Repaired(version.analysis.parsed.document.content, applied, rejected)
        version = outcome[0]
        applied.append(outcome[1])


def _first_that_holds(
    version: _Version,
    wanted: list[tuple[Finding, Diagnostic]],
    examine: Callable[[bytes], _Version],
    rejected: dict[str, str],
) -> tuple[_Version, Applied] | None:
    program = Program(version.analysis.parsed, version.analysis.trace)
    # From the bottom up, steps that are moved to just after a split keep their order.
    for finding, diagnostic in reversed(wanted):
        if finding.leak is None:
            continue
        try:
            repair = plan(program, finding.leak)
        except Withheld:
            continue
        try:
            after = _verified(version, diagnostic, repair, examine)
        except Withheld as reason:
            rejected[diagnostic.fingerprint] = str(reason)
        else:
            return after, Applied(diagnostic, repair, (version.tally - after.tally).total())
    return None


def _verified(
    before: _Version, diagnostic: Diagnostic, repair: Repair, examine: Callable[[bytes], _Version]
) -> _Version:
    try:
        content = before.analysis.parsed.document.edited(repair.fix.edits)
    except ValueError as error:
        raise Withheld(f"the repair cannot be written: {error}") from None
    try:
        after = examine(content)
    except SourceError:
        raise Withheld("the repaired code would not parse") from None
    if after.broken_cells > before.broken_cells:
        raise Withheld("the repaired code would not parse")
    if after.tally[_key(diagnostic)] >= before.tally[_key(diagnostic)]:
        raise Withheld("the finding would remain after the repair")
    for code, severity, _ in after.tally - before.tally:
        if (code, severity) != _MILDER_LEAK or diagnostic.code != "FL103":
            raise Withheld(f"the repair would lead to a finding of {code}")
    return after


def _key(diagnostic: Diagnostic) -> tuple[str, str, str]:
    return diagnostic.code, diagnostic.severity, identity(normal_source(diagnostic.primary))
