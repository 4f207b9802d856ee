import html
import re
from typing import NamedTuple

import pytest

from fitlint.diagnostics import Span
from fitlint.lineage.data import Data, Estimator, Fit, Step
from fitlint.lineage.events import CrossValidate, Evaluate, Split, Trace, Train, Transform
from fitlint.lineage.operations import Effect, Learning, Operation
from fitlint.lineage.places import Place
from fitlint.lineage.rows import Cut, Origin, Role, Rows, Selection, Source
from fitlint.report.flow import render_mermaid, render_table
from fitlint.report.flow.layout import MAX_BOXES
from fitlint.rules import find
from fitlint.rules.rule import Finding

SCALE = Operation("MinMaxScaler", Learning.VALUES, Effect.SCALE)
EXPAND = Operation("PolynomialFeatures", Learning.COLUMNS, Effect.EXPAND)
MEAN = Operation("mean", Learning.VALUES, Effect.IMPUTE)


class Line(NamedTuple):
    row: int
    code: str = "code"
    path: str = "train.py"
    cell: int | None = None

    def span(self):
        return Span(self.path, self.cell, self.row, 1, self.row, len(self.code) + 1)

    def statement_rows(self):
        return range(self.row, self.row + 1)

    def text(self):
        return self.code


class Half(Selection):
    def excludes(self, other):
        return isinstance(other, Half)


def at(row, code="code"):
    return Place(Line(row, code))


class Program(Trace):
    def add(self, event):
        self.events.append(event)
        return event

    def load(self, row=1, label="houses.csv"):
        return Data(Rows.of(Source(label, Origin.LOADED, Line(row))), width=13)

    def split(self, row, data, cut=None):
        cut = cut or Cut(random=True)
        sides = cut.sides or [cut.add_side(role, Line(row)) for role in Role]
        self.add(Split(at(row), cut, data))
        return [data._replace(rows=data.rows.select(side)) for side in sides]

    def apply(self, place, fit, data, width=13):
        step = Step(fit.operation.effect, fit, place)
        return self.add(Transform(place, step, data, data.then(step, width))).output

    def fit_apply(self, place, operation, data, estimator=None, width=13):
        return self.apply(place, self.add(Fit(place, operation, data, estimator)), data, width)

    def model(self, row, train, test):
        training = self.add(Train(at(row), Estimator("Ridge", name="model"), train))
        self.add(Evaluate(at(row + 1), training, test, scored=True))


@pytest.fixture
def program():
    return Program()


def scaler(name="scaler"):
    return Estimator("MinMaxScaler", name=name)


def table(program, findings=None):
    return render_table(program, find(program) if findings is None else findings).splitlines()


def arrows(program):
    """Each edge as the lines at its ends, with `t` or `h` for a training or held-out stage."""
    diagram = render_mermaid(program, [])
    names = {
        node: line + {"training": "t", "heldOut": "h"}.get(style, "")
        for node, line, style in re.findall(r'(n\d+)\[".*line (\d+)"\]:::(\w+)', diagram)
    }
    edges = re.findall(r"(n\d+) (-\.?->) (n\d+)", diagram)
    return sorted(f"{names[a]}{'>' if arrow == '-->' else '~'}{names[b]}" for a, arrow, b in edges)


def test_a_refit(program):
    train, test = program.split(2, program.load())
    shared, poly = scaler(), Estimator("PolynomialFeatures", name="poly")
    train = program.fit_apply(at(3), SCALE, train, shared)
    test = program.fit_apply(at(4), SCALE, test, shared)
    train = program.fit_apply(at(5), EXPAND, train, poly, 105)
    program.model(7, train, program.apply(at(6), train.fits[-1], test, 105))

    expected = """\
       Where   Rows      Step                                     Learned from   Columns
       line 1  all       from houses.csv
       line 2  training  split off
       line 2  held-out  split off
       line 3  training  fit and apply scaler (MinMaxScaler)      training rows  13
FL101  line 4  held-out  fit and apply scaler (MinMaxScaler)      held-out rows  13
       line 5  training  fit and apply poly (PolynomialFeatures)  training rows  13 to 105
       line 6  held-out  apply poly (PolynomialFeatures)          training rows  13 to 105
       line 7  training  train model (Ridge)                      training rows  105
       line 8  held-out  score model (Ridge)                      training rows  105

FL101 at line 4: `scaler` is fitted again, on the test rows"""
    assert table(program) == expected.splitlines()
    assert arrows(program) == sorted(
        ["1>2t", "2t>3t", "3t>5t", "5t>7t", "1>2h", "2h>4h", "4h>6h", "6h>8h", "5t~6h", "7t~8h"]
    )
    diagram = render_mermaid(program, find(program)).splitlines()
    [faulty] = [line for line in diagram if line.endswith(":::faulty")]
    assert "line 4<br><b>FL101</b>" in faulty


