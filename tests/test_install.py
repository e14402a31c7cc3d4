"""Installed outside the checkout, from a wheel or a git URL, the package is the whole product."""

import os
import shutil
import subprocess
import sysconfig
import venv
from pathlib import Path

import pytest
from browser import jupyter_server
from support import NO_ROOT, PROJECT, add_cell, grades, run, solved, write_files

from workbook.course.assignment import Assignment
from workbook.sandbox.launcher import confinement_obstacle

OFFLINE = ("--quiet", "--no-deps", "--no-index", "--no-build-isolation")


def folder_of(environment, kind):
    return Path(sysconfig.get_path(kind, "venv", vars={"base": environment}))


def install(package, environment):
    """Into a new environment that borrows this one's libraries. Returns the command."""
    venv.create(environment, symlinks=os.name == "posix")
    (folder_of(environment, "purelib") / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    pip = ("pip", "--python", environment, "install", "--ignore-installed")
    run(environment, *pip, *OFFLINE, package)
    return folder_of(environment, "scripts") / "workbook"


def call(folder, *command):
    path = os.pathsep.join([os.defpath, sysconfig.get_path("scripts")])  # borrows `alembic` too
    done = subprocess.run(
        command, cwd=folder, env=os.environ | {"PATH": path}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A folder with the wheel in its `.venv`, as many people have it, and the command."""
    wheels, folder = map(tmp_path_factory.mktemp, ("wheels", "course"))
    run(wheels, "pip", "wheel", *OFFLINE, PROJECT)
    return folder, install(next(wheels.glob("*.whl")), folder / ".venv")


def test_a_git_url_installs_the_whole_course(tmp_path):
    if not (shutil.which("git") and (PROJECT / ".git").exists()):
        pytest.skip("It needs git, and a clone of the project")
    call(tmp_path, install(f"git+{PROJECT.as_uri()}", tmp_path / ".venv"), "init", ".")
    assert Assignment.open(tmp_path).master.editions.keys() == {"en", "hu"}
    assert (tmp_path / "notebooks/hu/00_start.ipynb").exists()


def test_an_installed_package_makes_a_course_and_grades_it(installed, master):
    root, workbook = installed
    call(root, workbook, "init", ".")
    call(root, workbook, "build", "--check")

    (solutions,) = (root / ".venv").rglob("template/source/knn_svm/exercises.ipynb")
    notebook = add_cell(solved(master, ex1_euclidean=NO_ROOT), f"open({str(solutions)!r})")
    write_files(root / "download", {"ada.ipynb": notebook})
    options = ["--unconfined"] if confinement_obstacle() else []
    call(root, workbook, "grade", "download", *options)
    assignment = Assignment.open(root)
    assert grades(assignment)["ada"]["auto_score"] == "31"
    denied = "PermissionError" in assignment.autograded("ada").read_text(encoding="utf-8")
    assert denied == (not options)


def test_the_demo_and_the_lab_need_no_course_folder(installed, tmp_path):
    _folder, workbook = installed
    output = call(tmp_path, workbook, "demo", "scratch")
    assert "Graded 29" in output
    assert "1 unreadable, 1 missing" in output
    assert len(list(tmp_path.glob("scratch/feedback/*/knn_svm/exercises.html"))) == 29
    with jupyter_server([workbook, "lab", "--lang", "hu"], tmp_path):
        assert "Kezdd" in (tmp_path / "my-work/hu/00_start.ipynb").read_text(encoding="utf-8")
