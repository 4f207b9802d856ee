"""One document, from its text to its findings. Importing this module imports libcst."""

from typing import NamedTuple

from fitlint.interpreter.program import interpret
from fitlint.lineage.events import Trace
from fitlint.project.files import Disk
from fitlint.project.modules import ProjectModules
from fitlint.project.results import Context
from fitlint.rules import find
from fitlint.rules.rule import Finding
from fitlint.source.document import Document
from fitlint.source.parsing import Parsed, parse


class Analysis(NamedTuple):
    parsed: Parsed
    trace: Trace
    findings: list[Finding]
    """As the rules gave them: in any file, suppressed or not. `diagnosis` sorts that out."""
    documents: dict[str, Document]
    """Every file in which a site of the trace can stand, by path."""


def analyse(document: Document, context: Context, disk: Disk | None = None) -> Analysis:
    """Raises SourceError for a script that does not parse."""
    parsed = parse(document)
    modules = ProjectModules(parsed, context.root, disk or Disk())
    trace = interpret(parsed, modules, context.declared)
    return Analysis(parsed, trace, find(trace), modules.documents())
