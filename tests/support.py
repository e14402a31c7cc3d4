"""Build submissions, run commands and read what they wrote."""

import csv
import json
import os
import subprocess
import sys
import sysconfig
from dataclasses import replace
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from workbook.course import Course
from workbook.demo.accidents import new_cell
from workbook.demo.answers import RIGHT, WRONG, filled_in
from workbook.gradebook.standing import Standing
from workbook.grading.repair import repair
from workbook.intake.cells import read_cells
from workbook.sandbox.launcher import confinement_obstacle

PROJECT = Path(__file__).parents[1]
SOLVED = {cell: variants[0] for cell, variants in RIGHT.items()}
CODE_ONLY = {cell: source for cell, source in SOLVED.items() if "written" not in cell}
NO_ROOT = next(sample.source for sample in WRONG if sample.mistake.name == "NO_ROOT")

needs_confinement = pytest.mark.skipif(
    bool(confinement_obstacle()), reason=f"Code cannot be confined: {confinement_obstacle()}"
)
needs_posix = pytest.mark.skipif(os.name != "posix", reason="It needs links, forks or signals")


def quick(course, **limits):
    sandbox = replace(course.settings.sandbox, **limits)
    return Course(course.directory, replace(course.settings, sandbox=sandbox))


def solved(master, **changes):
    return filled_in(master, SOLVED | changes)


def place_of(notebook, cell_id):
    return [cell["id"] for cell in notebook["cells"]].index(cell_id)


def add_cell(notebook, source, after="setup", kind="code"):
    notebook["cells"].insert(place_of(notebook, after) + 1, new_cell(source, kind))
    return notebook


def as_bytes(notebook):
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode()


def repaired(master, notebook):
    return repair(read_cells(as_bytes(notebook)), master)


def graded(grader, notebook):
    return grader.grade(repaired(grader.course.master, notebook))


def score(grader, notebook):
    return points(grader, graded(grader, notebook))


def points(grader, outcome):
    return Standing.unrecorded(grader.course.master, outcome.result).auto_score


def write_files(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else as_bytes(content))
    return folder


def submit(course, student_id, notebook):
    write_files(course.submitted(student_id), {"exercises.ipynb": notebook})


def read_csv(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def grades(course):
    return {row["student_id"]: row for row in read_csv(course.reports / "grades.csv")}


def mark(course, student_id, marks, comments=None):
    """Through nbgrader's own interface, as Formgrader does it."""
    with Gradebook(course.directory.db_url, course.directory.course_id) as book:
        for cell, value in marks.items():
            grade = book.find_grade(cell, "exercises", "knn_svm", student_id)
            grade.manual_score, grade.needs_manual_grade = value, False
        for cell, text in (comments or {}).items():
            book.find_comment(cell, "exercises", "knn_svm", student_id).manual_comment = text
        book.db.commit()


def environment(**extra):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    return os.environ | {"PATH": path, "PYTHONUTF8": "1"} | extra


def run(folder, module, *arguments, succeeds=True, **variables):
    done = subprocess.run(
        [sys.executable, "-m", module, *map(str, arguments)],
        cwd=folder,
        env=environment(**variables),
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert (done.returncode == 0) == succeeds, done.stdout + done.stderr
    return done.stdout + done.stderr


def allow_unconfined_if_needed(course):
    """So that commands in other processes work where code cannot be confined."""
    if confinement_obstacle():
        (course.root / "course.toml").write_text("[sandbox]\nconfine = false\n")
