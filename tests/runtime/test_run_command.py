import sys

import pytest
from click.testing import CliRunner

from fitlint.cli import cli

SCRIPT = """\
import sys
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler
a, b = train_test_split([[n, n * n] for n in range(40)])
scaler = MinMaxScaler().fit(a)
scaler.{}(b)
print(__name__, sys.argv[1:])
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def invoke(code, *arguments):
        (tmp_path / "train.py").write_text(code)
        return CliRunner().invoke(cli, ["run", "train.py", *arguments])

    return invoke


def test_a_clean_script_gets_its_arguments(run):
    before = sys.argv, list(sys.path)
    result = run(SCRIPT.format("transform"), "--help", "-x")
    assert (result.exit_code, result.output) == (0, "__main__ ['--help', '-x']\n")
    assert (sys.argv, sys.path) == before


def test_a_finding_does_not_stop_the_script(run):
    result = run(SCRIPT.format("fit_transform"))
    assert (result.exit_code, result.stdout) == (1, "__main__ []\n")
    assert "error[FL101]" in result.stderr
    assert "--> train.py:6:1" in result.stderr


def test_a_file_wide_suppression(run):
    assert run("# fitlint: ignore-file[FL101]\n" + SCRIPT.format("fit_transform")).exit_code == 0


def test_a_module_beside_the_script(run, tmp_path):
    (tmp_path / "beside_the_script.py").write_text("value = 7")
    assert run("from beside_the_script import value; print(value)").stdout == "7\n"


@pytest.mark.parametrize(
    ("code", "status", "message"),
    [
        ("raise SystemExit(3)", 3, ""),
        ("raise SystemExit('no data')", 1, "no data"),
        ("1 / 0", 1, "ZeroDivisionError"),
        ("def", 1, "SyntaxError"),
    ],
)
def test_a_failing_script(run, code, status, message):
    result = run(code)
    assert result.exit_code == status
    assert message in result.stderr
    assert "runpy" not in result.stderr


@pytest.mark.parametrize("name", ["missing.py", "study.ipynb"])
def test_what_is_no_script(tmp_path, name):
    (tmp_path / "study.ipynb").write_text("{}")
    assert CliRunner().invoke(cli, ["run", str(tmp_path / name)]).exit_code == 2


@pytest.mark.parametrize(("ending", "status"), [("", 1), ("KMeans(2, n_init=1).fit(a)", 0)])
def test_a_script_that_scales_and_splits(run, ending, status):
    result = run(f"""\
from sklearn.cluster import KMeans
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler
X = MinMaxScaler().fit_transform([[n, n * n] for n in range(40)])
a, b = train_test_split(X)
{ending}
""")
    assert result.exit_code == status
    assert ("FL103" in result.stderr) == ("--> train.py:4:5" in result.stderr) == bool(status)
