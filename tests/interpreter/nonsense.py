"""Programs that parse, and use every construct and library call in ways that nobody would."""

# ruff: noqa: SIM905

import ast
import re
from pathlib import Path
from random import Random
from textwrap import indent

from fitlint import catalog
from fitlint.catalog import scikit_learn
from fitlint.interpreter.language.builtins import STANDARD_LIBRARY

_CASES = Path(__file__).parents[2] / "fixtures" / "cases"

PRELUDE = """\
import numpy as np, pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import KFold, GridSearchCV, train_test_split
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler, PolynomialFeatures
df = pd.read_csv("train.csv")
X, y = df.drop(columns="y"), df["y"]
X_train, X_test, y_train, y_test = train_test_split(X, y)
scaler, model = StandardScaler(), Ridge().fit(X_train, y_train)
pipe = make_pipeline(PolynomialFeatures(), scaler, model)
mask, mean, guess = df.a > 1, X.mean(), model.predict(X_test)
items, entries = [X], {"a": X}
items.append(items)
entries["self"] = entries
ring = []
ring.append(ring)
def f(a=X, *rest, **options): return a
class C:
    def __getitem__(self, i): return self
"""
_ENDING = "Ridge().fit(X_train, y_train).score(X_test, y_test)\n"
_VARIABLES = """df X y X_train X_test y_train y_test scaler model pipe mask mean guess items entries
    ring f C a self rest options test_index unknown""".split()
_CONSTANTS = """0 1 -1 2 0.2 1e999 0x10 1_0 3j 10**30 True False None ... '' 'a' 'y' 'mean' b'a'
    'test.csv' 'a>1' 'columns' 'passthrough' 'fit' '\\ud800' [] () {} [[]] C() KFold()""".split()
_OPERATORS = "+ - * / // % ** @ << >> & | ^".split()
_COMPARISONS = ["<", "<=", ">", ">=", "==", "!=", "is", "is not", "in", "not in", "and", "or"]
_KEYWORDS = """axis inplace columns index random_state shuffle frac replace n value func args steps
    remainder n_splits validation_split validation_data eval_set sampler data X y estimator degree
    stratify on left start subset""".split()
_BUILTINS = """print list tuple iter sorted reversed int float range dict len enumerate zip set map
    next min max sum str open getattr setattr hasattr super isinstance exec globals type""".split()
_FUNCTIONS = [
    *(
        f"{library.packages[0]}.{name}"
        for library in catalog._ALL
        for name in (
            *library.names,
            *(f"{module}.anything" for module in library.modules),
            *(f"{module}.Anything" for module in library.classes),
        )
    ),
    *sorted(STANDARD_LIBRARY),
]
# By meaning, so that the rare ones are called as often as the long lists of synonyms.
_FUNCTIONS_BY_MEANING: dict[object, list[str]] = {}
for _name in _FUNCTIONS:
    _entry = catalog.entry_of(_name)
    _FUNCTIONS_BY_MEANING.setdefault(_entry and _entry.meaning, []).append(_name)
_MUTATORS = "append extend insert remove pop clear update keys values items get setdefault".split()
_METHODS = [*catalog.METHODS, *_MUTATORS, "split", "format", "get_support", "__init__", "__call__"]
_ATTRIBUTES = [
    *catalog.ATTRIBUTES,
    *scikit_learn.MEMBERS_BY_NAME,
    *scikit_learn.MEMBER_LISTS,
    *scikit_learn.BEST_MODEL,
    *["a", "mean_", "fit", "__class__", "__dict__"],
]
_SPECIAL_METHODS = "__init__ __call__ __getitem__ __iter__ __len__ __enter__ forward a".split()

