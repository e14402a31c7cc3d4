"""Work in slices that fit the cache, shared out among the cores."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import get_ident
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

CACHED_NUMBERS = 2**16  # float64 numbers worked on at a time
TILE_NUMBERS = 2**18  # in one call that makes a single pass, such as a matrix product
MAX_THREADS = 8  # each holds a block of estimates, so this caps the memory on a large computer
_QUIET: Any = {"over": "ignore", "under": "ignore"}  # the search allows for both


class Threads(ThreadPoolExecutor):
    def __init__(self, count: int) -> None:
        super().__init__(count, initializer=lambda: np.seterr(**_QUIET))
        self._count, self._owner = count, get_ident()

    def share(self, work: Callable[[slice], Any], length: int, most: int, cost: int) -> list[Any]:
        """Call `work` on slices of up to `most` items, each of which costs so many numbers."""
        is_brief = length * cost < TILE_NUMBERS  # waking a thread would take longer
        if is_brief or get_ident() != self._owner:  # or this is one thread's share already
            return list(map(work, slices(length, most)))
        return list(self.map(work, slices(length, min(most, -(-length // self._count)))))


@contextmanager
def all_cores() -> Iterator[Threads]:
    """Our threads keep the cores busy, so the matrix library must not add its own."""
    allowed = (library["num_threads"] for library in _blas().info())
    count = min(MAX_THREADS, os.cpu_count() or 1, *allowed)
    with _blas().limit(limits=1), np.errstate(**_QUIET), Threads(count) as pool:
        yield pool


def slices(length: int, step: int) -> list[slice]:
    step = max(step, 1)
    return [slice(start, min(start + step, length)) for start in range(0, length, step)]


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
