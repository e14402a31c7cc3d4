"""The parts that `nbgrader_config.py` names, so that nbgrader's commands act as ours do."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from pathlib import Path
from typing import Any

from nbconvert.exporters import Exporter
from nbgrader.api import Gradebook
from nbgrader.converters.base import BaseConverter, NbGraderException
from nbgrader.exchange.default import ExchangeCollect, ExchangeReleaseAssignment
from nbgrader.plugins import ExportPlugin
from traitlets import Unicode

from workbook.course import Course
from workbook.edition import student_files
from workbook.errors import WorkbookError
from workbook.gradebook.book import open_book
from workbook.gradebook.standing import Standing, standings
from workbook.grading.batch import record
from workbook.grading.grader import Grader
from workbook.layout import ASSIGNMENT, NOTEBOOK_FILE
from workbook.lms.export import comments_of
from workbook.reports.feedback import render_feedback
from workbook.spreadsheet import as_text, write_csv
from workbook.text import write_whole


@contextmanager
def _reported_by(part: Any) -> Iterator[None]:
    """nbgrader stops without a traceback for its own exception, but does not print it."""
    try:
        yield
    except WorkbookError as error:
        part.log.error("%s", error)
        raise NbGraderException(str(error)) from None


class _CourseExporter(Exporter):
    """nbgrader makes its exporter before it deletes or writes anything, so checks go here."""

    def __init__(self, parent: BaseConverter, **kwargs: Any) -> None:
        super().__init__(parent=parent, **kwargs)
        with _reported_by(parent):
            if {Path(folder).name for folder in parent.assignments} != {ASSIGNMENT}:
                raise WorkbookError(f"This course folder is set up for {ASSIGNMENT} alone.")
            self.course = Course.of(parent.coursedir)
            self.prepare(parent)

    def prepare(self, converter: BaseConverter) -> None:
        with self.course.locked(), open_book(self.course):
            pass  # opening the gradebook brings its cells in line with the master

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        text = self.convert(Path(filename), resources["nbgrader"]["student"])
        return text, self._init_resources(resources)

    def convert(self, path: Path, student_id: str) -> str:
        """The text of the file that nbgrader is to write."""
        raise NotImplementedError


class Release(_CourseExporter):
    """`nbgrader generate_assignment`, which here also works after students have been graded."""

    file_extension = ".ipynb"

    def convert(self, path: Path, student_id: str) -> str:
        return self.course.master.edition_text()


class Autograde(_CourseExporter):
    """`nbgrader autograde` and Formgrader's button.

    This is an exporter because nbgrader parses a file before any preprocessor sees it, and so
    would stop at a BOM and never look at a file of another name.
    """

    file_extension = ".ipynb"

    def prepare(self, converter: BaseConverter) -> None:
        super().prepare(converter)
        self._grader = Grader(self.course)
        self._grader.prove_itself()
        # Every student's folder counts, whatever its notebook is called or wherever it lies.
        wanted = converter.coursedir.student_id
        folders = [self.course.submitted(p.name) for p in self.course.submissions.glob(wanted)]
        converter.assignments = {str(f): [str(f / NOTEBOOK_FILE)] for f in folders if f.is_dir()}
        # nbgrader would copy the student's other files along, following their links.
        converter.coursedir = copy(converter.coursedir)
        converter.coursedir.ignore = ["*"]

    def convert(self, path: Path, student_id: str) -> str:
        autograded = self.course.autograded(student_id)
        if path != autograded:  # the second pass finds the work done
            with self.course.locked(), open_book(self.course) as book:
                graded = self._grader.grade_student(student_id)
                record(book, student_id, graded)
                standings(book, only=student_id)
            if not graded.notebook:
                raise NbGraderException(f"No score: {'; '.join(graded.result.doubts)}")
        return autograded.read_text(encoding="utf-8")


class Feedback(_CourseExporter):
    """`nbgrader generate_feedback`."""

    file_extension = ".html"

    def convert(self, path: Path, student_id: str) -> str:
        with self.course.locked(), open_book(self.course) as book:
            (standing,) = standings(book, only=student_id)
        if standing.result is None:
            raise NbGraderException(f"{standing.label} {standing.not_final}")
        return render_feedback(self.course.root, standing)


class ReleaseToExchange(ExchangeReleaseAssignment):
    """`nbgrader release_assignment` hands out the chapters and helpers too."""

    language = Unicode("en", help="The edition that students fetch.").tag(config=True)

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        try:
            course = Course.of(self.coursedir)
            files = student_files(course.root, course.master, self.language)
        except WorkbookError as error:
            self.fail(str(error))
        for name, content in files.items():
            write_whole(Path(dest, name), content)


class CollectWithoutLinks(ExchangeCollect):
    """`nbgrader collect` would follow a student's link with the instructor's rights."""

    def do_copy(self, src: str, dest: str, log: Any = None) -> None:
        if Path(src).is_symlink():
            Path(dest).mkdir()
        elif any(path.is_symlink() for path in Path(src).rglob("*")):
            shutil.copytree(src, dest, symlinks=True)  # as links, which grading notes and skips
        else:
            super().do_copy(src, dest, log)


class Export(ExportPlugin):
    """`nbgrader export`: its usual columns, quoted, with no 0 that was not earned."""

    def export(self, gradebook: Gradebook) -> None:
        course = Course.of(self.parent.coursedir)
        with course.locked(), open_book(course) as book:
            everyone, students = standings(book), book.students()
            deadline = course.settings.late.deadline or book.deadline
        rows = [_EXPORT_COLUMNS]
        for standing in everyone if ASSIGNMENT in (self.assignment or [ASSIGNMENT]) else ():
            if standing.student_id in map(str, self.student or [standing.student_id]):
                rows.append(_export_row(standing, students.get(standing.student_id), deadline))
        write_csv(Path(self.to or "grades.csv"), rows, bom=False)


_EXPORT_COLUMNS = [
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score", "not_final", "comments"),
]


def _export_row(standing: Standing, student: Any, deadline: Any) -> list[str]:
    person = (
        [student.last_name, student.first_name, student.email]
        if student
        else [standing.name, "", ""]
    )
    texts = [deadline, standing.late.handed_in, standing.student_id, *person]
    scores = [standing.score + standing.late_penalty, standing.late_penalty, standing.score]
    unearned_zero = standing.not_final and not standing.score
    return [
        ASSIGNMENT,
        *(as_text(str(text or "")) for text in texts),
        *("" if unearned_zero else str(float(round(score, 2))) for score in scores),
        str(standing.master.max_score),
        as_text(standing.not_final),
        "\n".join(comments_of(standing)),
    ]
