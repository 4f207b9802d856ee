import json
import os
from pathlib import Path

import pytest
from project.workspace import (
    CLEAN,
    HARMLESS_HELPER,
    HELPER,
    LEAKY,
    USES_HELPER,
    found,
    notebook,
    run,
    write,
)

import fitlint
from fitlint.project import files, workers
from fitlint.project.scheduling import Execution

CACHE = Path(".fitlint_cache")


@pytest.fixture
def cached(monkeypatch):
    """Runs with the cache, proves the report right, and gives the files that were analysed."""
    analysed = []
    check_file = workers.check_file

    def recording(job):
        analysed.append(job.path)
        return check_file(job)

    def check(*paths, folder=CACHE, **options):
        expected = run(*paths, **options)
        analysed.clear()
        assert run(*paths, execution=Execution(cache_folder=str(folder)), **options) == expected
        return sorted(set(analysed))

    monkeypatch.setattr(workers, "check_file", recording)
    return check


def test_only_what_changed_is_analysed_again(cached):
    unused = "# fitlint: ignore[FL103]\n"
    write({"a.py": LEAKY, "b.ipynb": notebook(LEAKY + unused, "= ="), "c.py": "", "d.ipynb": "{"})
    assert cached() == ["a.py", "b.ipynb", "c.py", "d.ipynb"]
    assert cached(report_unused_suppressions=True) == cached(ignore=["FL101"]) == []
    write({"a.py": CLEAN})
    assert cached() == ["a.py"]


def test_an_edit_that_keeps_size_and_modification_time_is_seen(cached):
    write({"a.py": LEAKY})
    before = Path("a.py").stat()
    cached()
    write({"a.py": LEAKY.replace("fit_transform(X_test)", "transform(X_test)    ")})
    os.utime("a.py", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert cached() == ["a.py"]


def test_an_edit_within_one_tick_of_a_coarse_clock_is_seen(cached, monkeypatch):
    monkeypatch.setattr(files, "status_text", lambda status: "the same")
    write({"a.py": LEAKY})
    cached()
    write({"a.py": CLEAN})
    assert cached() == ["a.py"]


def test_a_file_that_has_settled_is_no_longer_read(cached, monkeypatch):
    write({"a.py": LEAKY})
    cached()
    monkeypatch.setattr(files, "_COARSEST_CLOCK_TICK_NS", -(10**12))
    assert cached() == []
    monkeypatch.delattr(files, "_digest")
    assert cached() == []


def test_a_module_that_appears_changes_is_hidden_or_goes(cached):
    write({"sub/a.py": USES_HELPER})
    cached("sub/a.py")
    for change in ({"helper.py": HARMLESS_HELPER}, {"helper.py": HELPER}, {"sub/helper.py": ""}):
        write(change)
        assert cached("sub/a.py") == ["sub/a.py"]
        assert cached("sub/a.py") == []
    Path("sub/helper.py").unlink()
    assert cached("sub/a.py") == ["sub/a.py"]
    assert found(run("sub/a.py")) == [("sub/a.py", 8, "FL102")]


def test_a_skipped_file_is_parsed_once_its_imports_reach_ml_code(cached):
    write({"a.py": "import b\nb.go()\n", "b.py": "from c import go\n", "c.py": "go = print\n"})
    cached("a.py")
    write({"c.py": LEAKY})
    assert cached("a.py") == ["a.py"]
    assert cached("a.py") == []


def test_declarations_roots_and_the_working_directory_invalidate(cached, monkeypatch):
    write({"sub/a.py": LEAKY})
    cached()
    write({"pyproject.toml": "[tool.fitlint]\ntransformers = ['acme.Whiten']"})
    assert cached() == ["sub/a.py"]
    write({"sub/setup.py": ""})
    assert "sub/a.py" in cached()
    monkeypatch.chdir("sub")
    assert "a.py" in cached(folder=".." / CACHE)


def test_another_version_or_edited_source_invalidates(cached, monkeypatch, tmp_path):
    installed = tmp_path / "installed" / "__init__.py"
    write({"a.py": LEAKY, str(installed): ""})
    monkeypatch.setattr(fitlint, "__file__", str(installed))
    cached()
    installed.write_text("edited = True")
    assert cached() == ["a.py"]
    monkeypatch.setattr(fitlint, "__version__", "99")
    assert cached() == ["a.py"]


@pytest.mark.parametrize(
    "damage",
    [lambda b: b"", lambda b: b[:-9], lambda b: b"\xff[]", lambda b: b.replace(b"FL101", b"FL102")],
)
def test_a_damaged_cache_only_costs_time(damage, cached):
    write({"a.py": LEAKY})
    cached()
    [shard] = CACHE.glob("*.json")
    assert json.loads(shard.read_bytes())
    shard.write_bytes(damage(shard.read_bytes()))
    assert cached() == ["a.py"]
    assert cached() == []


def test_a_cache_that_cannot_be_written_only_costs_time(cached):
    write({"a.py": LEAKY, str(CACHE): "a file is in the way"})
    assert cached() == cached() == ["a.py"]


def test_only_a_folder_of_its_own_is_hidden_from_git(cached):
    write({"a.py": LEAKY})
    cached()
    assert (CACHE / ".gitignore").read_text() == "*\n"
    cached(folder=".")
    assert not Path(".gitignore").exists()
