"""Squared distances from a matrix product, and a bound on their error."""

import math

import numpy as np

from helpers.search.threads import TILE_NUMBERS, Threads

CLOSE = 1e-3  # the squared distance to a neighbour, over that to the centre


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
        some_queries: np.ndarray,
        k: int,
        dtype: type,
        pool: Threads,
    ) -> None:
        n, p = len(rows), train.shape[1]
        self.dtype, self.pool = dtype, pool
        # float64's e is 2^-53. Eight times that covers centring and ranking too, which share it.
        self.error = 4 * (p + 4) * (2.0**-24 if dtype is np.float32 else 2.0**-50)
        # Squares that differ by a smaller share are a tie. This exceeds float64's error for every
        # query that is not CLOSE, so a crowd of equally distant rows needs no second look.
        self.tie = 8 * (p + 4) * 2.0**-50 / CLOSE
        # Squares of up to this stay finite, and clipping can only bring two points closer.
        self.clip = 1e12 if dtype is np.float32 else 1e120

        # S is smallest around the data's middle. Any centre and unit give the right answer.
        samples = train[rows[sample(n, 32)]], some_queries
        self.centre = _middle(samples[0])
        self.unit = max(_middle(abs(some - self.centre).max(axis=1)) for some in samples) or 1.0

        # Choosing among groups costs n / size, ranking about k * size * (p + 10): balance the two.
        # This always leaves at least k groups.
        self.group_size = math.ceil(math.sqrt(n / (k * (p + 10))))
        self.n_groups = math.ceil(n / self.group_size)

        # Consecutive rows share a group, so near-duplicates do if they come along the line.
        padding = np.full(self.n_groups * self.group_size - n, len(train))
        self.groups = np.append(rows, padding).reshape(self.n_groups, -1)

        # Each layer holds one row of every group. As padding, the last row is there again.
        layered = np.where(self.groups < len(train), self.groups, rows[-1]).T.ravel()
        table = np.empty((len(layered), p + 1), dtype=dtype)

        def fill(part: slice) -> None:
            table[part, p] = self._round(train.take(layered[part], axis=0), table[part, :p])

        pool.share(fill, len(layered), TILE_NUMBERS // p, p)
        self.layers = table.reshape(self.group_size, self.n_groups, p + 1)

    def _round(self, rows: np.ndarray, out: np.ndarray) -> np.ndarray:
        """Put the rounded rows into `out`, and return their squared norms."""
        moved = rows - self.centre
        moved /= self.unit
        moved.clip(-self.clip, self.clip, out=out)
        return np.einsum("ij,ij->i", out, out)

    def norms(self, queries: np.ndarray) -> np.ndarray:
        return self._round(queries, np.empty(queries.shape))

    def estimates(self, queries: np.ndarray) -> np.ndarray:
        """For each query and group, the squared distance to the group's nearest row, roughly."""
        # [-2u, 1] times [v, ||v||^2] is the expansion but for ||u||^2, which can be added last.
        extended = np.ones((len(queries), queries.shape[1] + 1), dtype=self.dtype)
        norms = self._round(queries, extended[:, :-1])
        extended[:, :-1] *= -2
        estimates: np.ndarray = np.empty((len(queries), self.n_groups), dtype=self.dtype)

        def fill(groups: slice) -> None:
            lowest = extended @ self.layers[0, groups].T
            for rows in self.layers[1:, groups]:
                np.minimum(lowest, extended @ rows.T, out=lowest)
            np.add(lowest, norms[:, None], out=estimates[:, groups])

        cost = extended.size * self.group_size // 32  # products are that much quicker than passes
        self.pool.share(fill, self.n_groups, TILE_NUMBERS // len(queries), cost)
        return estimates

    def limits(self, queries: np.ndarray, distances: np.ndarray) -> np.ndarray:
        """A row within the distance of its query has an estimate below this."""
        u, d = np.sqrt(self.norms(queries)), distances / self.unit
        underflow = self.clip**-2.5  # more than is lost by rounding tiny numbers to 0
        return (d**2 + self.error * (u**2 + (u + d) ** 2) + underflow).astype(self.dtype)

    def rows_of(self, groups: np.ndarray) -> np.ndarray:
        """The row numbers in each query's groups. Those of the padding lie past the data."""
        return self.groups[groups].reshape(len(groups), -1)

    def span_of(self, is_chosen: np.ndarray) -> np.ndarray:
        """Where each query's chosen groups start, and where they stop, among the screen's rows."""
        first, after_last = is_chosen.argmax(axis=1), is_chosen[:, ::-1].argmax(axis=1)
        return self.group_size * np.array([first, self.n_groups - after_last])


def precision_for(train: np.ndarray, queries: np.ndarray, pool: Threads) -> type | None:
    """The quickest precision that will settle most queries, if any, by a rehearsal on a sample."""
    rows = sample(len(train), 256 + len(train) * min(len(queries), 1000) // 8000)
    queries = queries[sample(len(queries), 24)]
    screen = Screen(train, rows, queries, 1, np.float32, pool)
    squares = np.sort(screen.estimates(queries)).clip(min=0)
    nearest, second = squares[:, 0], squares[:, :2].max(axis=1)
    error = screen.limits(queries, screen.unit * np.sqrt(nearest)) - nearest
    if np.mean(error > np.minimum(nearest, second - nearest)) < 1 / 4:
        return np.float32
    return np.float64 if np.mean(nearest < CLOSE * screen.norms(queries)) < 1 / 4 else None


def sample(length: int, count: int) -> np.ndarray:
    """Steps of the golden ratio spread evenly, and fall in with no period of the data."""
    return np.unique((np.arange(count) * (5**0.5 - 1) / 2 % 1 * length).astype(np.intp))


def _middle(values: np.ndarray) -> np.ndarray:
    return np.sort(values, axis=0)[len(values) // 2]
