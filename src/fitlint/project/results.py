"""What is asked about one file, and the answer: plain data, for workers and the cache."""

from typing import Literal, NamedTuple

from fitlint.catalog import Declarations
from fitlint.diagnostics import Diagnostic
from fitlint.project.files import Stamp


class Context(NamedTuple):
    """All that the analysis of a file depends on, apart from files."""

    root: str
    declared: Declarations


class Job(NamedTuple):
    path: str
    """As `files.shown` spells it."""
    context: Context
    always_parse: bool = False
    """Parse the file even if its own text has no trace of ML code."""
    content: bytes | None = None
    """Stands in for what is on disk."""


class Problem(NamedTuple):
    """Something to tell the user that is no finding."""

    path: str
    message: str
    fatal: bool = True
    """Whether the file went unchecked."""


Import = tuple[str, int]
"""A dotted name, and the number of dots before it."""

SuppressionKey = tuple[str, int | None, int, int, str]
"""The path, cell, row and column of a comment, and one rule's code in it."""


class FileResult(NamedTuple):
    """Holds the findings of every rule, so that a change of selection needs no new analysis."""

    status: Literal["checked", "skipped", "failed"]
    diagnostics: tuple[Diagnostic, ...] = ()
    problems: tuple[Problem, ...] = ()
    imports: tuple[Import, ...] = ()
    """What a skipped file imports, through which it may yet matter."""
    used: tuple[SuppressionKey, ...] = ()
    """The comments, in any file, that silenced a finding."""
    unused: tuple[tuple[SuppressionKey, Diagnostic], ...] = ()
    """This file's other comments, each with what to say unless another file uses it."""


class Dependencies(NamedTuple):
    """What the disk looked like to a job."""

    stamps: dict[str, Stamp]
    probes: dict[str, bool]


Outcome = tuple[FileResult, Dependencies | None]
"""Without dependencies, the result is not to be kept."""


def failure(path: str, message: str) -> FileResult:
    return FileResult("failed", problems=(Problem(path, message),))
