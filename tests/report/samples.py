"""Diagnostics to render."""

from fitlint.diagnostics import Diagnostic, Edit, Excerpt, Fix, Span

SCRIPT = """\
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler

X, y = load()

X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = MinMaxScaler()
X_train = scaler.fit_transform(X_train)
X_test = scaler.fit_transform(X_test)
"""


def excerpt(text, part, message, *, path="train.py", cell=None, file_row=None):
    """The first occurrence of `part` in `text`."""
    start = text.index(part)
    before, through = text[:start].split("\n"), text[: start + len(part)].split("\n")
    span = Span(path, cell, len(before), len(before[-1]) + 1, len(through), len(through[-1]) + 1)
    lines = tuple(text.split("\n")[span.row - 1 : span.end_row])
    return Excerpt(span, message, lines, file_row or span.row)


def diagnostic(primary, *related, **changes):
    message = "`scaler` is fitted again, on the test rows"
    help = "use `scaler.transform(X_test)`"
    usual = Diagnostic("FL101", "fit-on-test", "error", message, help, primary, related, "abc")
    return usual._replace(**changes)


def fix(text, part, content, **where):
    return Fix(f"call `{content}`", (Edit(excerpt(text, part, "", **where).span, content),))


IN_SCRIPT = diagnostic(
    excerpt(
        SCRIPT,
        "scaler.fit_transform(X_test)",
        "replaces them, so one raw value now scales two ways",
    ),
    excerpt(SCRIPT, "X_test", "held out here"),
    excerpt(SCRIPT, "scaler.fit_transform(X_train)", "learns the training minimum and maximum"),
)
FIXABLE = IN_SCRIPT._replace(fix=fix(SCRIPT, "fit_transform(X_test)", "transform(X_test)"))

_CELL = "# prepare\nX_test = scaler.fit_transform(X_test)"
_SEVENTH = {"path": "train.ipynb", "cell": 7, "file_row": 88}
IN_NOTEBOOK = diagnostic(
    excerpt(_CELL, "scaler.fit_transform(X_test)", "replaces them", **_SEVENTH),
    excerpt("a, b = split(X)", "b", "held out here", path="train.ipynb", cell=4, file_row=41),
    fix=fix(_CELL, "fit_transform", "transform", **_SEVENTH),
)
