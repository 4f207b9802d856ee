"""Times fitlint beside its peers: `python benchmarks/compare.py FOLDER...`"""

import json
import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import click
from measure import FITLINT, Cost, hardware, measure, print_heading, print_row
from peers import PEERS, default_environment, install

from fitlint import __version__

SOURCE_SUFFIXES = (".py", ".ipynb")
SETTINGS_FILES = (".gitignore", "pyproject.toml")
FINISHED = (0, 1, 2)
"""Real folders hold files that fitlint refuses, and it still checks the others."""


def copy_sources(folder: Path, copy: Path) -> list[Path]:
    """Every tool runs on this copy, so none can write to the user's folder."""
    sources = []
    for parent, children, names in os.walk(folder):
        here = Path(parent)
        children[:] = [
            child
            for child in children
            if not child.startswith(".") and not (here / child / "pyvenv.cfg").exists()
        ]
        for file in (here / name for name in names):
            if (file.suffix in SOURCE_SUFFIXES or file.name in SETTINGS_FILES) and file.is_file():
                target = copy / file.relative_to(folder)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)
                if file.suffix in SOURCE_SUFFIXES:
                    sources.append(target)
    return sorted(sources)


def typical_file(sources: Sequence[Path]) -> Path | None:
    """The notebook of median size among those that fit something, or failing that the script."""
    fitting = [file for file in sources if b".fit" in file.read_bytes()]
    notebooks = [file for file in fitting if file.suffix == ".ipynb" and has_cells(file)]
    candidates = notebooks or [file for file in fitting if file.suffix == ".py"]
    candidates.sort(key=lambda file: file.stat().st_size)
    return candidates[len(candidates) // 2] if candidates else None


def has_cells(notebook: Path) -> bool:
    # Not parsed: a child's peak memory starts from this process's, which must stay small.
    with notebook.open("rb") as stream:
        return b'"cells"' in stream.read(4096)


def add_statement(file: Path) -> None:
    if file.suffix == ".py":
        file.write_bytes(file.read_bytes() + b"\nedited = True\n")
        return
    notebook = json.loads(file.read_bytes())
    cell = {"cell_type": "code", "execution_count": None, "source": ["edited = True"]}
    notebook["cells"].append({**cell, "metadata": {}, "outputs": []})
    file.write_text(json.dumps(notebook, indent=1), encoding="utf-8")


def compare(folder: Path, copy: Path, environment: Path, runs: int) -> None:
    sources = copy_sources(folder, copy)
    typical = typical_file(sources)
    if typical is None:
        raise click.ClickException(f"{folder} has no script or notebook that fits anything")
    one = f"./{typical.relative_to(copy)}"
    scripts = [f"./{file.relative_to(copy)}" for file in sources if file.suffix == ".py"]

    def ours(*arguments: str, before_each: Callable[[], None] | None = None) -> Cost:
        command = [*FITLINT, *arguments]
        return measure(command, copy, runs, statuses=FINISHED, before_each=before_each)

    def theirs(target: str, scripts: Sequence[str] = ()) -> list[Cost]:
        return [
            measure(peer.command(environment, target, scripts), copy, runs, statuses=peer.statuses)
            for peer in PEERS
        ]

    def report(work: str, cost: Cost, peers: Sequence[Cost]) -> None:
        ratios = (f"{describe(peer)}, {peer.seconds / cost.seconds:.1f}x" for peer in peers)
        print_row(f"`{folder.name}`{work}", describe(cost), *ratios)

    # Untimed, these fill fitlint's cache and let every tool compile its modules.
    measure([*FITLINT, "."], copy, 1, statuses=FINISHED)
    for peer in PEERS:
        measure(peer.command(environment, one, ()), copy, 1, statuses=peer.statuses)

    whole = theirs(".", scripts)
    report(f" ({len(sources):,} files), no cache", ours("--no-cache", "."), whole)
    report(", no cache, `--jobs 1`", ours("--no-cache", "--jobs", "1", "."), whole)
    report(" again, one file changed", ours(".", before_each=lambda: add_statement(typical)), whole)
    kind = "script" if typical.suffix == ".py" else "notebook"
    report(f", one {kind}, no cache", ours("--no-cache", one), theirs(one))


def describe(cost: Cost) -> str:
    return f"{cost.seconds:.2f} s, {cost.megabytes:.0f} MB"


@click.command()
@click.argument(
    "folders",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, file_okay=False, path_type=Path),
)
@click.option("--runs", type=click.IntRange(min=1), default=3, show_default=True)
@click.option(
    "--peers",
    "environment",
    type=click.Path(file_okay=False, path_type=Path),
    default=default_environment,
    help="The virtual environment for the peers. Default: fitlint-peers in your cache folder.",
)
def main(folders: tuple[Path, ...], runs: int, environment: Path) -> None:
    """Print a Markdown table of times and peak memory on a copy of each folder."""
    environment = environment.resolve()
    install(environment)
    click.echo(f"{hardware()}. Median wall-clock time of {runs}, and peak memory of one process.")
    click.echo("A ratio is the peer's time over fitlint's. The peers check a folder afresh.\n")
    print_heading("Work", f"fitlint {__version__}", *(f"{p.name} {p.version}" for p in PEERS))
    for folder in folders:
        with tempfile.TemporaryDirectory() as copy:
            compare(folder.resolve(), Path(copy), environment, runs)


if __name__ == "__main__":
    main()
