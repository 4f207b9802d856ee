"""Checks files in several processes when that pays.

The standard pools fail every task when one worker is killed, and cannot say which file it had.
"""

import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from fitlint.project.checking import check_file
from fitlint.project.results import Job, Outcome, failure

if TYPE_CHECKING:
    from multiprocessing.connection import Connection
    from multiprocessing.process import BaseProcess

_FILES_TO_PAY_FOR_A_WORKER = 12
_JOBS_AHEAD = 3  # A worker never waits for the parent to be given a turn on a core.


def available_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return min(os.cpu_count() or 1, 60)  # Windows can wait for no more pipes.


class _Worker(NamedTuple):
    process: "BaseProcess"
    jobs: deque[Job]
    """Sent and not yet answered, oldest first."""


class Workers:
    """At most `limit` processes, which are started on demand and live until `close`."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._running: dict[Connection, _Worker] = {}

    def check(self, jobs: Sequence[Job]) -> Iterator[tuple[Job, Outcome]]:
        """The outcome of each job, in no particular order."""
        worthwhile = min(self._limit, len(jobs) // _FILES_TO_PAY_FOR_A_WORKER)
        count = max(worthwhile, len(self._running))
        waiting = deque(jobs)
        if count > 1:
            yield from self._in_processes(waiting, count)
        for job in waiting:
            yield job, check_file(job)

    def close(self) -> None:
        for connection in list(self._running):
            self._stop(connection)

    def _in_processes(self, waiting: deque[Job], count: int) -> Iterator[tuple[Job, Outcome]]:
        """Leaves jobs waiting only if the system lets no process start."""
        from multiprocessing.connection import wait

        suspects: set[Job] = set()
        while waiting or any(worker.jobs for worker in self._running.values()):
            while waiting and len(self._running) < count:
                try:
                    self._start()
                except OSError:
                    count = len(self._running)
            if not self._running:
                return
            self._hand_out(waiting)
            ready = wait(list(self._running))
            for connection in [c for c in self._running if c in ready]:
                try:
                    outcome = connection.recv()
                except (EOFError, OSError):
                    yield from self._recover(connection, waiting, suspects)
                else:
                    yield self._running[connection].jobs.popleft(), outcome

    def _hand_out(self, waiting: deque[Job]) -> None:
        for depth in range(_JOBS_AHEAD):
            for connection, worker in self._running.items():
                if waiting and len(worker.jobs) <= depth:
                    worker.jobs.append(waiting.popleft())
                    with suppress(OSError):  # A dead worker is noticed when it is read.
                        connection.send(worker.jobs[-1])

    def _recover(
        self, connection: "Connection", waiting: deque[Job], suspects: set[Job]
    ) -> Iterator[tuple[Job, Outcome]]:
        """A worker may have been killed from outside, so its file gets a second chance."""
        process, jobs = self._stop(connection)
        if jobs and jobs[0] in suspects:
            job = jobs.popleft()
            message = f"the process that checked it died twice (exit code {process.exitcode})"
            yield job, (failure(job.path, message), None)
        elif jobs:
            suspects.add(jobs[0])
        waiting.extend(jobs)

    def _start(self) -> None:
        import multiprocessing

        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context: Any = multiprocessing.get_context("fork" if can_fork else "spawn")
        ours, theirs = context.Pipe()
        inherited = [ours, *self._running] if can_fork else []
        process = context.Process(target=_serve, args=(theirs, inherited), daemon=True)
        with theirs, _interrupts_held():
            process.start()
            self._running[ours] = _Worker(process, deque())

    def _stop(self, connection: "Connection") -> _Worker:
        worker = self._running.pop(connection)
        worker.process.kill()
        worker.process.join()
        connection.close()
        return worker


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A child that got Ctrl-C before it could ignore it would print a traceback."""
    if sys.platform == "win32":
        yield
    else:
        before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            yield
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(connection: "Connection", inherited: list["Connection"]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for parents_end in inherited:  # While these are open, the parent's death goes unnoticed.
        parents_end.close()
    with suppress(EOFError, OSError):
        while True:
            connection.send(check_file(connection.recv()))
