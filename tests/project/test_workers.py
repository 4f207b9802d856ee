import multiprocessing
import os
import signal
import sys
import threading
from pathlib import Path

import pytest
from project.workspace import CLEAN, LEAKY, run, write

from fitlint.project import workers
from fitlint.project.scheduling import Execution

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="workers inherit the test's patch")


@pytest.fixture(autouse=True)
def many_files(workspace):
    write({f"f{n:02}.py": (LEAKY, CLEAN, "import f00", LEAKY + "(")[n % 4] for n in range(40)})


@pytest.fixture
def before_each_file(monkeypatch):
    def install(action):
        check_file = workers.check_file
        monkeypatch.setattr(workers, "check_file", lambda job: action(job) or check_file(job))

    monkeypatch.setattr(threading, "active_count", lambda: 1)  # The test runner may have threads.
    return install


@pytest.mark.parametrize("threads", [1, 2], ids=["forked", "spawned"])
def test_any_number_of_workers_gives_the_same_report(threads, monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: threads)
    alone = run()
    assert len(alone.diagnostics) >= 10
    assert run(execution=Execution(jobs=3)) == alone
    assert multiprocessing.active_children() == []


@needs_fork
def test_workers_start_only_when_they_pay(before_each_file):
    before_each_file(lambda job: Path(f"{os.getpid()}.pid").touch())
    run("f00.py", "f01.py", execution=Execution(jobs=2))
    assert [file.stem for file in Path().glob("*.pid")] == [str(os.getpid())]
    run(execution=Execution(jobs=2))
    assert len(list(Path().glob("*.pid"))) == 3


@needs_fork
def test_a_file_that_kills_its_worker_is_the_only_loss(before_each_file):
    others = run(exclude=["f04.py"])
    before_each_file(lambda job: job.path == "f04.py" and os.kill(os.getpid(), signal.SIGKILL))
    report = run(execution=Execution(jobs=2))
    assert report.diagnostics == others.diagnostics
    [problem] = set(report.problems) - set(others.problems)
    assert (problem.path, problem.fatal) == ("f04.py", True)


@needs_fork
def test_a_worker_that_is_killed_once_loses_nothing(before_each_file):
    def die_once(job):
        if job.path == "f04.py" and not Path("died").exists():
            Path("died").touch()
            os.kill(os.getpid(), signal.SIGKILL)

    expected = run()
    before_each_file(die_once)
    assert run(execution=Execution(jobs=2)) == expected
    assert Path("died").exists()


def test_the_work_is_done_even_if_no_process_can_start(monkeypatch):
    def refuse(_process):
        raise BlockingIOError

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", refuse)
    assert run(execution=Execution(jobs=2)) == run()


def test_an_interruption_leaves_no_worker():
    def interrupt(_done, _total):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(execution=Execution(jobs=2, progress=interrupt))
    assert multiprocessing.active_children() == []
