import pytest
from project.workspace import (
    CLEAN,
    HELPER,
    LEAKY,
    REFIT,
    SCALE_TRAIN,
    SCORE,
    SPLIT,
    USES_HELPER,
    found,
    notebook,
    run,
    write,
)

from fitlint.suppressions import read_suppressions


def commented(source, row, comment):
    lines = source.splitlines()
    lines[row - 1] += f"  # fitlint: {comment}"
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("x  # fitlint: ignore[FL101, fit-on-test]", [(1, "FL101"), (1, "fit-on-test")]),
        ("x  # noqa  #fitlint:ignore[A] because", [(1, "A")]),
        ("'# fitlint: ignore[A]'", []),
        ('"""\n# fitlint: ignore[A]\n\\""""  # fitlint: ignore[B]', [(3, "B")]),
        ("!echo it's\r\nx = '#'  # fitlint: ignore[A]", [(2, "A")]),
        ("# it's\rx  # fitlint: ignore[A]", [(2, "A")]),
        ("x  # fitlint: ignored", []),
        ("x  # fitlint: ignore", [(1, "")]),
    ],
)
def test_only_real_comments_count(text, expected):
    assert [(s.span.row, s.rule) for s in read_suppressions("a", [(None, text)])] == expected


@pytest.mark.parametrize(
    ("row", "comment", "holds"),
    [
        (8, "ignore[FL101]", True),
        (8, "ignore[FL201, fit-on-test]", True),
        (1, "ignore-file[FL101]", True),
        (8, "ignore[FL102]", False),
        (7, "ignore[FL101]", False),
    ],
)
def test_line_and_file_forms(row, comment, holds):
    write({"a.py": commented(LEAKY, row, comment)})
    assert found(run()) == ([] if holds else [("a.py", 8, "FL101")])


@pytest.mark.parametrize("row", [8, 9, 10])
def test_any_row_of_the_statement_holds(row):
    source = LEAKY.replace("fit_transform(X_test)", "fit_transform(\n    X_test\n)")
    write({"a.py": commented(source, row, "ignore[FL101]"), "b.py": source})
    assert found(run()) == [("b.py", 8, "FL101")]


def test_a_comment_holds_only_in_its_own_cell():
    write(
        {
            "a.ipynb": notebook(commented(SPLIT, 1, "ignore[FL101]"), SCALE_TRAIN, REFIT, SCORE),
            "b.ipynb": notebook(SPLIT, SCALE_TRAIN, commented(REFIT, 1, "ignore[FL101]"), SCORE),
        }
    )
    assert found(run()) == [("a.ipynb", 1, "FL101")]


def test_a_comment_on_the_call_chain_holds():
    source = USES_HELPER.replace("from helper import prepare\n", HELPER)
    write({"a.py": commented(source, 10, "ignore[FL102]"), "b.py": source})
    assert found(run()) == [("b.py", 8, "FL102")]


def test_a_comment_in_an_imported_module_holds_and_is_used():
    write({"a.py": USES_HELPER, "helper.py": commented(HELPER, 3, "ignore[FL102]")})
    assert found(run(report_unused_suppressions=True)) == []


def test_unused_comments_are_reported_on_request():
    write({"a.py": commented(LEAKY, 8, "ignore[FL101, FL103]")})
    assert found(run()) == []
    [diagnostic] = run(report_unused_suppressions=True).diagnostics
    assert (diagnostic.code, diagnostic.primary.span.row) == ("FL001", 8)
    assert "FL103" in diagnostic.message
    assert found(run(report_unused_suppressions=True, ignore=["FL103"])) == []


def test_comments_that_could_not_be_judged_are_not_unused():
    runtime_only = commented(CLEAN, 8, "ignore[FL302]")
    write({"a.ipynb": notebook(runtime_only, "x = = 1  # fitlint: ignore[FL101]")})
    report = run(report_unused_suppressions=True)
    assert found(report) == []
    assert [problem.message[:6] for problem in report.problems] == ["cell 2"]


@pytest.mark.parametrize(("comment", "fault"), [("ignore[FL999]", "FL999"), ("ignore", "name a")])
def test_a_comment_without_a_known_rule_gets_a_warning(comment, fault):
    write({"a.py": commented(LEAKY, 8, comment)})
    report = run()
    [problem] = report.problems
    assert fault in problem.message
    assert not problem.fatal
    assert found(report) == [("a.py", 8, "FL101")]
