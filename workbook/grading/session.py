"""One student's notebook as a running program, which survives the loss of its process."""

import builtins
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from helpers.memory import MIB, peak_memory
from helpers.mistakes import Mistake
from workbook.sandbox.launcher import Launcher
from workbook.sandbox.process import Stopped, StudentProcess
from workbook.sandbox.statements import Depth
from workbook.sandbox.wire import decode, encode

_CELL_LIMITS_A_NOTEBOOK = 6  # after this many time limits' worth of cells, only definitions run
_ALLOCATOR_SLACK = 24 * MIB


class Refused(BaseException):
    """The call gave nothing that a test could look at."""

    def __init__(self, mistake: Mistake) -> None:
        self.mistake = mistake


@dataclass
class Step:
    """A cell that has been run, and how much of it can safely run again."""

    source: str
    depth: Depth | None


class Session:
    def __init__(self, launcher: Launcher, protected: Collection[str] = ()) -> None:
        self._launcher, self._protected = launcher, list(protected)
        self._process: StudentProcess | None = None
        self._seconds_left = launcher.sandbox.seconds * _CELL_LIMITS_A_NOTEBOOK
        self.steps: list[Step] = []
        self.last_error = ""

    def run(self, source: str, depth: Depth = Depth.EVERYTHING) -> dict[str, Any]:
        """Run a cell. If that costs the process, the cell's definitions are still kept."""
        step = Step(source, depth)
        try:
            return self._attempt(step, self._alive())
        except Stopped as stop:
            return {"outputs": [], "stopped": str(stop)}
        finally:
            self.steps.append(step)

    def call(self, name: str, args: Any, kwargs: Any, measure: bool) -> tuple[Any, int]:
        process = self._alive()
        request = {"call": name, "args": encode(args), "kwargs": encode(kwargs), "measure": measure}
        growth = _watch_growth(process.pid) if measure else int
        try:
            reply = process.ask(request)
        except Stopped:
            self.close()
            raise
        if "error" in reply:
            raise self._rebuilt(reply["error"])
        if "undefined" in reply:
            raise Refused(Mistake.NOT_DEFINED)
        try:
            value, peak = decode(reply["value"]), int(reply["peak"])
        except (KeyError, TypeError, ValueError, OverflowError, RecursionError):
            raise Refused(Mistake.WRONG_FORM) from None
        # The process reports its own peak. Believe it unless the kernel saw far more.
        seen = growth()
        return value, seen if seen > 2 * peak + _ALLOCATOR_SLACK else peak

    def close(self) -> None:
        if self._process:
            self._process.close()
            self._process = None

    def _alive(self) -> StudentProcess:
        """The process; after a loss, a new one that has caught up on the cells so far."""
        while self._process is None:
            self._process = process = StudentProcess(self._launcher)
            with suppress(Stopped):  # each loss leaves less to run, so this ends
                for step in self.steps:
                    if step.depth and self._process:
                        self._attempt(step, process)
        return self._process

    def _attempt(self, step: Step, process: StudentProcess) -> dict[str, Any]:
        if self._seconds_left <= 0:
            step.depth = Depth.CONSTANTS
        request = {"cell": step.source, "depth": step.depth, "protected": self._protected}
        began = time.monotonic()
        try:
            reply = process.ask(request)
        except Stopped:
            self._give_up_on(step)
            raise
        finally:
            self._seconds_left -= time.monotonic() - began
        if isinstance(error := reply.get("error"), dict) and error.get("kind") == "MemoryError":
            self._give_up_on(step)  # what it did allocate would starve the later cells
        return reply

    def _give_up_on(self, step: Step) -> None:
        step.depth = None if step.depth is Depth.CONSTANTS else Depth.CONSTANTS
        self.close()

    def _rebuilt(self, error: Any) -> Exception:
        """The student's error as the nearest builtin one, for the test to meet as usual."""
        described = error if isinstance(error, dict) else {}
        kind = builtin_error(described.get("kind"))
        self.last_error = kind.__name__
        if kind is MemoryError:
            self.close()
        text = str(described.get("text")).strip().removeprefix(f"{kind.__name__}: ")
        try:
            return kind(text) if issubclass(kind, Exception) else RuntimeError(text)
        except TypeError:  # a few builtin errors need more arguments
            return RuntimeError(text)


def builtin_error(name: Any) -> type[BaseException]:
    kind = getattr(builtins, name, None) if isinstance(name, str) else None
    return kind if isinstance(kind, type) and issubclass(kind, BaseException) else Exception


def _watch_growth(pid: int) -> Any:
    if sys.platform != "linux":
        return int
    from workbook.sandbox.linux.resident import watch_growth

    return watch_growth(pid)


@dataclass
class StandIn:
    """What a test gets in place of an answer: calls go to the student's process."""

    session: Session
    name: str

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self.session.call(self.name, args, kwargs, measure=False)[0]


@peak_memory.register
def _peak_memory_over_there(function: StandIn, *args: Any, **kwargs: Any) -> tuple[Any, int]:
    return function.session.call(function.name, args, kwargs, measure=True)
