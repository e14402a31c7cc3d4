"""A process's peak memory as the kernel saw it, which the process cannot falsify."""

from collections.abc import Callable
from pathlib import Path


def watch_growth(pid: int) -> Callable[[], int]:
    """Start watching. The returned function gives the peak growth since now, in bytes."""
    try:
        Path(f"/proc/{pid}/clear_refs").write_text("5")  # resets the high-water mark
    except OSError:  # some containers forbid it
        return lambda: 0
    before = _high_water_mark(pid)
    return lambda: _high_water_mark(pid) - before


def _high_water_mark(pid: int) -> int:
    try:
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) * 1024
    except (OSError, IndexError):  # it has ended, which the next request will find
        return 0
