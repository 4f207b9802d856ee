"""One file's trace, with the findings that a check would report. Imports libcst."""

from pathlib import Path
from typing import NamedTuple

from fitlint.lineage.events import Trace
from fitlint.project.analysis import analyse
from fitlint.project.checking import skipped_cells
from fitlint.project.diagnosis import diagnose
from fitlint.project.files import absolute
from fitlint.project.results import Problem
from fitlint.project.run import job_for
from fitlint.project.settings import Configuration, Options
from fitlint.rules.rule import Finding
from fitlint.source.document import read_document


class Traced(NamedTuple):
    trace: Trace
    findings: list[Finding]
    """Without those that comments or settings turn off. The baseline hides none."""
    warnings: list[Problem]


def trace_file(path: str) -> Traced:
    """Raises `OSError`, `SourceError` or `SettingsError`."""
    configuration = Configuration(Options())
    job, file = job_for(path, configuration), Path(absolute(path))
    document = read_document(job.path, file.read_bytes())
    if document.foreign:
        return Traced(Trace(), [], [Problem(job.path, "not a Python notebook", fatal=False)])
    analysis = analyse(document, job.context)
    codes = configuration.settings(str(file.parent)).codes(str(file))
    reported = diagnose(analysis.findings, job.path, analysis.documents).reported
    findings = [finding for finding, _ in reported if finding.code in codes]
    return Traced(analysis.trace, findings, skipped_cells(analysis.parsed))
