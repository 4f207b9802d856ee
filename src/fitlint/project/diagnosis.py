"""From the findings of an analysis to the diagnostics of the checked file."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from fitlint.diagnostics import Diagnostic, Excerpt
from fitlint.lineage.places import Site
from fitlint.project.fingerprints import with_fingerprints
from fitlint.project.results import SuppressionKey
from fitlint.project.unused import key_of, suppressions_in
from fitlint.rules.diagnostic import RULE_NAMES, to_diagnostic
from fitlint.rules.rule import Finding
from fitlint.source.document import Document
from fitlint.suppressions import silencing


class Diagnosis(NamedTuple):
    reported: list[tuple[Finding, Diagnostic]]
    """In the order of the file."""
    used: set[SuppressionKey]


def diagnose(
    findings: Iterable[Finding], path: str, documents: Mapping[str, Document]
) -> Diagnosis:
    """One diagnostic for each rule and site in the file at `path`, unless it is suppressed."""
    comments = {name: suppressions_in(document) for name, document in documents.items()}

    def excerpt(site: Site, message: str) -> Excerpt:
        return documents[site.path].excerpt(site.span(), message)

    used: set[SuppressionKey] = set()
    kept: dict[tuple[str, Site], tuple[Finding, Diagnostic]] = {}
    for finding in sorted(findings, key=lambda finding: finding.severity != "error"):
        place = finding.place.within(path)
        if place is None:
            continue
        code = finding.code
        if holding := silencing(code, RULE_NAMES[code], finding.place, comments.__getitem__):
            used.update(key_of(suppression, code) for suppression in holding)
        elif (code, place.site) not in kept:
            kept[code, place.site] = (finding, to_diagnostic(finding, place, excerpt))
    pairs = sorted(kept.values(), key=lambda pair: position(pair[1]))
    stamped = with_fingerprints(diagnostic for _, diagnostic in pairs)
    return Diagnosis([(pair[0], d) for pair, d in zip(pairs, stamped, strict=True)], used)


def position(diagnostic: Diagnostic) -> tuple[str, int, int, int, str]:
    span = diagnostic.primary.span
    return (span.path, span.cell or 0, span.row, span.column, diagnostic.code)
