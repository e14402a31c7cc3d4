"""The command line. Each command imports its own code, so that `--help` answers at once."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbook.errors import WorkbookError

if TYPE_CHECKING:
    from workbook.course import Course

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_PASS_ON = {"ignore_unknown_options": True}

_language = click.option("--lang", default="en", help="The edition: en (default) or hu.")
_unconfined = click.option(
    "--unconfined", is_flag=True, help="Run students' code with all your rights, unconfined."
)
_jupyter_options = click.argument("jupyter_options", nargs=-1, type=click.UNPROCESSED)


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except WorkbookError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            where = f"{error.filename}: " if error.filename else ""
            raise click.ClickException(f"{where}{error.strerror or error}.") from None


@click.group(cls=_Commands)
@click.version_option(package_name="knn-svm-workbook")
def workbook() -> None:
    """Teach and grade the workbook on kNN, kernel SVMs and their memory cost."""


def main() -> None:
    # jsonschema spends seconds building a parser for this optional package, which notebooks
    # never need. Marking it as absent halves the start-up of every command.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no ő
    workbook()


def _course(unconfined: bool = False) -> "Course":
    from workbook.course import Course

    course = Course.open(Path.cwd())
    return course.unconfined() if unconfined else course


def _any_course() -> "Course":
    from workbook.course import Course
    from workbook.layout import course_or_template

    return Course.open(course_or_template(Path.cwd()))


@workbook.command(context_settings=_PASS_ON)
@_language
@_jupyter_options
def lab(lang: str, jupyter_options: tuple[str, ...]) -> None:
    """Open your own copy of the workbook, in my-work/, in JupyterLab."""
    from workbook.edition import student_files
    from workbook.lab import copy_for_student, run_jupyterlab

    course = _any_course()
    folder = Path.cwd() / "my-work" / ("" if lang == "en" else lang)
    copy_for_student(student_files(course.root, course.master, lang), folder)
    click.echo(f"Your work is in {folder}")
    sys.exit(run_jupyterlab(folder, "/lab/tree/00_start.ipynb", jupyter_options))


@workbook.command()
@click.argument("notebook", type=_FILE)
def check(notebook: Path) -> None:
    """Score one notebook and print its feedback. Nothing is recorded."""
    from workbook.grading.single import check_notebook
    from workbook.reports.feedback import render_feedback
    from workbook.reports.summary import printable
    from workbook.sandbox.launcher import confinement_obstacle

    course = _any_course()
    if obstacle := confinement_obstacle():
        click.echo(f"The notebook runs unconfined ({obstacle}).", err=True)
    standing = check_notebook(course, notebook)
    click.echo(render_feedback(course.root, standing, "feedback.txt.j2"), nl=False)
    for note in standing.notes:
        click.echo(printable(f"Note: {note}"), err=True)


@workbook.command()
@click.argument("folder", type=_FOLDER, required=False)
def demo(folder: Path | None) -> None:
    """Grade a made-up class in a scratch course (FOLDER, or a temporary one)."""
    from workbook.demo.run import run_demo

    run_demo(folder, click.echo)


@workbook.command()
@click.argument("folder", type=_FOLDER)
def init(folder: Path) -> None:
    """Make a course folder, ready to hand out and to grade."""
    from workbook.scaffold import init_course

    init_course(folder)
    click.echo(f"The course is ready in {folder}. Change to it and run `workbook handout`.")


@workbook.command()
@click.option("--check", is_flag=True, help="Write nothing; fail if a file is out of date.")
def build(check: bool) -> None:
    """Regenerate the release, the example script and the translated editions."""
    from workbook.build import build as build_course

    if problems := build_course(_course(), check):
        click.echo("\n".join(problems))
        raise WorkbookError("Run `workbook build`, and fill in any translation that it names.")
    click.echo("Every generated file is up to date.")


@workbook.command()
@_language
@click.option("--output", "-o", type=_NEW_FILE, help="Default: handout.zip or handout-hu.zip.")
def handout(lang: str, output: Path | None) -> None:
    """Write one zip for students: chapters, exercises, helpers and environment files."""
    from workbook.edition import student_files, write_handout

    course = _any_course()
    output = output or Path("handout.zip" if lang == "en" else f"handout-{lang}.zip")
    write_handout(student_files(course.root, course.master, lang), output)
    click.echo(f"Wrote {output}. Give it to your students.")


@workbook.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path), required=False)
@click.option("--roster", type=_FILE, help="Moodle's or Canvas's sheet, to see who is missing.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="Workers. Default: one a core.")
@click.option("--force", is_flag=True, help="Grade unchanged submissions again too.")
@_unconfined
def grade(
    source: Path | None, roster: Path | None, jobs: int | None, force: bool, unconfined: bool
) -> None:
    """Grade what changed, and write feedback and reports.

    SOURCE is a Moodle or Canvas zip, or a folder with one subfolder or notebook a student.
    Without it, the submissions already in submitted/ are graded.
    """
    from workbook.grading.batch import grade_course
    from workbook.lms.roster import CANVAS, MOODLE, enrolments, open_sheet
    from workbook.reports.summary import printable

    course = _course(unconfined)
    enrolled = enrolments(open_sheet(roster, MOODLE, CANVAS)) if roster else None
    batch = grade_course(course, source, enrolled, jobs, force)
    for name in batch.ignored:
        click.echo(printable(f"Not graded, as it is no student's submission: {name}"))
    click.echo(batch.summary)
    if batch.failures:
        raise WorkbookError(f"The grader failed on {batch.failures}, which have no score yet.")


@workbook.command(context_settings=_PASS_ON)
@_jupyter_options
def mark(jupyter_options: tuple[str, ...]) -> None:
    """Open the written answers in nbgrader's Formgrader."""
    from workbook.lab import run_jupyterlab
    from workbook.layout import ASSIGNMENT, NOTEBOOK, require_course

    page = f"/formgrader/gradebook/{ASSIGNMENT}/{NOTEBOOK}"
    # Formgrader would tie the login cookie to this one page, and its own requests would fail.
    whole_site = "--IdentityProvider.cookie_options=path=/"
    sys.exit(run_jupyterlab(require_course(Path.cwd()), page, [whole_site, *jupyter_options]))


@workbook.command()
@click.option("--moodle", type=_FILE, help="Moodle's grading worksheet.")
@click.option("--canvas", type=_FILE, help="Canvas's gradebook export.")
@click.option("--column", help="Canvas: the assignment's title, or a part of it.")
@click.option(
    "--output", "-o", type=_NEW_FILE, help="Default: moodle.csv or canvas.csv in reports/."
)
@_unconfined
def export(
    moodle: Path | None,
    canvas: Path | None,
    column: str | None,
    output: Path | None,
    unconfined: bool,
) -> None:
    """Fill the final grades into a copy of the sheet that you downloaded."""
    from workbook.lms.export import export as export_grades
    from workbook.lms.roster import CANVAS, MOODLE

    sheet = moodle or canvas
    if sheet is None or (moodle and canvas):
        raise WorkbookError("Name one sheet, with either --moodle or --canvas.")
    system = MOODLE if moodle else CANVAS
    click.echo(export_grades(_course(unconfined), system, sheet, output, column))
