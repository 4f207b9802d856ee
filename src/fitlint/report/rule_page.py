"""A rule's explanation as Markdown: for the terminal, for SARIF and for the manual.

`python -m fitlint.report.rule_page docs/rules` writes the manual's pages.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from textwrap import dedent, fill

import click

from fitlint.report.terminal import tabulate
from fitlint.rules import RULES
from fitlint.rules.rule import Rule

_PAGE_WIDTH = 100


def render_rule(rule: Rule) -> str:
    when = " Checked at run time only." if rule.runtime_only else ""
    sections = (
        f"# {rule.code}: {rule.name}",
        f"Severity: {rule.severity}.{when}",
        "## What it does",
        _prose(rule.what_it_does),
        "## Why it matters",
        _prose(rule.why_it_matters),
        "## Example",
        _code_block(rule.example),
        "## Use instead",
        _code_block(rule.use_instead),
    )
    return "\n\n".join(section.strip() for section in sections) + "\n"


def render_index(rules: Iterable[Rule]) -> str:
    """One aligned line for each rule, for the terminal."""
    return "".join(f"{line}\n" for line in tabulate([(r.code, r.name, summary(r)) for r in rules]))


def summary(rule: Rule) -> str:
    """The first sentence of what the rule does."""
    return re.split(r"(?<=\.) (?=[A-Z`])", " ".join(rule.what_it_does.split()), maxsplit=1)[0]


def manual_pages(rules: Iterable[Rule]) -> dict[str, str]:
    """The text of each page, by file name."""
    pages = {}
    contents = ["# Rules", "", "| Code | Name | Severity | What it does |", "|---|---|---|---|"]
    for rule in rules:
        page = f"{rule.code}.md"
        pages[page] = render_rule(rule)
        cells = (f"[{rule.code}]({page})", rule.name, rule.severity, summary(rule))
        contents.append("| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |")
    contents += [
        "",
        "`fitlint rule CODE` prints the same pages. They are generated from `src/fitlint/rules` by",
        "`python -m fitlint.report.rule_page docs/rules`.",
    ]
    return pages | {"README.md": "\n".join(contents) + "\n"}


def _prose(text: str) -> str:
    return "\n".join(
        fill(line, _PAGE_WIDTH, break_long_words=False, break_on_hyphens=False)
        for line in text.splitlines()
    )


def _code_block(code: str) -> str:
    return f"```python\n{dedent(code).strip()}\n```"


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
def write_manual(folder: Path) -> None:
    """Write a page for each rule, and a table of contents, into FOLDER."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in manual_pages(RULES).items():
        (folder / name).write_text(text, encoding="utf-8", newline="\n")


if __name__ == "__main__":
    write_manual()
