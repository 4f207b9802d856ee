"""The default format: each finding as a story told on the user's own lines."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from fitlint.diagnostics import Diagnostic, Excerpt, Span
from fitlint.report.snippet import ELLIPSIS, lay_out
from fitlint.report.terminal import SEVERITY_COLOURS, one_line, paint
from fitlint.report.wording import container, position

_FRAME = "blue"


def render(diagnostics: Sequence[Diagnostic], *, colour: bool) -> str:
    return "\n".join("\n".join(_story(diagnostic, colour)) + "\n" for diagnostic in diagnostics)


def _story(diagnostic: Diagnostic, colour: bool) -> Iterator[str]:
    bold = partial(paint, colour=colour)
    hue = SEVERITY_COLOURS[diagnostic.severity]
    groups = _by_container(diagnostic)
    digits = len(str(max(excerpt.span.end_row for group in groups for excerpt in group)))
    margin = " " * digits
    gutter = bold(f"{margin} |", _FRAME)

    heading = bold(f"{diagnostic.severity}[{diagnostic.code}]", hue)
    yield heading + bold(f": {one_line(diagnostic.message)}")
    yield f"{margin}{bold('-->', _FRAME)} {position(diagnostic.primary.span)}"
    for group in groups:
        yield gutter
        if len(groups) > 1:
            yield f"{margin}{bold(':::', _FRAME)} {_heading(group[0].span, diagnostic)}"
        for line in lay_out(group, diagnostic.primary):
            if line.after_gap:
                yield bold(ELLIPSIS, _FRAME)
            yield f"{bold(f'{line.row:>{digits}} |', _FRAME)} {line.text}".rstrip()
            for indent, width, label, primary in line.underlines:
                underline = f"{('^' if primary else '-') * width} {label}".rstrip()
                yield f"{gutter} {' ' * indent}{bold(underline, hue if primary else _FRAME)}"
    if diagnostic.help:
        yield f"{bold('help', 'cyan')}: {one_line(diagnostic.help)}"
    if diagnostic.fix:
        yield f"{bold('fixable', 'green')} with `--fix`: {one_line(diagnostic.fix.message)}"
    elif diagnostic.withheld:
        yield f"{bold('fix by hand')}: {one_line(diagnostic.withheld)}"


def _heading(span: Span, diagnostic: Diagnostic) -> str:
    at_home = span.cell is not None and span.path == diagnostic.primary.span.path
    return f"cell {span.cell}" if at_home else container(span)


def _by_container(diagnostic: Diagnostic) -> list[list[Excerpt]]:
    """The excerpts of each script or cell: the checked file's first, and cells in their order."""

    def order(excerpt: Excerpt) -> tuple[bool, str, int]:
        path = excerpt.span.path
        return path != diagnostic.primary.span.path, path, excerpt.span.cell or 0

    notes = [note for note in dict.fromkeys(diagnostic.related) if note != diagnostic.primary]
    excerpts = sorted((*notes, diagnostic.primary), key=order)
    return [list(group) for _, group in groupby(excerpts, order)]
