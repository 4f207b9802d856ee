"""The command line. Commands import what they need when they run, so that each starts fast."""

import gc

import click

from fitlint import __version__
from fitlint.cli.check import check
from fitlint.cli.rule import rule
from fitlint.cli.runtime import demo, run
from fitlint.cli.terminal import survive_any_encoding
from fitlint.cli.trace import trace

_INTERRUPTED = 130

_EXAMPLES = """\b
Examples:
  fitlint check                  check every script and notebook below here
  fitlint rule FL101             explain a finding
  fitlint trace train.ipynb      show where the rows go, and what learns from them
  fitlint run train.py           run a script, and report its mistakes as they happen
"""


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:  # click would exit with 1, which means findings.
            ctx.exit(_INTERRUPTED)


@click.group(
    "fitlint",
    cls=_Commands,
    commands=[check, demo, rule, run, trace],
    epilog=_EXAMPLES,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, "-V", "--version", message="fitlint %(version)s")
def cli() -> None:
    """Find data leakage and ordering mistakes in machine-learning scripts and notebooks."""


def main() -> None:
    gc.set_threshold(50_000)  # Imports make many objects and next to no garbage.
    survive_any_encoding()
    try:
        cli(prog_name="fitlint", complete_var="_FITLINT_COMPLETE")
    finally:
        gc.freeze()  # Spares the exit a walk over every object.
