"""`workbook check`: score one notebook and record nothing."""

from contextlib import closing
from pathlib import Path

from workbook.course import Course
from workbook.errors import UnreadableError, WorkbookError
from workbook.gradebook.standing import Standing
from workbook.grading.grader import Grader
from workbook.intake.choose import choose_notebook
from workbook.intake.entries import Entry, read_entries


def check_notebook(course: Course, path: Path) -> Standing:
    with closing(Grader(course.confined_if_possible())) as grader:
        grader.start()
        try:
            files = read_entries([Entry((path.name,), path.stat().st_size, path.read_bytes)])
            work = choose_notebook(files, course.master).work
        except UnreadableError as error:
            raise WorkbookError(f"{error}.") from None
        grader.prove_itself()
        return Standing.unrecorded(course.master, grader.grade(work).result)
