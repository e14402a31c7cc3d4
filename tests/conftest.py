"""Real courses and graders. The costly ones are made once."""

import shutil
from contextlib import closing

import pytest
from browser import chromium_page
from support import quick

from workbook.course import Course
from workbook.grading.grader import Grader
from workbook.scaffold import init_course


@pytest.fixture
def page():
    with chromium_page() as tab:
        yield tab


@pytest.fixture(scope="session")
def fresh_course(tmp_path_factory):
    """As `workbook init` leaves it. Tests that write take a copy."""
    return init_course(tmp_path_factory.mktemp("fresh") / "course")


@pytest.fixture(scope="session")
def copy_course(fresh_course, tmp_path_factory):
    def copy(original=fresh_course):
        root = tmp_path_factory.mktemp("course") / "kNN course"
        shutil.copytree(original.root, root, symlinks=True)
        return Course.open(root).confined_if_possible()

    return copy


@pytest.fixture
def course(copy_course):
    return copy_course()


@pytest.fixture(scope="session")
def master(fresh_course):
    return fresh_course.master


@pytest.fixture(scope="session")
def grader(fresh_course):
    with closing(Grader(fresh_course.confined_if_possible())) as grader:
        yield grader


@pytest.fixture(scope="session")
def impatient_grader(fresh_course):
    """With low limits, for code that is meant to hit them."""
    with closing(
        Grader(quick(fresh_course.confined_if_possible(), seconds=1.5, memory_mib=512))
    ) as grader:
        yield grader
