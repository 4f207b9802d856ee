import click
from hypothesis import given, settings
from hypothesis import strategies as st
from report.samples import FIXABLE, IN_NOTEBOOK, IN_SCRIPT, diagnostic, excerpt

from fitlint.diagnostics import Excerpt, Span
from fitlint.report import render
from fitlint.report.statistics import render_statistics


def full(*diagnostics):
    return render(diagnostics, "full", colour=False)


def snippet(*excerpts):
    return full(diagnostic(*excerpts)).splitlines()[3:-1]


def test_the_story_of_a_script():
    expected = """\
error[FL101]: `scaler` is fitted again, on the test rows
 --> train.py:9:10
  |
6 | X_train, X_test, y_train, y_test = train_test_split(X, y)
  |          ------ held out here
8 | X_train = scaler.fit_transform(X_train)
  |           ----------------------------- learns the training minimum and maximum
9 | X_test = scaler.fit_transform(X_test)
  |          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ replaces them, so one raw value now scales two ways
help: use `scaler.transform(X_test)`
"""
    assert full(IN_SCRIPT) == expected
    assert full(IN_SCRIPT, IN_SCRIPT) == f"{expected}\n{expected}"


def test_the_story_across_cells_and_files():
    helper = excerpt("\n" * 11 + "s.fit(X)", "s.fit(X)", "learns", path="prepare.py")
    expected = """\
error[FL101]: `scaler` is fitted again, on the test rows
  --> train.ipynb:cell 7:2:10
   |
  ::: cell 4
 1 | a, b = split(X)
   |    - held out here
   |
  ::: cell 7
 2 | X_test = scaler.fit_transform(X_test)
   |          ^^^^^^^^^^^^^^^^^^^^^^^^^^^^ replaces them
   |
  ::: prepare.py
12 | s.fit(X)
   | -------- learns
help: use `scaler.transform(X_test)`
fixable with `--fix`: call `transform`
"""
    assert full(IN_NOTEBOOK._replace(related=(helper, *IN_NOTEBOOK.related))) == expected


def test_spans_share_their_line_and_the_primary_one_is_last():
    line = "f(g(a), b)"
    notes = excerpt(line, "b", "second"), excerpt(line, "g(a)", "first")
    assert snippet(excerpt(line, line, "wrong"), *notes, *notes) == [
        "1 | f(g(a), b)",
        "  |   ---- first",
        "  |         - second",
        "  | ^^^^^^^^^^ wrong",
    ]


def test_a_span_of_several_lines_is_labelled_at_its_end():
    assert snippet(excerpt("x = f(\n\n    a,\n).T", "f(\n\n    a,\n)", "wrong")) == [
        "1 | x = f(",
        "  |     ^^",
        "2 |",
        "3 |     a,",
        "  |     ^^",
        "4 | ).T",
        "  | ^ wrong",
    ]


def test_a_long_span_loses_its_middle_but_not_the_notes_there():
    call = "f(\n a,\n b,\n c,\n d,\n)"
    assert snippet(excerpt(call, call, "wrong"), excerpt(call, "c", "note"))[2:] == [
        "2 |  a,",
        "  |  ^^",
        "4 |  c,",
        "  |  - note",
        "...",
        "6 | )",
        "  | ^ wrong",
    ]


def test_underlines_follow_tabs_wide_characters_accents_and_escapes():
    line = "\t数据 = 'e\u0301\x1b' + f(名)"
    assert snippet(excerpt(line, "f(名)", "wrong")) == [
        "1 |     数据 = 'e\u0301\\x1b' + f(名)",
        "  | " + " " * 21 + "^^^^^ wrong",
    ]


def test_a_long_line_is_shown_around_each_span():
    line = "a" * 500 + "FIRST" + "b" * 500 + "SECOND" + "c" * 500
    assert snippet(excerpt(line, "SECOND", "wrong"), excerpt(line, "FIRST", "note")) == [
        f"1 | ...{'a' * 20}FIRST{'b' * 95}...",
        f"  | {' ' * 23}----- note",
        f"1 | ...{'b' * 20}SECOND{'c' * 94}...",
        f"  | {' ' * 23}^^^^^^ wrong",
    ]


def test_a_span_longer_than_the_limit_is_cut_with_its_line():
    line = "x = " + "a" * 500
    assert snippet(excerpt(line, "a" * 500, "wrong")) == [
        f"1 | x = {'a' * 116}...",
        f"  |     {'^' * 116} wrong",
    ]


def test_code_quoted_from_several_lines_is_joined():
    assert "help: use `f( a, b)`\n" in full(IN_SCRIPT._replace(help="use `f(\r\n    a,\n\tb)`"))


@settings(max_examples=60, deadline=None)
@given(st.lists(st.text(), max_size=7), st.integers(1, 200), st.integers(1, 200))
def test_any_span_keeps_its_label(lines, column, end_column):
    span = Span("a.py", None, 1, column, max(1, len(lines)), end_column)
    assert "^ wrong\nhelp" in full(diagnostic(Excerpt(span, "wrong", tuple(lines), 1)))


def test_colour_adds_nothing_but_colour():
    for format in ("full", "concise"):
        coloured = render([IN_NOTEBOOK], format, colour=True)
        assert "\x1b[31m" in coloured
        assert click.unstyle(coloured) == render([IN_NOTEBOOK], format, colour=False)


def test_concise():
    warning = IN_NOTEBOOK._replace(severity="warning", message="wrong")
    assert render([IN_SCRIPT, warning], "concise", colour=False).splitlines() == [
        "train.py:9:10: error[FL101] `scaler` is fitted again, on the test rows",
        "train.ipynb:cell 7:2:10: warning[FL101] wrong (fixable)",
    ]


def test_statistics_put_the_most_frequent_rule_first():
    other = [d._replace(code="FL205", name="swapped-split") for d in (IN_SCRIPT, IN_NOTEBOOK)]
    assert render_statistics([FIXABLE, *other, other[0]]).splitlines() == [
        "Code   Name           Findings  Files  Fixable",
        "FL205  swapped-split         3      2        1",
        "FL101  fit-on-test           1      1        1",
    ]
    assert render_statistics([]) == ""
