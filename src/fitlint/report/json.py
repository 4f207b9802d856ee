"""One JSON array. Its strings are exact: JSON's own escapes keep them off the terminal."""

import json
from collections.abc import Sequence

from fitlint.diagnostics import Diagnostic, Fix, Span


def render(diagnostics: Sequence[Diagnostic]) -> str:
    return json.dumps([_finding(diagnostic) for diagnostic in diagnostics], indent=2) + "\n"


def _finding(diagnostic: Diagnostic) -> dict[str, object]:
    return {
        "code": diagnostic.code,
        "name": diagnostic.name,
        "severity": diagnostic.severity,
        "message": diagnostic.message,
        "help": diagnostic.help,
        **_stretch(diagnostic.primary.span),
        "related": [{"message": note.message, **_start(note.span)} for note in diagnostic.related],
        "fix": _fix(diagnostic.fix) if diagnostic.fix else None,
    }


def _fix(fix: Fix) -> dict[str, object]:
    edits = [{"content": edit.content, **_stretch(edit.span)} for edit in fix.edits]
    return {"message": fix.message, "edits": edits}


def _start(span: Span) -> dict[str, object]:
    location = {"row": span.row, "column": span.column}
    return {"filename": span.path, "cell": span.cell, "location": location}


def _stretch(span: Span) -> dict[str, object]:
    return {**_start(span), "end_location": {"row": span.end_row, "column": span.end_column}}
