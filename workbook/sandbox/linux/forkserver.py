"""A Python with the libraries loaded, which forks one process a submission.

It starts with a clean environment and never reads the course, so a fork inherits no secret.
"""

import os
import shutil
import signal
import socket
import traceback
from contextlib import suppress
from typing import Any

import matplotlib.pyplot as plt

from workbook.sandbox.linux import confine
from workbook.sandbox.shell import StudentShell
from workbook.sandbox.student import serve, warm_up


def main(orders: dict[str, Any]) -> None:
    control = socket.socket(fileno=orders["control"])
    children: set[int] = set()
    try:
        shell = StudentShell.create()
        plt.close(plt.figure())
        warm_up(orders["preload"])
        confine.shut_out(orders)
        while True:
            scratch, channel, _flags, _sender = socket.recv_fds(control, 4096, 2)
            if not scratch:  # the grader has ended, perhaps by force
                return
            children -= {pid for pid in children if os.waitpid(pid, os.WNOHANG)[0]}
            if pid := os.fork():
                children.add(pid)
                for descriptor in channel:
                    os.close(descriptor)
            else:
                control.close()
                _become_student(shell, orders, channel, os.fsdecode(scratch))
    except Exception:
        traceback.print_exc()  # now, since the grader reads it as soon as the folder is gone
    finally:
        for pid in children:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
        shutil.rmtree(orders["scratch"], ignore_errors=True)
        os._exit(0)  # exit handlers would fail without the folder, and bury the real cause


def _become_student(
    shell: StudentShell, orders: dict[str, Any], channel: list[int], scratch: str
) -> None:
    try:
        os.setsid()
        for descriptor in channel:
            os.set_inheritable(descriptor, False)
        confine.restrict(orders, scratch)
        serve(shell, channel[0], channel[1], scratch)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)
