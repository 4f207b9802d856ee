"""A GitLab code quality report."""

import json
from collections.abc import Sequence

from fitlint.diagnostics import Diagnostic, Severity
from fitlint.report.fingerprints import fingerprinted
from fitlint.report.wording import help_lines, repository_path, with_cell

_SEVERITIES: dict[Severity, str] = {"error": "major", "warning": "minor"}


def render(diagnostics: Sequence[Diagnostic]) -> str:
    return json.dumps([_issue(*pair) for pair in fingerprinted(diagnostics)], indent=2) + "\n"


def _issue(diagnostic: Diagnostic, fingerprint: str) -> dict[str, object]:
    primary = diagnostic.primary
    message = with_cell(primary, diagnostic.message)
    # A notebook may store a whole cell on one line, so only the start is certain.
    end = primary.span.end_row if primary.span.cell is None else primary.file_row
    return {
        "check_name": diagnostic.code,
        "description": "; ".join([f"{diagnostic.code}: {message}", *help_lines(diagnostic)]),
        "fingerprint": fingerprint,
        "severity": _SEVERITIES[diagnostic.severity],
        "location": {
            "path": repository_path(primary.span),
            "lines": {"begin": primary.file_row, "end": end},
        },
    }
