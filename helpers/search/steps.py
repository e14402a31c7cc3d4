"""The search itself.

The expansion ||u - v||^2 = ||u||^2 - 2<u, v> + ||v||^2 turns distances into a matrix product,
which is fastest in float32, one cache-sized tile at a time. But float32 rounds, so the product
only rules rows out and never picks a neighbour. For each query:

1. Zoom in. Along a slanted line, only a span of the training rows is near enough to matter. For
   most data that is all of them. In a clump of near-duplicates it is the clump.
2. Screen. Keep one number for each group of those rows: an estimate of its least distance.
3. Rank. Measure the rows of the k most promising groups directly, in float64.
4. Make sure. If rounding could hide a nearer row in a few other groups, rank their rows too.
   If it could in many, zoom in on those groups, and screen them in float64.
"""

from functools import cached_property

import numpy as np

from helpers.search.line import Line, crowds, lengths
from helpers.search.screen import Screen
from helpers.search.threads import CACHED_NUMBERS, Threads, slices

BLOCK_QUERIES = 512  # screened at a time by each thread
BLOCK_BYTES = 2**24  # for their estimates and ranked rows
FEW_ROWS = 1 / 50  # ranking this share of the rows takes about as long as screening them all
FEW_QUERIES = 15  # measuring every row for so few takes about as long as building a screen
FEW_NUMBERS = 2**21  # and so does measuring this many coordinates, however small the screen


