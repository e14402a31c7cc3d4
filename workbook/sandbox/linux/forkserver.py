"""A Python with the libraries loaded, which forks one process a submission.

It starts with a clean environment and never reads the course, so a fork inherits no secret.
"""

import gc
import importlib
import os
import shutil
import signal
import socket
from contextlib import suppress
from typing import Any

from workbook.sandbox.linux import confine
from workbook.sandbox.shell import StudentShell
from workbook.sandbox.student import serve


def main(orders: dict[str, Any]) -> None:
    control = socket.socket(fileno=orders["control"])
    children: set[int] = set()
    try:
        shell = StudentShell.create()
        _warm_up(orders)
        confine.shut_out(orders, orders["scratch"])
        gc.freeze()  # or each child's first collection would copy every page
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
    finally:
        for pid in children:
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
        shutil.rmtree(orders["scratch"], ignore_errors=True)


def _become_student(
    shell: StudentShell, orders: dict[str, Any], channel: list[int], scratch: str
) -> None:
    try:
        os.setsid()
        for descriptor in channel:
            os.set_inheritable(descriptor, False)
        os.dup2(1, 2)  # the server's own errors go to a log; a student's go nowhere
        confine.restrict(orders, scratch)
        serve(shell, channel[0], channel[1], scratch)
    finally:
        os._exit(0)


def _warm_up(orders: dict[str, Any]) -> None:
    """Pay once for the imports and first-call caches that nearly every submission needs."""
    import matplotlib.pyplot as plt
    from sklearn.datasets import make_moons
    from sklearn.metrics import pairwise_distances, roc_auc_score
    from sklearn.model_selection import train_test_split
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    importlib.import_module("helpers.check")
    if orders["confine"]:
        importlib.import_module("workbook.sandbox.linux.syscalls")
    X, y = make_moons(random_state=0)
    X, _, y, _ = train_test_split(X, y, stratify=y, random_state=0)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(X, y)
    roc_auc_score(y, model.predict_proba(X)[:, 1])
    model.score(X, y)
    pairwise_distances(X)
    plt.close(plt.figure())
