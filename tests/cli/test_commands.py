import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from project.workspace import CLEAN, LEAKY, MISORDERED, notebook, write

import fitlint
from fitlint.cli import cli
from fitlint.cli.check import check
from fitlint.project.settings import READERS
from fitlint.report import FORMATS
from fitlint.rules import RULES

DOCS = Path(__file__).parents[2] / "docs"


def invoke(command, **arguments):
    return CliRunner().invoke(cli, command, catch_exceptions=False, **arguments)


@pytest.fixture(autouse=True)
def files(workspace):
    write({"clean.py": CLEAN, "leaky.py": LEAKY, "order.py": MISORDERED, "plain.py": "x = 1"})


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("clean.py plain.py", 0),
        ("", 1),
        ("order.py", 1),
        ("order.py --fail-on error", 0),
        ("leaky.py --fail-on error", 1),
        ("--exit-zero", 0),
        ("--exit-zero leaky.py typo.py", 2),
        ("--select FL102,FL103", 0),
        ("--ignore FL101 --ignore expand-before-scale", 0),
        ("--exclude leaky.py,order.py", 0),
        ("leaky.py --exclude leaky.py", 1),
        ("leaky.py --exclude leaky.py --force-exclude", 0),
        ("--jobs 0", 2),
    ],
)
def test_exit_status(arguments, status):
    assert invoke(f"check {arguments}").exit_code == status


@pytest.mark.parametrize(
    ("command", "named"),
    [
        ("check --select FL999", "FL999"),
        ("check --quiet typo.py", "typo.py"),
        ("check --baseline none.json", "none.json"),
        ("check --output-file .git", ".git"),
        ("check --output-file leaky.py", "leaky.py"),
        ("check --write-baseline leaky.py", "leaky.py"),
        ("check - leaky.py", "standard input"),
        ("rule FL999", "FL999"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(command, named):
    result = invoke(command)
    [line] = result.stderr.splitlines()
    assert line.startswith("error: ")
    assert named in line
    assert (result.exit_code, result.stdout) == (2, "")
    assert Path("leaky.py").read_text() == LEAKY


def test_findings_go_to_standard_output_and_the_rest_to_standard_error():
    write({"bad.ipynb": "{"})
    result = invoke("check --output-format json")
    assert [(d["filename"], d["code"]) for d in json.loads(result.stdout)] == [
        ("leaky.py", "FL101"),
        ("order.py", "FL201"),
    ]
    problem, summary = result.stderr.splitlines()
    assert problem.startswith("error: bad.ipynb: ")
    assert summary == (
        "Found 1 error and 1 warning, 1 fixable with --fix. "
        "Checked 3 files, skipped 1 without ML code, could not check 1."
    )
    assert result.exit_code == 2


@pytest.mark.parametrize("name", FORMATS)
def test_output_file_gets_what_would_be_printed(name):
    printed = invoke(f"check --output-format {name}").stdout
    result = invoke(f"check --output-format {name} --color always -o out/report")
    assert "FL101" in printed
    assert (result.stdout, Path("out/report").read_text()) == ("", printed)


def test_statistics_leave_a_machine_format_clean():
    table = invoke("check --statistics").stdout
    assert "fit-on-test" in table
    assert "leaky.py" not in table
    result = invoke("check --statistics --output-format json")
    assert len(json.loads(result.stdout)) == 2
    assert table in result.stderr


@pytest.mark.parametrize(
    ("arguments", "content", "filename"),
    [
        ("-", LEAKY, "-"),
        ("--stdin-filename clean.py", LEAKY, "clean.py"),
        ("- --stdin-filename new/a.ipynb", notebook(LEAKY), "new/a.ipynb"),
    ],
)
def test_standard_input(arguments, content, filename):
    result = invoke(f"check --output-format json {arguments}", input=content)
    assert [d["filename"] for d in json.loads(result.stdout)] == [filename]
    assert invoke("check clean.py").exit_code == 0


def test_standard_input_can_be_forced_out():
    command = "check --stdin-filename old/a.py --exclude old"
    assert invoke(command, input=LEAKY).exit_code == 1
    assert invoke(f"{command} --force-exclude", input=LEAKY).exit_code == 0


def test_adopting_with_a_baseline():
    write({"pyproject.toml": "[tool.fitlint]\nbaseline = 'known.json'"})
    recording = invoke("check --write-baseline known.json")
    assert (recording.exit_code, recording.stdout) == (0, "")
    assert recording.stderr.startswith("Recorded 2 findings in known.json.")
    assert invoke("check").stderr.startswith("No findings (2 more in the baseline).")
    assert invoke("check --no-baseline").exit_code == 1


def test_where_the_cache_goes(monkeypatch, workspace):
    invoke("check --no-cache")
    invoke("check", env={"FITLINT_CACHE_DIR": "elsewhere"})
    assert {path.parent.name for path in Path().glob("*/fitlint-*.json")} == {"elsewhere"}
    write({"sub/a.py": ""})
    monkeypatch.chdir("sub")
    invoke("check")
    assert (workspace / ".fitlint_cache").is_dir()


def test_control_characters_never_reach_the_terminal():
    write({"\x1b[2J.ipynb": "{", "\x1b[3J.py": LEAKY.replace("(X_test)", "(X_test)  # \x1b[2J")})
    result = invoke("check")
    assert "\\x1b[2J.ipynb" in result.stderr
    assert "\x1b" not in result.output


def test_rule():
    index = invoke("rule").stdout
    assert all(rule.code in index for rule in RULES)
    page = invoke("rule FL101").stdout
    assert "FL101" in page
    assert invoke("rule fit-on-test").stdout == page
    assert "unused-suppression" in invoke("rule FL001").stdout


def test_version():
    assert invoke("--version").stdout == f"fitlint {fitlint.__version__}\n"


def test_completion_of_rules():
    words = {"COMP_WORDS": "fitlint check --select FL101,fit-be", "COMP_CWORD": "3"}
    result = invoke("", env={"_FITLINT_COMPLETE": "bash_complete", **words})
    assert result.stdout == "plain,FL101,fit-before-split\n"


def test_every_option_and_setting_is_documented():
    options = [max(p.opts, key=len) for p in check.params if p.param_type_name == "option"]
    assert [o for o in options if f"`{o}" not in (DOCS / "command-line.md").read_text()] == []
    assert [s for s in READERS if f"| `{s}` |" not in (DOCS / "settings.md").read_text()] == []
