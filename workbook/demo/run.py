"""`workbook demo`: a whole grading run, on a made-up class in a scratch course."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from workbook.course import Course
from workbook.demo.classroom import made_up_class, write_moodle_download
from workbook.grading.batch import grade_course
from workbook.lms.roster import MOODLE, enrolments, open_sheet
from workbook.scaffold import init_course
from workbook.settings import SETTINGS_FILE

_SECONDS_A_CALL = 4  # one student has an endless loop, and nobody wants to watch it for longer


def run_demo(folder: Path | None, say: Callable[[str], None]) -> None:
    root = (folder or Path(tempfile.mkdtemp(prefix="workbook-demo-"))).resolve()
    master = init_course(root).master
    (root / SETTINGS_FILE).write_text(f"[sandbox]\nseconds = {_SECONDS_A_CALL}\n")
    students = made_up_class(master)
    archive, worksheet = root / "moodle_download.zip", root / "moodle_worksheet.csv"
    write_moodle_download(students, archive, worksheet)
    say(f"Made up {len(students)} students, with typical mistakes and accidents, in {root}")
    say(f"$ workbook grade {archive.name} --roster {worksheet.name}\n")

    course = Course.open(root).confined_if_possible()
    say(grade_course(course, archive, enrolments(open_sheet(worksheet, MOODLE))).summary)
    say(
        f"\nTo go on, in that folder: `workbook mark`, `workbook export --moodle {worksheet.name}`."
    )
