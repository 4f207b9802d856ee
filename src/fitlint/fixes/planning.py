"""Chooses the repair for a finding."""

from collections.abc import Callable, Iterable
from contextlib import closing

from fitlint.diagnostics import Diagnostic
from fitlint.fixes import (
    late_branches,
    late_columns,
    late_fit,
    narrow_fit,
    own_statistics,
    pipeline,
    refit,
    resampling,
    second_fit,
)
from fitlint.fixes.editing import Editor, Repair
from fitlint.fixes.program import Program
from fitlint.fixes.withheld import Withheld, need
from fitlint.lineage.events import Trace
from fitlint.rules.leaks import Cause, Leak
from fitlint.rules.rule import Finding
from fitlint.source.parsing import Parsed

_MOST_PLANNED = 50
"""Each plan reads the whole file, and a plain check must not take quadratic time."""

_Repairer = Callable[[Program, Editor, Leak], str]


def plan(program: Program, leak: Leak) -> Repair:
    """Raises `Withheld`."""
    packages = {dotted.partition(".")[0] for dotted in program.outline.imports.values()}
    need("pyspark" not in packages, "Spark's `fit` returns a new object, which is not followed")
    editor = Editor(program.outline)
    try:
        return editor.finish(_repairer(program, leak)(program, editor, leak))
    except RecursionError:
        raise Withheld("an expression is nested too deeply") from None


def with_fixes(
    parsed: Parsed, trace: Trace, reported: Iterable[tuple[Finding, Diagnostic]]
) -> list[Diagnostic]:
    """Each with its edits, or the reason why it has none. They are planned, not yet verified."""
    with closing(Program(parsed, trace)) as program:
        return [
            _with_fix(program, finding, diagnostic, position)
            for position, (finding, diagnostic) in enumerate(reported)
        ]


def _with_fix(
    program: Program, finding: Finding, diagnostic: Diagnostic, position: int
) -> Diagnostic:
    if finding.leak is None:
        return diagnostic
    try:
        need(
            position < _MOST_PLANNED,
            f"repairs are planned for a file's first {_MOST_PLANNED} findings",
        )
        return diagnostic._replace(fix=plan(program, finding.leak).fix)
    except Withheld as reason:
        return diagnostic._replace(withheld=str(reason))


def _repairer(program: Program, leak: Leak) -> _Repairer:
    if leak.resamples:
        return resampling.repair
    if leak.cause is Cause.REFIT:
        return refit.repair
    if leak.cause is Cause.OUTSIDE_FOLDS:
        return pipeline.repair
    if leak.cause is Cause.OWN_FIT:
        is_statistic = program.subject(program.outline.call_at(leak.fit.place.site))
        return own_statistics.repair if is_statistic else second_fit.repair
    if narrow_fit.applies(program, leak):
        return narrow_fit.repair
    if late_columns.applies(program, leak):
        return late_columns.repair
    return late_branches.repair if late_branches.applies(program, leak) else late_fit.repair
