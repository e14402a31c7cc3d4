"""Which rows can be near a query at all, judged by one number a row."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from helpers.search.ranking import lengths


class Line:
    """The training rows in order along a slanted line, where no distance is longer than it was."""

    def __init__(self, train: np.ndarray) -> None:
        slant = np.sin(np.arange(1, train.shape[1] + 1) ** 2)
        self.direction = slant / np.linalg.norm(slant)
        places = train @ self.direction
        self.order = np.argsort(places)
        self.places = places[self.order]

    def spans(self, queries: np.ndarray, distances: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
        """Where in `order` the rows within the distance of each query start and stop."""
        rounding = (len(self.direction) + 4) * 2.0**-51 * (lengths(queries) + distances + 1e-300)
        places, reach = queries @ self.direction, distances + rounding
        return self.places.searchsorted(places - reach), self.places.searchsorted(places + reach)


def crowds(
    who: np.ndarray, start: np.ndarray, stop: np.ndarray
) -> Iterator[tuple[np.ndarray, slice]]:
    """Take the widest span, with all queries that share half of it, until none is left."""
    while len(who):
        widest = np.argmax(stop - start)
        shared = np.minimum(stop, stop[widest]) - np.maximum(start, start[widest])
        together = shared >= shared[widest] / 2
        yield who[together], slice(start[together].min(), stop[together].max())
        who, start, stop = who[~together], start[~together], stop[~together]
