"""`fitlint trace`."""

import click

from fitlint.cli.terminal import Failure, emit, tell

_EXAMPLES = """\b
Examples:
  fitlint trace train.py
  fitlint trace train.ipynb --format mermaid > pipeline.mmd

Exit status: 0 even if there are findings, 2 for a file that could not be read.
"""


@click.command(epilog=_EXAMPLES)
@click.argument("file", type=click.Path(readable=False))
@click.option(
    "--format",
    "picture",
    type=click.Choice(["table", "mermaid"]),
    default="table",
    show_default=True,
    help="A table for the terminal, or a diagram for GitHub and JupyterLab.",
)
def trace(file: str, picture: str) -> None:
    """Show where the rows of one file go, and what learns from them."""
    from fitlint.project.checking import describe_bug
    from fitlint.project.errors import SettingsError
    from fitlint.project.files import cause
    from fitlint.project.tracing import trace_file
    from fitlint.report.flow import render_mermaid, render_table
    from fitlint.source.errors import SourceError

    render = render_table if picture == "table" else render_mermaid
    try:
        traced = trace_file(file)
        text = render(traced.trace, traced.findings)
    except SettingsError as error:
        raise Failure(str(error)) from None
    except OSError as error:
        raise Failure(f"{file}: {cause(error)}") from None
    except SourceError as error:
        raise Failure(f"{file}: {error}") from None
    except Exception as error:  # noqa: BLE001 - a bug of ours is reported as `check` reports it
        raise Failure(f"{file}: {describe_bug(error)}") from None
    emit(text)
    for warning in traced.warnings:
        tell(f"warning: {warning.path}: {warning.message}")
