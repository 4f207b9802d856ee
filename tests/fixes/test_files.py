"""`--fix` and `--diff` as commands, and all that they must leave as it is."""

import difflib
import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from fixes.harness import repaired
from project.workspace import CLEAN, HELPER, LEAKY, SCORE, SPLIT, USES_HELPER, notebook, write

from fitlint.cli.check import check as command
from fitlint.diagnostics import Edit, Fix
from fitlint.project import repairing

EARLY = SPLIT.replace("load()\n", "load()\nX = MinMaxScaler().fit_transform(X)\n") + SCORE
LATE = (
    SPLIT
    + "scaler = MinMaxScaler()\nX_train = scaler.fit_transform(X_train)\n"
    + "X_test = scaler.transform(X_test)\n"
    + SCORE
)


def check(*arguments, stdin=None):
    return CliRunner().invoke(command, arguments, input=stdin, catch_exceptions=False)


def text(name="a.py"):
    return Path(name).read_text(encoding="utf-8")


def test_a_plain_check_announces_and_writes_nothing():
    write({"a.py": LEAKY, "b.py": USES_HELPER, "helper.py": HELPER})
    for _ in ("cold", "cached"):
        result = check()
        assert "fixable with `--fix`: call `transform`" in result.stdout
        assert "fix by hand: the code to change is in helper.py" in result.stdout
        assert "1 fixable with --fix" in result.stderr
    [edit] = json.loads(check("--output-format=json").stdout)[0]["fix"]["edits"]
    assert (edit["content"], edit["location"]) == ("transform", {"row": 8, "column": 17})
    assert text() == LEAKY


def test_what_remains_decides_the_status():
    write({"a.py": LEAKY})
    result = check("--fix")
    assert (result.exit_code, result.stdout, text()) == (0, "", CLEAN)
    assert "fixed: a.py:8:10: FL101" in result.stderr
    assert "Fixed 1 finding in 1 file. No findings." in result.stderr
    write({"a.py": LEAKY, "b.py": USES_HELPER, "helper.py": HELPER})
    assert (check("--fix").exit_code, text(), text("helper.py")) == (1, CLEAN, HELPER)


def test_a_second_run_does_not_touch_the_file():
    write({"a.py": EARLY})
    check("--fix")
    written = Path("a.py").stat()
    assert "Fixed" not in check("--fix").stderr
    assert (text(), Path("a.py").stat().st_mtime_ns) == (LATE, written.st_mtime_ns)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_the_diff_is_a_patch(ending):
    before, after = (code.rstrip().replace("\n", ending).encode() for code in (EARLY, LATE))
    write({"a b.py": before})
    result = check("--diff")
    assert (result.exit_code, Path("a b.py").read_bytes()) == (1, before)
    subprocess.run(["git", "init", "-q"], check=True)
    subprocess.run(["git", "apply", "-p0"], input=result.stdout_bytes, check=True)
    assert Path("a b.py").read_bytes() == after


def test_the_diff_of_a_notebook_is_by_cell():
    write({"a.ipynb": notebook("import os", LEAKY)})
    assert check("--diff").stdout.startswith("--- a.ipynb:cell 2")
    assert "\x1b[" in check("--diff", "--color=always").stdout


def test_a_diff_without_a_change_passes():
    write({"b.py": USES_HELPER, "helper.py": HELPER})
    result = check("--diff")
    assert (result.exit_code, result.stdout) == (0, "")


@pytest.mark.parametrize(
    "arguments", [("--fix", "--write-baseline=b.json"), ("--diff", "--output-format=json")]
)
def test_options_that_contradict(arguments):
    write({"a.py": LEAKY})
    assert (check(*arguments).exit_code, text()) == (2, LEAKY)


def test_standard_input_is_repaired_onto_standard_output():
    write({"a.py": EARLY, "helper.py": HELPER})
    result = check("--fix", "--stdin-filename=a.py", stdin=LEAKY)
    assert (result.exit_code, result.stdout, text()) == (0, CLEAN, EARLY)
    result = check("--fix", "-", stdin=USES_HELPER)
    assert (result.exit_code, result.stdout) == (1, USES_HELPER)
    assert "error[FL102]" in result.stderr
    assert check("--fix", "-", stdin=notebook(LEAKY)).stdout == notebook(CLEAN)


def test_findings_that_are_not_reported_are_not_repaired():
    suppressed = LEAKY.replace("fit_transform(X_test)", "fit_transform(X_test)  # fitlint: ignore")
    write({"a.py": LEAKY, "b.py": suppressed})
    check("--fix", "--ignore=FL101")
    check("--write-baseline=known.json")
    write({"a.py": LEAKY + EARLY})
    assert check("--fix", "--baseline=known.json").exit_code == 0
    assert (text(), text("b.py")) == (LEAKY + LATE.replace("scaler", "scaler_2"), suppressed)


def test_a_new_way_to_raise_is_told_even_in_a_quiet_run():
    write({"a.py": LEAKY.replace("MinMaxScaler", "OrdinalEncoder"), "b.py": LEAKY})
    [line] = check("--fix", "--quiet").stderr.splitlines()
    assert "`OrdinalEncoder` will raise an error for a category" in line


def test_a_repair_in_a_module_clears_its_importers():
    module = EARLY.removesuffix(SCORE)
    user = "from sklearn.linear_model import Ridge\nfrom data import *\n" + SCORE
    write({"data.py": module, "a.py": user})
    assert (check("--fix").exit_code, text()) == (0, user)
    assert text("data.py") == LATE.removesuffix(SCORE)


