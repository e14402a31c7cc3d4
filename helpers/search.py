"""Exact nearest neighbours in little memory, on NumPy and threads.

The expansion ||u - v||^2 = ||u||^2 - 2<u, v> + ||v||^2 turns distances into a matrix product,
which is fastest in float32, one cache-sized tile at a time. But float32 rounds, so the product
only rules rows out and never picks a neighbour. For each query:

1. Screen. Keep one number for each group of training rows: a lower bound on their distances.
2. Rank. Measure the rows of the k most promising groups directly, in float64.
3. Make sure. If another group's bound is below the k-th distance found, rank its rows too.

Where float32 cannot tell the rows apart, step 3 would rank most of them. Such a query starts
again with a float64 screen. So awkward data costs time, but never makes the answer wrong.
"""

import math
import os
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import ThreadpoolController

from helpers.language import _

TILE_NUMBERS, TILE_QUERIES = 2**18, 512  # one matrix product, small enough to stay in cache
CACHED_NUMBERS = 2**16  # float64 numbers worked on at a time, for the same reason
BLOCK_BYTES = 2**24  # for the bounds and the ranked rows that a thread holds at a time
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
    distances, indices = _search(train, queries, k, _Screen(train, k, np.float32))
    unsettled = np.flatnonzero(np.isnan(distances[:, 0]))
    if len(unsettled):
        kept = _without_spare_copies(train, k)
        train, queries = train[kept], queries[unsettled]
        distances[unsettled], found = _search(train, queries, k, _Screen(train, k, np.float64))
        indices[unsettled] = kept[found]
    return distances, indices


def _without_spare_copies(train: np.ndarray, k: int) -> np.ndarray:
    """Row numbers, with at most k copies of any row. No screen can tell copies apart."""
    rows = train.view(f"V{train[0].nbytes}").ravel()  # each row as one string of bytes
    order = np.argsort(rows, kind="stable")
    rows = rows[order]
    return np.append(order[:k], order[k:][rows[k:] != rows[:-k]])


def _search(
    train: np.ndarray, queries: np.ndarray, k: int, screen: "_Screen"
) -> tuple[np.ndarray, np.ndarray]:
    """Share the queries out among threads, a block at a time."""
    distances = np.empty((len(queries), k))
    indices = np.empty((len(queries), k), dtype=np.intp)

    def search(block: slice) -> None:
        distances[block], indices[block] = _search_block(train, queries[block], k, screen)

    # These threads keep the cores busy, so the matrix library must not add its own.
    blas = ThreadpoolController().select(user_api="blas")
    threads = min(MAX_THREADS, os.cpu_count() or 1, *(pool["num_threads"] for pool in blas.info()))
    bytes_per_query = screen.layers.itemsize * screen.n_groups + 64 * k * screen.group_size
    fair_share = math.ceil(len(queries) / threads)
    block_size = min(TILE_QUERIES, BLOCK_BYTES // bytes_per_query, fair_share)
    with blas.limit(limits=1), ThreadPoolExecutor(threads) as executor:
        list(executor.map(search, _slices(len(queries), block_size)))
    return distances, indices


def _search_block(
    train: np.ndarray, queries: np.ndarray, k: int, screen: "_Screen"
) -> tuple[np.ndarray, np.ndarray]:
    """The three steps. A query that needs the finer screen gets NaN for its distances."""
    bounds = screen.lower_bounds(queries)

    promising = _pop_smallest(bounds, k)
    distances, indices = _rank(train, queries, screen.rows_of(promising), k)

    kth = distances[:, -1]
    limits = screen.as_bound(kth)
    for i in np.flatnonzero((bounds.min(axis=1) < limits) & (kth > 0)):  # nothing beats 0
        doubtful = np.flatnonzero(bounds[i] < limits[i])
        if screen.dtype is np.float32 and len(doubtful) > k + screen.n_groups / 20:
            distances[i] = np.nan
        else:
            rows = screen.rows_of(np.append(promising[i], doubtful)[None])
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
    """A rounded copy of the training rows, which bounds squared distances from below.

    Why the bound holds. Write e for the relative error of one rounding, and S = ||u||^2 + ||v||^2.
    Rounding u and v moves ||u - v||^2 by 4 e S at most, the two norms are off by (p + 1) e S, and
    the expansion's sum of p + 2 terms, in any order, by 2 (p + 2) e S. So taking 4 (p + 4) e S off
    covers them all, with room for the errors of the errors. Each pair of rows pays for its own S
    only, so an outlier does not blunt the other rows' bounds.
    """

    # float64's e is 2^-53. Eight times that also covers centring and ranking, which share its type.
    ROUNDING = {np.float32: 2.0**-24, np.float64: 2.0**-50}
    CLIP = 1e12  # squares stay finite, and clipping can only bring two points closer
    UNDERFLOW = 1e-30  # more than all that float32 can lose by rounding tiny numbers to 0

    def __init__(self, train: np.ndarray, k: int, dtype: type[np.floating]) -> None:
        n, p = train.shape
        self.dtype = dtype
        self.shrink = 1 - 4 * (p + 4) * self.ROUNDING[dtype]

        # S is smallest around the data's middle. Any centre and unit give the right answer.
        sample = train[:: 1 + n // 128]
        self.centre = np.median(sample, axis=0)
        self.unit = np.median(np.abs(sample - self.centre).max(axis=1)) or 1.0

        # Choosing among groups costs n / size, ranking about k * size * (p + 10): balance the two.
        # This always leaves at least k groups.
        self.group_size = math.ceil(math.sqrt(n / (k * (p + 10))))
        self.n_groups = math.ceil(n / self.group_size)

        table = np.empty((self.group_size * self.n_groups, p + 1), dtype=self.dtype)
        for part in _slices(n, CACHED_NUMBERS // p):
            table[part, :p], table[part, p] = self._points_and_norms(train[part])
        table[n:] = table[n - 1]  # padding: one more row can only lower a group's bound
        # The rows are dealt out like cards, so each layer holds one row of every group.
        self.layers = table.reshape(self.group_size, self.n_groups, p + 1)

    def _points_and_norms(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rounded rows, and their squared norms less the allowance for rounding."""
        with np.errstate(over="ignore", under="ignore"):
            points = ((rows - self.centre) / self.unit).astype(self.dtype)
            points.clip(-self.CLIP, self.CLIP, out=points)
            return points, self.shrink * np.einsum("ij,ij->i", points, points)

    def lower_bounds(self, queries: np.ndarray) -> np.ndarray:
        """For each query and group, a number that no squared distance between them is below."""
        # [-2u, 1] times [v, ||v||^2] is the expansion but for ||u||^2, which can be added last.
        points, norms = self._points_and_norms(queries)
        extended = np.column_stack([-2 * points, np.ones_like(norms)])
        bounds = np.empty((len(queries), self.n_groups), dtype=self.dtype)
        for groups in _slices(self.n_groups, TILE_NUMBERS // len(queries)):
            lowest = extended @ self.layers[0, groups].T
            for rows in self.layers[1:, groups]:
                np.minimum(lowest, extended @ rows.T, out=lowest)
            np.add(lowest, norms[:, None], out=bounds[:, groups])
        return bounds

    def as_bound(self, distances: np.ndarray) -> np.ndarray:
        """Each distance on the scale of the bounds: a row that near has a bound below this."""
        with np.errstate(over="ignore", under="ignore"):
            return ((distances / self.unit) ** 2 + self.UNDERFLOW).astype(self.dtype)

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
        lengths = np.sqrt(np.vecdot(vectors, vectors))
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
