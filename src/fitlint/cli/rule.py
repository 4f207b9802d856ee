"""`fitlint rule`."""

import click

from fitlint.cli.terminal import Failure, emit

_EXAMPLES = """\b
Examples:
  fitlint rule
  fitlint rule FL101
  fitlint rule fit-before-split
"""


def complete_rule(_context: click.Context, _parameter: click.Parameter, typed: str) -> list[str]:
    from fitlint.rules import RULES

    earlier, comma, last = typed.rpartition(",")
    words = (word for rule in RULES for word in (rule.code, rule.name))
    return [earlier + comma + word for word in words if word.startswith(last)]


@click.command(epilog=_EXAMPLES)
@click.argument("code", required=False, shell_complete=complete_rule)
def rule(code: str | None) -> None:
    """Explain the rule with this code or name, or list all rules."""
    from fitlint.project import unused
    from fitlint.project.selection import rule_for, unknown_rule
    from fitlint.report.rule_page import render_index, render_rule
    from fitlint.rules import RULES

    if code is None:
        emit(render_index(RULES))
    elif found := rule_for(code):
        emit(render_rule(found))
    elif code.lower() in (unused.RULE.code.lower(), unused.RULE.name):
        emit(render_rule(unused.RULE))
    else:
        raise Failure(unknown_rule(code))
