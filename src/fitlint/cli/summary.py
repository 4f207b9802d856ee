"""The closing line of a check."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from fitlint.project.run import Report


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def summary(report: "Report") -> str:
    errors = sum(diagnostic.severity == "error" for diagnostic in report.diagnostics)
    warnings = len(report.diagnostics) - errors
    fixable = sum(diagnostic.fix is not None for diagnostic in report.diagnostics)
    found = [counted(n, noun) for n, noun in ((errors, "error"), (warnings, "warning")) if n]
    verdict = "Found " + " and ".join(found) if found else "No findings"
    if fixable:
        verdict += f", {fixable:,} fixable with --fix"
    if report.baselined:
        verdict += f" ({report.baselined:,} more in the baseline)"
    return f"{verdict}. {coverage(report)}"


def coverage(report: "Report") -> str:
    parts = [f"Checked {counted(report.checked, 'file')}"]
    if report.skipped:
        parts.append(f"skipped {report.skipped:,} without ML code")
    if failed := sum(problem.fatal for problem in report.problems):
        parts.append(f"could not check {failed:,}")
    return ", ".join(parts) + "."
