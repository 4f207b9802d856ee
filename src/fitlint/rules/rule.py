"""What a rule is, and what it yields."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from fitlint.diagnostics import Severity
from fitlint.lineage.places import Place, Site
from fitlint.rules.evidence import Evidence
from fitlint.rules.leaks import Leak


class Note(NamedTuple):
    site: Site
    message: str


class Finding(NamedTuple):
    code: str
    severity: Severity
    place: Place
    message: str
    label: str
    """What the line at `place` does wrong. It continues the story that the notes tell."""
    help: str
    notes: tuple[Note, ...] = ()
    leak: Leak | None = None
    """The fit and the rows behind a finding of FL101 to FL105."""


class Rule(NamedTuple):
    code: str
    name: str
    severity: str
    """As its page states it; each finding has its own."""
    what_it_does: str
    why_it_matters: str
    example: str
    """Code that gets this finding alone, given the usual imports, `X` and `y`."""
    use_instead: str
    check: Callable[[Evidence], Iterable[Finding]]
    runtime_only: bool = False


def notes(*candidates: tuple[Place | Site | None, str]) -> tuple[Note, ...]:
    """The notes among the candidates that have somewhere to stand."""
    return tuple(
        Note(where.site if isinstance(where, Place) else where, message)
        for where, message in candidates
        if where is not None
    )
