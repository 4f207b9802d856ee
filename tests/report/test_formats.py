import json
import subprocess
import sys

import pytest
from report.samples import IN_NOTEBOOK, IN_SCRIPT, diagnostic, excerpt, fix

from fitlint.report import FORMATS, render
from fitlint.report.terminal import printable

UNPRINTABLE = "\x00\x07\x08\r\x1b\x7f\x85\x9b\u061c\u200f\u2028\u202e\u2066\udc80"


def parsed(format, *diagnostics):
    return json.loads(render(diagnostics, format, colour=True))


def test_printable_spells_out_what_a_terminal_would_obey():
    assert printable("a\x1b[2J\n\u202e\ud800") == r"a\x1b[2J\n\u202e\ud800"
    assert printable("\tgröße = '数据\\n'") == "\tgröße = '数据\\n'"


@pytest.mark.parametrize("format", FORMATS)
def test_no_format_passes_control_characters_on(format):
    text = f"a{UNPRINTABLE}b"
    where = excerpt(text, text, text, path=f"{text}\n.py")
    found = diagnostic(where, where, message=text, help=text, fix=fix(text, text, text))
    report = render([found], format, colour=False)
    assert not set(report) & set(UNPRINTABLE)
    assert "\n.py" not in report


def test_nothing_to_report():
    assert [render([], name, colour=False) for name in ("full", "concise", "github")] == [""] * 3
    assert parsed("json") == parsed("gitlab") == parsed("sarif")["runs"][0]["results"] == []


def test_an_unknown_format_is_named():
    with pytest.raises(ValueError, match="'terminal'"):
        render([], "terminal", colour=False)


def test_formats_load_on_demand_and_without_the_parser():
    program = """
import sys
from fitlint.report import FORMATS, render
render([], "full", colour=False)
print(sorted({"fitlint.report.sarif", "fitlint.rules", "wcwidth"} & set(sys.modules)))
for format in FORMATS:
    render([], format, colour=False)
print("libcst" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "[]\nFalse\n"


def test_json():
    seventh = {"filename": "train.ipynb", "cell": 7}
    assert parsed("json", IN_NOTEBOOK) == [
        {
            "code": "FL101",
            "name": "fit-on-test",
            "severity": "error",
            "message": "`scaler` is fitted again, on the test rows",
            "help": "use `scaler.transform(X_test)`",
            **seventh,
            "location": {"row": 2, "column": 10},
            "end_location": {"row": 2, "column": 38},
            "related": [
                {
                    "message": "held out here",
                    "filename": "train.ipynb",
                    "cell": 4,
                    "location": {"row": 1, "column": 4},
                }
            ],
            "fix": {
                "message": "call `transform`",
                "edits": [
                    {
                        "content": "transform",
                        **seventh,
                        "location": {"row": 2, "column": 17},
                        "end_location": {"row": 2, "column": 30},
                    }
                ],
            },
        }
    ]
    [script] = parsed("json", IN_SCRIPT)
    assert (script["cell"], script["fix"]) == (None, None)


def test_github_points_into_a_notebooks_json():
    assert render([IN_NOTEBOOK], "github", colour=True) == (
        "::error title=fitlint FL101 (fit-on-test),file=train.ipynb,line=88::"
        "train.ipynb:cell 7:2:10: `scaler` is fitted again, on the test rows%0A"
        "cell 4, line 1: held out here%0A"
        "cell 7, line 2: replaces them%0A"
        "help: use `scaler.transform(X_test)`\n"
    )


def test_github_has_columns_only_on_one_line():
    assert ",line=9,endLine=9,col=10,endColumn=38::" in render([IN_SCRIPT], "github", colour=False)
    tall = diagnostic(excerpt("f(\n)", "f(\n)", "wrong"))
    assert ",line=1,endLine=2::" in render([tall], "github", colour=False)


def test_github_escapes_its_own_syntax():
    found = diagnostic(excerpt("x", "x", "", path="./a,b::5%.py"), message="`a%0A`\n::notice::b")
    [line] = render([found], "github", colour=False).splitlines()
    assert ",file=a%2Cb%3A%3A5%25.py," in line
    assert "`a%250A` ::notice::b" in line


def test_gitlab():
    notebook, script = parsed("gitlab", IN_NOTEBOOK, IN_SCRIPT._replace(severity="warning"))
    del notebook["fingerprint"]
    assert notebook == {
        "check_name": "FL101",
        "description": "FL101: cell 7, line 2: `scaler` is fitted again, on the test rows; "
        "help: use `scaler.transform(X_test)`",
        "severity": "major",
        "location": {"path": "train.ipynb", "lines": {"begin": 88, "end": 88}},
    }
    assert (script["severity"], script["location"]["lines"]) == ("minor", {"begin": 9, "end": 9})


def test_fingerprints_are_distinct_and_survive_moves():
    def fingerprints(*diagnostics):
        return [issue["fingerprint"] for issue in parsed("gitlab", *diagnostics)]

    assert len(set(fingerprints(IN_SCRIPT, IN_SCRIPT, IN_NOTEBOOK))) == 3
    moved = IN_SCRIPT._replace(primary=excerpt("\n\n  x", "x", "wrong"))
    assert fingerprints(IN_NOTEBOOK, moved)[1:] == fingerprints(IN_SCRIPT)
