"""Start students' processes: forked from a warm server on Linux, or as a new Python anywhere."""

import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tempfile
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from jupyter_core.paths import jupyter_data_dir

import workbook
from workbook.course.layout import SETTINGS_FILE
from workbook.course.settings import Sandbox
from workbook.errors import WorkbookError

# Garbage collection is off until `warm_up` ends, since imports leave nothing to collect.
_BOOT = (
    "import gc, importlib, json, sys; gc.disable(); orders = json.loads(sys.argv.pop());"
    "sys.path[:] = orders['import_path']; importlib.import_module(orders['module']).main(orders)"
)


def confinement_obstacle() -> str | None:
    if sys.platform != "linux":
        return "confinement needs Linux"
    from workbook.sandbox.linux.confine import obstacle

    return obstacle()


class Launcher:
    def __init__(
        self, sandbox: Sandbox, hidden: Iterable[Path], preload: Iterable[str] = ()
    ) -> None:
        """`hidden` names what confined code must not read, even inside a library folder.

        The modules in `preload` are imported before any student's clock is running.
        """
        if sandbox.confine and (obstacle := confinement_obstacle()):
            raise WorkbookError(
                f"Students' code cannot be confined here ({obstacle}): grade on Linux 5.13 or "
                "newer, in WSL 2 or a Linux virtual machine, or let it run with all your rights "
                f"by passing --unconfined or setting confine = false in {SETTINGS_FILE}."
            )
        self.sandbox = sandbox
        self.forks = sandbox.fork and sys.platform == "linux"
        self.scratch_root = Path(tempfile.mkdtemp(prefix="workbook-"))
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  # lives as long as the launcher
        libraries = _library_folders()
        self._orders = {
            "confine": sandbox.confine,
            "memory_bytes": sandbox.memory_mib * 2**20,
            "hidden": [str(path) for path in hidden],
            "libraries": libraries,
            "preload": list(preload),
            "import_path": [*libraries, str(Path(workbook.__file__).parents[1])],
        }
        self._started: list[subprocess.Popen[bytes]] = []
        self._control = self._start_server() if self.forks else None
        self.close = weakref.finalize(self, _clean_up, self._control, self.scratch_root, self._log)

    def start(self, scratch: Path) -> tuple[IO[bytes], IO[bytes]]:
        """Start one student's process. Return the streams to it and from it."""
        their_input, requests = os.pipe()
        replies, their_output = os.pipe()
        try:
            if self._control:
                socket.send_fds(self._control, [os.fsencode(scratch)], [their_input, their_output])
            else:
                self._python("workbook.sandbox.student", scratch, their_input, their_output)
        finally:
            os.close(their_input)
            os.close(their_output)
        return os.fdopen(requests, "wb"), os.fdopen(replies, "rb")

    def last_words(self) -> str:
        """The last line of the error with which a Python failed to start."""
        self._log.seek(0)
        return self._log.read().decode(errors="replace").strip().rpartition("\n")[2]

    def _start_server(self) -> socket.socket:
        ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            nowhere = subprocess.DEVNULL
            module = "workbook.sandbox.linux.forkserver"
            self._python(module, self.scratch_root, nowhere, nowhere, theirs.fileno())
        return ours

    def _python(
        self, module: str, scratch: Path, stdin: int, stdout: int, control: int | None = None
    ) -> None:
        orders = {**self._orders, "module": module, "scratch": str(scratch), "control": control}
        process = subprocess.Popen(
            [sys.executable, "-P", "-c", _BOOT, json.dumps(orders)],
            stdin=stdin,
            stdout=stdout,
            stderr=self._log,
            cwd=scratch,
            env=_clean_environment(scratch),
            pass_fds=[] if control is None else [control],
            start_new_session=True,
        )
        self._started = [earlier for earlier in self._started if earlier.poll() is None] + [process]


def _clean_up(control: socket.socket | None, scratch_root: Path, log: IO[Any]) -> None:
    log.close()
    if control:
        control.close()  # the server then ends its children and removes their folders
    else:
        shutil.rmtree(scratch_root, ignore_errors=True)


def _library_folders() -> list[str]:
    """The import path without folders that are on it by chance, such as the current one."""
    homes = [Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix, "DLLs")]
    return [
        str(folder)
        for folder in dict.fromkeys(Path(entry) for entry in sys.path if entry)
        if folder.is_dir()
        and (any(map(folder.is_relative_to, homes)) or any(folder.glob("*.dist-info")))
    ]


def _clean_environment(home: Path) -> dict[str, str]:
    needed_to_start = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
    one_thread = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    programs = [Path(sys.executable).parent, Path(sys.prefix, "Library", "bin")]
    return {
        **{name: os.environ[name] for name in needed_to_start if name in os.environ},
        **dict.fromkeys(one_thread, "1"),
        **dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP"), str(home)),
        "PATH": os.pathsep.join([*map(str, programs), os.defpath]),
        # glibc keeps a freed block for the next one, instead of having the kernel zero it anew.
        "MALLOC_MMAP_THRESHOLD_": str(32 * 2**20),
        "MALLOC_TRIM_THRESHOLD_": str(128 * 2**20),
        "PYTHONUTF8": "1",
        "PYTHONHASHSEED": "0",
        "MPLBACKEND": "module://matplotlib_inline.backend_inline",
        # Kept between runs, since the font list takes seconds to build
        "MPLCONFIGDIR": str(Path(jupyter_data_dir(), "workbook-fonts")),
        "JOBLIB_MULTIPROCESSING": "0",
        "PIP_NO_INDEX": "1",
    }
