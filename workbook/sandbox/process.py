"""The grader's handle on one student's process: ask it, watch its limits, end it."""

import os
import signal
import tempfile
import threading
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

import psutil

from helpers.mistakes import Mistake
from workbook.errors import GraderError
from workbook.sandbox import limits
from workbook.sandbox.launcher import Launcher
from workbook.sandbox.wire import receive, send

_POLL_SECONDS = 0.05
_START_SECONDS = 300
_WALL_CLOCK_FACTOR = 12  # the last resort, where a sleeping process cannot be told from a busy one


class Stopped(BaseException):
    """The process is gone. No `except Exception` in a test may swallow this."""

    def __init__(self, mistake: Mistake, reason: str) -> None:
        super().__init__(reason)
        self.mistake = mistake


class StudentProcess:
    def __init__(self, launcher: Launcher) -> None:
        self._sandbox = launcher.sandbox
        try:
            self._scratch = tempfile.TemporaryDirectory(dir=launcher.scratch_root)
            self._requests, self._replies = launcher.start(Path(self._scratch.name))
            exchange, replies = self._exchange(None)
            exchange.join(_START_SECONDS)
            self.pid: int = replies[0]["pid"]  # sent before any student's code has run
            self._process = psutil.Process(self.pid)
            self._idle_memory = self._process.memory_info().rss
        except (OSError, IndexError, psutil.Error):
            cause = launcher.last_words() or "it ended without a message"
            raise GraderError(f"A Python for students' code did not start: {cause}") from None
        self._busy: threading.Thread | None = None

    def ask(self, request: dict[str, Any]) -> dict[str, Any]:
        """Send a request and wait for its reply, or raise `Stopped`.

        The clock runs while the process computes or sleeps, but not while it waits for a
        core, so that a busy machine costs nobody points.
        """
        self._busy, replies = self._exchange(request)
        began, asleep, cpu_before = time.monotonic(), 0.0, None
        while True:
            self._busy.join(_POLL_SECONDS)
            if replies:
                return replies[0]
            try:
                if not self._busy.is_alive() or self._process.status() == psutil.STATUS_ZOMBIE:
                    self._busy.join(_POLL_SECONDS)
                    if replies:
                        return replies[0]
                    raise psutil.NoSuchProcess(self.pid)
                cpu = sum(self._process.cpu_times()[:2])
                cpu_before = cpu if cpu_before is None else cpu_before
                asleep += _POLL_SECONDS * (self._process.status() != psutil.STATUS_RUNNING)
                wall = (time.monotonic() - began) / _WALL_CLOCK_FACTOR
                if max(cpu - cpu_before + asleep, wall) > self._sandbox.seconds:
                    raise Stopped(Mistake.TOO_SLOW, f"ran past {self._sandbox.seconds:g} seconds")
                self._check_resources()
            except psutil.Error:
                raise Stopped(Mistake.PROCESS_LOST, "ended its own process") from None

    def close(self) -> None:
        with suppress(psutil.Error):
            # Confined children cannot leave the group; others are found as descendants.
            strays = [] if self._sandbox.confine else self._process.children(recursive=True)
            for process in [*strays, self._process]:
                with suppress(psutil.Error):
                    process.kill()
        if hasattr(os, "killpg"):
            with suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        if self._busy:
            self._busy.join(1)
        if not (self._busy and self._busy.is_alive()):
            for stream in (self._requests, self._replies):
                with suppress(OSError):
                    stream.close()
        with suppress(OSError, RecursionError):
            self._scratch.cleanup()

    def _exchange(
        self, request: dict[str, Any] | None
    ) -> tuple[threading.Thread, list[dict[str, Any]]]:
        """Talk on a thread: the other side may never read, or never finish its line."""
        replies: list[dict[str, Any]] = []

        def talk() -> None:
            with suppress(OSError, EOFError, ValueError, TypeError, RecursionError):
                if request is not None:
                    send(self._requests, request)
                replies.append(receive(self._replies))

        thread = threading.Thread(target=talk, daemon=True)
        thread.start()
        return thread, replies

    def _check_resources(self) -> None:
        family = self._family()
        if len(family) > limits.MAX_PROCESSES or self._process.num_threads() > limits.MAX_THREADS:
            raise Stopped(Mistake.PROCESS_LOST, "started too many processes or threads")
        growth = 0
        for process in family:
            with suppress(psutil.Error):
                growth += max(process.memory_info().rss - self._idle_memory, 0)
        if growth > self._sandbox.memory_mib * 2**20:
            raise Stopped(Mistake.FULL_MATRIX, "ran out of memory")
        with suppress(OSError, RecursionError):
            files = list(islice(Path(self._scratch.name).rglob("*"), limits.MAX_SCRATCH_FILES + 1))
            if (
                len(files) > limits.MAX_SCRATCH_FILES
                or sum(file.lstat().st_size for file in files) > limits.MAX_SCRATCH_BYTES
            ):
                raise Stopped(Mistake.PROCESS_LOST, "wrote too much to disk")

    def _family(self) -> list[psutil.Process]:
        if not hasattr(os, "getpgid"):
            return [self._process, *self._process.children(recursive=True)]
        family = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == self.pid:
                    family.append(psutil.Process(pid))
        return family
