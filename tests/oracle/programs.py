"""A Hypothesis strategy for runnable pipelines, right and wrong, which `truth` can judge."""

import json
import re
from collections.abc import Mapping, Sequence
from string import Template
from textwrap import indent
from typing import NamedTuple

from hypothesis import strategies as st
from oracle import parts
from oracle.parts import Sampler, Step, Transformer
from oracle.truth import FEATURES, MODELS

_TRAINING, _HELD_OUT = ("$X_train", "$y_train"), ("$X_test", "$y_test")
_WHOLE, _JOINED = ("$X", "$y"), ("$X_all", "$y_all")
_MOST_STEPS = 3

Examples = tuple[str, str]
"""The variables that hold some features and their labels."""


class Program(NamedTuple):
    statements: tuple[str, ...]
    """At the top level, with a `$` before each name that the program chooses."""

    @property
    def names(self) -> list[str]:
        return sorted(set(re.findall(r"\$(\w+)", "\n".join(self.statements))))

    @property
    def meaningless_names(self) -> dict[str, str]:
        return {name: f"v{number}" for number, name in enumerate(self.names)}

    def script(self, names: Mapping[str, str] | None = None) -> str:
        """With the given names, or else with telling ones such as `X_train`."""
        return "".join(self._spelled(names))

    def notebook(self, cuts: Sequence[int], names: Mapping[str, str] | None = None) -> str:
        """A new cell starts at each statement whose position is among the cuts."""
        statements, bounds = self._spelled(names), sorted({0, *cuts})
        cells = [
            {"cell_type": "code", "metadata": {}, "outputs": [], "source": statements[start:stop]}
            for start, stop in zip(bounds, [*bounds[1:], None], strict=True)
        ]
        return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4})

    def _spelled(self, names: Mapping[str, str] | None) -> list[str]:
        names = names or {name: name for name in self.names}
        return [Template(statement).substitute(names) + "\n" for statement in self.statements]


@st.composite
def programs(draw: st.DrawFn) -> Program:
    return _Writer(draw).program()


def _block(head: str, *body: str) -> str:
    return head + "\n" + indent("\n".join(body), "    ")


