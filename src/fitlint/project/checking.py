"""Checks one file, whatever is wrong with it."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from fitlint.project.diagnosis import diagnose
from fitlint.project.files import Disk, absolute, cause
from fitlint.project.prefilter import has_ml_trace, imports_in, rough_text
from fitlint.project.results import Dependencies, FileResult, Job, Outcome, Problem, failure
from fitlint.project.unused import malformed, unused
from fitlint.source.document import Document, read_document
from fitlint.source.errors import SourceError

if TYPE_CHECKING:
    from fitlint.source.parsing import Parsed


def check_file(job: Job) -> Outcome:
    disk = Disk()
    try:
        content = disk.read(absolute(job.path)) if job.content is None else job.content
    except OSError as error:
        return failure(job.path, cause(error)), None
    try:
        with _collector_paused():
            result = _check_content(job, content, disk)
    except SourceError as error:
        result = failure(job.path, str(error))
    except Exception as error:  # noqa: BLE001 - a bug of ours must not hide the other files' leaks
        return failure(job.path, describe_bug(error)), None
    return result, Dependencies(disk.stamps, disk.probes)


def _check_content(job: Job, content: bytes, disk: Disk) -> FileResult:
    try:
        document = read_document(job.path, content)
    except SourceError:
        if job.path.lower().endswith(".ipynb") or _matters(job, code := rough_text(content)):
            raise
        return FileResult("skipped", imports=imports_in(code))
    if document.foreign:
        return FileResult("skipped")
    if not _matters(job, code := "\n".join(cell.text for cell in document.cells)):
        return FileResult("skipped", imports=imports_in(code))
    return _check_document(job, document, disk)


def _matters(job: Job, code: str) -> bool:
    return job.always_parse or has_ml_trace(code, job.context.declared)


def _check_document(job: Job, document: Document, disk: Disk) -> FileResult:
    from fitlint.project.analysis import analyse  # libcst takes longer to import than most runs.

    analysis = analyse(document, job.context, disk)
    reported, used = diagnose(analysis.findings, job.path, analysis.documents)
    diagnostics = [diagnostic for _, diagnostic in reported]
    if any(finding.leak for finding, _ in reported):
        from fitlint.fixes.planning import with_fixes

        diagnostics = with_fixes(analysis.parsed, analysis.trace, reported)
    analysis.trace.close()
    broken = {cell.cell.number for cell in analysis.parsed.cells if cell.problem}
    return FileResult(
        "checked",
        diagnostics=tuple(diagnostics),
        problems=(*skipped_cells(analysis.parsed), *malformed(document)),
        used=tuple(used),
        unused=unused(document, used, broken),
    )


def skipped_cells(parsed: "Parsed") -> list[Problem]:
    return [
        Problem(cell.path, f"cell {cell.cell.number} is skipped: {cell.problem}", fatal=False)
        for cell in parsed.cells
        if cell.problem
    ]


@contextmanager
def _collector_paused() -> Iterator[None]:
    """While a tree is in use, each collection would walk all of it and free nothing."""
    was_enabled = gc.isenabled()
    if was_enabled:
        gc.collect(0)  # Cheapest now, while the last file's tree is still in the CPU's cache.
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def describe_bug(error: Exception) -> str:
    from traceback import extract_tb

    frame = extract_tb(error.__traceback__, limit=-1)[0]
    where = "/".join(Path(frame.filename).parts[-2:])
    detail = f"{type(error).__name__}: {error}".splitlines()[0][:200]
    return f"internal error, please report it: {detail} (at {where}:{frame.lineno})"
