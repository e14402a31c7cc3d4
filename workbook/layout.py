"""The names in a course folder, and the copy of the course that comes with the package."""

from pathlib import Path

from helpers.language import SOURCE_LANGUAGE
from workbook.errors import WorkbookError

ASSIGNMENT = "knn_svm"
NOTEBOOK = "exercises"
NOTEBOOK_FILE = f"{NOTEBOOK}.ipynb"
CONFIG_FILE = "nbgrader_config.py"
SOURCE = Path("source", ASSIGNMENT, NOTEBOOK_FILE)
RELEASE = Path("release", ASSIGNMENT, NOTEBOOK_FILE)
SCRIPT_FILE = "s087_example.py"

# What nbgrader's exchange keeps beside a notebook, and needs beside its feedback
TIMESTAMP_FILE = "timestamp.txt"
EXCHANGE_FILES = (TIMESTAMP_FILE, "submission_secret.txt")

PACKAGE = Path(__file__).resolve().parent
# A wheel holds the course under template/. In a checkout the checkout itself is the course.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent


def is_course(folder: Path) -> bool:
    return (folder / CONFIG_FILE).is_file() and (folder / "source" / ASSIGNMENT).is_dir()


def require_course(folder: Path) -> Path:
    if not is_course(folder):
        raise WorkbookError(
            f"{folder} is not a course folder: change to one, or make one with `workbook init DIR`."
        )
    return folder


def course_or_template(folder: Path) -> Path:
    """Commands that only read the course work anywhere, on the packaged copy."""
    return folder if is_course(folder) else TEMPLATE


def chapters_folder(root: Path, language: str) -> Path:
    return root / "notebooks" / ("" if language == SOURCE_LANGUAGE else language)


def chapters(root: Path, language: str) -> list[Path]:
    return sorted(chapters_folder(root, language).glob("[0-9]*.ipynb"))
