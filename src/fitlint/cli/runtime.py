"""`fitlint run` and `fitlint demo`, the commands that need scikit-learn."""

import gc
from importlib.util import find_spec

import click

from fitlint.cli.terminal import Failure, emit, wants_colour

_RUN_EXAMPLES = """\b
Examples:
  fitlint run train.py
  fitlint run train.py --epochs 3      everything after the script is the script's
"""
_DEMO_EXAMPLES = """\b
Examples:
  fitlint demo
  fitlint demo --csv houses.csv --target price
"""
_USUAL_GC_THRESHOLD = 700


def _require_scikit_learn() -> None:
    if find_spec("sklearn") is None:
        raise Failure("this command needs scikit-learn: pip install 'fitlint[runtime]'")


@click.command(epilog=_RUN_EXAMPLES, context_settings={"allow_interspersed_args": False})
@click.argument("script", type=click.Path(exists=True, dir_okay=False))
@click.argument("arguments", metavar="[ARGS]...", nargs=-1, type=click.UNPROCESSED)
@click.pass_context
def run(context: click.Context, script: str, arguments: tuple[str, ...]) -> None:
    """Run a script, and report its mistakes as they happen.

    Exits with the script's status if it fails, else with 1 if there were findings.
    """
    if script.endswith(".ipynb"):
        raise Failure("to watch a notebook, put `%load_ext fitlint` in its first cell")
    _require_scikit_learn()
    from fitlint.diagnostics import Diagnostic
    from fitlint.report import render
    from fitlint.runtime.script import run_script

    def show(diagnostic: Diagnostic) -> None:
        emit(render([diagnostic], "full", colour=wants_colour("auto", err=True)) + "\n", err=True)

    gc.set_threshold(_USUAL_GC_THRESHOLD)  # The script's garbage can be large arrays.
    context.exit(run_script(script, arguments, show))


@click.command(epilog=_DEMO_EXAMPLES)
@click.option("--csv", type=click.Path(exists=True, dir_okay=False), help="A table with a header.")
@click.option("--target", metavar="COLUMN", help="The numeric column of that table to predict.")
def demo(csv: str | None, target: str | None) -> None:
    """Show what four mistakes do to a correct pipeline's score."""
    if (csv is None) != (target is None):
        raise click.UsageError("--csv and --target go together")
    _require_scikit_learn()
    from pathlib import Path

    from fitlint.demo import datasets
    from fitlint.demo.tour import tour

    try:
        dataset = datasets.from_csv(Path(csv), target or "") if csv else datasets.generated()
    except datasets.UnusableTable as error:
        raise Failure(str(error)) from None
    emit(tour(dataset))
