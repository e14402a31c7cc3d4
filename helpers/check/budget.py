"""The memory budget of exercise 3, and how an answer is held to it.

Times only choose how an answer is measured. Each way leads to the same verdict, so a slow or a
busy computer changes nothing, up to the time that a call may take.
"""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from helpers.check.verdict import NotYet
from helpers.memory import MIB
from helpers.meter import ALLOCATOR_SLACK, Reading, meter_of
from helpers.mistakes import Mistake

# At 5,000 rows `pdist` needs 95 MiB, and even wasteful blocks of 256 rows need less than this.
MEMORY_BUDGET = 80 * MIB

# Shares of the full size. A quarter still spans several blocks of the usual sizes.
_TINY, _SMALL, _EIGHTH, _QUARTER = 1 / 64, 1 / 16, 1 / 8, 1 / 4
_GLIMPSE_SECONDS = 0.25
_FORECAST_MARGIN = 1.5

ArgumentsAt = Callable[[float], tuple[Any, ...]]


class Measured(NamedTuple):
    arguments: tuple[Any, ...]
    result: Any  # None if the answer was stopped for its memory
    peak: float  # bytes at full size


def memory_needed(answer: Callable[..., Any], arguments_at: ArgumentsAt) -> Measured:
    """Run the answer on `arguments_at(1)`, the full size.

    Plain Python loops are a right method, but can take minutes there. Their result then comes
    from a smaller size, and their peak is estimated.
    """
    trial = _Trial(answer, arguments_at)
    try:
        return trial.measure()
    except (_OverBudget, MemoryError):
        return Measured(arguments_at(1), None, max(trial.peak, MEMORY_BUDGET + 1))


class _OverBudget(Exception):
    """What is too much at any size is too much at full size."""


class _Trial:
    def __init__(self, answer: Callable[..., Any], arguments_at: ArgumentsAt) -> None:
        self._meter, self._arguments_at = meter_of(answer), arguments_at
        self._limit = self._meter.seconds
        self._finished: dict[float, Reading] = {}  # the untraced runs, by scale
        self._out_of_reach = math.inf  # the smallest scale that ran out of time
        self.peak: float = 0

    def measure(self) -> Measured:
        self._warm_up()
        small = self._run(_SMALL, traced=True, seconds=self._limit / 4)
        traced_forecast = small.seconds / _SMALL**2
        is_frugal = small.finished and small.peak / _SMALL**2 <= MEMORY_BUDGET

        # Tracing is exact, so it comes first. Where it is slow, it gets a glimpse of the start.
        if not is_frugal:
            is_quick = traced_forecast < self._limit / 4
            seconds = self._limit / 2 if is_quick else _GLIMPSE_SECONDS
            if (glimpse := self._run(1, traced=True, seconds=seconds)).finished:
                return Measured(self._arguments_at(1), glimpse.result, self.peak)
        creeps_up = not is_frugal and self.peak < 4 * small.peak  # no block was set aside at once

        if traced_forecast <= self._limit:
            self._run_untraced(1, traced_forecast)
        else:
            self._climb()
        if 1 not in self._finished:
            self._judge_smaller(small if creeps_up and small.finished else None)
        largest = max(self._finished)
        return Measured(self._arguments_at(largest), self._finished[largest].result, self.peak)

    def _arguments(self, scale: float) -> tuple[Any, ...]:
        """Stored by columns, a narrow table takes the same memory and far less of NumPy's time."""
        given = self._arguments_at(scale)
        return tuple(np.asfortranarray(a) if isinstance(a, np.ndarray) else a for a in given)

    def _warm_up(self) -> None:
        """Pay for imports and first calls, whose memory is not the method's."""
        arguments = self._arguments(_TINY)
        reading = self._meter.read(arguments, traced=False, seconds=self._limit, ceiling=math.inf)
        if not reading.finished:
            raise NotYet(Mistake.TOO_SLOW)
        self._finished[_TINY] = reading

    def _run(self, scale: float, traced: bool, seconds: float) -> Reading:
        slack = 0 if traced else ALLOCATOR_SLACK
        reading = self._meter.read(
            self._arguments(scale), traced=traced, seconds=seconds, ceiling=MEMORY_BUDGET + slack
        )
        self._count(reading.peak - slack)
        return reading

    def _run_untraced(self, scale: float, forecast: float) -> None:
        if (reading := self._run(scale, traced=False, seconds=self._limit)).finished:
            self._finished[scale] = reading
        elif forecast < self._limit / 10:  # slowness does not explain this
            raise NotYet(Mistake.TOO_SLOW)
        else:
            self._out_of_reach = scale

    def _count(self, peak: float) -> None:
        self.peak = max(self.peak, peak)
        if self.peak > MEMORY_BUDGET:
            raise _OverBudget

    def _forecast(self, scale: float) -> float:
        """Seconds at this scale, at the growth between the two largest runs so far."""
        *smaller, last = sorted(self._finished)
        seconds, exponent = self._finished[last].seconds, 2.0
        if smaller and seconds and (earlier := self._finished[smaller[-1]].seconds):
            exponent = min(max(math.log(seconds / earlier, last / smaller[-1]), 1), 2)
        return float(seconds * (scale / last) ** exponent)

    def _try_larger(self, scale: float, margin: float) -> None:
        forecast = self._forecast(scale)
        if max(self._finished) < scale < self._out_of_reach and forecast <= self._limit * margin:
            self._run_untraced(scale, forecast)

    def _climb(self) -> None:
        """Work up to the full size, unless it is clearly out of reach."""
        self._try_larger(_SMALL, math.inf)  # imports may have spoilt the only forecast so far
        if self._forecast(1) > self._limit / _FORECAST_MARGIN:
            self._try_larger(_QUARTER, 1)
        self._try_larger(1, _FORECAST_MARGIN)

    def _judge_smaller(self, creeping: Reading | None) -> None:
        """Get a result from several blocks, and estimate the peak at full size.

        Memory for blocks grows with the number of rows, and for a whole table with its square.
        """
        for scale in (_SMALL, _QUARTER, _EIGHTH):
            self._try_larger(scale, 1)
        if quarter := self._finished.get(_QUARTER):
            self._count(quarter.peak / _QUARTER - 2 * ALLOCATOR_SLACK)
        self._meter.note_smaller_size()
        if creeping:
            larger = self._run(_EIGHTH, traced=True, seconds=self._limit)
            is_square = larger.peak > 3.6 * creeping.peak
            self._count(larger.peak / _EIGHTH ** (2 if is_square else 1))
