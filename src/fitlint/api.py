"""The linter as two functions. They print nothing, write nothing and start no process."""

import os
from collections.abc import Sequence

from fitlint.diagnostics import Diagnostic
from fitlint.project.errors import SettingsError
from fitlint.project.run import Report, check_content, check_paths
from fitlint.project.scheduling import Execution
from fitlint.project.settings import Options

__all__ = ["Diagnostic", "Report", "SettingsError", "check", "check_source"]


def check(
    *paths: str | os.PathLike[str], select: Sequence[str] | None = None, ignore: Sequence[str] = ()
) -> Report:
    """Checks files and folders, by default the current folder, as `fitlint check` does.

    Raises SettingsError for a wrong setting or rule. A bad file is among `Report.problems`.
    """
    names = [os.fspath(path) for path in paths] or ["."]
    return check_paths(names, _options(select, ignore), Execution())


def check_source(
    source: str | bytes,
    filename: str | os.PathLike[str] = "-",
    *,
    select: Sequence[str] | None = None,
    ignore: Sequence[str] = (),
) -> Report:
    """Checks a text as if it were that file, whose name decides its kind, settings and imports."""
    content = source.encode(errors="surrogatepass") if isinstance(source, str) else source
    return check_content(os.fspath(filename), content, _options(select, ignore), Execution())


def _options(select: Sequence[str] | None, ignore: Sequence[str]) -> Options:
    return Options(
        select=[select] if isinstance(select, str) else select,
        ignore=[ignore] if isinstance(ignore, str) else ignore,
    )
