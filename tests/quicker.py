"""What the suite does once and not in every test. Commands in other processes do it all anew."""

import os
from contextlib import ExitStack
from copy import copy
from functools import cache
from pathlib import Path

import pytest
from nbgrader import api

from workbook.grading import grader
from workbook.sandbox.launcher import Launcher

# For every process that a test starts. The suite's other workers have the other cores.
os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
os.environ["PYTHONPATH"] = os.pathsep.join(
    filter(None, [str(Path(__file__).with_name("startup")), os.environ.get("PYTHONPATH")])
)
api.get_alembic_version = cache(api.get_alembic_version)  # a new Python for each new gradebook
_prove_itself = grader.Grader.prove_itself


@pytest.fixture(scope="session", autouse=True)
def warm_graders():
    """Graders with the same settings share a server, and prove the same rules only once."""
    servers, proven = {}, set()

    def launcher(sandbox, hidden, preload):
        if (key := repr((sandbox, preload))) not in servers:
            servers[key] = Launcher(sandbox, hidden, preload)
            stack.callback(servers[key].close)
        borrowed = copy(servers[key])
        borrowed.close = lambda: None
        return borrowed

    def prove_itself(self):
        if self._rules not in proven:
            _prove_itself(self)
            proven.add(self._rules)

    with ExitStack() as stack, pytest.MonkeyPatch.context() as patch:
        patch.setattr(grader, "Launcher", launcher)
        patch.setattr(grader.Grader, "prove_itself", prove_itself)
        yield


@pytest.fixture
def cold_graders(monkeypatch):
    """For tests of the start itself."""
    monkeypatch.setattr(grader, "Launcher", Launcher)
    monkeypatch.setattr(grader.Grader, "prove_itself", _prove_itself)
