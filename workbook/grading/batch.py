"""`workbook grade`: take in, grade what changed, and bring every report up to date."""

import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from joblib import cpu_count
from nbgrader.utils import rmtree
from tqdm import tqdm

from workbook.course import Course
from workbook.errors import WorkbookError
from workbook.gradebook.book import Book, Enrolment, open_book
from workbook.gradebook.standing import Standing, standings
from workbook.grading.grader import Graded, Grader
from workbook.grading.pool import grade_all
from workbook.grading.result import Outcome
from workbook.intake.store import take_in
from workbook.reports.classroom import render_class_report
from workbook.reports.feedback import copy_exchange_files, write_feedback
from workbook.reports.grades import write_grades
from workbook.reports.summary import CLASS_REPORT_FILE, GRADES_FILE, summary
from workbook.text import write_whole


@dataclass
class Batch:
    standings: list[Standing]
    summary: str
    ignored: list[str]  # files that belong to no student
    failures: int  # of the grader, not of students


def grade_course(
    course: Course,
    source: Path | None = None,
    roster: list[Enrolment] | None = None,
    jobs: int | None = None,
    force: bool = False,
) -> Batch:
    began = time.monotonic()
    grader = Grader(course, (source.resolve(),) if source else ())
    with course.locked(), closing(grader), open_book(course) as book:
        ignored = take_in(course, source) if source else []
        students, misplaced = _submitted(course)
        if roster is not None:
            book.set_roster(roster)
        if not students and not book.roster():
            raise WorkbookError(
                f"There is nothing to grade in {course.submissions}: "
                "name a zip or a folder, as in `workbook grade download.zip`."
            )
        due = [student for student in students if force or _is_due(student, grader, book)]
        failures = _grade(due, grader, book, jobs or cpu_count()) if due else 0
        everyone = standings(book)
        for standing in everyone:
            write_feedback(course, standing)
        write_grades(course.reports / GRADES_FILE, course.master, everyone)
        write_whole(course.reports / CLASS_REPORT_FILE, render_class_report(course, everyone))
    text = summary(course, everyone, len(due), time.monotonic() - began)
    return Batch(everyone, text, ignored + misplaced, failures)


def record(book: Book, student_id: str, graded: Graded) -> None:
    """The notebook goes first: a result in the gradebook means that all of it is done."""
    course, path = book.course, book.course.autograded(student_id)
    if path.parent.exists():
        rmtree(str(path.parent))
    if graded.notebook:
        write_whole(path, graded.notebook)
        copy_exchange_files(course.submitted(student_id), path.parent)
    book.save(student_id, graded.result)


def _grade(students: list[str], grader: Grader, book: Book, jobs: int) -> int:
    grader.prove_itself()
    failures = 0
    tqdm.monitor_interval = 0  # no background thread while workers are forked
    with closing(grade_all(grader, students, jobs)) as results:
        for student_id, graded in tqdm(
            results, "Grading", len(students), leave=False, disable=None
        ):
            record(book, student_id, graded)
            failures += graded.result.outcome is Outcome.GRADER_FAILED
    return failures


def _is_due(student_id: str, grader: Grader, book: Book) -> bool:
    result = book.result(student_id)
    if not (result and result.fingerprint and book.submission(student_id)):
        return True
    if result.outcome is Outcome.SCORED and not book.course.autograded(student_id).exists():
        return True
    return result.fingerprint != grader.fingerprint(student_id)


def _submitted(course: Course) -> tuple[list[str], list[str]]:
    """The students in `submitted/`, and anything there that is not laid out as nbgrader does."""
    students, misplaced = [], []
    for entry in sorted(course.submissions.glob("[!.]*")):
        if entry.is_dir() and course.submitted(entry.name).is_dir():
            students.append(entry.name)
        else:
            misplaced.append(f"{entry.relative_to(course.submissions.parent)}")
    return students, misplaced
