"""One line for each finding, in the form that editors recognise."""

from collections.abc import Sequence

from fitlint.diagnostics import Diagnostic
from fitlint.report.terminal import SEVERITY_COLOURS, one_line, paint
from fitlint.report.wording import position


def render(diagnostics: Sequence[Diagnostic], *, colour: bool) -> str:
    return "".join(_line(diagnostic, colour) for diagnostic in diagnostics)


def _line(diagnostic: Diagnostic, colour: bool) -> str:
    where = paint(position(diagnostic.primary.span), colour=colour)
    hue = SEVERITY_COLOURS[diagnostic.severity]
    heading = paint(f"{diagnostic.severity}[{diagnostic.code}]", hue, colour=colour)
    fixable = " (fixable)" if diagnostic.fix else ""
    return f"{where}: {heading} {one_line(diagnostic.message)}{fixable}\n"
