"""Manners on standard output and standard error."""

import io
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import IO, Any

import click

_PATIENCE_SECONDS = 0.5


class Failure(click.ClickException):
    """Ends the command with one line and exit status 2."""

    exit_code = 2

    def show(self, file: IO[Any] | None = None) -> None:
        tell(f"error: {self.message}")


def survive_any_encoding() -> None:
    """A character that the terminal lacks is escaped; it must not end the run."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def wants_colour(choice: str, *, err: bool = False) -> bool:
    if choice != "auto":
        return choice == "always"
    return _is_terminal(sys.stderr if err else sys.stdout) and not os.environ.get("NO_COLOR")


def emit(text: str | bytes, *, err: bool = False) -> None:
    """Prints text that is already safe. If the reader has left, the exit status still holds."""
    if not text:
        return
    try:
        click.echo(text, nl=isinstance(text, str) and not text.endswith("\n"), err=err, color=True)
    except OSError as error:
        stream = sys.stderr if err else sys.stdout
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())  # Exit flushes it again.
        if not (err or isinstance(error, BrokenPipeError)):
            raise Failure(f"cannot write the output: {error.strerror}") from None


def tell(message: str) -> None:
    """Prints one line on standard error, whatever the message holds."""
    from fitlint.report.terminal import printable

    emit(printable(message), err=True)


class Progress:
    """A bar on a terminal's standard error that appears once a run has proved long."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._due = time.monotonic() + _PATIENCE_SECONDS
        self._bar: Any = None

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        if self._bar is None:
            bar = click.progressbar(length=total, label="Checking", show_pos=True, file=sys.stderr)
            self._stack.callback(click.echo, "\x1b[A\r\x1b[K", nl=False, err=True)  # Erases it.
            self._bar = self._stack.enter_context(bar)
        self._bar.length = total
        self._bar.update(done - self._bar.pos)
        self._due = time.monotonic() + 0.05


@contextmanager
def progress(*, wanted: bool) -> Iterator[Progress | None]:
    with ExitStack() as stack:
        yield Progress(stack) if wanted and _is_terminal(sys.stderr) else None


def _is_terminal(stream: IO[str] | None) -> bool:
    return stream is not None and stream.isatty() and os.environ.get("TERM") != "dumb"
