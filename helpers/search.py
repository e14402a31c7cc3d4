"""Exact nearest neighbours in little memory, on NumPy and threads.

The expansion ||u - v||^2 = ||u||^2 - 2<u, v> + ||v||^2 turns distances into a matrix product,
which is fastest in float32, one cache-sized tile at a time. But float32 rounds, so the product
only rules rows out and never picks a neighbour. For each query:

1. Screen. Keep one number for each group of training rows: a lower bound on their distances.
2. Rank. Measure the rows of the k most promising groups directly, in float64.
3. Make sure. If another group's bound is below the k-th distance found, rank its rows too.

Data that float32 cannot tell apart makes step 3 longer. It never makes the answer wrong.
"""

import math
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from helpers.language import _

TILE_ROWS, TILE_QUERIES = 512, 256  # one matrix product, small enough to stay in cache
CACHED_NUMBERS = 2**15  # float64 numbers worked on at a time, for the same reason
BLOCK_NUMBERS = 2**22  # the most bounds that a thread holds at a time
MAX_THREADS = 8  # each holds a block, so this caps the memory on a large computer
MAX_MAGNITUDE = 1e300  # up to here, every distance fits in float64
MAX_FEATURES = 1_000_000  # up to here, the rounding bound in `_Screen` holds


def nearest_neighbours(
    X_train: ArrayLike, X_query: ArrayLike, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The k training rows nearest to each query, by Euclidean distance.

    Returns `(distances, indices)`, each with one row for each query, nearest first. They are the
    neighbours that float64 brute force finds; equally distant rows may come in any order.
    """
    train, queries = _as_table(X_train, "X_train"), _as_table(X_query, "X_query")
    _check_sizes(train, queries, k)
    k = int(k)
    screen = _Screen(train, k)
    distances = np.empty((len(queries), k))
    indices = np.empty((len(queries), k), dtype=np.intp)

    def search(block: slice) -> None:
        distances[block], indices[block] = _search_block(train, queries[block], k, screen)

    # Each thread takes whole blocks of queries, so the matrix library must not add its own.
    blas = ThreadpoolController().select(user_api="blas")
    threads = min(MAX_THREADS, os.cpu_count() or 1, *(pool["num_threads"] for pool in blas.info()))
    # A ranked row takes about 16 times the memory of a bound.
    numbers_per_query = screen.n_groups + 16 * k * screen.group_size
    block_size = min(
        TILE_QUERIES, BLOCK_NUMBERS // numbers_per_query, math.ceil(len(queries) / threads)
    )
    with blas.limit(limits=1), ThreadPoolExecutor(threads) as executor:
        list(executor.map(search, _slices(len(queries), block_size)))
    return distances, indices


def _search_block(
    train: np.ndarray, queries: np.ndarray, k: int, screen: "_Screen"
) -> tuple[np.ndarray, np.ndarray]:
    """The three steps, for a block of queries."""
    bounds = screen.lower_bounds(queries)
    promising = _pop_smallest(bounds, k)
    distances, indices = _rank(train, queries, screen.rows_of(promising), k)

    kth = distances[:, -1:]
    doubtful = bounds < np.where(kth > 0, screen.as_bound(kth), -np.inf)  # nothing beats 0
    for i in np.flatnonzero(doubtful.any(axis=1)):
        rows = screen.rows_of(np.append(promising[i], np.flatnonzero(doubtful[i]))[None])
        distances[[i]], indices[[i]] = _rank(train, queries[[i]], rows, k)
    return distances, indices


def _pop_smallest(bounds: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` smallest bounds, which are struck out with infinity."""
    each_query = np.arange(len(bounds))[:, None]
    if count > 30:
        smallest = np.argpartition(bounds, count - 1, axis=1)[:, :count].copy()
        bounds[each_query, smallest] = np.inf
        return smallest
    smallest = np.empty((len(bounds), count), dtype=np.intp)
    for i in range(count):  # one partition takes as long as dozens of these scans
        smallest[:, i] = bounds.argmin(axis=1)
        bounds[each_query, smallest[:, [i]]] = np.inf
    return smallest


class _Screen:
    """A float32 copy of the training rows, which bounds squared distances from below.

    Why the bound holds. Write e = 2^-24 for float32's relative error, and S = ||u||^2 + ||v||^2.
    Rounding u and v moves ||u - v||^2 by about 4 e S at most, the two norms are off by
    (p + 2) e S, and the product's sum of p + 2 terms, in any order, by 2 (p + 2) e S. So taking
    4 (p + 4) e S off covers them all, with room for the errors of the errors. Each pair of rows
    pays for its own S only, so an outlier does not blunt the other rows' bounds.
    """

    CLIP = 1e12  # squares stay finite, and clipping can only bring two points closer
    UNDERFLOW = 1e-30  # more than all that float32 can lose by rounding tiny numbers to 0

    def __init__(self, train: np.ndarray, k: int) -> None:
        n, p = train.shape
        self.shrink = 1 - 4 * (p + 4) * 2.0**-24

        # S is smallest around the data's middle. Any centre and unit give the right answer.
        sample = train[:: 1 + n // 128]
        self.centre = np.median(sample, axis=0)
        self.unit = np.median(np.abs(sample - self.centre).max(axis=1)) or 1.0

        # Choosing among groups costs n / size, ranking about k * size * (p + 10): balance the two.
        # This always leaves at least k groups.
        self.group_size = math.ceil(math.sqrt(n / (k * (p + 10))))
        self.n_groups = math.ceil(n / self.group_size)

        table = np.empty((self.group_size * self.n_groups, p + 2), dtype=np.float32)
        for part in _slices(n, CACHED_NUMBERS // p):
            points, norms = self._points_and_norms(train[part])
            table[part, :p], table[part, p], table[part, p + 1] = points, norms, 1
        table[n:] = table[n - 1]  # padding: one more row can only lower a group's bound
        # The rows are dealt out like cards, so each layer holds one row of every group.
        self.layers = table.reshape(self.group_size, self.n_groups, p + 2)

    def _points_and_norms(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rows in float32, and their squared norms less the allowance for rounding."""
        with np.errstate(over="ignore", under="ignore"):
            points = ((rows - self.centre) / self.unit).astype(np.float32)
            points.clip(-self.CLIP, self.CLIP, out=points)
            return points, self.shrink * np.einsum("ij,ij->i", points, points)

    def lower_bounds(self, queries: np.ndarray) -> np.ndarray:
        """For each query and group, a number that no squared distance between them is below."""
        # [-2u, 1, ||u||^2] times [v, ||v||^2, 1] is the whole expansion in one product.
        points, norms = self._points_and_norms(queries)
        extended = np.column_stack([-2 * points, np.ones_like(norms), norms])
        bounds = np.empty((len(queries), self.n_groups), dtype=np.float32)
        for groups in _slices(self.n_groups, TILE_ROWS):
            lowest = extended @ self.layers[0, groups].T
            for rows in self.layers[1:, groups]:
                np.minimum(lowest, extended @ rows.T, out=lowest)
            bounds[:, groups] = lowest
        return bounds

    def as_bound(self, distances: np.ndarray) -> np.ndarray:
        """Each distance on the scale of the bounds: a row that near has a bound below this."""
        with np.errstate(over="ignore", under="ignore"):
            return ((distances / self.unit) ** 2 + self.UNDERFLOW).astype(np.float32)

    def rows_of(self, groups: np.ndarray) -> np.ndarray:
        """The row numbers in each query's groups. Those of the padding run past the data."""
        rows = groups[:, :, None] + self.n_groups * np.arange(self.group_size)
        return rows.reshape(len(groups), -1)


def _rank(
    train: np.ndarray, queries: np.ndarray, rows: np.ndarray, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The k nearest among each query's candidate rows, measured directly in float64."""
    pair_row = rows.ravel()
    pair_query = np.arange(len(queries)).repeat(rows.shape[1])
    distances = np.empty(rows.size)
    for part in _slices(rows.size, CACHED_NUMBERS // train.shape[1]):
        differences = train.take(pair_row[part], axis=0, mode="clip")
        differences -= queries.take(pair_query[part], axis=0)
        distances[part] = _lengths(differences)
    distances = np.where(rows < len(train), distances.reshape(rows.shape), np.inf)
    nearest = np.argsort(distances, axis=1)[:, :k]
    return np.take_along_axis(distances, nearest, 1), np.take_along_axis(rows, nearest, 1)


def _lengths(vectors: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore", under="ignore"):
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        # Squares of huge or tiny numbers leave float64's range. hypot is slow, but never squares.
        unsafe = (lengths < 1e-140) | (lengths > 1e140)
        if unsafe.any():
            lengths[unsafe] = np.hypot.reduce(vectors[unsafe], axis=1, initial=0.0)
    return lengths


def _slices(length: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


def _as_table(values: ArrayLike, name: str) -> np.ndarray:
    try:
        if np.iscomplexobj(values):  # converting would drop the imaginary parts
            raise TypeError("complex numbers")
        table = np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError, OverflowError) as error:
        message = _("{name} must be a dense table of real numbers, with rows of equal length.")
        raise ValueError(message.format(name=name)) from error
    if table.ndim != 2 or table.shape[1] == 0:
        message = _("{name} must have the shape (rows, features), but its shape is {shape}.")
        raise ValueError(message.format(name=name, shape=table.shape))
    largest = max(table.max(initial=0), -table.min(initial=0))
    if np.isnan(largest):
        message = _("{name} contains NaN. Fill in or drop the missing values first.")
        raise ValueError(message.format(name=name))
    if largest > MAX_MAGNITUDE:
        message = _("{name} contains infinity or a value beyond ±{limit}.")
        raise ValueError(message.format(name=name, limit=MAX_MAGNITUDE))
    return table


def _check_sizes(train: np.ndarray, queries: np.ndarray, k: int) -> None:
    n, p = train.shape
    if queries.shape[1] != p:
        message = _("X_train has {train} features, but X_query has {query}.")
        raise ValueError(message.format(train=p, query=queries.shape[1]))
    if p > MAX_FEATURES:
        message = _("X_train has {p} features, but the search takes at most {limit}.")
        raise ValueError(message.format(p=p, limit=MAX_FEATURES))
    if isinstance(k, bool) or not isinstance(k, int | np.integer) or not 1 <= k <= n:
        message = _("k must be a whole number from 1 to the {n} rows of X_train, but it is {k!r}.")
        raise ValueError(message.format(n=n, k=k))
