"""The checks of the appendix: the parts of a fast search."""

import numpy as np
from scipy.spatial.distance import cdist

from helpers.language import _
from helpers.memory import peak_memory
from helpers.practice.core import Answer, NotYet, call, check, expect


@check
def cosine_table(answer: Answer) -> str:
    A, B = np.split(np.random.default_rng(0).normal(size=(7, 5)), [3])
    right = cdist(A, B, "cosine")
    expect(
        call(answer, A, B),
        right=right,
        slips={
            _("These are the cosines. The distance is 1 minus each."): 1 - right,
            _("The inner products still have to be divided by the lengths."): 1 - A @ B.T,
            _("That divides by the norm of a whole table. Each row has its own length."): (
                1 - A @ B.T / (np.linalg.norm(A) * np.linalg.norm(B))
            ),
            _("The lines and the columns have changed places."): right.T,
        },
        otherwise=_("The table is off. A row's distance to itself should be 0."),
    )
    return _("Divide each row by its length once, and only the matrix product is left.")


@check
def best_rows(answer: Answer) -> str:
    for tiles, k in (([[7, 4, 9, 6], [8, 2, 11], [10, 12, 3, 13, 5]], 3), ([[5], [9, 1, 8]], 2)):
        distances = np.concatenate(tiles)
        right = distances.argsort()[:k]
        within_tile = np.concatenate([np.arange(len(tile)) for tile in tiles])
        expect(
            call(answer, tiles, k),
            right=right,
            slips={
                _("These are the distances. Return the numbers of their rows."): distances[right],
                _("The numbering starts again in each tile. Count straight through."): (
                    within_tile[right]
                ),
                _("The rows are right, but the nearest should come first."): np.sort(right),
            },
            otherwise=_("The rows are off. Remember that the tiles differ in length."),
        )
    tiles = [list(range(300))] * 100
    if peak_memory(call, answer, tiles, 3)[1] > 8 * sum(map(len, tiles)):  # a number for each row
        raise NotYet(
            _("The rows are right, but all tiles are kept. Cut back to `k` after each one.")
        )
    return _("Do that for a whole block of queries at once, and you have the heart of the search.")
