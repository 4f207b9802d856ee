"""Runs a script as `python` would, and watches it."""

import runpy
import sys
import traceback
from collections.abc import Callable, Sequence
from pathlib import Path

from fitlint.diagnostics import Diagnostic
from fitlint.rules.rule import Finding
from fitlint.runtime.session import Session
from fitlint.runtime.watching import watched_by


class _ScriptSession(Session):
    def __init__(self, show: Callable[[Diagnostic], None]) -> None:
        super().__init__(raises=False)
        self._show = show

    def show(self, finding: Finding, diagnostic: Diagnostic) -> None:
        self._show(diagnostic)


def run_script(path: str, arguments: Sequence[str], show: Callable[[Diagnostic], None]) -> int:
    """The script's own exit status if it fails, else 1 if there were findings, else 0."""
    session = _ScriptSession(show)
    saved = sys.argv, sys.path[:]
    sys.argv = [path, *arguments]
    sys.path.insert(0, str(Path(path).resolve().parent))
    try:
        with watched_by(session):
            status = _execute(path)
    finally:
        sys.argv, sys.path[:] = saved
    if status == 0:
        session.finish(is_whole_script=True)
    return status or int(bool(session.findings))


def _execute(path: str) -> int:
    # An absolute path still finds the source after the script has changed directory.
    filename = str(Path(path).absolute())
    try:
        runpy.run_path(filename, run_name="__main__")
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            return stop.code or 0
        print(stop.code, file=sys.stderr)
        return 1
    except Exception as error:  # noqa: BLE001 - the top level of someone else's program
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != filename:
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        return 1
    return 0
