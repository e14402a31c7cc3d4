"""The student's side: answer requests to run a cell or to call a function.

This process never holds a test, so its code can neither read one nor switch one off.
"""

import importlib
import os
import sys
import tempfile
from typing import IO, Any

from helpers.memory import peak_memory
from workbook.sandbox.shell import StudentShell, describe
from workbook.sandbox.statements import Depth
from workbook.sandbox.wire import decode, encode, receive, send


def serve(shell: StudentShell, reading: int, writing: int, scratch: str) -> None:
    os.dup2(1, 2)  # until now errors went to the grader's log; a student's go nowhere
    os.chdir(scratch)
    os.environ.update(HOME=scratch, TMPDIR=scratch)
    tempfile.tempdir = scratch
    requests, replies = os.fdopen(reading, "rb"), os.fdopen(writing, "wb")
    own_pid = os.getpid()
    send(replies, {"pid": own_pid})
    while True:
        reply = _reply(shell, requests)
        if os.getpid() != own_pid:  # a copy that the student's code forked
            os._exit(0)
        send(replies, reply)


def _reply(shell: StudentShell, requests: IO[bytes]) -> dict[str, Any]:
    request = receive(requests)
    if "cell" not in request:
        return _call(shell, request)
    with shell.collecting() as outputs:
        error = shell.run_source(request["cell"], Depth(request["depth"]), request["protected"])
    return {"outputs": outputs.items, "error": None if error is None else describe(error)}


def _call(shell: StudentShell, request: dict[str, Any]) -> dict[str, Any]:
    """What the function prints is dropped: it could show a hidden input."""
    if request["call"] not in shell.user_ns:
        return {"undefined": True}
    function = shell.user_ns[request["call"]]
    args, kwargs = decode(request["args"]), decode(request["kwargs"])
    try:
        with shell.collecting():
            if request["measure"]:
                value, peak = peak_memory(function, *args, **kwargs)
            else:
                value, peak = function(*args, **kwargs), 0
    except BaseException as error:
        return {"error": describe(error)}
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    try:
        return {"value": encode(value), "peak": peak}
    except Exception:
        return {"not_plain": True}


def warm_up() -> None:
    """Pay for the usual imports and first calls before any student's clock is running."""
    from sklearn.datasets import make_moons
    from sklearn.metrics import pairwise_distances, roc_auc_score
    from sklearn.model_selection import train_test_split
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    importlib.import_module("helpers.check")
    X, y = make_moons(random_state=0)
    X, _, y, _ = train_test_split(X, y, stratify=y, random_state=0)
    model = make_pipeline(StandardScaler(), KNeighborsClassifier()).fit(X, y)
    roc_auc_score(y, model.predict_proba(X)[:, 1])
    model.score(X, y)
    pairwise_distances(X)


def main(orders: dict[str, Any]) -> None:
    """Serve one submission over standard input and output, in a Python started for it."""
    reading, writing = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1):
        os.dup2(nowhere, standard)
    shell = StudentShell.create()
    warm_up()
    if sys.platform == "linux":
        from workbook.sandbox.linux import confine

        confine.shut_out(orders)
        confine.restrict(orders, orders["scratch"])
    serve(shell, reading, writing, orders["scratch"])
