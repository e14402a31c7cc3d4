"""Squared distances from a matrix product, and a bound on their error."""

import math

import numpy as np

from helpers.search.threads import CACHED_NUMBERS, Threads, slices

TILE_NUMBERS = 2**18  # of one matrix product, small enough to stay in cache


class Screen:
    """A rounded copy of the training rows, which estimates squared distances.

    How wrong it can be. Write e for the relative error of one rounding, and S = ||u||^2 + ||v||^2.
    Rounding u and v moves ||u - v||^2 by 4 e S at most, the two norms are off by (p + 1) e S, and
    the expansion's sum of p + 2 terms, in any order, by 2 (p + 2) e S. So 4 (p + 4) e S covers
    them all, with room for the errors of the errors. A row within d of the query u has
    ||v|| <= ||u|| + d, so an outlier does not blunt the screen for the other rows.
    """

    def __init__(
        self,
        train: np.ndarray,
        rows: np.ndarray,
        queries: np.ndarray,
        k: int,
        dtype: type,
        pool: Threads,
    ) -> None:
        n, p = len(rows), train.shape[1]
        self.dtype = dtype
        # float64's e is 2^-53. Eight times that covers centring and ranking too, which share it.
        self.error = 4 * (p + 4) * (2.0**-24 if dtype is np.float32 else 2.0**-50)
        self.tie = 200 * (p + 4) * 2.0**-50  # float64's error, for a query near the centre
        # Squares of up to this stay finite, and clipping can only bring two points closer.
        self.clip = 1e12 if dtype is np.float32 else 1e120

        # S is smallest around the data's middle. Any centre and unit give the right answer.
        samples = train[rows[:: 1 + n // 64]], queries[:: 1 + len(queries) // 64]
        self.centre = np.median(samples[0], axis=0)
        self.unit = max(np.median(abs(some - self.centre).max(axis=1)) for some in samples) or 1.0

        # Choosing among groups costs n / size, ranking about k * size * (p + 10): balance the two.
        # This always leaves at least k groups.
        self.group_size = math.ceil(math.sqrt(n / (k * (p + 10))))
        self.n_groups = math.ceil(n / self.group_size)

        # The rows come in their order along the line, so near-duplicates share groups.
        padding = np.full(self.n_groups * self.group_size - n, len(train))
        self.groups = np.append(rows, padding).reshape(self.n_groups, -1)

        # Each layer holds one row of every group. As padding, the last row is there again.
        layered = np.where(self.groups < len(train), self.groups, rows[-1]).T.ravel()
        table = np.empty((len(layered), p + 1), dtype=dtype)

        def fill(part: slice) -> None:
            table[part, :p], table[part, p] = self._points_and_norms(train.take(layered[part], 0))

        pool.share(fill, len(layered), 2 * CACHED_NUMBERS // p, p)
        self.layers = table.reshape(self.group_size, self.n_groups, p + 1)

    def _points_and_norms(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The rounded rows, and their squared norms."""
        moved = rows - self.centre
        moved /= self.unit
        points = moved.astype(self.dtype, copy=False)
        points.clip(-self.clip, self.clip, out=points)
        return points, np.einsum("ij,ij->i", points, points)

    def estimates(self, queries: np.ndarray) -> np.ndarray:
        """For each query and group, the squared distance to the group's nearest row, roughly."""
        # [-2u, 1] times [v, ||v||^2] is the expansion but for ||u||^2, which can be added last.
        points, norms = self._points_and_norms(queries)
        extended = np.column_stack([-2 * points, np.ones_like(norms)])
        estimates: np.ndarray = np.empty((len(queries), self.n_groups), dtype=self.dtype)
        for groups in slices(self.n_groups, TILE_NUMBERS // len(queries)):
            lowest = extended @ self.layers[0, groups].T
            for rows in self.layers[1:, groups]:
                np.minimum(lowest, extended @ rows.T, out=lowest)
            np.add(lowest, norms[:, None], out=estimates[:, groups])
        return estimates

    def limits(self, queries: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """A row within the distance of its query has an estimate below this."""
        u, d = np.sqrt(self._points_and_norms(queries)[1]), distances / self.unit
        underflow = self.clip**-2.5  # more than is lost by rounding tiny numbers to 0
        return (d**2 + self.error * (u**2 + (u + d) ** 2) + underflow).astype(self.dtype)

    def rows_of(self, groups: np.ndarray) -> np.ndarray:
        """The row numbers in each query's groups. Those of the padding lie past the data."""
        return self.groups[groups].reshape(len(groups), -1)

    def span_of(self, is_chosen: np.ndarray) -> np.ndarray:
        """Where each query's chosen groups start, and where they stop, among the screen's rows."""
        first, after_last = is_chosen.argmax(axis=1), is_chosen[:, ::-1].argmax(axis=1)
        return self.group_size * np.array([first, self.n_groups - after_last])
