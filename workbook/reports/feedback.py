"""One student's feedback. It is built from verdicts, so no test, input or output can reach it."""

import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from helpers.language import translate
from helpers.mistakes import Mistake
from workbook.course import Course
from workbook.gradebook.standing import Standing, Status
from workbook.layout import EXCHANGE_FILES
from workbook.rendering import templates
from workbook.reports.outline import Task, outline, section_titles
from workbook.text import write_whole


@dataclass(frozen=True)
class Diagnosis:
    text: str
    error: str
    section: str
    section_title: str


def mistakes_in(standing: Standing, task: Task) -> dict[Mistake, str]:
    """Each mistake behind the task's lost points, with the error that it raised, if any."""
    verdicts = standing.result.verdicts if standing.result else {}
    lost = [
        s.name for s in task.scored if s.name in verdicts and standing.points[s.name] < s.points
    ]
    return {
        Mistake[verdicts[name].mistake]: verdicts[name].error
        for name in lost
        if verdicts[name].mistake in Mistake.__members__
    }


def render_feedback(root: Path, standing: Standing, template: str = "feedback.html.j2") -> str:
    language = standing.result.language if standing.result else "en"
    if language not in standing.master.editions:
        language = "en"

    def diagnoses(task: Task) -> list[Diagnosis]:
        titles = section_titles(root, language)
        return [
            Diagnosis(translate(m.text, language), error, m.section, titles.get(m.section, ""))
            for m, error in mistakes_in(standing, task).items()
            if m is not Mistake.NOT_ATTEMPTED
        ]

    page = templates(root, language).get_template(template)
    exercises = outline(standing.master, language)
    return page.render(standing=standing, exercises=exercises, diagnoses=diagnoses)


def write_feedback(course: Course, standing: Standing) -> None:
    """Bring the student's page up to date. An old page never outlives its score."""
    path = course.feedback(standing.student_id)
    if standing.result is None and standing.status is not Status.UNREADABLE:
        path.unlink(missing_ok=True)
        return
    facts = {name: value for name, value in vars(standing).items() if name != "master"}
    facts["wording"] = _catalogues_digest(course.root)
    stamp = f"<!-- {hashlib.sha256(repr(facts).encode()).hexdigest()} -->\n"
    if not (path.exists() and path.read_bytes().endswith(stamp.encode())):
        write_whole(path, render_feedback(course.root, standing) + stamp)
        copy_exchange_files(course.submitted(standing.student_id), path.parent)


@cache
def _catalogues_digest(root: Path) -> str:
    catalogues = sorted(root.glob("translations/*/*.po"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in catalogues)).hexdigest()


def copy_exchange_files(submitted: Path, destination: Path) -> None:
    for name in EXCHANGE_FILES:
        if (file := submitted / name).is_file() and not file.is_symlink():
            write_whole(destination / name, file.read_bytes())
