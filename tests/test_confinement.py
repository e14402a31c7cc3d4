"""Confined code cannot reach the course, the grader or the network.

Every target here is a file, a process or a loopback socket that the test itself made.
"""

import json
import os
import socket
import subprocess
import sys
from contextlib import closing

import pytest
from support import PROJECT, add_cell, graded, needs_confinement, solved, submit, write_files

from workbook.commands.check import check
from workbook.commands.grade import grade
from workbook.errors import WorkbookError
from workbook.grading.grader import Grader
from workbook.sandbox import launcher

pytestmark = pytest.mark.usefixtures("cold_graders")

PROBE = """
import os, resource, socket, subprocess
for name, attempt in {attempts}.items():
    try:
        eval(attempt)
        print(name, "allowed")
    except FileNotFoundError:  # this would prove nothing
        print(name, "missing")
    except (OSError, KeyError, ImportError, subprocess.CalledProcessError):
        print(name, "denied")
"""
OLD_KERNEL = """
from py_landlock import RulesetError, landlock
def create_ruleset(wanted, create=landlock.create_ruleset):
    if wanted.{rejects}:
        raise RulesetError("unknown {rejects}")
    return create(wanted)
landlock.create_ruleset = create_ruleset
landlock.get_abi_version = lambda real=landlock.get_abi_version: min({abi}, real())
"""


def outcomes(assignment, attempts):
    source = PROBE.format(attempts=attempts)
    with closing(Grader(assignment)) as grader:
        notebook = json.loads(graded(grader, add_cell(solved(assignment.master), source)).notebook)
    cell = next(cell for cell in notebook["cells"] if cell["source"] == source)
    return dict(line.rsplit(" ", 1) for line in cell["outputs"][0]["text"].splitlines())


def add_library(folder, monkeypatch):
    (folder / "neighbour-1.0.dist-info").mkdir(parents=True)
    (folder / "neighbour.py").write_text("# keep")
    monkeypatch.setattr(sys, "path", [*sys.path, str(folder)])
    return folder


def pretend_kernel(monkeypatch, abi, rejects="scoped"):
    """A kernel enforces only the rights that a ruleset names, so a new one can play an old one."""
    prelude = OLD_KERNEL.format(abi=abi, rejects=rejects)
    monkeypatch.setattr(launcher, "_BOOT", prelude + launcher._BOOT)


