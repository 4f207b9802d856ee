"""What `watch()` costs: split, scale, fit and score, with and without it.

    python benchmarks/runtime.py

Entering and leaving `watch()` is timed too. The two kinds of run take turns in short bursts, so
that other work on the machine slows both alike.
Exits with 1 if a ratio is over its limit.
"""

import platform
import sys
import time
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from statistics import median
from typing import Any

import numpy as np
import sklearn
from sklearn.linear_model import Ridge
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler
from threadpoolctl import threadpool_limits

from fitlint.runtime import watch

SIZES = (
    # rows, columns, bursts, runs in a burst, limit
    (500, 13, 40, 15, 2.0),
    (200_000, 50, 5, 3, 1.5),
)


def work(X: Any, y: Any) -> float:
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    scaler = MinMaxScaler()
    model = Ridge().fit(scaler.fit_transform(X_train), y_train)
    return float(model.score(scaler.transform(X_test), y_test))


def burst(context: Callable[[], AbstractContextManager[Any]], X: Any, y: Any, runs: int) -> float:
    """The median CPU seconds of a run."""
    times = []
    for _ in range(runs):
        start = time.process_time()
        with context():
            work(X, y)
        times.append(time.process_time() - start)
    return median(times)


def main() -> int:
    print(f"Python {platform.python_version()}, scikit-learn {sklearn.__version__}; CPU time")
    print(f"{'table':>14}  {'plain':>10}  {'watched':>10}  ratio  limit")
    within_limits = True
    for rows, columns, bursts, runs, limit in SIZES:
        random = np.random.default_rng(0)
        X = random.normal(size=(rows, columns))
        y = X @ random.normal(size=columns) + random.normal(size=rows)
        with threadpool_limits(1):  # Idle BLAS threads spin, which would count as CPU time.
            pairs = [
                [burst(each, X, y, runs) for each in (nullcontext, watch)] for _ in range(bursts)
            ]
        plain, watched = (median(column) for column in zip(*pairs, strict=True))
        ratio = median(with_watch / without for without, with_watch in pairs)
        within_limits &= ratio <= limit
        print(
            f"{f'{rows:,} x {columns}':>14}  {plain * 1e3:7.2f} ms  {watched * 1e3:7.2f} ms  "
            f"{ratio:5.2f}  {limit:5.2f}"
        )
    return int(not within_limits)


if __name__ == "__main__":
    sys.exit(main())
