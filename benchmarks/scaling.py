"""Shows how fitlint's time and memory grow with its input: `python benchmarks/scaling.py`"""

import tempfile
from pathlib import Path

import click
from measure import FITLINT, Cost, hardware, measure, print_heading, print_row
from programs import SHAPES, Files, empty


def cost_of(files: Files, runs: int) -> Cost:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for path, text in files.items():
            (folder / path).write_text(text, encoding="utf-8")
        # Status 1 shows that the analysis reached the leak at the end, and did not give up.
        return measure([*FITLINT, "--no-cache", "main.py"], folder, runs, statuses=(1,))


@click.command()
@click.option("--runs", type=click.IntRange(min=1), default=5, show_default=True)
def main(runs: int) -> None:
    """Print a Markdown table of times and peak memory for generated programs of two sizes."""
    click.echo(f"{hardware()}. Median wall-clock time of {runs}, and peak memory.\n")
    print_heading("Program", "Lines", "Time", "Beyond the smallest", "Memory")
    cost_of(empty(), 1)  # Lets Python compile fitlint's modules.
    floor = cost_of(empty(), runs)

    def report(title: str, files: Files, cost: Cost) -> None:
        lines = sum(text.count("\n") for text in files.values())
        extra = f"{cost.seconds - floor.seconds:+.2f} s"
        print_row(title, f"{lines:,}", f"{cost.seconds:.2f} s", extra, f"{cost.megabytes:.0f} MB")

    report("The smallest: one split and one leak", empty(), floor)
    for shape in SHAPES:
        for size in (shape.size, 10 * shape.size):
            files = shape.build(size)
            report(f"{size} {shape.unit}", files, cost_of(files, runs))


if __name__ == "__main__":
    main()
