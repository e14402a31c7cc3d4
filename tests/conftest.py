"""Real courses and graders. The costly ones are made once."""

import json
import os
import shutil
from contextlib import closing

import pytest
from browser import chromium, page_in
from click.testing import CliRunner
from downloads import grade_class
from quicker import cold_graders, warm_graders  # noqa: F401
from support import reopened, run

from workbook.cli import workbook
from workbook.commands.init import init
from workbook.grading.grader import Grader

# In one process, since importing nbgrader takes longer than most of its commands
DRIVER = """
import json, os, sys
from jupyter_core.application import NoStart
from nbgrader.apps import NbGraderApp
for folder, *arguments in json.loads(sys.argv[1]):
    os.chdir(folder)
    app = NbGraderApp.instance()
    try:
        app.initialize(arguments)
        app.start()
    except NoStart:  # how a subcommand ends
        pass
    except SystemExit as stop:
        print("exit", stop.code, "from", arguments[0])
    app.reset()
"""


@pytest.fixture
def nbgrader(tmp_path):
    (tmp_path / "driver.py").write_text(DRIVER)

    def commands(*steps):
        listed = json.dumps([[str(word) for word in step] for step in steps])
        return run(tmp_path, "driver", listed, JUPYTER_DATA_DIR=str(tmp_path / "data"))

    return commands


@pytest.fixture
def command(monkeypatch):
    """Runs `workbook` in this process, and returns what it printed."""

    def invoke(folder, *arguments, succeeds=True):
        monkeypatch.chdir(folder)
        result = CliRunner().invoke(workbook, list(map(str, arguments)), catch_exceptions=False)
        assert (result.exit_code == 0) == succeeds, result.output
        return result.output

    return invoke


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def page(browser):
    with page_in(browser) as tab:
        yield tab


@pytest.fixture(scope="session")
def fresh_assignment(tmp_path_factory):
    """A new course with an empty gradebook. Tests that write take a copy."""
    init(root := tmp_path_factory.mktemp("fresh") / "course")
    return reopened(root)


@pytest.fixture(scope="session")
def copy_course(fresh_assignment, tmp_path_factory):
    def copy(original=fresh_assignment):
        root = tmp_path_factory.mktemp("course") / (
            "kNN %20 course?" if os.name == "posix" else "kNN %20 course"
        )
        shutil.copytree(original.root, root, symlinks=True)
        return reopened(root)

    return copy


@pytest.fixture
def assignment(copy_course):
    return copy_course()


@pytest.fixture(scope="session")
def master(fresh_assignment):
    return fresh_assignment.master


@pytest.fixture(scope="session")
def grader(fresh_assignment):
    with closing(Grader(fresh_assignment)) as grader:
        yield grader


@pytest.fixture(scope="session")
def impatient_grader(fresh_assignment):
    """With low limits, for code that is meant to hit them."""
    with closing(Grader(fresh_assignment.with_sandbox(seconds=1.5, memory_mib=512))) as grader:
        yield grader


@pytest.fixture(scope="session")
def graded_class(copy_course):
    return grade_class(copy_course())


@pytest.fixture
def classroom(copy_course, graded_class):
    """A course in which a small Moodle download has been graded, and partly marked."""
    return copy_course(graded_class)
