"""The student's side: answer requests to run a cell or to call a function.

This process never holds a test, so its code can neither read one nor switch one off.
"""

import gc
import importlib
import multiprocessing.context
import multiprocessing.pool
import os
import random
import sys
import tempfile
import threading
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from helpers.meter import Meter
from workbook.sandbox.messages import Began, Call, CallDone, Ready, Reply, RunCell, receive, send
from workbook.sandbox.shell import StudentShell, describe
from workbook.sandbox.values import decode, encode


def serve(shell: StudentShell, reading: int, writing: int, scratch: str) -> None:
    os.dup2(1, 2)  # until now errors went to the grader's log; a student's go nowhere
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    sys.path.append("")  # last, so that no file of the student's stands in for a library
    sys.dont_write_bytecode = True
    random.seed(0)  # an answer that draws numbers gets the same score on every run
    np.random.seed(0)  # noqa: NPY002
    requests, replies = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")
    own_pid = os.getpid()

    def reply(message: Reply) -> None:
        if os.getpid() != own_pid:  # a copy that the student's code forked
            os._exit(0)
        send(replies, message)

    reply(Ready(pid=own_pid))
    while True:
        request = receive(requests)
        if isinstance(request, RunCell):
            with shell.collecting() as outputs:
                done = shell.run_request(request, lambda number: reply(Began(statement=number)))
            done.outputs = outputs.items
            reply(done)
        elif isinstance(request, Call):
            reply(_call(shell, request))


def _call(shell: StudentShell, call: Call) -> CallDone:
    """What the function prints is dropped: it could show a hidden input."""
    if call.name not in shell.user_ns:
        return CallDone(defined=False)
    args, kwargs = decode(call.arguments)
    try:
        with shell.collecting():
            function = partial(shell.user_ns[call.name], **kwargs)
            if call.metering:
                reading = vars(Meter(function).read(args, **vars(call.metering)))
            else:
                reading = {"result": function(*args)}
    except BaseException as error:
        return CallDone(failure=describe(error))
    if (pyplot := sys.modules.get("matplotlib.pyplot")) and pyplot.get_fignums():
        pyplot.close("all")
    return CallDone(value=encode(reading.pop("result")), **reading)


class _ThreadsOnly(multiprocessing.context.SpawnContext):
    def Lock(self) -> Any:
        return threading.Lock()


def _let_thread_pools_start() -> None:
    """A `ThreadPool` asks for locks between processes, which confinement refuses."""

    def start(
        pool: Any, processes: Any = None, initializer: Any = None, initargs: Any = ()
    ) -> None:
        multiprocessing.pool.Pool.__init__(
            pool, processes, initializer, initargs, context=_ThreadsOnly()
        )

    multiprocessing.pool.ThreadPool.__init__ = start  # type: ignore[assignment]


def warm_up(modules: Iterable[str]) -> None:
    """Pay for the usual imports and first calls before any student's clock is running."""
    from sklearn.datasets import make_moons
    from sklearn.metrics import pairwise_distances, roc_auc_score
    from sklearn.model_selection import train_test_split
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    for module in modules:
        with suppress(Exception):  # the cell that imports it will say what is wrong
            importlib.import_module(module)
    _let_thread_pools_start()
    X, y = make_moons(random_state=0)
    X, _, y, _ = train_test_split(X, y, stratify=y, random_state=0)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(X, y)
    roc_auc_score(y, model.predict_proba(X)[:, 1])
    model.score(X, y)
    pairwise_distances(X)
    gc.freeze()  # or a fork's first collection would copy every page
    gc.enable()


def main(orders: dict[str, Any]) -> None:
    """Serve one submission over standard input and output, in a Python started for it."""
    reading, writing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1):
        os.dup2(nowhere, standard)
    shell = StudentShell.create()
    warm_up(orders["preload"])
    if sys.platform == "linux":
        from workbook.sandbox.linux import confine

        confine.shut_out(orders)
        confine.restrict(orders, orders["scratch"])
    serve(shell, reading, writing, orders["scratch"])
