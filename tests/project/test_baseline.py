import json
from pathlib import Path

import pytest
from project.workspace import (
    CLEAN,
    LEAKY,
    REFIT,
    SCALE_TRAIN,
    SCORE,
    SPLIT,
    found,
    notebook,
    run,
    write,
)

from fitlint.diagnostics import Excerpt, Span
from fitlint.project.baseline import write_baseline
from fitlint.project.errors import SettingsError
from fitlint.project.fingerprints import identity, normal_source

BASELINE = Path("baseline.json")


def record(*paths, **options):
    report = run(*paths, **options)
    write_baseline(str(BASELINE), report.diagnostics, report.examined)
    return [entry["path"] for entry in json.loads(BASELINE.read_text())["findings"]]


def identity_of(source):
    lines = tuple(source.split("\n"))
    span = Span("a.py", None, 1, 1, len(lines), len(lines[-1]) + 1)
    return identity(normal_source(Excerpt(span, "", lines, 1)))


def test_the_format_has_a_version_and_one_line_a_finding():
    write({"a.py": LEAKY})
    record()
    assert BASELINE.read_text().splitlines() == [
        "{",
        '  "version": 1,',
        '  "findings": [',
        '    {"path": "a.py", "code": "FL101", "source": "scaler.fit_transform(X_test)"}',
        "  ]",
        "}",
    ]


def test_survives_inserted_lines_moved_cells_and_reformatting():
    write({"a.py": LEAKY, "b.ipynb": notebook("1", SPLIT, SCALE_TRAIN, REFIT, SCORE)})
    record()
    text, fingerprints = BASELINE.read_text(), [d.fingerprint for d in run().diagnostics]
    reformatted = LEAKY.replace("transform(X_test)", "transform(\n    X_test,  # why\n)")
    write({"a.py": "\n\n" + reformatted, "b.ipynb": notebook(SPLIT + SCALE_TRAIN, REFIT, SCORE)})
    report = run(baseline=str(BASELINE))
    assert (report.diagnostics, report.baselined, report.failing) == ([], 2, False)
    assert [d.fingerprint for d in run().diagnostics] == fingerprints
    record()
    assert BASELINE.read_text() == text


def test_identity_is_what_a_formatter_keeps():
    assert identity_of("f(d[U'a#b'],.5,1E3,(x) \\\n+'it\\'s')") == identity_of(
        'f(\n  d["a#b"],  # "\n  0.5,\n  1e3,\n  x + "it\'s",\n)'
    )
    assert identity_of("f(d['a#b'])") != identity_of("f(d['a#c'])")


def test_a_copy_of_a_known_finding_is_new():
    write({"a.py": LEAKY})
    record()
    write({"a.py": LEAKY + LEAKY, "b.py": LEAKY})
    assert found(run(baseline=str(BASELINE))) == [("a.py", 17, "FL101"), ("b.py", 8, "FL101")]


def test_as_a_setting_it_holds_from_any_directory(monkeypatch):
    write({"sub/a.py": LEAKY})
    record()
    write({"pyproject.toml": f"[tool.fitlint]\nbaseline = '{BASELINE}'"})
    monkeypatch.chdir("sub")
    assert run().baselined == 1
    assert found(run(no_baseline=True)) == [("a.py", 8, "FL101")]


def test_rewriting_keeps_what_was_not_examined():
    write(dict.fromkeys(["broken.py", "gone.py", "mended.py", "other.py"], LEAKY))
    assert record() == record(select=["FL201"]) == ["broken.py", "gone.py", "mended.py", "other.py"]
    write({"broken.py": LEAKY + "(", "mended.py": CLEAN})
    Path("gone.py").unlink()
    assert record("broken.py", "mended.py") == ["broken.py", "other.py"]


@pytest.mark.parametrize(
    "content",
    [
        "x = 1",
        "[]",
        '{"version": 2}',
        '{"version": 1, "findings": [{"path": "a.py"}]}',
        '{"version": 1, "findings": [{"path": 1, "code": 2, "source": 3}]}',
    ],
)
def test_any_other_file_is_neither_used_nor_overwritten(content):
    write({"a.py": LEAKY, str(BASELINE): content})
    with pytest.raises(SettingsError, match=r"baseline\.json"):
        run(baseline=str(BASELINE))
    with pytest.raises(SettingsError, match="delete it"):
        record()
    assert BASELINE.read_text() == content
