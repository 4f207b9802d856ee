from pathlib import Path

import pytest
from click.testing import CliRunner

from fitlint.report.rule_page import render_index, render_rule, summary, write_manual
from fitlint.rules import RULES

MANUAL = Path(__file__).parents[2] / "docs" / "rules"


def pages(folder):
    return {page.name: page.read_text(encoding="utf-8") for page in folder.glob("*.md")}


def test_the_manual_is_current(tmp_path):
    assert CliRunner().invoke(write_manual, [str(tmp_path)]).exit_code == 0
    assert pages(MANUAL) == pages(tmp_path), "run `python -m fitlint.report.rule_page docs/rules`"


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.code)
def test_every_page_has_the_same_headings(rule):
    page = render_rule(rule)
    assert page.startswith(f"# {rule.code}: {rule.name}\n")
    assert [line for line in page.splitlines() if line.startswith("## ")] == [
        "## What it does",
        "## Why it matters",
        "## Example",
        "## Use instead",
    ]


def test_prose_is_wrapped_between_words():
    page = render_rule(RULES[0]._replace(why_it_matters="held-out " * 30 + "\n\nSecond."))
    assert "\n" + "held-out " * 10 + "held-out\n" in page
    assert "held-out\n\nSecond.\n" in page


def test_the_index_has_a_line_for_each_rule():
    lines = render_index(RULES).splitlines()
    assert [line.split()[:2] for line in lines] == [[rule.code, rule.name] for rule in RULES]


def test_the_summary_is_the_first_sentence():
    rule = RULES[0]._replace(what_it_does="Finds `a.b`\nover 0.5. It also does more.")
    assert summary(rule) == "Finds `a.b` over 0.5."
