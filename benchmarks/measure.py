"""Times a command as a user would see it, start-up included. Needs Linux or macOS."""

import os
import platform
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

import click

FITLINT = (sys.executable, "-m", "fitlint", "check")

_SIGNS_OF_A_CRASH = ("Traceback (most recent call last)", "No module named", ": internal error")
"""The exit status of a crash can be that of a run with findings."""
_TIME_LIMIT = 1800
_MAXRSS_PER_MEGABYTE = 1024**2 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    """The peak resident memory of the largest single process."""


def measure(
    command: Sequence[str],
    folder: Path,
    runs: int,
    *,
    statuses: Sequence[int],
    before_each: Callable[[], None] | None = None,
) -> Cost:
    """The median time and the highest peak. A status that is not listed stops the benchmark."""
    costs = []
    for _ in range(runs):
        if before_each:
            before_each()
        costs.append(_run(command, folder, statuses))
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))


def _run(command: Sequence[str], folder: Path, statuses: Sequence[int]) -> Cost:
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=errors
        )
        watchdog = threading.Timer(_TIME_LIMIT, process.kill)
        watchdog.daemon = True
        watchdog.start()
        # Unlike Popen.wait, this reports the memory of the process and of its workers.
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        watchdog.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        errors.seek(0)
        complaint = errors.read()
    crashed = any(sign in complaint for sign in _SIGNS_OF_A_CRASH)
    if crashed or process.returncode not in statuses:
        raise click.ClickException(
            f"`{' '.join(command[:4])}` failed with status {process.returncode}:\n"
            f"{complaint[-2000:]}"
        )
    return Cost(seconds, usage.ru_maxrss / _MAXRSS_PER_MEGABYTE)


def hardware() -> str:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 1024**3
    return (
        f"{_processor()}, {cores} cores, {memory:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}"
    )


def _processor() -> str:
    details = Path("/proc/cpuinfo")
    lines = details.read_text().splitlines() if details.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    return next(names, platform.processor() or platform.machine())


def print_heading(*cells: str) -> None:
    print_row(*cells)
    click.echo("|---" * len(cells) + "|")


def print_row(*cells: str) -> None:
    click.echo(f"| {' | '.join(cells)} |")