def test_a_fit_before_the_split_feeds_both_paths(program):
    data = program.load()
    fit = program.add(Fit(at(2), SCALE, data, scaler()))
    program.model(5, *program.split(4, program.apply(at(3), fit, data)))
    assert re.match(r"FL103 +line 2 +all +fit scaler \(MinMaxScaler\) +all rows", table(program)[2])
    assert arrows(program) == ["1>2", "1>3", "2~3", "3>4h", "3>4t", "4h>6h", "4t>5t", "5t~6h"]


def test_repeats_collapse_and_keep_their_widths(program):
    train, test = program.split(2, program.load())
    for width in (14, 14, 105, 560, 2380):
        expanded = program.fit_apply(at(3), EXPAND, train, Estimator("PolynomialFeatures"), width)
        program.model(5, expanded, program.apply(at(4), expanded.fits[-1], test, width))
    lines = table(program)
    assert len(lines) == 8
    assert lines[4].endswith("13 to 14, 13 to 105, 13 to 560, ...")
    assert len(arrows(program)) == len(set(arrows(program))) == 8


def test_a_step_that_feeds_itself_in_a_loop_has_no_arrow_to_itself(program):
    data = program.load()
    for _ in range(3):
        data = program.fit_apply(at(2), SCALE, data, scaler())
    assert arrows(program) == ["1>2"]


def test_only_applied_statistics_are_shown(program):
    data = program.load()
    program.add(Fit(at(2, "X.std()"), MEAN, data))
    program.add(CrossValidate(at(4), program.fit_apply(at(3, "X.mean()"), MEAN, data)))
    report = "\n".join(table(program))
    assert "X.std()" not in report
    assert re.search(r"FL104 +line 3 +all +compute and apply X.mean\(\)", report)


def test_rows_cut_by_hand_get_their_role_from_their_use(program):
    data = program.load()
    data = data._replace(rows=data.rows.select(Selection(Line(2, "a filter"))))
    halves = [Half(Line(3, "X[:80]")), Half(Line(4, "X[80:]"))]
    program.model(5, *(data._replace(rows=data.rows.select(half)) for half in halves))
    assert arrows(program) == ["1>3t", "1>4h", "3t>5t", "4h>6h", "5t~6h"]


def test_two_files_joined_for_a_fit(program):
    train, test = program.load(1, "a.csv"), program.load(2, "b.csv")
    both = program.fit_apply(at(3), SCALE, Data(Rows.union([train.rows, test.rows])), scaler())
    program.model(4, both._replace(rows=train.rows), both._replace(rows=test.rows))
    assert re.search(r"FL103 .* training \+ held-out rows", table(program)[3])
    assert arrows(program) == ["1t>3", "2h>3", "3>4t", "3>5h", "4t~5h"]


def test_a_second_split_follows_the_first(program):
    rest, _ = program.split(2, program.load())
    program.model(4, *program.split(3, rest))
    assert arrows(program) == ["1>2h", "1>2t", "2t>3h", "2t>3t", "3h>5h", "3t>4t", "4t~5h"]


def test_splits_with_one_seed_keep_their_own_inputs(program):
    data, cut = program.load(), Cut(random=True, seed=0)
    raw = program.split(2, data, cut)
    program.split(4, program.fit_apply(at(3), SCALE, data, scaler()), cut)
    program.model(5, *raw)
    assert arrows(program) == ["1>2h", "1>2t", "1>3", "2h>6h", "2t>5t", "3>4h", "3>4t", "5t~6h"]


def test_a_finding_at_a_call_marks_the_step_in_the_other_file(program):
    train, test = program.split(2, program.load())
    calls, inner = [Line(3), Line(4)], Line(9, path="lib/prepare.py")
    for call, data in zip(calls, (train, test), strict=True):
        program.fit_apply(Place(inner, (call,)), SCALE, data, scaler())
    finding = Finding("FL102", "error", Place(calls[0]), "wrong", "", "")
    [marked] = [line for line in table(program, [finding, finding]) if line.startswith("FL102  ")]
    assert re.match(r"FL102 +prepare.py, line 9 +training", marked)


