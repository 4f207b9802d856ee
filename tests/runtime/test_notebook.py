import sys
from pathlib import Path
from types import SimpleNamespace

import nbformat
import pytest
from click import unstyle
from IPython.core.interactiveshell import InteractiveShell
from nbclient import NotebookClient
from sklearn.base import BaseEstimator
from traitlets.config import Config

EXAMPLE = Path(__file__).parents[2] / "examples" / "watching.ipynb"

SPLIT = """\
from sklearn.datasets import make_friedman1
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler
X_train, X_test, y_train, y_test = train_test_split(*make_friedman1(random_state=0))
"""
FIT = "scaler = MinMaxScaler()\na = scaler.fit_transform(X_train)\n"
WRONG, RIGHT = "b = scaler.fit_transform(X_test)", "b = scaler.transform(X_test)"
SCORE = "score = Ridge().fit(a, y_train).score(b, y_test)"


def test_the_example_in_a_real_kernel():
    notebook = nbformat.read(EXAMPLE, as_version=4)
    NotebookClient(notebook, timeout=120).execute()
    shown = {
        cell.id: unstyle("".join(o.get("text") or o.data["text/markdown"] for o in cell.outputs))
        for cell in notebook.cells
        if cell.cell_type == "code"
    }
    assert shown["mistake"].startswith("error[FL101]: `scaler` is fitted again")
    assert "cell 3:3:" in shown["mistake"]
    assert "FL101 at cell 3, line 3" in shown["table"]
    assert "training (331)" in shown["table"]
    assert shown["load"] == shown["split"] == shown["correction"] == ""
    assert shown["model"].startswith("R^2 = 0.3")
    assert shown["diagram"].startswith("```mermaid\nflowchart")
    assert "FL101" not in shown["diagram"]


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Runs a cell in a shell in which cell 2 has made a split."""
    monkeypatch.setenv("NO_COLOR", "1")
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # The shell replaces it.
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))

    def run_cell(code, cell_id=None):
        shell.run_cell(code, store_history=True, cell_id=cell_id)
        return SimpleNamespace(**capsys.readouterr()._asdict())

    run_cell("%load_ext fitlint")
    run_cell(SPLIT, "split")
    yield run_cell
    run_cell("%unload_ext fitlint")
    InteractiveShell.clear_instance()


def test_a_finding_stands_under_the_cell_that_completes_it(run):
    assert run(FIT + "b = MinMaxScaler().fit_transform(X_test)", "prepare").err == ""
    report = run(SCORE, "score").err
    assert report.startswith("error[FL102]")
    assert "--> notebook:cell 3:3:" in report
    assert run(SCORE + " + 1", "another").err == ""
    assert run(SCORE, "score").err.startswith("error[FL102]")


@pytest.mark.parametrize("cell_id", ["prepare", None])
def test_a_corrected_cell_takes_its_finding_away(run, cell_id):
    assert "FL101" in run(FIT + WRONG, cell_id).err
    assert "FL101" in run(FIT + WRONG, cell_id).err
    assert run("%fitlint").out.count("FL101 at") == 1
    assert run(FIT + RIGHT, cell_id).err == ""
    assert run(SCORE, "score").err == ""
    table = run("%fitlint").out
    assert "FL101" not in table
    assert "scaler" in table


def test_a_fit_that_outlives_its_corrected_cell_is_explained(run):
    run(FIT, "fit")
    run(WRONG, "apply")
    assert run(RIGHT, "apply").err == ""
    assert "still left from its earlier run" in run(SCORE, "score").err
    assert [run(code, code).err for code in (FIT, RIGHT, SCORE)] == ["", "", ""]


def test_cells_run_out_of_order(run):
    run(FIT + RIGHT)
    run("model = Ridge().fit(a, y_train)")
    run("b = scaler.transform(b)")
    assert run("model.score(b, y_test)").err.startswith("error[FL202]")


def test_a_suppression_beside_a_magic(run):
    assert run(f"%pwd\n{FIT}{WRONG}  # fitlint: ignore[FL101]").err == ""
    assert "FL101" in run(FIT + WRONG).err


def test_a_file_wide_suppression_holds_in_later_cells(run):
    run("# fitlint: ignore-file[FL101]", "settings")
    assert run(FIT + WRONG, "prepare").err == ""
    run("pass", "settings")
    assert "FL101" in run(FIT + WRONG, "prepare").err


def test_wrong_usage_and_unloading(run):
    assert "%fitlint diagram" in run("%fitlint everything").err
    run("%unload_ext fitlint")
    assert "__getattribute__" not in vars(BaseEstimator)
    assert run(FIT + WRONG).err == ""


@pytest.mark.parametrize(
    ("start", "row"),
    [(f"%%time\n{FIT}", 4), (f"%%time\n\n{FIT}", 5), (f"{FIT}%time ", 3)],
    ids=["cell", "cell with a blank line", "line"],
)
def test_timed_code_keeps_its_cell_and_line(run, start, row):
    report = run(start + WRONG, "prepare").err
    assert f"--> notebook:cell 3:{row}:" in report
    assert "use `scaler.transform(X_test)`" in report
    assert run(f"{start}{WRONG}  # fitlint: ignore[FL101]", "prepare").err == ""
    assert run(start + RIGHT, "prepare").err == ""
    assert "FL101" not in run("%fitlint").out
