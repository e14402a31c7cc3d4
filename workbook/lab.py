"""Open JupyterLab: on a student's own copy of the workbook, or on Formgrader."""

import hashlib
import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from workbook.text import write_whole

_COPIED = ".copied.json"


def copy_for_student(files: dict[str, bytes], folder: Path) -> None:
    """Add what is missing, and update only files that are still exactly as they were copied."""
    record = folder / _COPIED
    copied = json.loads(record.read_bytes()) if record.exists() else {}
    for name, content in files.items():
        path = folder / name
        if not path.exists() or _digest(path.read_bytes()) == copied.get(name) != _digest(content):
            write_whole(path, content)
            copied[name] = _digest(content)
    write_whole(record, json.dumps(copied, indent=1))


def run_jupyterlab(folder: Path, page: str, extra: Sequence[str]) -> int:
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.default_url={page}"]
    as_root = hasattr(os, "geteuid") and os.geteuid() == 0  # usual in a container
    if as_root and not any("allow" in option and "root" in option for option in extra):
        command.append("--allow-root")
    os.chdir(folder)
    if os.name == "posix":
        sys.stdout.flush()
        os.execv(sys.executable, [*command, *extra])  # so that Ctrl+C is JupyterLab's alone
    return subprocess.call([*command, *extra])


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
