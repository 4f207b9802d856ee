"""`%load_ext fitlint` and `%fitlint`."""

import os
import re
import sys
from collections import deque
from collections.abc import Hashable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from functools import partial
from typing import Any

from fitlint.diagnostics import Diagnostic
from fitlint.lineage.events import Event, Trace
from fitlint.report import render
from fitlint.report.flow import render_mermaid, render_table
from fitlint.rules.diagnostic import RULE_NAMES
from fitlint.rules.rule import Finding
from fitlint.runtime.session import Session, identity
from fitlint.runtime.sites import NOTEBOOK
from fitlint.runtime.watching import watched_by
from fitlint.suppressions import read_suppressions

_CELLS_KEPT = 200
_EVENTS_KEPT = 500
"""Of one cell. Its loops repeat themselves."""
_EDIT_SIMILARITY = 0.7

_loaded = ExitStack()


@dataclass(eq=False)
class _Run:
    """One execution of a cell."""

    number: int | None
    cell_id: Hashable
    text: str
    events: deque[Event] = field(default_factory=lambda: deque(maxlen=_EVENTS_KEPT))


class _NotebookSession(Session):
    def __init__(self, shell: Any) -> None:
        super().__init__(raises=False)
        self.cell_of = partial(_cell_number, shell)
        self._runs = deque([_Run(None, None, "")], maxlen=_CELLS_KEPT)
        self._shown: list[tuple[Finding, _Run]] = []
        self._replaced: set[int | None] = set()

    def start_cell(self, info: Any) -> None:
        run = _Run(None, getattr(info, "cell_id", None), info.raw_cell)
        for earlier in [earlier for earlier in self._runs if self._is_rerun(run, earlier)]:
            self._forget(earlier)
        self._runs.append(run)

    def end_cell(self, result: Any) -> None:
        if result is not None:
            self._runs[-1].number = result.execution_count

    def _is_rerun(self, run: _Run, earlier: _Run) -> bool:
        if run.cell_id and earlier.cell_id:
            return run.cell_id == earlier.cell_id
        # A terminal, and some clients, do not say which cell it is.
        return run.text == earlier.text or (
            any(_cause(finding) == earlier.number for finding, _ in self._shown)
            and SequenceMatcher(None, earlier.text, run.text).ratio() >= _EDIT_SIMILARITY
        )

    def _forget(self, run: _Run) -> None:
        self._runs.remove(run)
        if run.number is not None:
            self._replaced.add(run.number)
        self._shown = [
            (finding, shown_in)
            for finding, shown_in in self._shown
            if shown_in is not run and (run.number is None or _cause(finding) != run.number)
        ]
        self.forget_findings()
        self.reported.update(identity(finding) for finding, _ in self._shown)

    def record(self, events: Sequence[Event]) -> None:
        self._runs[-1].events.extend(events)

    def is_suppressed(self, finding: Finding) -> bool:
        comments = read_suppressions(NOTEBOOK, ((run.number, run.text) for run in self._runs))
        code = finding.code
        everywhere = any(c.whole_file and c.names(code, RULE_NAMES[code]) for c in comments)
        return everywhere or super().is_suppressed(finding)

    def show(self, finding: Finding, diagnostic: Diagnostic) -> None:
        self._shown.append((finding, self._runs[-1]))
        if _cause(finding) in self._replaced:
            advice = "that cell has run again since, but this is still left from its earlier run: "
            diagnostic = diagnostic._replace(help=advice + "run the fit and the cells after it")
        sys.stderr.write(render([diagnostic], "full", colour=not os.environ.get("NO_COLOR")))

    def magic(self, line: str) -> None:
        """Show the steps so far. `%fitlint` prints a table, and `%fitlint diagram` draws them."""
        from IPython.core.error import UsageError
        from IPython.display import display_markdown

        trace = Trace(event for run in self._runs for event in run.events)
        findings = [finding for finding, _ in self._shown]
        if line.strip() == "diagram":
            display_markdown(f"```mermaid\n{render_mermaid(trace, findings)}```", raw=True)  # type: ignore[no-untyped-call]
        elif line.strip() in ("", "table"):
            sys.stdout.write(render_table(trace, findings))
        else:
            raise UsageError("use `%fitlint` or `%fitlint diagram`")


def _cause(finding: Finding) -> int | None:
    return finding.place.site.span().cell


def _cell_number(shell: Any, filename: str) -> int | None:
    described = shell.compile.format_code_name(filename)
    number = described and re.search(r"\d+", described[1])
    return int(number[0]) if number else None


def load_ipython_extension(shell: Any) -> None:
    _loaded.close()
    session = _NotebookSession(shell)
    _loaded.enter_context(watched_by(session))
    for event, handler in (
        ("pre_run_cell", session.start_cell),
        ("post_run_cell", session.end_cell),
    ):
        shell.events.register(event, handler)
        _loaded.callback(shell.events.unregister, event, handler)
    shell.register_magic_function(session.magic, "line", "fitlint")
    _loaded.callback(shell.magics_manager.magics["line"].pop, "fitlint", None)


def unload_ipython_extension(shell: Any) -> None:
    _loaded.close()
