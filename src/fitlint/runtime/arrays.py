"""Reads arrays, frames, sparse matrices and lists alike, without changing or keeping them."""

from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from fitlint.lineage.observations import Shape

Positions = NDArray[np.intp]
Floats = NDArray[np.float64]

SAMPLE_ROWS = 1024
_NUMERIC_KINDS = "biuf"


def shape_of(value: Any) -> Shape:
    """A series has one column. Nothing is known of what reading could consume or compute."""
    if type(value) is np.ndarray and 1 <= value.ndim <= 2:
        return Shape(len(value), value.shape[1] if value.ndim == 2 else 1)
    if isinstance(value, np.ndarray) or sparse.issparse(value) or _is_frame(value):
        if not value.shape:
            return Shape()
        rows, *others = value.shape
        width = others[0] if len(others) == 1 else int(np.prod(others))
        return Shape(rows, width, _names(value))
    if isinstance(value, list | tuple):
        first = value[0] if value else None
        is_row = isinstance(first, list | tuple) or (type(first) is np.ndarray and first.ndim == 1)
        return Shape(len(value), len(first) if is_row else 1)  # type: ignore[arg-type]
    return Shape()


def _is_frame(value: Any) -> bool:
    library = type(value).__module__.partition(".")[0]
    return library in ("pandas", "geopandas", "polars") and hasattr(value, "to_numpy")


def _names(value: Any) -> tuple[str, ...] | None:
    columns = value.columns if hasattr(type(value), "columns") else None
    names = () if columns is None else tuple(columns)
    return names if names and all(isinstance(name, str) for name in names) else None


@lru_cache(maxsize=64)
def sample_positions(rows: int, size: int = SAMPLE_ROWS) -> Positions | slice:
    """The same for all tables of one length. Random, so that no stride in the data defeats it."""
    if rows <= size:
        return slice(None)
    return np.sort(np.random.default_rng(0).choice(rows, size, replace=False))


def take(value: Any, positions: Positions | slice) -> Any:
    """Some rows, as a two-dimensional array or a CSR matrix."""
    if isinstance(value, np.ndarray):
        rows = np.asarray(value)[positions]
    elif sparse.issparse(value):
        return (value if value.ndim == 2 else value.reshape(-1, 1)).tocsr()[positions]
    elif isinstance(value, list | tuple):
        rows = _from_sequence(value, positions)
    else:
        everything = isinstance(positions, slice) and positions == slice(None)
        part = value if everything else getattr(value, "iloc", value)[positions]
        rows = np.asarray(part.to_numpy())
    return rows.reshape(len(rows), -1)


def _from_sequence(items: Any, positions: Positions | slice) -> NDArray[Any]:
    picked = items[positions] if isinstance(positions, slice) else [items[i] for i in positions]
    cells = np.fromiter(picked, dtype=object, count=len(picked))
    if len({shape_of([item]).width for item in picked}) == 1:
        try:
            return np.array(picked, dtype=object)
        except ValueError:  # Arrays that agree in length only.
            return cells
    return cells


def numbers(rows: NDArray[Any]) -> Floats | None:
    """The rows as floats, if they hold nothing else."""
    if rows.dtype.kind in _NUMERIC_KINDS:
        return rows.astype(np.float64, copy=False)
    kinds = set(map(type, rows.ravel())) if rows.dtype.kind == "O" else {str}
    if all(issubclass(kind, Real | np.bool_) for kind in kinds):
        try:
            return rows.astype(np.float64)
        except OverflowError:
            return None
    return None


def numeric_sample(value: Any, size: int = SAMPLE_ROWS) -> Floats | None:
    """None unless the table is dense and numeric."""
    rows, width, _ = shape_of(value)
    if not rows or not width or sparse.issparse(value):
        return None
    return numbers(take(value, sample_positions(rows, size)))