class _Writer:
    def __init__(self, draw: st.DrawFn) -> None:
        # A seed, since Hypothesis's own draws mostly repeat and vary the programs before them.
        self.random = draw(st.randoms(use_true_random=True))
        self.frames = self.random.random() < 0.5
        self.width = len(FEATURES)
        self.definitions: list[str] = []

    def program(self) -> Program:
        steps = self._steps()
        early = self.random.randint(1, len(steps)) if self.random.random() < 0.25 else 0
        has_gaps = steps[0] in (*parts.IMPUTERS, *parts.FRAME_IMPUTERS)
        body = self._loading("gaps.csv" if has_gaps else "full.csv")
        for number, step in enumerate(steps[:early]):
            body += self._step(step, number, [(_WHOLE, [_WHOLE])])

        split = self._split(keeps_rows=not any(isinstance(s, Sampler) for s in steps[:early]))
        day = "$table['day']" if self.frames else "$table[:, -2]"
        rest = split.lines.format(iloc=".iloc" * self.frames, day=day).splitlines()
        for number, step in enumerate(steps[early:], early):
            rest += self._placed(step, number, follows_split=number == early)
        rest += self._modelling(follows_split=early == len(steps))
        body += [_block(split.loop, *rest)] if split.loop else rest

        statements = [*self.definitions, *self._wrapped(body)]
        return Program((*_imports("\n".join(statements)), *statements))

    def _steps(self) -> list[Step]:
        if self.random.random() < 0.05:
            return [self.random.choice(parts.RANKERS)]
        formulas = parts.FORMULAS + parts.FRAME_FORMULAS * self.frames
        kinds = [parts.TRANSFORMERS] * 3 + [formulas] * 3 + [parts.SAMPLERS]
        chosen = self.random.choices(kinds, k=self.random.randint(1, _MOST_STEPS))
        if self.random.random() < 0.3:  # Only a first imputer has anything to fill.
            chosen[0] = parts.IMPUTERS + parts.FRAME_IMPUTERS * self.frames
        # Nor has a second sampler anything to balance.
        chosen = [k for n, k in enumerate(chosen) if k is not parts.SAMPLERS or k not in chosen[:n]]
        return [self.random.choice(kind) for kind in chosen]

    def _loading(self, path: str) -> list[str]:
        if not self.frames:
            table = f"$table = np.loadtxt({path!r}, delimiter=',')"
            return [table, "$X, $y = $table[:, :-2], $table[:, -1]"]
        features = self.random.choice([".drop(columns=['day', 'label'])", f"[{FEATURES}]"])
        return [f"$table = pd.read_csv({path!r})", f"$X = $table{features}", "$y = $table['label']"]

    def _split(self, keeps_rows: bool) -> parts.Split:
        splits = parts.SPLITS + parts.FRAME_SPLITS * 2 * self.frames
        return self.random.choice(splits + (parts.SPLIT_BY_DAY,) * keeps_rows)

    def _joining(self) -> list[str]:
        join = "pd.concat" if self.frames else "np.concatenate"
        return [f"${name}_all = {join}([${name}_train, ${name}_test])" for name in "Xy"]

    def _placed(self, step: Step, number: int, follows_split: bool) -> list[str]:
        """A plan lists fits in turn: the rows of each, and the rows that it is then applied to."""
        both = [_TRAINING, _HELD_OUT]
        if isinstance(step, Sampler):
            resampled = self.random.choice([[_TRAINING]] * 4 + [both, [_HELD_OUT]])
            return self._step(step, number, [(rows, [rows]) for rows in resampled])
        plans = [
            *[[(_TRAINING, both)]] * 7,
            [(_JOINED, []), (_TRAINING, both)],
            [(_TRAINING, both), (_HELD_OUT, [])],
            [(_TRAINING, [_TRAINING]), (_HELD_OUT, [_HELD_OUT])],
            [(_TRAINING, [_TRAINING]), (_HELD_OUT, [_HELD_OUT])],
            [(_TRAINING, []), (_HELD_OUT, both)],
            [(_HELD_OUT, both)],
            [(_JOINED, both)],
            *[[(_WHOLE, both)]] * follows_split,
        ]
        plan = self.random.choice(plans)
        joining = self._joining() if any(rows == _JOINED for rows, _ in plan) else []
        return joining + self._step(step, number, plan)

    def _step(self, step: Step, n: int, plan: list[tuple[Examples, list[Examples]]]) -> list[str]:
        if isinstance(step, Sampler):
            return [f"{x}, {y} = {step.constructor}.fit_resample({x}, {y})" for (x, y), _ in plan]
        if isinstance(step, Transformer) and "{fewer}" in step.constructor:
            self.width -= 2
            step = Transformer(step.constructor.format(fewer=self.width))
        writers = [self._inline] * 3 + [self._in_function, self._in_class, self._in_loop]
        return self.random.choice(writers)(step, n, plan)

    def _learning(self, step, owner: str, n: int, x: str, y: str) -> list[str]:
        if isinstance(step, Transformer):
            return [f"{owner}$step{n} = {step.constructor}.fit({x}, {y})"]
        return [
            f"{owner}$statistic{n}{k} = {statistic.format(x=x)}"
            for k, statistic in enumerate(step.statistics)
        ]

    def _applied(self, step, owner: str, n: int, x: str) -> str:
        if isinstance(step, Transformer):
            return self._as_table(f"{owner}$step{n}.transform({x})", x)
        result = step.applied.format(*(f"{owner}$statistic{n}{k}" for k in range(2)), x=x)
        return self._as_table(result, x) if step.gives_array else result

    def _as_table(self, array: str, x: str) -> str:
        return f"pd.DataFrame({array}, index={x}.index)" if self.frames else array

    def _inline(self, step, n: int, plan) -> list[str]:
        is_one_object = isinstance(step, Transformer) and self.random.random() < 0.7
        lines = [f"$step{n} = {step.constructor}"] if is_one_object else []
        for (x, y), targets in plan:
            if not is_one_object:
                lines += self._learning(step, "", n, x, y)
            elif (x, y) in targets and self.random.random() < 0.7:
                lines.append(f"{x} = " + self._as_table(f"$step{n}.fit_transform({x}, {y})", x))
                targets = [each for each in targets if each != (x, y)]
            else:
                lines.append(f"$step{n}.fit({x}, {y})")
            lines += [f"{x} = {self._applied(step, '', n, x)}" for x, _ in targets]
        return lines

    def _in_function(self, step, n: int, plan) -> list[str]:
        self.definitions.append(
            _block(
                f"def $prepare{n}($features, $labels, *$tables):",
                *self._learning(step, "", n, "$features", "$labels"),
                f"return [{self._applied(step, '', n, '$part')} for $part in $tables]",
            )
        )
        lines = []
        for (x, y), targets in plan:
            tables = ", ".join(table for table, _ in targets)
            lines.append(f"[{tables}] = $prepare{n}({x}, {y}, {tables})")
        return lines

    def _in_class(self, step, n: int, plan) -> list[str]:
        learning = self._learning(step, "self.", n, "$features", "$labels")
        applied = self._applied(step, "self.", n, "$features")
        self.definitions.append(
            _block(
                f"class $Preparation{n}:",
                _block("def $learn(self, $features, $labels):", *learning, "return self"),
                _block("def $use(self, $features):", f"return {applied}"),
            )
        )
        lines = [f"$preparation{n} = $Preparation{n}()"]
        for (x, y), targets in plan:
            lines.append(f"$preparation{n}.$learn({x}, {y})")
            lines += [f"{x} = $preparation{n}.$use({x})" for x, _ in targets]
        return lines

    def _in_loop(self, step, n: int, plan) -> list[str]:
        lines = []
        for (x, y), targets in plan:
            tables = ", ".join(table for table, _ in targets)
            append = f"$results.append({self._applied(step, '', n, '$part')})"
            lines += self._learning(step, "", n, x, y)
            lines += ["$results = []", _block(f"for $part in [{tables}]:", append)]
            lines.append(f"[{tables}] = $results")
        return lines

    def _modelling(self, follows_split: bool) -> list[str]:
        x, y = rows = self.random.choice([_TRAINING] * 16 + [_JOINED] + [_WHOLE] * follows_split)
        scores = (
            "$model.score($X_test, $y_test)",
            "accuracy_score($y_test, $model.predict($X_test))",
        )
        return [
            *(self._joining() if rows == _JOINED else []),
            f"$model = {self.random.choice(MODELS).__name__}()",
            f"$model.fit({x}, {y})",
            f"print({self.random.choice(scores)})",
        ]

    def _wrapped(self, body: list[str]) -> list[str]:
        guard = "if __name__ == '__main__':"
        method = _block("def $run(self):", *body)
        return self.random.choice(
            [
                *[body] * 3,
                [_block("def $main():", *body), _block(guard, "$main()")],
                [_block("class $Experiment:", method), "$Experiment().$run()"],
                [_block("for $attempt in range(1):", *body)],
            ]
        )


def _imports(code: str) -> list[str]:
    used = set(re.findall(r"(?<![$\w])\w+", code))
    return [
        "import numpy as np",
        "import pandas as pd",
        *(
            f"from {module} import {name}"
            for module, names in parts.IMPORTS.items()
            for name in names.split()
            if name in used
        ),
    ]
