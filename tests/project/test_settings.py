from pathlib import Path

import pytest
from project.workspace import LEAKY, MISORDERED, found, run, write

from fitlint.project.errors import SettingsError
from fitlint.project.selection import ALL_CODES, codes_for
from fitlint.project.settings import Configuration, Options


def configure(table, folder="."):
    write({f"{folder}/pyproject.toml": f"[tool.fitlint]\n{table}\n"})


def codes(path, **options):
    file = Path(path).resolve()
    return Configuration(Options(**options)).settings(str(file.parent)).codes(str(file))


def test_selectors():
    assert codes_for(["fl101", "fit-before-split"]) == {"FL101", "FL103"}
    assert codes_for(["FL2"]) == {"FL201", "FL202", "FL203", "FL204", "FL205"}
    assert codes_for(["ALL"]) == ALL_CODES


def test_the_nearest_table_alone_applies():
    configure("ignore = ['FL101']")
    configure("select = ['FL101']", "own")
    write({"plain/pyproject.toml": "[project]\nname = 'fitlint-user'", "odd/pyproject.toml": "]["})
    assert codes("own/deep/a.py") == {"FL101"}
    assert codes("plain/a.py") == codes("odd/a.py") == ALL_CODES - {"FL101"}


def test_select_replaces_the_settings_and_ignore_adds_to_them():
    configure("select = ['FL101', 'FL102', 'FL103']\nignore = ['FL101']")
    assert codes("a.py", ignore=["FL102"]) == {"FL103"}
    assert codes("a.py", select=["FL101"]) == {"FL101"}


def test_per_file_ignores():
    configure("per-file-ignores = {'lessons/**' = ['FL1'], '*_old.py' = ['fit-on-test']}")
    write(dict.fromkeys(["lessons/one/a.py", "src/b_old.py", "src/c.py"], LEAKY))
    assert found(run()) == [("src/c.py", 8, "FL101")]


def test_fail_on():
    write({"a.py": MISORDERED})
    assert run().failing
    configure("fail-on = 'error'")
    assert found(run()) == [("a.py", 4, "FL201")]
    assert not run().failing
    assert run(fail_on="warning").failing


def test_declared_names_are_understood_without_any_other_trace():
    source = """\
from acme import Whiten, carve
a, b = carve(load())
w = Whiten()
a = w.fit_transform(a)
b = w.fit_transform(b)
"""
    write({"a.py": source})
    configure("transformers = ['acme.Whiten']\nsplit-functions = ['acme.carve']")
    assert found(run()) == [("a.py", 5, "FL101")]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("selct = []", "unknown setting `selct`; did you mean `select`?"),
        ("fail_on = 'error'", "did you mean `fail-on`?"),
        ("select = ['FL999']", "`select`: unknown rule `FL999`"),
        ("select = ['']", "unknown rule"),
        ("ignore = 'FL101'", "`ignore`: expected a list of strings"),
        ("per-file-ignores = {'a.py' = ['fit-on-tset']}", "did you mean `fit-on-test`?"),
        ("per-file-ignores = []", "expected a table"),
        ("exclude = ['a\\']", "not a valid pattern"),
        ("fail-on = 'info'", "not `info`"),
        ("force-exclude = 1", "expected true or false"),
        ("baseline = 1", "expected a path"),
        ("transformers = ['a b']", "`a b` is not a dotted name"),
        ("select = [", "not valid TOML"),
    ],
)
def test_a_wrong_setting_is_named(table, message):
    configure(table)
    with pytest.raises(SettingsError, match=r"^pyproject\.toml: ") as caught:
        run()
    assert message in str(caught.value)
