"""The table that the demo runs on: generated, or the user's."""

import csv
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from sklearn.datasets import make_friedman1

_FEWEST_ROWS = 8
_MOST_CELLS = 100_000_000
"""Of the expanded table, which grows with the square of the columns."""


class UnusableTable(ValueError):
    pass


class Dataset(NamedTuple):
    X: Any
    y: Any
    names: list[str]
    description: str


def generated() -> Dataset:
    """Friedman's first problem, in skewed columns of very different units."""
    uniform, y = make_friedman1(n_samples=506, n_features=13, noise=1.0, random_state=0)
    X = -np.log1p(-0.99 * uniform) * np.geomspace(0.1, 500, num=13)
    return Dataset(X, y, [f"x{column}" for column in range(13)], "generated data")


def from_csv(path: Path, target: str) -> Dataset:
    """The numeric columns of a file with a header, without its incomplete rows."""
    try:
        with path.open(newline="", encoding="utf-8-sig") as file:
            lines = [row for row in csv.reader(file) if row]
    except (OSError, UnicodeError, csv.Error) as error:
        raise UnusableTable(f"cannot read {path}: {error}") from None
    if len(lines) < 2 or len(set(map(len, lines))) > 1:
        raise UnusableTable(f"{path} must have a header, and rows that are as long as it")
    header = [name.strip() for name in lines[0]]
    if len(set(header)) < len(header):
        raise UnusableTable(f"{path} has two columns of one name")
    if target not in header:
        raise UnusableTable(f"{path} has no column {target!r}; it has {', '.join(header)}")
    parsed = zip(header, map(_numbers, zip(*lines[1:], strict=True)), strict=True)
    columns = {name: values for name, values in parsed if name and values is not None}
    if target not in columns:
        raise UnusableTable(f"the target {target!r} must be numeric")
    names = [name for name in columns if name != target]
    table = np.column_stack([columns[name] for name in (*names, target)])
    complete = table[np.isfinite(table).all(axis=1)]
    if not names or len(complete) < _FEWEST_ROWS:
        raise UnusableTable(f"{path} needs a numeric feature and {_FEWEST_ROWS} complete rows")
    if len(complete) * len(names) ** 2 // 2 > _MOST_CELLS:
        raise UnusableTable(f"{path} is too large to expand in memory")
    left_out = [f"column {name!r}" for name in header if name not in columns]
    if incomplete := len(table) - len(complete):
        left_out.append(f"{incomplete} incomplete row{'' if incomplete == 1 else 's'}")
    description = f"{path}, without {', '.join(left_out)}" if left_out else str(path)
    return Dataset(complete[:, :-1], complete[:, -1], names, description)


def _numbers(cells: Sequence[str]) -> list[float] | None:
    missing = [cell.strip() in ("", "NA", "N/A", "?") for cell in cells]
    try:
        values = [np.nan if gap else float(cell) for cell, gap in zip(cells, missing, strict=True)]
    except ValueError:
        return None
    return None if all(missing) else values