@pytest.mark.parametrize(
    "spell",
    [
        lambda code: b"\xef\xbb\xbf" + code.replace("\n", "\r\n").encode(),
        lambda code: ("# coding: latin-1\n# é\n" + code).encode("latin-1"),
        lambda code: code.rstrip().encode(),
        lambda code: ("if True:\n\t" + code.rstrip().replace("\n", "\n\t") + "\n").encode(),
        lambda code: (
            code.replace("X_train, X_test", "名前, X_test").replace("X_train", "名前").encode()
        ),
    ],
    ids=["bom and crlf", "latin-1", "no final line end", "tabs", "wide characters"],
)
def test_the_spelling_of_a_script_survives(spell):
    assert repaired(spell(EARLY)) == spell(LATE)
    assert repaired(spell(LEAKY)) == spell(CLEAN)


@pytest.mark.parametrize("style", [{"indent": 1}, {"indent": "\t", "ensure_ascii": False}])
def test_only_source_lines_of_a_notebook_change(style):
    def stored(code):
        output = {"output_type": "stream", "name": "stdout", "text": ["é 1.50\n"]}
        source = ["%matplotlib inline\n", *code.splitlines(keepends=True), "plot();"]
        cell = {"id": "a1", "cell_type": "code", "outputs": [output], "source": source}
        return json.dumps({"nbformat": 4, "cells": [cell], "metadata": {"x": 1.0}}, **style)

    after = repaired(stored(EARLY), "a.ipynb").decode()
    assert after == stored(LATE)
    difference = difflib.ndiff(stored(EARLY).splitlines(), after.splitlines())
    assert sum(line[0] in "+-" for line in difference) == 4


def test_a_magic_takes_a_new_word_but_no_new_line():
    def timed(code, start):
        return notebook(code.replace(f"\n{start}", f"\n%time {start}")).encode()

    assert repaired(timed(LEAKY, "X_test ="), "a.ipynb") == timed(CLEAN, "X_test =")
    assert repaired(timed(EARLY, "X ="), "a.ipynb") == timed(EARLY, "X =")


@pytest.mark.parametrize("end", ["", "\n"])
def test_a_cell_magic_keeps_a_body(end):
    head, fit, rest = re.split(r"\n(X = .*fit_transform.*)\n", EARLY)
    after = repaired(notebook(head, f"%%time\n{fit}{end}", rest), "a.ipynb")
    assert "".join(json.loads(after)["cells"][1]["source"]) == f"%%time\npass{end}"


@pytest.mark.parametrize(
    ("magic", "reads"),
    [("%store X", True), ("!echo {X.mean()}", True), ("%store y", False), ("!echo X", False)],
)
def test_a_magic_may_read_the_prepared_table(magic, reads):
    before = notebook(f"{EARLY}{magic}").encode()
    assert (repaired(before, "a.ipynb") == before) is reads


def test_a_cell_that_does_not_parse_may_read_anything():
    write({"a.ipynb": (before := notebook(EARLY, "print X"))})
    assert "fix by hand: cell 2 reads `X`" in check("--fix").stdout
    assert text("a.ipynb") == before


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX links and modes")
def test_links_and_permissions_survive():
    write({"real/a.py": LEAKY})
    Path("real/a.py").chmod(0o751)
    Path("link.py").symlink_to("real/a.py")
    assert check("--fix", "link.py").exit_code == 0
    assert Path("link.py").is_symlink()
    assert (text("real/a.py"), Path("real/a.py").stat().st_mode & 0o777) == (CLEAN, 0o751)
    assert [path.name for path in Path("real").iterdir()] == ["a.py"]


def test_a_read_only_file_is_left(monkeypatch):
    write({"a.py": LEAKY})
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # Root may write to all.
    result = check("--fix")
    assert (result.exit_code, text()) == (2, LEAKY)
    assert "a.py: not repaired: the file is read-only" in result.stderr


def test_a_failed_write_leaves_the_file_whole(monkeypatch):
    def fail(source, target):
        raise OSError(28, "No space left on device")

    write({"a.py": LEAKY})
    monkeypatch.setattr(os, "replace", fail)
    assert (check("--fix", "--no-cache").exit_code, text()) == (2, LEAKY)
    assert list(Path().glob("a.py*")) == [Path("a.py")]


def test_a_file_that_changes_meanwhile_is_left(monkeypatch):
    def plan_while_the_user_saves(*arguments, plan=repairing.plan):
        write({"a.py": LEAKY + "# saved\n"})
        return plan(*arguments)

    write({"a.py": LEAKY})
    monkeypatch.setattr(repairing, "plan", plan_while_the_user_saves)
    assert "has changed since it was read" in check("--fix").stderr
    assert text() == LEAKY + "# saved\n"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ("(", "would not parse"),
        ("fit_transform", "would remain"),
        ("transform(X_test); X_train = X; y_train = y; id", "would lead to a finding of FL106"),
    ],
)
def test_a_repair_that_the_new_analysis_rejects_is_dropped(monkeypatch, content, reason):
    def plan_badly(*arguments, plan=repairing.plan):
        repair = plan(*arguments)
        return repair._replace(fix=Fix("wrong", (Edit(repair.fix.edits[0].span, content),)))

    write({"a.py": LEAKY})
    monkeypatch.setattr(repairing, "plan", plan_badly)
    result = check("--fix")
    assert (result.exit_code, text()) == (1, LEAKY)
    assert reason in result.stdout
    assert "fixable" not in result.output
