"""The files that a student gets, by any route: `lab`, `handout` or nbgrader's exchange."""

from pathlib import Path

import nbformat
from nbconvert.preprocessors import ClearOutputPreprocessor

import helpers
from workbook.course.assignment import Assignment
from workbook.course.layout import PACKAGE, SCRIPT_FILE, chapters, chapters_folder
from workbook.errors import WorkbookError
from workbook.files.archive import zipped
from workbook.files.text import write_whole
from workbook.rendering import templates

HANDOUT_FOLDER = "knn-svm-workbook"
_REQUIREMENTS = PACKAGE / "student_files" / "requirements.txt"


def student_files(assignment: Assignment, language: str) -> dict[str, bytes]:
    """Each file by its path. The exercises come straight from the master, so are never stale."""
    root, master = assignment.root, assignment.master
    if language not in master.editions:
        raise WorkbookError(f"There is no {language!r} edition, only {', '.join(master.editions)}.")
    package = Path(helpers.__file__).parent
    shipped = (
        "*.py",
        f"{language}/*/*.mo",
        f"menus/{language}.json",
        "data/*.csv",
        "data/README.md",
    )
    code = sorted(path for pattern in shipped for path in package.rglob(pattern))
    readme = templates(root, language).get_template("handout_readme.md.j2")
    other_notebook = assignment.notebook_file if assignment.subfolder else None
    return {
        "README.md": readme.render(other_notebook=other_notebook).encode(),
        **{path.name: _without_outputs(path) for path in chapters(root, language)},
        SCRIPT_FILE: (chapters_folder(root, language) / SCRIPT_FILE).read_bytes(),
        assignment.notebook_file: master.edition_text(language).encode(),
        "requirements.txt": _REQUIREMENTS.read_bytes(),
        "environment.yml": _conda_environment().encode(),
        **{path.relative_to(package.parent).as_posix(): path.read_bytes() for path in code},
    }


def write_handout(files: dict[str, bytes], path: Path) -> None:
    write_whole(path, zipped({f"{HANDOUT_FOLDER}/{name}": data for name, data in files.items()}))


def _without_outputs(chapter: Path) -> bytes:
    """Stored outputs would show the answer to every prediction."""
    notebook, _ = ClearOutputPreprocessor().preprocess(nbformat.read(chapter, as_version=4), {})
    return (nbformat.writes(notebook) + "\n").encode()


def _conda_environment() -> str:
    # conda's "matplotlib" would bring a desktop toolkit along.
    packages = _REQUIREMENTS.read_text().replace("matplotlib", "matplotlib-base").split()
    lines = "".join(f"  - {package}\n" for package in ["python>=3.11", *packages])
    return (
        f"name: knn-svm-student\nchannels:\n  - conda-forge\n  - nodefaults\ndependencies:\n{lines}"
    )