class Search:
    """Holds the best neighbours so far. `who` are numbers of queries, `rows` of training rows."""

    def __init__(self, train: np.ndarray, queries: np.ndarray, k: int, pool: Threads) -> None:
        self.train, self.queries, self.k, self.pool = train, queries, k, pool
        self.distances = np.empty((len(queries), k))
        self.indices = np.empty((len(queries), k), dtype=np.intp)
        # Each query's neighbours are known to lie in this span of `line.order`.
        self.start, self.stop = np.zeros((2, len(queries)), dtype=np.intp)

    @cached_property
    def line(self) -> Line:
        return Line(self.train)

    def run(self) -> None:
        everyone, n = np.arange(len(self.queries)), len(self.train)
        if self._is_small(everyone, n):
            self._measure(everyone, np.arange(n), self.train)
        else:
            beside = self.line.spans(self.queries, 0)[0] - self.k
            self._rank_along_line(everyone, beside, min(2 * self.k, n))
            farthest = self.distances[:, -1]
            self.start, self.stop = self.line.spans(self.queries, farthest)
            self._zoom(everyone[farthest > 0], np.float32, n + 1)  # nothing beats 0

    def _is_small(self, who: np.ndarray, n: int) -> bool:
        return len(who) <= FEW_QUERIES + FEW_NUMBERS / (n * (self.train.shape[1] + 5))

    def _zoom(self, who: np.ndarray, dtype: type, tried: int) -> None:
        """Step 1. `tried` is the number of rows on which a float64 screen has failed them."""
        start, stop = self.start[who], self.stop[who]
        is_narrow = stop - start <= FEW_ROWS * len(self.train)
        if is_narrow.any():
            self._rank_along_line(who[is_narrow], start[is_narrow], (stop - start)[is_narrow].max())
        for crowd, span in crowds(who[~is_narrow], start[~is_narrow], stop[~is_narrow]):
            rows = self.line.order[span]
            if self._is_small(crowd, len(rows)) or len(rows) >= tried:
                self._measure(crowd, rows, self.train.take(rows, axis=0))
            elif dtype is np.float32 and self._float32_will_do(crowd, span):
                self._zoom(self._screen(crowd, span, np.float32), np.float64, tried)
            else:
                self._zoom(self._screen(crowd, span, np.float64), np.float64, len(rows))

    def _float32_will_do(self, who: np.ndarray, span: slice) -> bool:
        """A small rehearsal shows whether much of its work would be done again."""
        who, rows = who[:: 1 + len(who) // 16], self.line.order[span]
        rows = rows[:: 1 + len(rows) // 256]
        screen = Screen(self.train, rows, self.queries[who], 1, np.float32, self.pool)
        rehearsal = Search(self.train, self.queries[who], 1, self.pool)
        return len(rehearsal._sift(np.arange(len(who)), screen, 0)) < len(who) / 3

    def _screen(self, who: np.ndarray, span: slice, dtype: type) -> np.ndarray:
        """A block of queries at a time. Return those who must zoom in further."""
        rows = self.line.order[span]
        screen = Screen(self.train, rows, self.queries[who], self.k, dtype, self.pool)
        bytes_each = screen.layers.itemsize * screen.n_groups + 64 * self.k * screen.group_size
        most = min(BLOCK_QUERIES, BLOCK_BYTES // bytes_each)

        def sift(part: slice) -> np.ndarray:
            return self._sift(who[part], screen, span.start)

        return np.concatenate(self.pool.share(sift, len(who), most, len(rows)))

    def _sift(self, who: np.ndarray, screen: Screen, offset: int) -> np.ndarray:
        """Steps 2 to 4. `offset` is where the screen's rows start on the line."""
        estimates = screen.estimates(self.queries[who])
        promising = _pop_smallest(estimates, self.k)
        self._rank(who, screen.rows_of(promising))

        farthest = self.distances[who, -1]
        limits = screen.limits(self.queries[who], farthest)
        next_best = estimates.min(axis=1)
        unsure = np.flatnonzero((next_best < limits) & (farthest > 0))
        doubtful = estimates[unsure] < limits[unsure, None]
        counts = doubtful.sum(axis=1)
        is_few = counts <= self.k + FEW_ROWS * screen.n_groups
        few, most = unsure[is_few], counts[is_few].max(initial=1)
        for part in slices(len(few), CACHED_NUMBERS // (most * screen.group_size)):
            more = screen.rows_of(_pop_smallest(estimates[few[part]], most))
            self._rank(who[few[part]], np.hstack([self.indices[who[few[part]]], more]))

        # A crowd that can only tie with the k-th neighbour needs no second look.
        is_crowd = ~is_few & (next_best[unsure] < limits[unsure] * (1 - screen.tie))
        np.put_along_axis(doubtful, promising[unsure], True, axis=1)
        crowded, (start, stop) = who[unsure[is_crowd]], offset + screen.span_of(doubtful[is_crowd])
        self.start[crowded] = np.maximum(self.start[crowded], start)
        self.stop[crowded] = np.minimum(self.stop[crowded], stop)
        return crowded

    def _measure(self, who: np.ndarray, rows: np.ndarray, table: np.ndarray) -> None:
        """Brute force. `table` holds those rows."""
        from scipy.spatial.distance import cdist  # slow to import

        def measure(part: slice) -> None:
            squares = cdist(self.queries[who[part]], table, "sqeuclidean")
            squares.clip(max=1e300, out=squares)  # infinity would pass for struck out
            self._rank(who[part], rows[_pop_smallest(squares, self.k)])
            farthest = self.distances[who[part], -1]
            for query in who[part][(farthest > 1e140) | ((farthest > 0) & (farthest < 1e-140))]:
                self._rank(query[None], rows[None])  # its squares have left float64's range

        self.pool.share(measure, len(who), BLOCK_BYTES // (64 * len(rows)), table.size // 4)

    def _rank_along_line(self, who: np.ndarray, start: np.ndarray, width: int) -> None:
        start = start.clip(0, len(self.train) - width)

        def rank(part: slice) -> None:
            self._rank(who[part], self.line.order[start[part, None] + np.arange(width)])

        self.pool.share(rank, len(who), CACHED_NUMBERS // width, width * self.train.shape[1])

    def _rank(self, who: np.ndarray, rows: np.ndarray) -> None:
        """Keep the k nearest among each query's candidate rows, measured directly in float64."""
        pair_row, pair_query = rows.ravel(), who.repeat(rows.shape[1])
        measured = np.empty(rows.size)
        for part in slices(rows.size, CACHED_NUMBERS // self.train.shape[1]):
            differences = self.train.take(pair_row[part], axis=0, mode="clip")
            differences -= self.queries.take(pair_query[part], axis=0)
            measured[part] = lengths(differences)
        distances = np.where(rows < len(self.train), measured.reshape(rows.shape), np.inf)
        nearest = np.arange(len(who))[:, None], np.argsort(distances, axis=1)[:, : self.k]
        self.distances[who], self.indices[who] = distances[nearest], rows[nearest]


def _pop_smallest(values: np.ndarray, count: int) -> np.ndarray:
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