# Each word in angle brackets is filled in by the `Writer` method of that name.
_EXPRESSIONS = [
    *["<function>(<arguments>)"] * 9,
    *["<operand>.<method>(<arguments>)"] * 9,
    *["<operand>.<verb>(<arguments>)"] * 6,
    *["<builtin>(<arguments>)"] * 4,
    *["<operand>(<arguments>)", "<operand>.<attribute>", "<operand>[<key>]"] * 3,
    *["(<value> <operator> <value>)", "(<value> <comparison> <value>)"] * 2,
    *["<container>.<mutator>(<arguments>)", "<table>.<method>(<arguments>)"] * 3,
    "<table>.apply(lambda a: <value>)",
    "<table>.groupby(<value>).<method>(<constant>)",
    "<table>[<table>.a <comparison> <constant>]",
    "<table>[<constant>:<constant>]",
    "functools.partial(<arguments>)(<arguments>)",
    "'{}'.format(<arguments>)",
    "<operand>.loc[<key>]",
    "Pipeline([(<value>, <value>), <value>])",
    "GridSearchCV(<arguments>)",
    "(<value> < <value> < <value>)",
    "(-<value>)",
    "(~<value>)",
    "(+<value>)",
    "(not <value>)",
    "(<value> if <value> else <value>)",
    "(<value>, <value>)",
    "[<value>]",
    "[<value>, *<value>]",
    "{<value>, <value>}",
    "{<value>: <value>, **<value>}",
    "{<constant>: <value>}",
    "[<value> for <target> in <value> if <value>]",
    "{<value> for <target> in <value> for <target> in <value>}",
    "{<value>: <value> for <target> in <value>}",
    "(<value> for <target> in <value>)",
    "(lambda <parameters>: <value>)",
    "(<variable> := <value>)",
    "(yield <value>)",
    "(yield from <value>)",
    "(yield)",
    "(await <operand>)",
    "f'{<variable>!r:>{<variable>}}_test'",
    "('a' f'{<variable>}' 'b')",
]
_SIMPLE_STATEMENTS = [
    *["<target> = <value>"] * 12,
    *["<value>"] * 4,
    *["model.fit(<value>, <value>).score(<value>, <value>)", "return <value>"] * 2,
    *["<table> = scaler.fit_transform(<table>) + <value>", "<table> -= <operand>.mean()"] * 2,
    "<variable> = <target> = <value>; pass",
    "<place> <operator>= <value>",
    "<place>: int = <value>",
    "<variable>: int",
    "del <place>, [<place>]",
    "assert <value>, <value>",
    "global <variable>",
    "nonlocal <variable>",
    "import os.path as <variable>, program",
    "from . import <variable>",
    "from program import <variable> as <variable>",
    "from sklearn.preprocessing import *",
    "from unknown import *",
]
_JUMPS = ["return", "break", "continue", "raise <value> from <value>", "raise", "exit()"]
_COMPOUND_STATEMENTS = [
    "if <value>:<block>",
    "if <value>:<block>\nelif <value>:<block>\nelse:<block>",
    "if unknown.a():<block>\nelse:<block>",
    "for <target> in <value>:<block>",
    "for <target> in [<value>, <value>]:<block>\nelse:<block>",
    "async for <target> in <value>:<block>",
    "while <value>:<block>\nelse:<block>",
    "try:<block>\nexcept <value> as <variable>:<block>\nelse:<block>\nfinally:<block>",
    "try:<block>\nexcept* <value>:<block>",
    "with <value> as <target>, <value>:<block>",
    "match <value>:\n    case <pattern>: <simple>\n    case <pattern> if <value>: <simple>",
    *["def f(<parameters>):<block>\n<target> = f(<arguments>)"] * 2,
    "@<value>\nasync def <variable>(<parameters>):<block>",
    "class C(<arguments>):\n<member>\n<member>\n<variable> = C(<arguments>)",
    "@dataclass\nclass <variable>(C):\n    a: int = <value>\n<member>",
    "class C:<block>",
    "type <variable> = <value>",
]
_PATTERNS = ["1", "'a' | None", "_", "a", "[a, *rest]", "{'a': X, **rest}", "C(a, y=1) as X", "C.a"]
_PARAMETERS = ["", "a", "self", "self, X, y=None", "X, /, a=<value>, *, y", "*rest, **options"]
_KEYS = ["<value>", "<value>", "<value>:", ":<value>", "<value>:<value>:<value>", ":", "*<value>"]
_HOLE = re.compile(r"<([a-z]+)>")


