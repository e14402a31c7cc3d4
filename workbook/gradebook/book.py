"""Write results into nbgrader's gradebook, and read students' records back."""

import os
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from nbgrader import api
from sqlalchemy import Column, MetaData, String, Table, Text, delete, insert, select, update
from sqlalchemy.exc import DatabaseError

from workbook.course import Course
from workbook.errors import WorkbookError
from workbook.gradebook.cells import register_cells
from workbook.grading.result import Outcome, Result
from workbook.master import Role, Slot

# Two tables of our own. Being in the same file, a result and its grades are saved together.
_TABLES = MetaData()
_RESULTS = Table(
    "workbook_result",
    _TABLES,
    Column("student_id", String(128), primary_key=True),
    Column("result", Text, nullable=False),
)
_ROSTER = Table(
    "workbook_roster",
    _TABLES,
    Column("student_id", String(128), primary_key=True),
    Column("name", Text, nullable=False),
    Column("handed_in", Text, nullable=False),
)
_GRADES, _COMMENTS = api.Grade.__table__, api.Comment.__table__
_NOTEBOOKS, _SUBMISSIONS = api.SubmittedNotebook.__table__, api.SubmittedAssignment.__table__


@dataclass(frozen=True)
class Enrolment:
    """One row of an LMS's sheet."""

    student_id: str
    name: str
    handed_in: str = ""  # as the LMS wrote it


@contextmanager
def open_book(course: Course) -> Iterator["Book"]:
    # To create a gradebook nbgrader runs `alembic`, which lies beside this Python.
    if (scripts := sysconfig.get_path("scripts")) not in os.get_exec_path():
        os.environ["PATH"] = os.pathsep.join([scripts, *os.get_exec_path()])
    try:
        with api.Gradebook(course.directory.db_url, course.directory.course_id) as gradebook:
            yield Book(course, gradebook)
    except DatabaseError as error:
        raise WorkbookError(f"The gradebook cannot be used: {error.orig}.") from None


