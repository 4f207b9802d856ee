"""How many findings each rule has."""

from collections import defaultdict
from collections.abc import Sequence

from fitlint.diagnostics import Diagnostic
from fitlint.report.terminal import tabulate


def render_statistics(diagnostics: Sequence[Diagnostic]) -> str:
    """A table with the most frequent rule first. It is empty if there are no findings."""
    by_rule = defaultdict(list)
    for diagnostic in diagnostics:
        by_rule[diagnostic.code, diagnostic.name].append(diagnostic)
    if not by_rule:
        return ""
    rows = [("Code", "Name", "Findings", "Files", "Fixable")]
    for (code, name), found in sorted(by_rule.items(), key=lambda item: (-len(item[1]), item[0])):
        files = {diagnostic.primary.span.path for diagnostic in found}
        fixable = sum(diagnostic.fix is not None for diagnostic in found)
        rows.append((code, name, str(len(found)), str(len(files)), str(fixable)))
    return "\n".join(tabulate(rows, right=(2, 3, 4))) + "\n"
