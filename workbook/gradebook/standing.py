"""Where each student stands: grades, marks, roster and late policy put together."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import timedelta
from enum import StrEnum
from typing import Any

from workbook.gradebook.book import Book, Enrolment
from workbook.gradebook.late import Lateness, lateness
from workbook.grading.result import Outcome, Result
from workbook.intake.receipt import Receipt
from workbook.master import Master, Role, Slot


class Status(StrEnum):
    GRADED = "graded"
    REPAIRED = "repaired"
    REVIEW = "review"
    UNREADABLE = "unreadable"
    MISSING = "missing"


@dataclass
class Standing:
    master: Master
    student_id: str
    name: str
    status: Status
    notes: list[str] = field(default_factory=list)
    result: Result | None = None  # None unless there is a score
    points: dict[str, float] = field(default_factory=dict)  # so far, by test or written answer
    comments: dict[str, str] = field(default_factory=dict)
    unmarked: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)  # since they were marked
    late: Lateness = field(default_factory=Lateness)

    @classmethod
    def unrecorded(cls, master: Master, result: Result) -> "Standing":
        """The standing that a result would give on its own, before any marking."""
        written = [slot.name for slot in master.having(Role.WRITTEN)]
        points = {n: master.by_name[n].points * v.passed for n, v in result.verdicts.items()}
        return cls(
            master,
            student_id="",
            name="",
            status=Status.GRADED,
            notes=result.doubts + result.repairs,
            result=result,
            points=points | dict.fromkeys(written, 0),
            unmarked=[name for name in written if name in result.answers],
        )

    def total(self, slots: Collection[Slot]) -> float:
        return sum(self.points.get(slot.name, 0) for slot in slots)

    def in_exercise(self, number: int) -> float:
        return self.total([slot for slot in self.master.slots if slot.exercise == number])

    @property
    def auto_score(self) -> float:
        return self.total(self.master.having(Role.TEST))

    @property
    def manual_score(self) -> float | None:
        return None if self.unmarked else self.total(self.master.having(Role.WRITTEN))

    @property
    def late_penalty(self) -> float:
        return round(max(sum(self.points.values()), 0) * self.late.share, 2)

    @property
    def score(self) -> float:
        return sum(self.points.values()) - self.late_penalty

    @property
    def label(self) -> str:
        return f"{self.name} ({self.student_id})" if self.name else self.student_id

    @property
    def not_final(self) -> str:
        """Why the score may not be exported yet, if it may not."""
        if self.status is Status.MISSING:
            return "handed in nothing"
        if self.result is None:
            return f"has no score: {'; '.join(self.notes)}"
        if self.unmarked:
            return f"waits for marks on {', '.join(self.unmarked)}"
        if self.changed:
            return f"changed {', '.join(self.changed)} after it was marked"
        return self.late.note if self.late.undecided else ""


def standings(book: Book, only: str | None = None) -> list[Standing]:
    """Each student's standing. Names and late penalties are also stored for nbgrader to show."""
    students, roster = book.students(), book.roster()
    wanted = [only] if only else sorted({*students, *roster}, key=lambda id: (id.zfill(20), id))
    found = [_standing(book, id, students.get(id), roster.get(id)) for id in wanted]
    book.commit()
    return found


def _standing(book: Book, student_id: str, student: Any, enrolment: Enrolment | None) -> Standing:
    course, folder = book.course, book.course.submitted(student_id)
    known_as = " ".join(filter(None, [student.first_name, student.last_name])) if student else ""
    name = (enrolment and enrolment.name) or Receipt.beside(folder).name or known_as
    standing = Standing(course.master, student_id, name, Status.REVIEW)
    result, submission = book.result(student_id), book.submission(student_id)
    if result is None or submission is None:
        if folder.exists():
            standing.notes = ["not graded yet"]
        else:
            standing.status = Status.MISSING
        return standing

    standing.notes = list(result.doubts)
    if result.outcome is Outcome.UNREADABLE:
        standing.status = Status.UNREADABLE
    elif result.outcome is Outcome.SCORED:
        if {test.name for test in course.master.having(Role.TEST)} <= result.verdicts.keys():
            _add_scores(standing, book, result, submission, enrolment)
        else:
            standing.notes = ["not graded yet on a test that was added"]
    book.show_in_formgrader(student_id, name, standing.late.handed_in, standing.late_penalty)
    return standing


def _add_scores(
    standing: Standing, book: Book, result: Result, submission: Any, enrolment: Enrolment | None
) -> None:
    standing.result = result
    grades, comments = book.grades(submission.id), book.comments(submission.id)
    for name in (slot.name for slot in standing.master.slots):
        if grade := grades.get(name):
            score = grade.auto_score if grade.manual_score is None else grade.manual_score
            standing.points[name] = (score or 0) + (grade.extra_credit or 0)
            if score is None:
                standing.unmarked.append(name)
            elif grade.needs_manual_grade and grade.manual_score is not None:
                standing.changed.append(name)
        if name in comments and comments[name].manual_comment:
            standing.comments[name] = comments[name].manual_comment

    policy = book.course.settings.late
    deadline = policy.deadline or book.deadline
    standing.late = lateness(
        policy,
        standing.student_id,
        deadline and deadline + (submission.extension or timedelta()),
        book.course.submitted(standing.student_id),
        enrolment.handed_in if enrolment else "",
    )
    standing.notes += [f"{name} changed after it was marked" for name in standing.changed]
    if submission.flagged and not result.doubts:
        standing.notes.append("flagged in Formgrader")
    standing.notes += [*filter(None, [standing.late.note]), *result.repairs]
    if not (submission.flagged or standing.changed or standing.late.undecided):
        standing.status = Status.REPAIRED if result.repairs else Status.GRADED
