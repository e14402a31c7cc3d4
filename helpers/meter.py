"""Run one call under limits on its time and memory, and read off what it used."""

import ctypes
import sys
import threading
import time
import traceback
import tracemalloc
from collections.abc import Callable
from dataclasses import dataclass
from functools import singledispatch
from types import FrameType
from typing import Any

import psutil

from helpers.memory import MIB

ALLOCATOR_SLACK = 24 * MIB  # resident memory also holds what was rounded up, or freed and kept
_POLL_SECONDS = 0.01


@dataclass
class Reading:
    result: Any  # None if the call was abandoned
    finished: bool
    peak: int  # bytes
    seconds: float  # of computing, so that a busy computer reads the same as an idle one


class Meter:
    """Measures an answer in this process."""

    seconds: float = 10  # what the assignments promise for one call

    def __init__(self, answer: Callable[..., Any]) -> None:
        self._answer = answer

    def read(
        self, arguments: tuple[Any, ...], *, traced: bool, seconds: float, ceiling: float
    ) -> Reading:
        """Call the answer, and abandon it once it is past `seconds` or `ceiling` bytes.

        A traced reading counts Python's and NumPy's allocations exactly, but can slow plain
        Python down fifteenfold. The other kind costs nothing: it is the rise in resident memory.
        """
        if not traced:
            _hand_back_freed_memory()
        already_tracing = tracemalloc.is_tracing()
        if traced:
            tracemalloc.start()
            tracemalloc.reset_peak()
        try:
            return _Watch(self._answer, traced).run(arguments, seconds, ceiling)
        finally:
            if traced and not already_tracing:
                tracemalloc.stop()

    def note_smaller_size(self) -> None:
        """The verdict rests on less than the full size. A grader tells a person so."""


# A grader that keeps the answer in another process registers its own meter.
@singledispatch
def meter_of(answer: Callable[..., Any]) -> Meter:
    return Meter(answer)


def _hand_back_freed_memory() -> None:
    """Or the call could fill what an earlier one freed, and its resident size would not rise."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


class _Abandoned(Exception):
    """An ordinary error, so that a pool of threads passes it on to the answer."""


class _Watch:
    """Looks at a running call from a second thread."""

    def __init__(self, answer: Callable[..., Any], traced: bool) -> None:
        self._answer, self._traced = answer, traced
        self._process, self._ended = psutil.Process(), threading.Event()
        self._older_threads = set(sys._current_frames())
        self._abandoned, self._peak = False, 0
        self._before = self._memory()
        self._began = time.process_time(), time.perf_counter()

    def run(self, arguments: tuple[Any, ...], seconds: float, ceiling: float) -> Reading:
        watcher = threading.Thread(target=self._watch, args=(seconds, ceiling), daemon=True)
        watcher.start()
        result = None
        try:
            try:
                result = self._call(arguments)
            finally:
                self._ended.set()
                watcher.join()
        except Exception:
            self._ended.set()
            if not self._abandoned:
                raise
        if self._abandoned:  # it may have caught the error and gone on
            return Reading(None, False, *self._look())
        return Reading(result, True, *self._look())

    def _call(self, arguments: tuple[Any, ...]) -> Any:
        return self._answer(*arguments)

    def _memory(self) -> int:
        if self._traced:
            return tracemalloc.get_traced_memory()[1]
        return int(self._process.memory_info().rss)

    def _look(self) -> tuple[int, float]:
        self._peak = max(self._peak, self._memory() - self._before)
        # Threads that compute side by side add up to more than the time that passed.
        cpu, wall = time.process_time() - self._began[0], time.perf_counter() - self._began[1]
        return self._peak, min(cpu, wall)

    def _watch(self, seconds: float, ceiling: float) -> None:
        while not self._ended.wait(_POLL_SECONDS):
            peak, taken = self._look()
            if peak > ceiling or taken > seconds:
                self._interrupt()

    def _interrupt(self) -> None:
        for thread, frame in sys._current_frames().items():
            if self._works_for_the_answer(thread, frame):
                self._abandoned = True
                ctypes.pythonapi.PyThreadState_SetAsyncExc(
                    ctypes.c_ulong(thread), ctypes.py_object(_Abandoned)
                )

    def _works_for_the_answer(self, thread: int, frame: FrameType) -> bool:
        stack = [caller for caller, _line in traceback.walk_stack(frame)]
        if any(caller.f_globals.get("__name__") == "importlib._bootstrap" for caller in stack):
            return False  # half an import would break that library for good
        if thread in self._older_threads:
            return any(caller.f_code is _Watch._call.__code__ for caller in stack)
        return any(caller.f_globals.get("__name__") == "__main__" for caller in stack)
