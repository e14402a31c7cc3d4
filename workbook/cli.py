"""The command line. Each command imports its own code, so that `--help` answers at once."""

import io
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from workbook.errors import WorkbookError
from workbook.files.terminal import printable
from workbook.startup import quicken_imports

if TYPE_CHECKING:
    from workbook.course.assignment import Assignment

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_NEW_FILE = click.Path(dir_okay=False, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_PASS_ON = {"ignore_unknown_options": True}

_language = click.option("--lang", default="en", help="The edition: en (default) or hu.")
_named = click.option(
    "--assignment", "name", metavar="NAME", default="knn_svm", help="Default: knn_svm."
)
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
    quicken_imports()
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a pipe on Windows has no ő
    workbook()


def _assignment(name: str, unconfined: bool = False, anywhere: bool = False) -> "Assignment":
    from workbook.course.assignment import Assignment
    from workbook.course.layout import course_or_template

    assignment = Assignment.open(course_or_template(Path.cwd()) if anywhere else Path.cwd(), name)
    return assignment.with_sandbox(confine=False) if unconfined else assignment


@workbook.command(context_settings=_PASS_ON)
@_language
@_named
@_jupyter_options
def lab(lang: str, name: str, jupyter_options: tuple[str, ...]) -> None:
    """Open your own copy of the workbook, in my-work/, in JupyterLab."""
    from workbook.commands.lab import lab

    sys.exit(lab(_assignment(name, anywhere=True), lang, jupyter_options))


@workbook.command()
@click.argument("notebook", type=_FILE)
@_named
@_unconfined
def check(notebook: Path, name: str, unconfined: bool) -> None:
    """Score one notebook and print its feedback. Nothing is recorded."""
    from workbook.commands.check import check
    from workbook.reports.feedback import render_feedback

    standing = check(_assignment(name, unconfined, anywhere=True), notebook)
    click.echo(render_feedback(standing, "feedback.txt.j2"), nl=False)
    for note in standing.notes:
        click.echo(printable(f"Note: {note}"), err=True)


@workbook.command()
@click.argument("folder", type=_FOLDER, required=False)
def demo(folder: Path | None) -> None:
    """Grade a made-up class in a scratch course (FOLDER, or a temporary one)."""
    from workbook.commands.demo import run_demo

    run_demo(folder, click.echo)


@workbook.command()
@click.argument("folder", type=_FOLDER, default=".")
@click.option(
    "--from",
    "earlier",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="An earlier course, whose edits and settings are carried over.",
)
def init(folder: Path, earlier: Path | None) -> None:
    """Make a course folder, add the workbook to an nbgrader course, or bring one up to date."""
    from workbook.commands.init import init

    click.echo(init(folder, earlier))


@workbook.command()
@click.option("--check", is_flag=True, help="Write nothing; fail if a file is out of date.")
@click.option("--assignment", "name", metavar="NAME", help="Default: all of them.")
def build(check: bool, name: str | None) -> None:
    """Regenerate the releases, the example script and the translated editions."""
    from workbook.commands.build import build

    build(Path.cwd(), name, check, click.echo)


@workbook.command()
@_language
@_named
@click.option("--output", "-o", type=_NEW_FILE, help="Default: handout[-NAME][-hu].zip.")
def handout(lang: str, name: str, output: Path | None) -> None:
    """Write one zip for students: chapters, exercises, helpers and environment files."""
    from workbook.commands.handout import handout

    written = handout(_assignment(name, anywhere=True), lang, output)
    click.echo(f"Wrote {written}. Give it to your students.")


@workbook.command()
@click.option("--output", "-o", type=_FOLDER, default="book", help="Default: book/.")
@click.option("--still", is_flag=True, help="Quicker: show each explorer as one picture.")
def book(output: Path, still: bool) -> None:
    """Write the chapters as a static web site, with slides and a teaching plan."""
    from workbook.commands.book import book

    click.echo("Building the book, which takes up to a minute.")
    click.echo(book(_assignment("knn_svm", anywhere=True), output, still))


@workbook.command()
@click.argument("source", type=click.Path(exists=True, path_type=Path), required=False)
@click.option("--roster", type=_FILE, help="Moodle's or Canvas's sheet, to see who is missing.")
@click.option("--jobs", "-j", type=click.IntRange(1), help="Workers. Default: one a core.")
@click.option("--force", is_flag=True, help="Grade unchanged submissions again too.")
@click.option("--replace", is_flag=True, help="Take SOURCE's files even where they seem older.")
@_named
@_unconfined
def grade(
    source: Path | None,
    roster: Path | None,
    jobs: int | None,
    force: bool,
    replace: bool,
    name: str,
    unconfined: bool,
) -> None:
    """Grade what changed, and write feedback and reports.

    SOURCE is a Moodle or Canvas zip, or a folder with one subfolder or notebook a student.
    Without it, the submissions already in submitted/ are graded.
    """
    from workbook.commands.grade import grade
    from workbook.lms.roster import CANVAS, MOODLE, enrolments, open_sheet

    assignment = _assignment(name, unconfined)
    enrolled = enrolments(open_sheet(roster, MOODLE, CANVAS)) if roster else None
    batch = grade(assignment, source, enrolled, jobs, force, replace)
    for ignored in batch.ignored:
        click.echo(printable(f"Not graded, as it is no student's submission: {ignored}"))
    click.echo(batch.summary)
    if batch.failures:
        raise WorkbookError(f"The grader failed on {batch.failures}, which have no score yet.")
    if batch.fault:
        raise WorkbookError(batch.fault)


@workbook.command()
@click.argument("student_ids", metavar="ID...", nargs=-1, required=True)
@_named
def remove(student_ids: tuple[str, ...], name: str) -> None:
    """Take students out of an assignment. Their files move to submitted/ID/history/."""
    from workbook.commands.remove import remove

    click.echo(remove(_assignment(name), student_ids))


@workbook.command()
@_named
@click.option("--marker", metavar="NAME", help="Kept with each mark. Default: your user name.")
@click.option("--port", type=click.IntRange(0, 65535), help="Default: the course's usual one.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def mark(name: str, marker: str | None, port: int | None, no_browser: bool) -> None:
    """Mark the written answers and review flagged work, in your browser."""
    from workbook.commands.mark import mark

    mark(_assignment(name), marker, port, not no_browser, click.echo)


@workbook.command()
@click.argument("markers", nargs=-1, required=True)
@click.option(
    "--by",
    type=click.Choice(["question", "student"]),
    default="question",
    help="Default: question.",
)
@click.option("--question", "only", metavar="CELL", multiple=True, help="Share out only these.")
@_named
def split(markers: tuple[str, ...], by: str, only: tuple[str, ...], name: str) -> None:
    """Share the unmarked answers out among MARKERS, who need only a browser."""
    from workbook.commands.split import split

    click.echo(split(_assignment(name), markers, by, only))


@workbook.command("import")
@click.argument("files", type=_FILE, nargs=-1, required=True)
@_named
def import_marks(files: tuple[Path, ...], name: str) -> None:
    """Take in the marks that markers sent back. Nothing is overwritten."""
    from workbook.commands.import_marks import import_marks

    import_marks(_assignment(name), files, click.echo)


@workbook.command()
@click.option("--moodle", type=_FILE, help="Moodle's grading worksheet.")
@click.option("--canvas", type=_FILE, help="Canvas's gradebook export.")
@click.option("--column", help="Canvas: the assignment's title, or a part of it.")
@click.option(
    "--output", "-o", type=_NEW_FILE, help="Default: moodle.csv or canvas.csv in reports/."
)
@_named
@_unconfined
def export(
    moodle: Path | None,
    canvas: Path | None,
    column: str | None,
    output: Path | None,
    name: str,
    unconfined: bool,
) -> None:
    """Fill the final grades into a copy of the sheet that you downloaded."""
    from workbook.commands.export import export
    from workbook.lms.roster import CANVAS, MOODLE

    sheet = moodle or canvas
    if sheet is None or (moodle and canvas):
        raise WorkbookError("Name one sheet, with either --moodle or --canvas.")
    system = MOODLE if moodle else CANVAS
    click.echo(export(_assignment(name, unconfined), system, sheet, output, column))
