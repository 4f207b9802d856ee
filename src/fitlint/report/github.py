"""Workflow commands, which GitHub Actions shows as annotations."""

from collections.abc import Sequence

from fitlint.diagnostics import Diagnostic
from fitlint.report.terminal import one_line
from fitlint.report.wording import help_lines, position, repository_path, whereabouts

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})


def render(diagnostics: Sequence[Diagnostic]) -> str:
    return "".join(map(_command, diagnostics))


def _command(diagnostic: Diagnostic) -> str:
    span = diagnostic.primary.span
    properties: dict[str, object] = {
        "title": f"fitlint {diagnostic.code} ({diagnostic.name})",
        "file": repository_path(span),
        "line": diagnostic.primary.file_row,
    }
    if span.cell is None:
        properties["endLine"] = span.end_row
        # GitHub takes columns only for an annotation on one line.
        if span.row == span.end_row:
            properties |= {"col": span.column, "endColumn": span.end_column}
    listed = ",".join(
        f"{key}={str(value).translate(_IN_PROPERTY)}" for key, value in properties.items()
    )
    # The job's log shows the message without its properties, so it repeats the position.
    story = [
        f"{position(span)}: {one_line(diagnostic.message)}",
        *(
            f"{whereabouts(note.span, span.path)}: {one_line(note.message)}"
            for note in (*diagnostic.related, diagnostic.primary)
            if note.message
        ),
        *help_lines(diagnostic),
    ]
    message = "\n".join(story).translate(_IN_MESSAGE)
    return f"::{diagnostic.severity} {listed}::{message}\n"
