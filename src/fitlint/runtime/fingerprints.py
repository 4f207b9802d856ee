"""Hashes by which rows and columns are recognised after copies, shuffles and conversions."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fitlint.runtime.arrays import (
    SAMPLE_ROWS,
    Positions,
    numbers,
    sample_positions,
    shape_of,
    take,
)

Hashes = NDArray[np.uint64]
Mask = NDArray[np.bool_]

_WIDE = 512
"""A wider table gets a smaller sample, and its columns are not recognised one by one."""
_WIDE_SAMPLE_ROWS = 128
_CELLS_AT_ONCE = 1 << 16
_LEAST_CHANGES = 8
_HALF = np.uint64(32)
_BEYOND_SINGLE, _ROUND_UP = np.uint64(29), np.uint64(1 << 28)
"""The bits that a cast to float32 rounds away."""
_ODD = np.uint64(0x9E3779B97F4A7C15)


@dataclass(eq=False)
class Fingerprint:
    length: int
    width: int
    rows: Hashes
    """One for each sampled row."""
    columns: Hashes | None
    key: Hashable
    """Equal for tables with the same values in the same order."""

    @property
    def is_complete(self) -> bool:
        return len(self.rows) == self.length

    @cached_property
    def unrepeated(self) -> Mask:
        _, which, counts = np.unique(self.rows, return_inverse=True, return_counts=True)
        once: Mask = counts[which] == 1
        return once

    @cached_property
    def repeated_share(self) -> float:
        """Estimates how likely a row of like data is to equal a sampled row by chance."""
        return 1 - float(self.unrepeated.mean())

    def found_in(self, ordered: Hashes) -> Mask:
        """Which of the sampled rows are among some sorted hashes."""
        found: Mask = ordered.take(ordered.searchsorted(self.rows), mode="clip") == self.rows
        return found


def fingerprint(value: Any, subset: Positions | None = None) -> Fingerprint | None:
    """That of a table, or of the table that `subset` would pick from it."""
    length, width, _ = shape_of(value)
    if subset is not None:
        length = length and len(subset)
    if not length or not width:
        return None
    positions = sample_positions(length, _WIDE_SAMPLE_ROWS if width > _WIDE else SAMPLE_ROWS)
    cells = _hash_cells(take(value, positions if subset is None else subset[positions]))
    width = cells.shape[1]
    rows = _hash_rows(cells)
    columns = _hash_rows(cells.T) if width <= _WIDE else None
    summary = rows if columns is None else columns
    return Fingerprint(length, width, rows, columns, (length, width, summary.tobytes()))


def distinct_rows(value: Any, known: Fingerprint) -> Hashes:
    """The hashes of all rows, sorted and without repeats."""
    hashes = known.rows
    if not known.is_complete:
        step = known.length if sparse.issparse(value) else _CELLS_AT_ONCE // known.width + 1
        starts = range(0, known.length, step)
        blocks = (_hash_cells(take(value, slice(start, start + step))) for start in starts)
        hashes = np.concatenate(list(map(_hash_rows, blocks)))
    ordered = np.sort(hashes)
    return ordered[np.concatenate(([True], ordered[1:] != ordered[:-1]))]


def varied_columns(value: Any, known: Fingerprint) -> Mask:
    """The columns that change often enough not to equal another one by chance."""
    cells = _hash_cells(take(value, sample_positions(known.length)))
    dense = cells.toarray() if sparse.issparse(cells) else cells
    varied: Mask = (dense[1:] != dense[:-1]).sum(axis=0) >= _LEAST_CHANGES
    return varied


def _hash_rows(cells: Any) -> Hashes:
    hashes: Hashes
    if isinstance(cells, np.ndarray):
        hashes = cells @ _weights(cells.shape[1])
    else:  # It may have billions of columns.
        cells = cells.tocsr()
        totals = np.zeros(len(cells.data) + 1, np.uint64)
        np.cumsum(cells.data * _weights_at(cells.indices), out=totals[1:])
        hashes = np.diff(totals[cells.indptr])
    return hashes


def _hash_cells(rows: Any) -> Any:
    """Zero hashes to zero, so that a sparse matrix and its dense form agree."""
    if not isinstance(rows, np.ndarray):
        return sparse.csr_array((_mix(_bits(rows.data)), rows.indices, rows.indptr), rows.shape)
    if rows.dtype.kind == "O":
        return _mix(np.column_stack([_bits(column) for column in rows.T]))
    return _mix(_bits(rows))


def _bits(cells: NDArray[Any]) -> Hashes:
    floats = cells if cells.dtype == np.float64 else numbers(cells)
    if floats is not None:
        bits = (floats + 0.0).view(np.uint64)  # The sum is a copy, in which -0.0 is 0.0.
        bits += _ROUND_UP
        bits >>= _BEYOND_SINGLE
        return bits
    hashes = np.fromiter((hash(str(cell)) for cell in cells.ravel()), np.int64, cells.size)
    return hashes.view(np.uint64).reshape(cells.shape)


def _mix(bits: Hashes) -> Hashes:
    """In place. Round floats differ only in their top bits, which a weighted sum would lose."""
    bits *= _ODD
    bits ^= bits >> _HALF
    return bits


@lru_cache(maxsize=32)
def _weights(count: int) -> Hashes:
    return _weights_at(np.arange(count))


def _weights_at(positions: NDArray[Any]) -> Hashes:
    return _mix(_mix(positions.astype(np.uint64) + np.uint64(1))) | np.uint64(1)
