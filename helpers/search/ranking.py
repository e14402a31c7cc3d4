"""The best neighbours so far, by distances that are measured directly in float64."""

from collections.abc import Callable
from typing import Any

import numpy as np

from helpers.search.threads import CACHED_NUMBERS, TILE_NUMBERS, Threads, slices

BLOCK_QUERIES = 512  # at a time for each thread, or more if the rows are few
BLOCK_BYTES = 2**24  # for what is known about them
SQUARABLE = 1e150  # the square of a larger number, or of its inverse, may leave float64's range


class Ranking:
    """`who` are numbers of queries, and `rows` numbers of training rows."""

    def __init__(self, train: np.ndarray, queries: np.ndarray, k: int, pool: Threads) -> None:
        self.train, self.queries, self.k, self.pool = train, queries, k, pool
        self.distances = np.full((len(queries), k), np.inf)
        self.indices = np.empty((len(queries), k), dtype=np.intp)

    def rank(self, who: np.ndarray, rows: np.ndarray) -> None:
        """Keep the k nearest among each query's own candidate rows."""
        pair_row, pair_query = rows.ravel(), who.repeat(rows.shape[1])
        measured = np.empty(rows.size)
        for part in slices(rows.size, CACHED_NUMBERS // self.train.shape[1]):
            differences = self.train.take(pair_row[part], axis=0, mode="clip")
            differences -= self.queries.take(pair_query[part], axis=0)
            measured[part] = lengths(differences)
        distances = np.where(rows < len(self.train), measured.reshape(rows.shape), np.inf)
        nearest = np.arange(len(who))[:, None], np.argsort(distances, axis=1)[:, : self.k]
        self.distances[who], self.indices[who] = distances[nearest], rows[nearest]

    def measure(self, who: np.ndarray, rows: np.ndarray) -> None:
        """Brute force, over rows that all these queries share."""

        def measure(block: np.ndarray) -> None:
            self.rank(block, rows[pop_smallest(self._squares(block, rows), self.k)])

        # Each block fetches all the rows again, so its squares may take half the room that they do.
        n, p = len(rows), self.train.shape[1]
        bytes_each = min(16 * n, 2 * BLOCK_BYTES // p) + 64 * self.k
        self.in_blocks(measure, who, n * (1 + p // 8), bytes_each)
        for query in who[~is_squarable(self.distances[who, -1])]:
            self.rank(query[None], rows[None])

    def in_blocks(
        self, work: Callable[[np.ndarray], Any], who: np.ndarray, cost: int, bytes_each: int
    ) -> list[Any]:
        """Call `work` on blocks of queries. The cost and the bytes are those of one query."""
        bytes_each += 16 * self.train.shape[1]
        most = min(max(BLOCK_QUERIES, 4 * TILE_NUMBERS // cost), BLOCK_BYTES // bytes_each)
        if len(who) <= BLOCK_QUERIES // 4:
            cost = 0  # the threads share the rows out instead
        return self.pool.share(lambda part: work(who[part]), len(who), most, cost)

    def _squares(self, who: np.ndarray, rows: np.ndarray) -> np.ndarray:
        from scipy.spatial.distance import cdist  # slow to import

        queries, squares = self.queries[who], np.empty((len(who), len(rows)))

        def fill(part: slice) -> None:
            found = cdist(queries, self.train.take(rows[part], axis=0), "sqeuclidean")
            found.clip(max=2 * SQUARABLE**2, out=squares[:, part])  # infinity means struck out

        self.pool.share(fill, len(rows), TILE_NUMBERS // queries.shape[1], queries.size // 8)
        return squares


def is_squarable(distances: np.ndarray) -> np.ndarray:
    return (distances == 0) | ((distances >= 1 / SQUARABLE) & (distances <= SQUARABLE))


def lengths(vectors: np.ndarray) -> np.ndarray:
    found = np.sqrt(np.vecdot(vectors, vectors))
    for unsafe, unit in ((found < 1 / SQUARABLE, 2.0**-600), (found > SQUARABLE, 2.0**600)):
        scaled = vectors[unsafe] * (1 / unit)
        found[unsafe] = unit * np.sqrt(np.vecdot(scaled, scaled))
    return found


def pop_smallest(values: np.ndarray, count: int) -> np.ndarray:
    """The columns of each row's `count` smallest values, which are struck out with infinity."""
    each_query = np.arange(len(values))[:, None]
    if count > 30:
        smallest = np.argpartition(values, count - 1, axis=1)[:, :count].copy()
        values[each_query, smallest] = np.inf
        return smallest
    smallest = np.empty((len(values), count), dtype=np.intp)
    for i in range(count):  # one partition takes as long as dozens of these scans
        smallest[:, i] = values.argmin(axis=1)
        values[each_query, smallest[:, [i]]] = np.inf
    return smallest
