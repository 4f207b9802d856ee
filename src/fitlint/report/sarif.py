"""A SARIF 2.1.0 log, as code scanning services read it."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from fitlint import __version__
from fitlint.diagnostics import Diagnostic, Excerpt, Fix, Span
from fitlint.report.fingerprints import fingerprinted
from fitlint.report.rule_page import render_rule, summary
from fitlint.report.terminal import one_line
from fitlint.report.wording import help_lines, whereabouts, with_cell
from fitlint.rules import RULES
from fitlint.rules.rule import Rule

_Object = dict[str, object]

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_PLACEHOLDERS = str.maketrans({"{": "{{", "}": "}}"})
_LINK_SYNTAX = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]"})


def render(diagnostics: Sequence[Diagnostic]) -> str:
    rules = {rule.code: _rule(rule) for rule in RULES if not rule.runtime_only}
    for diagnostic in diagnostics:
        rules.setdefault(diagnostic.code, {"id": diagnostic.code, "name": diagnostic.name})
    indices = {code: index for index, code in enumerate(rules)}
    run = {
        "tool": {"driver": {"name": "fitlint", "version": __version__, "rules": [*rules.values()]}},
        "columnKind": "unicodeCodePoints",
        "results": [
            _result(diagnostic, indices[diagnostic.code], fingerprint)
            for diagnostic, fingerprint in fingerprinted(diagnostics)
        ],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _rule(rule: Rule) -> _Object:
    page = render_rule(rule).translate(_PLACEHOLDERS)
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": _literal(summary(rule))},
        "fullDescription": {"text": _literal(" ".join(rule.what_it_does.split()))},
        "help": {"text": page, "markdown": page},
        "defaultConfiguration": {
            "level": "error" if rule.severity.startswith("error") else "warning"
        },
    }


def _result(diagnostic: Diagnostic, rule_index: int, fingerprint: str) -> _Object:
    primary = diagnostic.primary
    notes = list(enumerate(diagnostic.related, 1))
    story = [
        _literal(with_cell(primary, diagnostic.message)),
        # Some viewers show a related location only if the message links to it.
        *(
            f"[{_link_text(whereabouts(note.span, primary.span.path))}]({number}): "
            + _literal(one_line(note.message))
            for number, note in notes
        ),
        *map(_literal, help_lines(diagnostic)),
    ]
    result: _Object = {
        "ruleId": diagnostic.code,
        "ruleIndex": rule_index,
        "level": diagnostic.severity,
        "message": {"text": "\n".join(story)},
        "locations": [_location(primary)],
        "relatedLocations": [{"id": number, **_location(note)} for number, note in notes],
        "partialFingerprints": {"fitlint/v1": fingerprint},
    }
    fix = diagnostic.fix
    # Edits to a cell are not edits to the JSON that stores it.
    if fix and fix.edits and all(edit.span.cell is None for edit in fix.edits):
        result["fixes"] = [_fix(fix)]
    return result


def _location(excerpt: Excerpt) -> _Object:
    span = excerpt.span
    region = _region(span) if span.cell is None else {"startLine": excerpt.file_row}
    return {
        "physicalLocation": {"artifactLocation": _artifact(span.path), "region": region},
        "message": {"text": _literal(with_cell(excerpt, excerpt.message))},
    }


def _fix(fix: Fix) -> _Object:
    replacements = defaultdict(list)
    for edit in fix.edits:
        replacements[edit.span.path].append(
            {"deletedRegion": _region(edit.span), "insertedContent": {"text": edit.content}}
        )
    return {
        "description": {"text": _literal(one_line(fix.message))},
        "artifactChanges": [
            {"artifactLocation": _artifact(path), "replacements": changes}
            for path, changes in replacements.items()
        ],
    }


def _region(span: Span) -> dict[str, int]:
    return {
        "startLine": span.row,
        "startColumn": span.column,
        "endLine": span.end_row,
        "endColumn": span.end_column,
    }


def _artifact(path: str) -> _Object:
    file = Path(path)
    return {"uri": file.as_uri() if file.is_absolute() else quote(os.fsencode(file.as_posix()))}


def _literal(text: str) -> str:
    """Message text in which no code reads as a placeholder or a link."""
    # Viewers may show an escape that is not needed, so `X[0]` is left alone but `f[0](X)` is not.
    return _link_text(text) if "](" in text else text.translate(_PLACEHOLDERS)


def _link_text(text: str) -> str:
    return text.translate(_LINK_SYNTAX).translate(_PLACEHOLDERS)
