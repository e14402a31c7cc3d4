"""The grader's handle on one student's process: ask it, watch its limits, end it."""

import os
import signal
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from enum import Enum
from itertools import count, islice
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, TypeVar

import psutil

from workbook.errors import GraderError
from workbook.sandbox import limits
from workbook.sandbox.launcher import Launcher
from workbook.sandbox.messages import Began, Ready, Reply, Request, receive, send

_POLL_SECONDS = 0.05
_POLLS_A_SURVEY = 4  # of memory, processes and files, which costs far more than reading the clock
_START_SECONDS = 300
_WALL_CLOCK_FACTOR = 12  # the last resort, where a sleeping process cannot be told from a busy one

Expected = TypeVar("Expected", bound=Reply)


class Why(Enum):
    TIME = "ran past {seconds:g} seconds"
    MEMORY = "ran out of memory"
    EXIT = "ended its own process"
    PROCESSES = "started too many processes or threads"
    DISK = "wrote too much to disk"


class Stopped(BaseException):
    """The process is gone. No `except Exception` in a test may swallow this."""

    def __init__(self, why: Why, seconds: float = 0) -> None:
        super().__init__(why.value.format(seconds=seconds))
        self.why = why


class StudentProcess:
    def __init__(self, launcher: Launcher, files: Mapping[str, bytes]) -> None:
        """`files` are laid out in its folder, by their relative paths."""
        self._sandbox = launcher.sandbox
        self.seconds = 0.0  # what the last request used
        self.statement: int | None = None  # the last one that the running cell announced
        self._requests: SimpleQueue[Request | None] = SimpleQueue()
        self._replies: SimpleQueue[object] = SimpleQueue()
        try:
            self._scratch = tempfile.TemporaryDirectory(dir=launcher.scratch_root)
            _lay_out(files, Path(self._scratch.name))
            streams = launcher.start(Path(self._scratch.name))
            self._talker = threading.Thread(target=self._talk, args=streams, daemon=True)
            self._talker.start()
            if not isinstance(ready := self._replies.get(timeout=_START_SECONDS), Ready):
                raise EOFError
            self.pid = ready.pid  # sent before any student's code has run
            self._process = psutil.Process(self.pid)
            self._idle_memory = self._process.memory_info().rss
        except (OSError, EOFError, Empty, psutil.Error):
            cause = launcher.last_words() or "it ended without a message"
            raise GraderError(f"A Python for students' code did not start: {cause}") from None

    def ask(self, request: Request, expected: type[Expected], seconds: float) -> Expected:
        """Send a request and wait for its reply, or raise `Stopped`.

        The clock runs while the process computes or sleeps, but not while it waits for a
        core, so that a busy machine costs nobody points.
        """
        self.seconds, self.statement = 0, None
        self._requests.put(request)
        began, asleep, cpu_before, has_ended = time.monotonic(), 0.0, None, False
        for poll in count(1):
            with suppress(Empty):
                if isinstance(reply := self._replies.get(timeout=_POLL_SECONDS), expected):
                    return reply
                break
            if has_ended:  # and its last words have had their time to arrive
                break
            try:
                has_ended = self._process.status() == psutil.STATUS_ZOMBIE
                cpu = sum(self._process.cpu_times()[:2])
                cpu_before = cpu if cpu_before is None else cpu_before
                asleep += _POLL_SECONDS * self._is_asleep()
                wall = 0 if psutil.LINUX else (time.monotonic() - began) / _WALL_CLOCK_FACTOR
                self.seconds = max(cpu - cpu_before + asleep, wall)
                if self.seconds > seconds:
                    raise Stopped(Why.TIME, self._sandbox.seconds)
                if poll % _POLLS_A_SURVEY == 0:
                    self._check_resources()
            except psutil.Error:
                has_ended = True
        raise Stopped(Why.EXIT)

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
        self._requests.put(None)
        self._talker.join(1)
        with suppress(OSError, RecursionError):
            self._scratch.cleanup()

    def _talk(self, to_it: IO[bytes], from_it: IO[bytes]) -> None:
        """On a thread: the other side may never read, or never finish its line."""
        with suppress(OSError, EOFError, ValueError, RecursionError), to_it, from_it:
            self._replies.put(receive(from_it))
            for request in iter(self._requests.get, None):
                send(to_it, request)
                while isinstance(reply := receive(from_it), Began):
                    self.statement = reply.statement
                self._replies.put(reply)
        self._replies.put(None)

    def _is_asleep(self) -> bool:
        """A process that waits for a thread of its own is as busy as that thread."""
        if self._process.status() == psutil.STATUS_RUNNING:
            return False
        for thread in self._process.threads() if psutil.LINUX else ():
            with suppress(psutil.Error):
                if psutil.Process(thread.id).status() == psutil.STATUS_RUNNING:
                    return False
        return True

    def _check_resources(self) -> None:
        family = self._family()
        if len(family) > limits.MAX_PROCESSES or self._process.num_threads() > limits.MAX_THREADS:
            raise Stopped(Why.PROCESSES)
        growth = 0
        for process in family:
            with suppress(psutil.Error):
                growth += max(process.memory_info().rss - self._idle_memory, 0)
        if growth > self._sandbox.memory_mib * 2**20:
            raise Stopped(Why.MEMORY)
        with suppress(OSError, RecursionError):
            files = list(islice(Path(self._scratch.name).rglob("*"), limits.MAX_SCRATCH_FILES + 1))
            if (
                len(files) > limits.MAX_SCRATCH_FILES
                or sum(file.lstat().st_size for file in files) > limits.MAX_SCRATCH_BYTES
            ):
                raise Stopped(Why.DISK)

    def _family(self) -> list[psutil.Process]:
        if not hasattr(os, "getpgid"):
            return [self._process, *self._process.children(recursive=True)]
        family = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getpgid(pid) == self.pid:
                    family.append(psutil.Process(pid))
        return family


def _lay_out(files: Mapping[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        path = (folder / name).resolve()
        if path.is_relative_to(folder.resolve()):
            with suppress(OSError):  # such as a name that is both a file and a folder
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