class Writer:
    def __init__(self, seed: int) -> None:
        self._random = Random(seed)
        self._depth = 0

    def program(self) -> str:
        """With errors that only the compiler finds, such as `return` outside a function."""
        body = "".join(self.statement() + "\n" for _ in range(8))
        return _with_imports(PRELUDE + body + _ENDING)

    def mutant(self) -> str:
        """A real case with some of its expressions replaced, and its statements shuffled."""
        tree = ast.parse(self._random.choice(sorted(_CASES.glob("*.py"))).read_text("utf-8"))
        nodes = list(ast.walk(tree))
        names = [node for node in nodes if isinstance(node, ast.Name)]
        donors = [name.id for name in names]
        for name in self._some(names):
            is_read = isinstance(name.ctx, ast.Load) and self._random.random() < 0.4
            name.id = self.operand() if is_read else self._random.choice(donors)
        for call in self._some([node for node in nodes if isinstance(node, ast.Call)]):
            call.args = self._some(call.args)
        blocks = [node.body for node in nodes if isinstance(getattr(node, "body", None), list)]
        for block in self._some(blocks):
            for statement in self._some(block):
                block.remove(statement)
                block.insert(self._random.randint(0, len(block)), statement)
        return _with_imports(PRELUDE + ast.unparse(tree) + "\n")

    def _some(self, options: list) -> list:
        return self._random.sample(options, self._random.randint(0, min(3, len(options))))

    def _one_of(self, templates: list[str]) -> str:
        self._depth += 1
        text = _HOLE.sub(lambda hole: getattr(self, hole[1])(), self._random.choice(templates))
        self._depth -= 1
        return text

    def statement(self) -> str:
        is_compound = self._random.random() < 0.3 / (1 + self._depth)
        return self._one_of(_COMPOUND_STATEMENTS) if is_compound else self.simple()

    def simple(self) -> str:
        outer, self._depth = self._depth, 0
        # At the top level, a jump would leave the rest of the program unvisited.
        text = self._one_of(_JUMPS if outer and self._random.random() < 0.1 else _SIMPLE_STATEMENTS)
        self._depth = outer
        return text

    def block(self) -> str:
        statements = [self.statement() for _ in range(self._random.randint(1, 3))]
        return "\n" + indent("\n".join(statements), "    ")

    def member(self) -> str:
        decorator = self._one_of(["", "", "", "@property\n", "@staticmethod\n", "@classmethod\n"])
        name = self._one_of([*_SPECIAL_METHODS, "fit", "transform", "<verb>"])
        return indent(f"{decorator}def {name}({self.parameters()}):{self.block()}", "    ")

    def value(self) -> str:
        if self._random.random() < 1.6 / (1 + self._depth) and self._depth < 7:
            return self._one_of(_EXPRESSIONS)
        return self.variable() if self._random.random() < 0.7 else self.constant()

    def operand(self) -> str:
        return f"({self.value()})" if self._random.random() < 0.4 else self.variable()

    def arguments(self) -> str:
        count = self._random.choice([0, 1, 1, 1, 2, 2, 3])
        given = [self._one_of(["<value>"] * 7 + ["*<value>"]) for _ in range(count)]
        if self._random.random() < 0.4:
            given += [f"{name}={self.value()}" for name in self._some(_KEYWORDS)]
        if self._random.random() < 0.1:
            given.append(f"**{self.value()}")
        return ", ".join(given)

    def key(self) -> str:
        return ", ".join(self._one_of(_KEYS) for _ in range(self._random.choice([1, 1, 1, 2, 3])))

    def place(self) -> str:
        others = ["<variable>.<attribute>", "<variable>[<key>]", "<variable>.loc[<key>]"]
        return self._one_of(["<variable>"] * 4 + others)

    def target(self) -> str:
        several = ["(<place>, <place>)", "[<place>, *<place>]", "(a, X, (y, _), _)", "()"]
        return self._one_of(["<place>"] * 9 + several)

    def function(self) -> str:
        return self._random.choice(self._random.choice([*_FUNCTIONS_BY_MEANING.values()]))

    def variable(self) -> str:
        return self._random.choice(_VARIABLES)

    def table(self) -> str:
        return self._random.choice(["df", "X", "X_train", "X_test"])

    def container(self) -> str:
        return self._random.choice(["items", "entries", "ring", "pipe.steps", "pipe.named_steps"])

    def mutator(self) -> str:
        return self._random.choice(_MUTATORS)

    def constant(self) -> str:
        return self._random.choice(_CONSTANTS)

    def operator(self) -> str:
        return self._random.choice(_OPERATORS)

    def comparison(self) -> str:
        return self._random.choice(_COMPARISONS)

    def builtin(self) -> str:
        return self._random.choice(_BUILTINS)

    def method(self) -> str:
        return self._random.choice(_METHODS)

    def verb(self) -> str:
        return self._random.choice([*catalog.VERBS, *["fit", "transform", "fit_transform"] * 5])

    def attribute(self) -> str:
        return self._random.choice(_ATTRIBUTES)

    def pattern(self) -> str:
        return self._random.choice(_PATTERNS)

    def parameters(self) -> str:
        return self._one_of(_PARAMETERS)


def _with_imports(program: str) -> str:
    packages = sorted({name.partition(".")[0] for name in _FUNCTIONS})
    return f"import {', '.join(packages)}\n{program}"
