"""The memory budget of exercise 3, and how an answer is held to it."""

import time
from collections.abc import Callable
from typing import Any

from helpers.memory import MIB, peak_memory

# At 5,000 rows `pdist` needs 95 MiB, and even wasteful blocks of 256 rows need less than this.
MEMORY_BUDGET = 80 * MIB

_TRIAL_SCALE = 0.06
_SLOW_TRIAL_SECONDS = 0.01  # 278 times this at full size


def memory_needed(
    answer: Callable[..., Any], arguments_at: Callable[[float], tuple[Any, ...]]
) -> tuple[tuple[Any, ...], Any, float]:
    """Run the answer on `arguments_at(1)`. Return the arguments, the result and the peak bytes.

    Plain Python loops are a right method, but would take minutes at full size. So a slow
    answer is measured on a small trial, and charged as if its memory grew quadratically.
    """
    trial = arguments_at(_TRIAL_SCALE)
    seconds = []
    for _attempt in range(2):  # the first call may pay for imports
        start = time.perf_counter()
        result, peak = peak_memory(answer, *trial)
        seconds.append(time.perf_counter() - start)
    extrapolated = peak / _TRIAL_SCALE**2
    if min(seconds) > _SLOW_TRIAL_SECONDS and extrapolated <= MEMORY_BUDGET:
        return trial, result, extrapolated
    arguments = arguments_at(1)
    return arguments, *peak_memory(answer, *arguments)