class Book:
    def __init__(self, course: Course, gradebook: api.Gradebook) -> None:
        self.course, self.gradebook, self._session = course, gradebook, gradebook.db
        _TABLES.create_all(gradebook.engine)
        notebook = register_cells(gradebook, course.master)
        self._notebook_id, self._assignment_id = notebook.id, notebook.assignment_id
        self.deadline: datetime | None = notebook.assignment.duedate
        self._grade_cells = {cell.id: cell.name for cell in notebook.grade_cells}
        self._solution_cells = {cell.id: cell.name for cell in notebook.solution_cells}

    def result(self, student_id: str) -> Result | None:
        stored = self._session.scalar(select(_RESULTS.c.result).filter_by(student_id=student_id))
        return Result.from_json(stored) if stored else None

    def submission(self, student_id: str) -> Any:
        """The row with the notebook's `id`, `flagged` and penalty, and its time and extension."""
        query = (
            select(_NOTEBOOKS, _SUBMISSIONS.c.timestamp, _SUBMISSIONS.c.extension)
            .join(_SUBMISSIONS)
            .where(_SUBMISSIONS.c.student_id == student_id)
            .where(_SUBMISSIONS.c.assignment_id == self._assignment_id)
            .where(_NOTEBOOKS.c.notebook_id == self._notebook_id)
        )
        return self._session.execute(query).first()

    def grades(self, notebook_id: str) -> dict[str, Any]:
        return self._rows(_GRADES, self._grade_cells, notebook_id)

    def comments(self, notebook_id: str) -> dict[str, Any]:
        return self._rows(_COMMENTS, self._solution_cells, notebook_id)

    def students(self) -> dict[str, Any]:
        return {row.id: row for row in self._session.execute(select(api.Student.__table__))}

    def roster(self) -> dict[str, Enrolment]:
        return {row.student_id: Enrolment(*row) for row in self._session.execute(select(_ROSTER))}

    def set_roster(self, enrolments: Iterable[Enrolment]) -> None:
        self._session.execute(delete(_ROSTER))
        for enrolment in {e.student_id: e for e in enrolments}.values():
            self._session.execute(insert(_ROSTER).values(vars(enrolment)))
        self._session.commit()

    def save(self, student_id: str, result: Result) -> None:
        """Record one result whole or not at all. What a marker entered is never changed."""
        earlier = self.result(student_id)
        submission = self.submission(student_id) or self._new_submission(student_id)
        if earlier and result.outcome is not Outcome.SCORED:
            result.answers = earlier.answers  # the marks so far belong to these
        for name, grade in self.grades(submission.id).items():
            values = self._grade_values(self.course.master.by_name[name], grade, result, earlier)
            self._update(_GRADES, grade, values)
        for name, comment in self.comments(submission.id).items():
            blank = result.outcome is Outcome.SCORED and name not in result.answers
            self._update(_COMMENTS, comment, {"auto_comment": "No response." if blank else None})
        # The flag is the marker's to clear, so only a new doubt raises it again.
        if _doubts_about(result) != _doubts_about(earlier):
            self._update(_NOTEBOOKS, submission, {"flagged": bool(result.doubts)})
        self._session.execute(delete(_RESULTS).filter_by(student_id=student_id))
        self._session.execute(
            insert(_RESULTS).values(student_id=student_id, result=result.to_json())
        )
        self._session.commit()

    def show_in_formgrader(
        self, student_id: str, name: str, handed_in: datetime | None, penalty: float
    ) -> None:
        """Keep what is worked out from the roster and the late policy where nbgrader looks."""
        submission = self.submission(student_id)
        self._update(_NOTEBOOKS, submission, {"late_submission_penalty": penalty or None})
        if handed_in and handed_in != submission.timestamp:
            statement = update(_SUBMISSIONS).filter_by(id=submission.assignment_id)
            self._session.execute(statement.values(timestamp=handed_in))
        # Formgrader puts names into its pages unescaped.
        first, _space, last = name.translate(dict.fromkeys(map(ord, "<>"))).rpartition(" ")
        if "," in name:
            first, last = last, first.rstrip(",")
        unnamed = update(api.Student.__table__).filter_by(id=student_id, last_name=None)
        self._session.execute(unnamed.values(first_name=first or None, last_name=last or None))

    def commit(self) -> None:
        self._session.commit()

    def _grade_values(
        self, slot: Slot, grade: Any, result: Result, earlier: Result | None
    ) -> dict[str, Any]:
        if result.outcome is not Outcome.SCORED:
            score = None
        elif slot.role is Role.TEST:
            score = slot.points if result.verdicts[slot.name].passed else 0
        else:
            score = None if slot.name in result.answers else 0
        if grade.manual_score is None:
            return {"auto_score": score, "needs_manual_grade": score is None}
        marked = [slot] if slot.role is Role.WRITTEN else self.course.master.answers_tested_by(slot)
        changed = earlier is not None and any(
            earlier.answers.get(answer.name, "").split()
            != result.answers.get(answer.name, "").split()
            for answer in marked
        )
        return {"auto_score": score, "needs_manual_grade": grade.needs_manual_grade or changed}

    def _new_submission(self, student_id: str) -> Any:
        """The rows that `Gradebook.add_submission` makes, but within the current transaction."""
        execute = self._session.execute
        if not execute(select(api.Student.__table__).filter_by(id=student_id)).first():
            execute(insert(api.Student.__table__), {"id": student_id})
        submission_id, notebook_id = api.new_uuid(), api.new_uuid()
        owner = {"assignment_id": self._assignment_id, "student_id": student_id}
        execute(insert(_SUBMISSIONS), {"id": submission_id, **owner})
        parents = {"assignment_id": submission_id, "notebook_id": self._notebook_id}
        execute(insert(_NOTEBOOKS), {"id": notebook_id, **parents})
        for table, cells in ((_GRADES, self._grade_cells), (_COMMENTS, self._solution_cells)):
            execute(
                insert(table), [{"cell_id": cell, "notebook_id": notebook_id} for cell in cells]
            )
        return self.submission(student_id)

    def _rows(self, table: Table, names: dict[str, str], notebook_id: str) -> dict[str, Any]:
        # Naming the cells lets the query use nbgrader's index, which starts with the cell.
        query = select(table).where(table.c.cell_id.in_(names), table.c.notebook_id == notebook_id)
        return {names[row.cell_id]: row for row in self._session.execute(query)}

    def _update(self, table: Table, row: Any, values: dict[str, Any]) -> None:
        if any(getattr(row, column) != value for column, value in values.items()):
            self._session.execute(update(table).filter_by(id=row.id), values)


def _doubts_about(result: Result | None) -> tuple[list[str], dict[str, str]] | None:
    return (result.doubts, result.answers) if result and result.doubts else None
