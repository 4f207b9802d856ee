"""From the findings of an analysis to the diagnostics of the checked file."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fitlint.diagnostics import Diagnostic, Excerpt
from fitlint.lineage.places import Place, Site
from fitlint.project.fingerprints import with_fingerprints
from fitlint.project.results import SuppressionKey
from fitlint.project.unused import key_of, suppressions_in
from fitlint.rules import RULES
from fitlint.rules.rule import Finding, Note
from fitlint.source.document import Document
from fitlint.suppressions import silencing

_NAMES = {rule.code: rule.name for rule in RULES}


class Diagnosis(NamedTuple):
    reported: list[tuple[Finding, Diagnostic]]
    """In the order of the file."""
    used: set[SuppressionKey]


def diagnose(
    findings: Iterable[Finding], path: str, documents: Mapping[str, Document]
) -> Diagnosis:
    """One diagnostic for each rule and site in the file at `path`, unless it is suppressed."""
    comments = {name: suppressions_in(document) for name, document in documents.items()}
    used: set[SuppressionKey] = set()
    kept: dict[tuple[str, Site], tuple[Finding, Diagnostic]] = {}
    for finding in sorted(findings, key=lambda finding: finding.severity != "error"):
        place = finding.place.within(path)
        if place is None:
            continue
        code = finding.code
        if holding := silencing(code, _NAMES[code], finding.place, comments.__getitem__):
            used.update(key_of(suppression, code) for suppression in holding)
        elif (code, place.site) not in kept:
            kept[code, place.site] = (finding, _diagnostic(finding, place, documents))
    pairs = sorted(kept.values(), key=lambda pair: position(pair[1]))
    stamped = with_fingerprints(diagnostic for _, diagnostic in pairs)
    return Diagnosis([(pair[0], d) for pair, d in zip(pairs, stamped, strict=True)], used)


def position(diagnostic: Diagnostic) -> tuple[str, int, int, int, str]:
    span = diagnostic.primary.span
    return (span.path, span.cell or 0, span.row, span.column, diagnostic.code)


def _diagnostic(finding: Finding, place: Place, documents: Mapping[str, Document]) -> Diagnostic:
    def excerpt(site: Site, message: str) -> Excerpt:
        return documents[site.path].excerpt(site.span(), message)

    notes = [*finding.notes]
    if place.site != finding.place.site:
        notes.append(Note(finding.place.site, "the call leads here"))
    told = {place.site, *(note.site for note in notes)}
    notes += [Note(call, "called from here") for call in place.chain if call not in told]
    return Diagnostic(
        code=finding.code,
        name=_NAMES[finding.code],
        severity=finding.severity,
        message=finding.message,
        help=finding.help,
        primary=excerpt(place.site, finding.label),
        related=tuple(excerpt(*note) for note in dict.fromkeys(notes)),
        fingerprint="",
    )
