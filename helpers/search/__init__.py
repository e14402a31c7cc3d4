"""Exact nearest neighbours in little memory, on NumPy and threads. `steps` tells how."""

import numpy as np
from numpy.typing import ArrayLike

from helpers.language import _
from helpers.search.steps import Search
from helpers.search.threads import all_cores

MAX_MAGNITUDE = 1e300  # up to here, every distance fits in float64
MAX_FEATURES = 1_000_000  # up to here, the rounding bound in `Screen` holds


def nearest_neighbours(
    X_train: ArrayLike, X_query: ArrayLike, k: int
) -> tuple[np.ndarray, np.ndarray]:
    """The k training rows nearest to each query, by Euclidean distance.

    Returns `(distances, indices)`, each with one row for each query, nearest first. They are the
    neighbours that float64 brute force finds. Of rows that are equally distant, up to the rounding
    of a float64 matrix product, any may be chosen.
    """
    with all_cores() as pool:
        train, queries = _as_table(X_train, "X_train"), _as_table(X_query, "X_query")
        _check_sizes(train, queries, k)
        search = Search(train, queries, int(k), pool)
        search.run()
    return search.distances, search.indices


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
    if np.isfinite(np.vdot(table, table)):  # the quickest proof that all is well
        return table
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
