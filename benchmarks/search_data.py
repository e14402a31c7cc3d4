"""Kinds of data for the search. Each turns normal noise into `n` training rows and then queries."""

from collections.abc import Callable
from functools import partial

import numpy as np

Kind = Callable[[np.ndarray, int], np.ndarray]


def pick(count: int, X: np.ndarray) -> np.ndarray:
    return np.random.default_rng(count).integers(count, size=len(X))


def clumps(X: np.ndarray, count: int, spread: float) -> np.ndarray:
    return X[pick(count, X)] + spread * X


def beside_clumps(count: int, spread: float, away: float, X: np.ndarray, n: int) -> np.ndarray:
    return clumps(X, count, spread) + away * X * (np.arange(len(X)) >= n)[:, None]


def uneven_clumps(X: np.ndarray, _n: int) -> np.ndarray:
    rng = np.random.default_rng(1)
    clump = rng.zipf(1.4, len(X)) % len(X)
    return X[clump] + 10 ** -rng.uniform(1, 14, len(X))[clump, None] * X


def sphere(X: np.ndarray, n: int) -> np.ndarray:
    return np.vstack([X[:n] / np.linalg.norm(X[:n], axis=1, keepdims=True), 1e-16 * X[n:]])


COMMON: dict[str, Kind] = {
    "normal": lambda X, _n: X,
    "offset by 10,000": lambda X, _n: X + 1e4,
    "scales 1 to 1,000": lambda X, _n: X * np.geomspace(1, 1e3, X.shape[1]),
    "two far clusters": lambda X, _n: X + 1e3 * np.sign(X[:, :1]),
    "7 clumps of near-duplicates": lambda X, _n: clumps(X, 7, 1e-7),
    "200 clumps of near-duplicates": lambda X, _n: clumps(X, 200, 1e-9),
    "clumps within clumps": lambda X, _n: clumps(X, 3, 0) + 1e-6 * clumps(X, 20, 1e-6),
    "rare ones among zeros": lambda X, _n: (X > 2).astype(float),
    "rows of all scales": lambda X, _n: X * 10 ** (3 * X[:, :1]),
}
ALL: dict[str, Kind] = {
    **COMMON,
    "2 clumps of near-duplicates": lambda X, _n: clumps(X, 2, 1e-14),
    "1,000 clumps of near-duplicates": lambda X, _n: clumps(X, 1000, 1e-8),
    "clumps of all sizes": uneven_clumps,
    "half of the rows in clumps": lambda X, _n: np.where(X[:, :1] > 0, X, clumps(X, 4, 1e-9)),
    "a speck in the middle": lambda X, _n: X * np.where(pick(3, X), 1, 1e-22)[:, None],
    "duplicates": lambda X, _n: clumps(X, 50, 0),
    "all the same": lambda X, _n: np.ones_like(X),
    "corners of a cube": lambda X, _n: np.sign(X),
    "rare ones with jitter": lambda X, _n: (X > 2) + 1e-10 * X,
    "missing values as -999999": lambda X, _n: np.where(X > 1.9, -999999, X),
    "sorted": lambda X, _n: np.sort(X, axis=0),
    "heavy tails": lambda X, _n: np.exp(6 * X),
    "rows from 1e-40 to 1e40": lambda X, _n: X * 10.0 ** (pick(80, X) - 40)[:, None],
    "around 1e-200": lambda X, _n: X * 1e-200,
    "around 1e200": lambda X, _n: X * 1e200,
    "queries at the centre of a sphere": sphere,
    "far queries": lambda X, n: np.vstack([X[:n], X[n:] + 1e9]),
    **{
        f"queries {away} from {count} clumps": partial(beside_clumps, count, spread, away)
        for count in (3, 12, 40)
        for spread, away in ((1e-9, 0.2), (1e-13, 0.05), (0, 0.02), (0, 0.002))
    },
}
