"""Programs of any size, in the shapes that make an interpreter slow. Each has a leak at its end."""

from collections.abc import Callable
from textwrap import dedent, indent
from typing import NamedTuple

Files = dict[str, str]

_START = """\
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

table = pd.read_csv("houses.csv")
X, y = table.drop(columns="price"), table["price"]
"""
_END = """
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler = StandardScaler()
model = Ridge().fit(scaler.fit_transform(X_train), y_train)
print(model.score(scaler.fit_transform(X_test), y_test))
"""


def _main(body: str) -> Files:
    return {"main.py": f"{_START}\n{body}{_END}"}


def empty() -> Files:
    return _main("")


def experiments(size: int) -> Files:
    experiment = dedent("""\
        X["ratio_{n}"] = X["rooms"] / X["area_{n}"]
        print(X["ratio_{n}"].describe())
        X_train, X_test, y_train, y_test = train_test_split(X, y, random_state={n})
        scaler = StandardScaler()
        X_train = scaler.fit_transform(X_train)
        X_test = scaler.transform(X_test)
        for alpha in (0.1, 1.0):
            model = Ridge(alpha=alpha).fit(X_train, y_train)
            print(alpha, model.score(X_test, y_test))

        """)
    return _main("".join(experiment.format(n=n) for n in range(size)))


def nested_branches(size: int) -> Files:
    body = "X = X.dropna()\n"
    for n in range(size):
        taken = indent(f'X["flag_{n}"] = X["rooms"] > {n}\n{body}', " ")
        body = f'if table["option_{n}"].any():\n{taken}else:\n X = X.drop(columns="extra_{n}")\n'
    return _main(body)


def doubling_helpers(size: int) -> Files:
    helpers = "".join(
        f"def step_{n}(data):\n    return step_{n + 1}(step_{n + 1}(data))\n" for n in range(size)
    )
    return _main(f"{helpers}def step_{size}(data):\n    return data.copy()\nX = step_0(X)\n")


def recursion(size: int) -> Files:
    helper = dedent("""\
        def trim_{n}(data):
            if len(data) < {n}:
                return data
            return trim_{next}(trim_{n}(data.dropna()))
        """)
    helpers = "".join(helper.format(n=n, next=(n + 1) % size) for n in range(size))
    return _main(f"{helpers}X = trim_0(X)\n")


def import_cycle(size: int) -> Files:
    module = dedent("""\
        import part_{next}

        def prepare(data):
            return part_{next}.prepare(data.copy()) if len(data) > {n} else data
        """)
    modules = {f"part_{n}.py": module.format(n=n, next=(n + 1) % size) for n in range(size)}
    return modules | _main("import part_0\nX = part_0.prepare(X)\n")


class Shape(NamedTuple):
    unit: str
    build: Callable[[int], Files]
    size: int
    """Measured at this size and at ten times it."""


SHAPES = (
    Shape("experiments of ten lines", experiments, 17),
    Shape("nested branches", nested_branches, 3),
    Shape("helpers that each call the next twice", doubling_helpers, 5),
    Shape("functions that call themselves and each other", recursion, 5),
    Shape("modules in an import cycle", import_cycle, 5),
)
