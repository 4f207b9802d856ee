"""Summaries of values, taken from a sample."""

from typing import Any, NamedTuple

import numpy as np

from fitlint.lineage.observations import OUTLIERS, SLIVER, Spread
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
    """None for a series, which is a target and not the input of a step."""
    sample = None if getattr(value, "ndim", 2) == 1 else numeric_sample(value, _PROFILE_ROWS)
    return None if sample is None else Profile(len(sample), *_moments(sample))


def _moments(sample: Floats) -> tuple[Floats, Floats]:
    """The mean and the standard deviation of each column, without its gaps."""
    with np.errstate(all="ignore"):
        count: Any = len(sample)
        mean = np.einsum("ij->j", sample) / count
        centred = sample - mean
        if np.isnan(mean).any():
            count = (~np.isnan(sample)).sum(axis=0)
            mean = np.nansum(sample, axis=0) / count
            centred = np.nan_to_num(sample - mean)
        return mean, np.sqrt(np.einsum("ij,ij->j", centred, centred) / count)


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
    with np.errstate(all="ignore"):
        if ranges is not None and _is_spread_out(sample, ranges):
            return None
        ordered = np.sort(sample.T)
        whole = np.fmax.reduce(ordered, axis=1) - ordered[:, 0] if ranges is None else ranges
        spans = _narrowest_span(ordered)
        for gappy in np.flatnonzero(np.isnan(ordered[:, -1])):
            values = ordered[gappy]
            spans[gappy] = _narrowest_span(values[~np.isnan(values)])
        shares = spans / whole
    column = _first_many_valued(sample, shares.argsort(), shares > 0)
    return None if column is None else (column, float(shares[column]))


def _is_spread_out(sample: Floats, ranges: Any) -> bool:
    """Spares the sort. Of two rows further apart than a sliver, one must be an outlier."""
    allowed = int(len(sample) * OUTLIERS)
    pairs = 4 * (allowed + 1)
    far_apart = abs(sample[:pairs] - sample[-pairs:]) > SLIVER * ranges
    return bool(far_apart.sum(axis=0).min() > allowed)


def _narrowest_span(ordered: Floats) -> Any:
    """Of all the ways to leave out the outliers at the two ends."""
    count = ordered.shape[-1]
    choices = int(count * OUTLIERS) + 1
    spans = ordered[..., count - choices :] - ordered[..., :choices]
    return spans.min(axis=-1, initial=np.inf)


def extreme_spreads(value: Any) -> tuple[Spread, Spread] | None:
    """The narrowest and the widest of the many-valued columns."""
    sample = numeric_sample(value)
    if sample is None:
        return None
    deviations = _moments(sample)[1]
    if np.isinf(deviations).any():  # Squares of 1e200 overflow.
        with np.errstate(all="ignore"):
            deviations = np.where(np.isinf(deviations), np.ptp(sample, axis=0) / 2, deviations)
    order, usable = deviations.argsort(), deviations > 0
    narrow, wide = (_first_many_valued(sample, each, usable) for each in (order, order[::-1]))
    if narrow is None or wide is None:
        return None
    if deviations[wide] <= 0.5 and sample.min() == 0 and abs(sample.max() - 1) < 1e-6:
        return None  # Min-max scaled, and perhaps expanded, out of sight.
    return (
        Spread(column_label(value, narrow), float(deviations[narrow])),
        Spread(column_label(value, wide), float(deviations[wide])),
    )


def column_label(value: Any, position: int) -> str:
    names = shape_of(value).names
    return f"column `{names[position]}`" if names else f"column {position}"


def _first_many_valued(sample: Floats, order: Any, usable: Any) -> int | None:
    for column in order[usable[order]].tolist():
        ordered = np.sort(sample[:, column])
        if np.count_nonzero(ordered[1:] > ordered[:-1]) >= _MANY_VALUES:
            return int(column)
    return None
