"""One student's notebook as a running program, which survives the loss of its process."""

import sys
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from helpers.meter import ALLOCATOR_SLACK, Reading
from helpers.mistakes import Mistake
from workbook.grading.obstacles import Obstacle, Obstacles, builtin_error, stopped_cell
from workbook.sandbox.launcher import Launcher
from workbook.sandbox.messages import Call, CallDone, CellDone, Failure, Metering, RunCell
from workbook.sandbox.process import Stopped, StudentProcess, Why
from workbook.sandbox.statements import Depth
from workbook.sandbox.values import decode, encode

_CELL_LIMITS_A_NOTEBOOK = 6  # after this many time limits' worth of cells, only definitions run


class Refused(BaseException):
    """The call gave nothing that a test could look at."""

    def __init__(self, mistake: Mistake, name: str) -> None:
        self.mistake, self.name = mistake, name


@dataclass
class Step:
    """A cell that has been run, and how much of it can safely run again."""

    source: str
    depth: Depth | None
    cut: int | None = None  # the statement at which it was stopped
    obstacle: Obstacle | None = None

    def give_up(self, why: str, statement: int | None = None) -> None:
        """Each time less is left: what came before the statement, then constants, then nothing."""
        self.obstacle = self.obstacle or stopped_cell(why)
        if self.depth is Depth.CONSTANTS:
            self.depth = None
        elif statement is None or self.cut is not None:
            self.depth = Depth.CONSTANTS
        else:
            self.cut = statement


class Session:
    def __init__(
        self, launcher: Launcher, protected: Collection[str], files: Mapping[str, bytes]
    ) -> None:
        self._launcher, self._protected, self._files = launcher, list(protected), files
        self._process: StudentProcess | None = None
        self.seconds = launcher.sandbox.seconds
        # Catching up after a loss has its own budget, so no cell is charged twice.
        self._left = dict.fromkeys(
            ("first runs", "replays"), self.seconds * _CELL_LIMITS_A_NOTEBOOK
        )
        self.steps: list[Step] = []
        self.obstacles = Obstacles()

    def run(self, step: Step) -> CellDone | Stopped:
        """Run a cell. If that costs the process, the cell's definitions are still kept."""
        try:
            return self._attempt(step, self._alive(), "first runs")
        except Stopped as stop:
            return stop
        finally:
            self.steps.append(step)

    def call(self, name: str, args: Any, kwargs: Any, metering: Metering | None = None) -> Reading:
        process = self._alive()
        request = Call(name=name, arguments=encode((args, kwargs)), metering=metering)
        growth = _watch_growth(process.pid) if metering else int
        try:
            # A meter ends the call itself, so this limit is only for code that resists it.
            done = process.ask(
                request, CallDone, self.seconds + (metering.seconds if metering else 0)
            )
        except Stopped:
            self.close()
            raise
        if done.failure:
            raise self._rebuilt(done.failure)
        if not done.defined:
            raise Refused(Mistake.NOT_DEFINED, name)
        try:
            value = decode(done.value)
        except Exception:  # whatever NumPy or pandas make of a forged reply
            raise Refused(Mistake.WRONG_FORM, name) from None
        # The process reports its own peak. Believe it unless the kernel saw far more.
        seen = growth()
        peak = seen if seen > 2 * done.peak + ALLOCATOR_SLACK else done.peak
        return Reading(value, done.finished, peak, done.seconds)

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _alive(self) -> StudentProcess:
        """The process; after a loss, a new one that has caught up on the cells so far."""
        while self._process is None:
            self._process = process = StudentProcess(self._launcher, self._files)
            with suppress(Stopped):  # each loss leaves less to run, so this ends
                for step in self.steps:
                    if step.depth and self._process:
                        self._attempt(step, process, "replays")
        return self._process

    def _attempt(self, step: Step, process: StudentProcess, budget: str) -> CellDone:
        if self._left[budget] <= 0 and step.depth is not Depth.CONSTANTS:
            step.give_up("came after the notebook's time was used up")
        depth = step.depth or Depth.CONSTANTS
        request = RunCell(source=step.source, depth=depth, cut=step.cut, protected=self._protected)
        try:
            done = process.ask(request, CellDone, self.seconds)
        except Stopped as stop:
            # What a cell allocated before it ran out of memory would starve the later cells.
            step.give_up(str(stop), None if stop.why is Why.MEMORY else process.statement)
            self.close()
            raise
        finally:
            self._left[budget] -= process.seconds
        if done.failure and done.failure.builtin == "MemoryError":
            step.give_up(Why.MEMORY.value)
            self.close()
        self.obstacles.record(step.source, done, step.obstacle)
        return done

    def _rebuilt(self, failure: Failure) -> Exception:
        """The student's error as the nearest builtin one, for the test to meet as usual."""
        kind = builtin_error(failure.builtin)
        if kind is MemoryError:
            self.close()
        text = failure.text.strip().removeprefix(f"{kind.__name__}: ")
        error: Exception = RuntimeError(text)
        with suppress(TypeError):  # a few builtin errors need more arguments
            error = kind(text) if issubclass(kind, Exception) else error
        vars(error).update(failure=failure, came_through=failure.came_through)
        return error


def failure_behind(error: BaseException) -> Failure | None:
    """The student's own error, if that is what ended a test."""
    return getattr(error, "failure", None) or getattr(error.__cause__, "failure", None)


def _watch_growth(pid: int) -> Callable[[], int]:
    if sys.platform != "linux":
        return int
    from workbook.sandbox.linux.resident import watch_growth

    return watch_growth(pid)
