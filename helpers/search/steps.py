"""The search itself.

The expansion ||u - v||^2 = ||u||^2 - 2<u, v> + ||v||^2 turns distances into a matrix product,
which is fastest in float32, one cache-sized tile at a time. But float32 rounds, so the product
only rules rows out and never picks a neighbour. For each query:

1. Screen. Keep one number for each group of training rows: an estimate of its least distance.
2. Rank. Measure the rows of the k most promising groups directly, in float64.
3. Make sure. If rounding could hide a nearer row in a few other groups, rank their rows too.
4. Zoom in, if it could in many. Along a slanted line only a span of the rows is near enough to
   matter, such as a clump of near-duplicates. Go through the steps on that span, in float64.

So that little is done twice, a rehearsal may start the search in float64, or at step 4.
"""

import numpy as np

from helpers.search.line import Line, crowds
from helpers.search.ranking import Ranking, is_squarable, pop_smallest
from helpers.search.screen import Screen, precision_for, sample
from helpers.search.threads import CACHED_NUMBERS, slices

FEW_ROWS = 1 / 50  # ranking this share of the rows takes about as long as screening them all
FEW_QUERIES = 14  # measuring every row for so few takes about as long as building a screen
FEW_NUMBERS = 2**21  # and so does measuring this many coordinates, however small the screen
FEW_ROWS_EACH = 15  # with so few rows for each neighbour, a screen leaves too many to rank


class Search(Ranking):
    def run(self) -> None:
        who, rows = np.arange(len(self.queries)), np.arange(len(self.train))
        if self._is_small(who, rows):
            self.measure(who, rows)
            return
        if dtype := precision_for(self.train, self.queries, self.pool):
            who = self._screen(who, rows, dtype)[0]
        if len(who):
            line = Line(self.train)
            self._zoom(line, *self._spans(line, who), tried=len(rows) + 1)

    def _is_small(self, who: np.ndarray, rows: np.ndarray) -> bool:
        """Whether brute force is quickest. It is not where the squares need a screen's unit."""
        m, n, p = len(who), len(rows), self.train.shape[1]
        ranking = FEW_ROWS_EACH * m * self.k * (p + 20)
        is_usual = is_squarable(abs(self.queries[who[:1]] - self.train[rows[0]]).max(axis=1)).all()
        return bool(is_usual) and (m - FEW_QUERIES) * n * (p + 5) <= FEW_NUMBERS + ranking

    def _screen(self, who: np.ndarray, rows: np.ndarray, dtype: type) -> np.ndarray:
        """Return who must zoom in, and where among `rows` their spans start and stop."""
        some_queries = self.queries[who[sample(len(who), 32)]]
        screen = Screen(self.train, rows, some_queries, self.k, dtype, self.pool)
        bytes_each = screen.layers.itemsize * screen.n_groups + 64 * self.k * screen.group_size
        return np.hstack(
            self.in_blocks(lambda block: self._sift(block, screen), who, len(rows), bytes_each)
        )

    def _sift(self, who: np.ndarray, screen: Screen) -> np.ndarray:
        """Steps 1 to 3, for one block of queries."""
        estimates = screen.estimates(self.queries[who])
        promising = pop_smallest(estimates, self.k)
        self.rank(who, screen.rows_of(promising))

        farthest = self.distances[who, -1]
        limits = screen.limits(self.queries[who], farthest)
        could_be_nearer = estimates.min(axis=1) < limits * (1 - screen.tie)
        unsure = np.flatnonzero(could_be_nearer & (farthest > 0))
        doubtful = estimates[unsure] < limits[unsure, None]
        counts = doubtful.sum(axis=1)
        is_few = counts <= self.k + FEW_ROWS * screen.n_groups
        few, most = unsure[is_few], counts[is_few].max(initial=1)
        for part in slices(len(few), CACHED_NUMBERS // (most * screen.group_size)):
            more = screen.rows_of(pop_smallest(estimates[few[part]], most))
            self.rank(who[few[part]], np.hstack([self.indices[who[few[part]]], more]))

        np.put_along_axis(doubtful, promising[unsure], True, axis=1)
        return np.vstack([who[unsure[~is_few]], *screen.span_of(doubtful[~is_few])])

    def _spans(self, line: Line, who: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The rows beside a query on the line show how far away its neighbours can be at most."""
        known = self.distances[who, -1]
        beside = line.spans(self.queries[who], 0)[0] - self.k
        self._rank_along(line, who, beside, min(2 * self.k, len(self.train)))
        reach = np.minimum(known, self.distances[who, -1])
        who, reach = who[reach > 0], reach[reach > 0]  # nothing beats 0
        return who, *line.spans(self.queries[who], reach)

    def _zoom(
        self, line: Line, who: np.ndarray, start: np.ndarray, stop: np.ndarray, tried: int
    ) -> None:
        """Step 4. `tried` is the number of rows on which it has failed these queries before."""
        is_narrow = stop - start <= FEW_ROWS * len(self.train)
        if is_narrow.any():
            width = (stop - start)[is_narrow].max()
            self._rank_along(line, who[is_narrow], start[is_narrow], width)
        for crowd, span in crowds(who[~is_narrow], start[~is_narrow], stop[~is_narrow]):
            rows = line.order[span]
            if self._is_small(crowd, rows) or len(rows) >= tried:
                self.measure(crowd, rows)
            else:
                left, first, last = self._screen(crowd, rows, np.float64)
                self._zoom(line, left, span.start + first, span.start + last, len(rows))

    def _rank_along(self, line: Line, who: np.ndarray, start: np.ndarray, width: int) -> None:
        start = start.clip(0, len(self.train) - width)

        def rank(part: slice) -> None:
            self.rank(who[part], line.order[start[part, None] + np.arange(width)])

        self.pool.share(rank, len(who), CACHED_NUMBERS // width, width * self.train.shape[1])
