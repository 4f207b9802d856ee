import subprocess
import sys
from pathlib import Path

import pytest
from project.workspace import HELPER, LEAKY, USES_HELPER, found, notebook, write

import fitlint


def test_check_writes_and_prints_nothing(capsys):
    write({"a.py": LEAKY})
    assert found(fitlint.check()) == found(fitlint.check(Path("a.py"))) == [("a.py", 8, "FL101")]
    assert found(fitlint.check(ignore="FL101")) == []
    assert sorted(path.name for path in Path().iterdir()) == [".git", "a.py"]
    assert capsys.readouterr() == ("", "")


def test_check_source():
    write({"sub/helper.py": HELPER})
    assert found(fitlint.check_source(LEAKY)) == [("-", 8, "FL101")]
    assert found(fitlint.check_source(notebook(LEAKY))) == [("stdin.ipynb", 8, "FL101")]
    assert found(fitlint.check_source(USES_HELPER, "sub/a.py")) == [("sub/a.py", 8, "FL102")]


def test_an_unknown_rule_raises():
    with pytest.raises(fitlint.SettingsError, match="FL999"):
        fitlint.check(select=["FL999"])


def test_importing_the_package_imports_nothing_else_of_it():
    code = "import fitlint, sys; print(*(m for m in sys.modules if m.startswith('fitlint')))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["fitlint"]
