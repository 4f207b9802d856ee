"""Summaries of values, taken from a sample."""

from typing import Any, NamedTuple

import numpy as np

from fitlint.lineage.observations import OUTLIERS, Spread
from fitlint.runtime.arrays import Floats, numeric_sample, shape_of, take

_MANY_VALUES = 10
_PROFILE_ROWS = 128
_ROWS_FOR_A_SPREAD = 10


class Profile(NamedTuple):
    """Enough to tell raw values from scaled ones."""

    rows: int
    mean: Floats
    deviation: Floats

    def resembles(self, reference: "Profile") -> bool:
        if len(self.mean) != len(reference.mean):
            return False
        with np.errstate(all="ignore"):
            slack = reference.deviation * (0.25 + 3 / self.rows**0.5)
            alike = abs(self.mean - reference.mean) <= slack
            if self.rows >= _ROWS_FOR_A_SPREAD:
                alike &= self.deviation <= 2 * reference.deviation
                alike &= reference.deviation <= 2 * self.deviation
        return bool(alike.mean() > 0.5)


def profile(value: Any) -> Profile | None:
    sample = numeric_sample(value, _PROFILE_ROWS)
    if sample is None:
        return None
    with np.errstate(all="ignore"):
        present = np.isfinite(sample)
        counts = present.sum(axis=0)
        mean = sample.sum(axis=0, where=present) / counts
        variance = np.square(sample - mean).sum(axis=0, where=present) / counts
        return Profile(len(sample), mean, np.sqrt(variance))


def looks_scaled(value: Any) -> bool:
    """Whether every column is centred, or runs from 0 to 1, more exactly than chance would."""
    if numeric_sample(value, 1) is None:
        return False
    rows = take(value, slice(None))
    if rows.dtype.kind != "f":
        return False
    with np.errstate(all="ignore"):
        low, high = rows.min(axis=0), rows.max(axis=0)
        centred = np.allclose(rows.mean(axis=0), 0, atol=1e-6) and 1 < high.max() < 100
        return bool(centred or (np.allclose(low, 0) and np.allclose(high, 1)))


def most_squeezed(value: Any, ranges: Any = None) -> tuple[int, float] | None:
    """The column whose rows, outliers apart, fill the least of its range, and that share.

    `ranges` are those of the whole table, since a sample may lack the outliers.
    """
    sample = numeric_sample(value)
    if sample is None or len(sample) * OUTLIERS < 1:
        return None
    ordered = np.sort(sample, axis=0)
    shares = np.full(ordered.shape[1], np.inf)
    present = (~np.isnan(ordered)).sum(axis=0)
    with np.errstate(all="ignore"):
        for count in set(present[_many_valued(ordered)].tolist()):
            group = np.flatnonzero(present == count)
            values = ordered[:count, group]
            left_out = int(count * OUTLIERS)
            narrowest = (values[count - left_out - 1 :] - values[: left_out + 1]).min(axis=0)
            whole = values[-1] - values[0] if ranges is None else np.asarray(ranges)[group]
            shares[group] = narrowest / whole
    shares[~(_many_valued(ordered) & (shares > 0))] = np.inf
    column = int(shares.argmin())
    return (column, float(shares[column])) if shares[column] < np.inf else None


def extreme_spreads(value: Any) -> tuple[Spread, Spread] | None:
    """The narrowest and the widest of the many-valued columns."""
    sample = numeric_sample(value, 2 * _PROFILE_ROWS)
    if sample is None:
        return None
    ordered = np.sort(sample, axis=0)
    with np.errstate(all="ignore"):
        # Squares of 1e200 overflow.
        magnitude = np.maximum(-ordered[0], ordered[-1])
        deviations = (ordered / magnitude).std(axis=0) * magnitude
        columns = np.flatnonzero(_many_valued(ordered) & (deviations > 0))
    if not len(columns):
        return None
    narrow, wide = (
        Spread(column_label(value, int(column)), float(deviations[column]))
        for column in columns[[deviations[columns].argmin(), deviations[columns].argmax()]]
    )
    return narrow, wide


def column_label(value: Any, position: int) -> str:
    names = shape_of(value).names
    return f"column `{names[position]}`" if names else f"column {position}"


def _many_valued(ordered: Floats) -> Any:
    return (ordered[1:] > ordered[:-1]).sum(axis=0) >= _MANY_VALUES
