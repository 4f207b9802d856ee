"""What only a real process shows: terminals, pipes, signals and imports."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from project.workspace import LEAKY, notebook, write

pty = pytest.importorskip("pty")

CHECK = [sys.executable, "-m", "fitlint", "check"]


def on_a_terminal(command, **environment):
    ours, theirs = pty.openpty()
    env = {**os.environ, "TERM": "xterm", **environment}
    output = b""
    with subprocess.Popen(command, stdout=theirs, stderr=theirs, env=env):
        os.close(theirs)
        with suppress(OSError):  # How Linux says that the other side has closed.
            while chunk := os.read(ours, 4096):
                output += chunk
    os.close(ours)
    return output.decode()


def imported_by(command):
    result = subprocess.run([command[0], "-X", "importtime", *command[1:]], capture_output=True)
    return {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}


def test_colour_only_on_a_terminal():
    write({"a.py": LEAKY})
    assert "\x1b[31m" in on_a_terminal(CHECK)
    assert "\x1b[31m" not in on_a_terminal(CHECK, NO_COLOR="1")
    assert b"\x1b" not in subprocess.run(CHECK, capture_output=True).stdout


def test_a_long_run_shows_progress_on_a_terminal_alone():
    write({"a.py": LEAKY})
    code = "from fitlint.cli import main, terminal; terminal._PATIENCE_SECONDS = 0; main()"
    impatient = [sys.executable, "-c", code, "check", "--no-cache"]
    assert "Checking" in on_a_terminal(impatient)
    assert b"Checking" not in subprocess.run(impatient, capture_output=True).stderr


def test_a_closed_pipe_is_quiet_and_keeps_the_status():
    write({"a.py": LEAKY})
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*CHECK, "-q", "--exit-zero"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_character_that_the_terminal_lacks_is_escaped():
    write({"é数.py": LEAKY})
    environment = {**os.environ, "PYTHONIOENCODING": "cp437"}
    result = subprocess.run(CHECK, capture_output=True, env=environment)
    assert "é\\u6570.py".encode("cp437") in result.stdout


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_ends_everything_cleanly(jobs):
    write({f"f{n}.py": "" for n in range(30)})
    os.mkfifo("slow.py")
    with subprocess.Popen(
        [*CHECK, "--jobs", jobs, "slow.py", "."],
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        with Path("slow.py").open("wb"):  # Returns once the run is stuck on this file.
            os.killpg(process.pid, signal.SIGINT)
            _, errors = process.communicate(timeout=60)
        assert (process.returncode, errors) == (130, b"")


def test_a_cached_run_imports_no_parser_and_no_run_imports_ml_libraries():
    write({"a.py": LEAKY, "b.ipynb": notebook(LEAKY)})
    cold = imported_by(CHECK)
    assert "libcst" in cold
    assert cold.isdisjoint({"numpy", "sklearn", "IPython", "multiprocessing", "pathspec"})
    assert "libcst" not in imported_by(CHECK)


def test_two_runs_can_share_a_cache():
    write({f"{n}/a.py": LEAKY for n in range(10)})
    runs = [subprocess.Popen(CHECK, stdout=subprocess.PIPE) for _ in range(2)]
    first, second = (process.communicate()[0] for process in runs)
    assert first == second == subprocess.run(CHECK, capture_output=True).stdout
    assert first.count(b"error[FL101]") == 10
