"""Measure time and this computer's RAM, and write the results for people."""

from collections.abc import Callable
from time import perf_counter
from typing import Any

import psutil

BYTE_UNITS = ("KiB", "MiB", "GiB", "TiB", "PiB", "EiB")
TIME_UNITS = (("h", 3600.0), ("min", 60.0), ("s", 1.0), ("ms", 1e-3), ("µs", 1e-6))


def total_ram() -> int:
    """This computer's physical memory in bytes. A container may be allowed less."""
    return int(psutil.virtual_memory().total)


def format_bytes(n: float) -> str:
    """A size in binary units with one decimal: `format_bytes(1536)` is "1.5 KiB"."""
    if not n >= 0:
        raise ValueError(f"A size is zero or more bytes, not {n}. Did an integer overflow?")
    if n < 1024:
        return f"{n:.0f} B"
    size = float(n)
    for unit in BYTE_UNITS:  # noqa: B007 (the last unit reached is the one shown)
        size /= 1024
        if round(size, 1) < 1024:
            break
    return f"{size:.1f} {unit}"


def format_seconds(seconds: float) -> str:
    """A duration in the largest unit that it fills: `format_seconds(0.25)` is "250 ms"."""
    if not seconds >= 0:
        raise ValueError(f"A duration is zero or more seconds, not {seconds}.")
    unit, length = next((pair for pair in TIME_UNITS if seconds >= pair[1]), TIME_UNITS[-1])
    count = seconds / length
    return f"{count:.1f} {unit}" if count < 10 else f"{count:.0f} {unit}"


def timed(function: Callable[..., Any], *args: Any, **kwargs: Any) -> tuple[Any, float]:
    """Call the function once. Return its result and the seconds it took."""
    start = perf_counter()
    result = function(*args, **kwargs)
    return result, perf_counter() - start


def best_time(function: Callable[..., Any], *args: Any, repeats: int = 3) -> float:
    """The shortest of a few runs, in seconds: other programs can only slow a run down."""
    if repeats < 1:
        raise ValueError(f"repeats must be at least 1, not {repeats}.")
    return min(timed(function, *args)[1] for _ in range(repeats))
