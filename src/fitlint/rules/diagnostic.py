"""A finding as the plain data that is reported, for the linter and the runtime alike."""

from collections.abc import Callable

from fitlint.diagnostics import Diagnostic, Excerpt
from fitlint.lineage.places import Place, Site
from fitlint.rules import RULES
from fitlint.rules.rule import Finding, Note

RULE_NAMES = {rule.code: rule.name for rule in RULES}


def to_diagnostic(
    finding: Finding, place: Place, excerpt: Callable[[Site, str], Excerpt]
) -> Diagnostic:
    """`place` is where it is shown: the finding's own, or a call on the way there."""
    notes = [*finding.notes]
    if place.site != finding.place.site:
        notes.append(Note(finding.place.site, "the call leads here"))
    told = {place.site, *(note.site for note in notes)}
    notes += [Note(call, "called from here") for call in place.chain if call not in told]
    return Diagnostic(
        code=finding.code,
        name=RULE_NAMES[finding.code],
        severity=finding.severity,
        message=finding.message,
        help=finding.help,
        primary=excerpt(place.site, finding.label),
        related=tuple(excerpt(*note) for note in dict.fromkeys(notes)),
        fingerprint="",
    )
