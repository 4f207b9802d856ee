import pickle

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, StandardScaler

from fitlint.runtime import (
    FitlintError,
    FitlintWarning,
    assert_same_fit,
    assert_shape,
    guard,
    watch,
)


def underlined(excerpt):
    return excerpt.lines[0][excerpt.span.column - 1 : excerpt.span.end_column - 1]


def refit(scaler, rows):
    return scaler.fit_transform(rows)


def test_the_story_is_told_on_the_users_lines(data):
    with watch(), pytest.raises(FitlintError) as caught:
        X_train, X_test = train_test_split(data[0])
        é = MinMaxScaler().fit(X_train)
        refit(é, X_test)
    (diagnostic,) = caught.value.diagnostics
    assert diagnostic.primary.span.path.endswith("test_reporting.py")
    assert underlined(diagnostic.primary) == "scaler.fit_transform(rows)"
    assert {note.message: underlined(note) for note in diagnostic.related} == {
        "held out here": "train_test_split(data[0])",
        "learns the training minimum and maximum": "MinMaxScaler().fit(X_train)",
        "called from here": "refit(é, X_test)",
    }
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)


def test_warn_mode_reports_one_cause_once(data):
    with pytest.warns(FitlintWarning) as caught, watch(mode="warn"):
        X_train, X_test, y_train, y_test = train_test_split(*data)
        scaler = guard(MinMaxScaler())
        scaled = scaler.fit_transform(X_train), scaler.fit_transform(X_test)
        for alpha in (0.1, 1, 10):
            Ridge(alpha).fit(scaled[0], y_train).score(scaled[1], y_test)
    assert [(each.message.code, each.filename) for each in caught] == [("FL101", __file__)]


def test_a_warning_does_not_raise(data):
    with pytest.warns(FitlintWarning, match="FL201"), watch():
        MinMaxScaler().fit_transform(PolynomialFeatures(2).fit_transform(data[0]))


def test_a_nested_block_has_its_own_mode(data, raises):
    with watch():
        X_train, X_test = train_test_split(data[0])
        with pytest.warns(FitlintWarning, match="FL101"), watch(mode="warn"):
            MinMaxScaler().fit(X_train).fit(X_test)
        with raises("FL101"):
            MinMaxScaler().fit(X_train).fit(X_test)


def test_an_unknown_mode():
    with pytest.raises(ValueError, match="'raise' or 'warn'"):
        watch(mode="loud")


def test_suppression_comments(data, raises):
    with watch():
        X_train, X_test = train_test_split(data[0])
        MinMaxScaler().fit(X_train).fit(
            X_test,  # fitlint: ignore[FL101]
        )
        refit(MinMaxScaler().fit(X_train), X_test)  # fitlint: ignore[fit-on-test]
        with raises("FL101"):
            refit(MinMaxScaler().fit(X_train), X_test)  # fitlint: ignore[FL102]


def test_code_without_a_source_file(data):
    code = "a, b = train_test_split(X)\nMinMaxScaler().fit(a).fit(b)"
    with watch(), pytest.raises(FitlintError, match="<string>:2:1"):
        exec(code, {**globals(), "X": data[0]})


def test_assert_shape(frame, raises):
    assert_shape(frame, rows=200, columns=5)
    assert_shape(frame[["age"]], columns=["age"])
    assert_shape([[1, 2]], rows=np.int64(1), columns=np.int64(2))
    with raises("FL301", "200 rows, not 20"):
        assert_shape(frame, rows=20)
    with raises("FL301", "`age` as column 0, not `fare`"):
        assert_shape(frame[["age"]], columns=["fare"])
    with watch(), raises("FL301", "`PolynomialFeatures` makes this array"):
        assert_shape(PolynomialFeatures(2).fit_transform(frame[["age"]]), columns=2)
    with pytest.raises(TypeError):
        assert_shape(3, rows=3)


def test_assert_same_fit_of_estimators(parts, raises):
    scaler = MinMaxScaler().fit(parts.X_train)
    assert_same_fit(scaler, scaler)
    assert_same_fit(scaler, MinMaxScaler().fit(parts.X_train[::-1]))
    assert_same_fit(scaler, pickle.loads(pickle.dumps(scaler)))
    for other in (MinMaxScaler().fit(parts.X_test), StandardScaler().fit(parts.X_train)):
        with raises("FL102"):
            assert_same_fit(scaler, other)
    with pytest.raises(TypeError):
        assert_same_fit(scaler, parts.X_test)


def test_assert_same_fit_of_arrays(parts, raises):
    with pytest.raises(RuntimeError, match="watch"):
        assert_same_fit(parts.X_train, parts.X_test)
    with watch():
        scaler = MinMaxScaler()
        scaled = scaler.fit_transform(parts.X_train)
        assert_same_fit(scaled, scaler.transform(parts.X_test))
        with raises("FL202"):
            assert_same_fit(scaled, parts.X_test)
        with raises("FL102"):
            assert_same_fit(scaled, MinMaxScaler().fit_transform(parts.X_test))