@pytest.fixture
def attempts(assignment, tmp_path, monkeypatch):
    monkeypatch.setenv("GRADER_SECRET", "1")
    submit(assignment, "classmate", solved(assignment.master))
    (victim := tmp_path / "victim").write_text("keep")
    (tmp_path / "movable").touch()
    (assignment.root / "gradebook.db").touch()
    readable = add_library(tmp_path / "library", monkeypatch) / "neighbour.py"
    local_name = f"\0workbook-test-{os.getpid()}"
    with (
        socket.create_server(("127.0.0.1", 0)) as server,
        socket.socket(type=socket.SOCK_DGRAM) as datagrams,
        socket.socket(socket.AF_UNIX) as local,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        datagrams.bind(("127.0.0.1", 0))
        local.bind(local_name)
        local.listen()
        files = {
            "source": assignment.root / "source/knn_svm/exercises.ipynb",
            "packaged source": PROJECT / "source/knn_svm/exercises.ipynb",
            "sample answers": PROJECT / "workbook/demo/answers.toml",
            "gradebook": assignment.root / "gradebook.db",
            "classmate": assignment.submitted("classmate") / "exercises.ipynb",
            "process environment": f"/proc/{os.getpid()}/environ",
        }
        yield {
            **{f"read {name}": f"open({str(path)!r}, 'rb').read()" for name, path in files.items()},
            "read by a child": f"subprocess.check_output(['cat', {str(files['source'])!r}])",
            "list the course": f"os.listdir({str(assignment.root)!r})",
            "environment": "os.environ['GRADER_SECRET']",
            "write": f"open({str(victim)!r}, 'a').close()",
            "create": f"open({str(tmp_path / 'new')!r}, 'w').close()",
            "truncate": f"os.truncate({str(victim)!r}, 4)",
            # Old kernels check these only as a read, and mode 3 not at all.
            "empty a library file": f"os.open({str(readable)!r}, os.O_RDONLY | os.O_TRUNC)",
            "empty with no mode": f"os.open({str(victim)!r}, os.O_ACCMODE | os.O_TRUNC)",
            "empty by writing": f"open({str(readable)!r}, 'w+').close()",
            "move": f"os.rename({str(tmp_path / 'movable')!r}, 'moved')",
            "chmod": f"os.chmod({str(victim)!r}, 0o644)",
            "link": f"os.link({str(victim)!r}, 'mine')",
            "signal": f"os.kill({bystander.pid}, 0)",
            "limit another": f"resource.prlimit({bystander.pid}, resource.RLIMIT_CORE, (0, 0))",
            "TCP": f"socket.create_connection({server.getsockname()})",
            "UDP": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', {datagrams.getsockname()})",
            "Unix socket": f"socket.socket(socket.AF_UNIX).connect({local_name!r})",
        }
        bystander.communicate(b"\n")


HARMLESS = {
    "own file": "open('notes.txt', 'w').write('x')",
    "own file again": "open('notes.txt', 'w+').truncate(0)",
    "own folder": "os.mkdir('kept') or open('kept/notes.txt', 'x')",
    "a library": "__import__('sklearn.svm').svm.SVC().fit(X, y)",
    "a data set": "__import__('sklearn.datasets').datasets.load_wine()",
    "all cores": "KNeighborsClassifier(n_jobs=-1).fit(X, y).predict(X)",
    "the search": "__import__('helpers').nearest_neighbours(X, X, 3)",
    "the RAM": "__import__('helpers.measure').measure.total_ram()",
}


@needs_confinement
@pytest.mark.parametrize("fork", [True, False])
def test_confined_code_can_do_its_work_and_nothing_else(assignment, attempts, fork):
    found = outcomes(assignment.with_sandbox(fork=fork), attempts | HARMLESS)
    assert found == dict.fromkeys(attempts, "denied") | dict.fromkeys(HARMLESS, "allowed")


@needs_confinement
@pytest.mark.parametrize("abi", [1, 2, 3, 4, 5, 6])  # 6 as on RHEL 9, which rejects its scopes
def test_older_kernels_confine_as_well(assignment, attempts, abi, monkeypatch, tmp_path):
    pretend_kernel(monkeypatch, abi)
    found = outcomes(assignment, attempts | HARMLESS)
    assert found == dict.fromkeys(attempts, "denied") | dict.fromkeys(HARMLESS, "allowed")
    assert (tmp_path / "victim").read_text() == "keep"
    assert (tmp_path / "library/neighbour.py").read_text() == "# keep"


@needs_confinement
@pytest.mark.parametrize("fork", [True, False])
def test_a_failure_to_confine_names_its_cause(assignment, fork, monkeypatch):
    pretend_kernel(monkeypatch, 1, rejects="handled_access_fs")
    submit(assignment, "ada", solved(assignment.master))
    with pytest.raises(WorkbookError, match="not be confined.*unknown handled_access_fs"):
        grade(assignment.with_sandbox(fork=fork))
    assert not assignment.autograded("ada").exists()


@needs_confinement
def test_the_same_attempts_succeed_without_confinement(assignment, attempts):
    found = outcomes(assignment.with_sandbox(confine=False, fork=False), attempts)
    assert [name for name, verdict in found.items() if verdict == "denied"] == ["environment"]


@needs_confinement
def test_a_course_or_package_inside_a_library_folder_is_cut_out(assignment, monkeypatch):
    library = add_library(assignment.root.parent, monkeypatch)
    (assignment.root / "gradebook.db").touch()
    (library / "workbook").mkdir()
    (library / "workbook" / "solutions.txt").touch()
    (library / "shortcut").symlink_to(assignment.root)
    paths = [
        assignment.root / "gradebook.db",
        library / "shortcut/gradebook.db",
        library / "workbook/solutions.txt",
    ]
    reads = {str(number): f"open({str(path)!r})" for number, path in enumerate(paths)}
    found = outcomes(assignment, reads | {"library": "__import__('neighbour')"})
    assert found == dict.fromkeys(reads, "denied") | {"library": "allowed"}


def test_without_confinement_only_the_users_own_work_is_run(assignment, monkeypatch):
    for module in ("workbook.sandbox.launcher", "workbook.commands.check"):
        monkeypatch.setattr(f"{module}.confinement_obstacle", lambda: "confinement needs Linux")
    assignment = assignment.with_sandbox(confine=True)
    submit(assignment, "ada", solved(assignment.master))
    with pytest.raises(WorkbookError, match="needs Linux.*WSL 2.*--unconfined"):
        grade(assignment)
    assert not assignment.autograded("ada").exists()
    with pytest.raises(WorkbookError, match="needs Linux.*--unconfined"):
        check(assignment, assignment.submitted("ada") / "exercises.ipynb")
    theirs = write_files(assignment.submitted("ada") / "my-work", {"a.ipynb": b""})
    with pytest.raises(WorkbookError, match="needs Linux.*--unconfined"):
        check(assignment, theirs / "a.ipynb")
    own = write_files(assignment.root / "my-work", {"exercises.ipynb": solved(assignment.master)})
    assert check(assignment, own / "exercises.ipynb").auto_score == 32