def test_a_finding_in_a_pipeline_marks_its_own_step(program):
    data, pipeline = program.load(), Estimator("Pipeline", name="pipe")
    for operation in (EXPAND, SCALE):
        fit = program.add(Fit(at(2), operation, data, Estimator(operation.name), pipeline))
        data = program.apply(at(2), fit, data)
    program.add(Train(at(2), Estimator("Ridge"), data))
    assert re.match(r"FL201 .* PolynomialFeatures in pipe", table(program)[2])


def test_a_finding_without_a_step_gets_a_row(program):
    place = Place(Line(2, "a, b = split(X)", "train.ipynb", 5))
    lines = table(program, [Finding("FL205", "error", place, "swapped", "", "")])
    assert lines[1] == "FL205  cell 5, line 2  a, b = split(X)"


def test_a_model_is_shown_once_for_the_same_held_out_data(program):
    train, test = program.split(2, program.load())
    training = program.add(Train(at(3), Estimator("Ridge"), train))
    for row, data, scored in ((4, train, True), (5, test, False), (6, test, True)):
        program.add(Evaluate(at(row), training, data, scored=scored))
    [use] = table(program)[5:]
    assert re.match("line 5 +held-out +score Ridge", use)
    findings = [Finding("FL202", "error", at(row), "wrong", "", "") for row in (4, 6)]
    assert sum(line.startswith("FL202  ") for line in table(program, findings)) == 2


def test_models_on_the_same_data_share_a_box(program):
    train, test = program.split(2, program.load())
    for row in range(3, 9):
        training = program.add(Train(at(row), Estimator(f"Model{row}"), train))
        program.add(Evaluate(at(row), training, test, scored=True))
    diagram = render_mermaid(program, [])
    for action in ("train", "score"):
        assert f"{action} several models</b><br>Model3<br>Model4<br>Model5<br>and 3 more" in diagram
    assert diagram.count("->") == 5
    assert len(table(program)) == 16


def test_no_arrow_goes_around_a_step(program):
    data, cut = program.load(), Cut(random=True)
    program.split(3, program.fit_apply(at(2), SCALE, data, scaler()), cut)
    program.split(3, data, cut)
    assert arrows(program) == ["1>2", "2>3h", "2>3t"]


def test_a_training_file_that_is_split_holds_all_rows(program):
    source = Source("train.csv", Origin.LOADED, Line(1), Role.TRAINING)
    program.split(2, Data(Rows.of(source)))
    assert arrows(program) == ["1>2h", "1>2t"]


def test_a_large_diagram_lies_on_its_side_and_keeps_the_faulty_path(program):
    for row in range(1, 1_000, 2):
        program.split(row + 1, program.load(row, f"table{row}"))
    diagram = render_mermaid(program, [Finding("FL205", "error", at(1_000), "swapped", "", "")])
    assert diagram.startswith("flowchart LR")
    assert len(re.findall(r"n\d+\[", diagram)) == MAX_BOXES
    assert all(text in diagram for text in ("FL205", "from table999", "left out"))


def test_wordy_findings_do_not_pass_the_text_limit_of_mermaid(program):
    findings = [Finding("FL205", "error", at(row), "=" * 500, "", "") for row in range(1, 50)]
    assert 10_000 < len(render_mermaid(program, findings)) < 50_000


def test_an_empty_trace_says_so(program):
    assert table(program) == ["No splits, fits or models were found."]
    assert "No splits" in render_mermaid(program, [])


@pytest.mark.parametrize(
    "label",
    ['a"] --> b["', "<img src=x>", "`**a**` __b__", "%%{init}%% #quot; &lt;", "$$a$$ fa:fa-car"],
)
def test_user_text_stays_text_in_mermaid(program, label):
    program.split(2, program.load(1, label))
    [text] = re.findall(r'n1\["<b>from (.*?)</b>', render_mermaid(program, []))
    assert re.fullmatch(r"([a-z -]|#\d+;)+", text)
    assert html.unescape(text.replace("#", "&#")) == label


def test_control_characters_reach_neither_picture(program):
    program.split(2, program.load(1, "a\x1b\u202e\nb"))
    for picture in (render_table, render_mermaid):
        assert picture(program, []).replace("\n", "").isprintable()
