"""Measure how much memory one call needs."""

from collections.abc import Callable
from functools import singledispatch
from tracemalloc import get_traced_memory, is_tracing, reset_peak, start, stop
from typing import Any

MIB = 2**20


# A grader that keeps the function in another process registers its own way to ask.
@singledispatch
def peak_memory(function: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[Any, int]:
    """Call the function. Return its result and the most bytes it held at one moment.

    Python's and NumPy's allocations count. The arguments, which exist already, do not.
    """
    already_tracing = is_tracing()
    start()
    reset_peak()
    before = get_traced_memory()[0]
    try:
        result = function(*args, **kwargs)
        return result, max(get_traced_memory()[1] - before, 0)
    finally:
        if not already_tracing:
            stop()
