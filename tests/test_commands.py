"""The command line, as a student and an instructor meet it."""

import json
import zipfile

import nbformat
import pytest
from support import NO_ROOT, PROJECT, UNCONFINED_IF_NEEDED, run, solved, write_files

from workbook.files.copies import update_copies
from workbook.publishing.edition import HANDOUT_FOLDER


def test_the_generated_files_are_up_to_date(command):
    assert "up to date" in command(PROJECT, "build", "--check")


def test_an_edited_master_makes_the_release_out_of_date(command, assignment):
    master = nbformat.read(assignment.source, as_version=4)
    master.cells[1].source += "\nimport math"
    nbformat.write(master, assignment.source)
    assert "exercises.ipynb is out of date" in command(
        assignment.root, "build", "--check", succeeds=False
    )
    command(assignment.root, "build")
    command(assignment.root, "build", "--check")


def test_check_prints_feedback_and_records_nothing(command, master, tmp_path):
    write_files(tmp_path, {"mine.ipynb": solved(master, ex1_euclidean=NO_ROOT)})
    output = command(tmp_path, "check", "mine.ipynb", *UNCONFINED_IF_NEEDED)
    assert "squared distance" in output
    assert "31 / 32" in output
    assert [path.name for path in tmp_path.iterdir()] == ["mine.ipynb"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["grade"], "is not a course folder"),
        (["handout", "--lang", "xx"], "no 'xx' edition"),
        (["export"], "--moodle or --canvas"),
        (["check", PROJECT / "Makefile", *UNCONFINED_IF_NEEDED], "is not a notebook"),
    ],
)
def test_a_command_fails_with_one_plain_sentence(command, tmp_path, arguments, cause):
    (line,) = command(tmp_path, *arguments, succeeds=False).splitlines()
    assert line.startswith("Error: ")
    assert cause in line


def test_output_that_the_terminal_cannot_spell_is_no_crash(tmp_path):
    assert "Wrote ?.zip" in run(
        tmp_path, "workbook", "handout", "-o", "ő.zip", PYTHONIOENCODING="cp1252"
    )


def test_the_handout_runs_without_the_instructors_package(command, master, tmp_path):
    for language in master.editions:
        command(tmp_path, "handout", "--lang", language, "-o", f"{language}.zip")
        with zipfile.ZipFile(tmp_path / f"{language}.zip") as archive:
            archive.extractall(tmp_path / language)
        folder = tmp_path / language / HANDOUT_FOLDER
        cells = json.loads((folder / "exercises.ipynb").read_bytes())["cells"]
        program = [
            "import sys; sys.modules['workbook'] = sys.modules['nbgrader'] = None",
            "".join(cells[1]["source"]),
            "import helpers.explorers, helpers.plots.cost, s087_example",
            "print(helpers.__file__, helpers.language._('Not yet.'))",
        ]
        (folder / "try_it.py").write_text("\n".join(program), encoding="utf-8")
        output = run(folder, "try_it")
        assert "linear: test_accuracy=0.880, test_auc=0.972" in output
        assert str(folder / "helpers") in output
        assert ("Not yet." in output) == (language == "en")


def test_lab_never_writes_over_a_students_edits(tmp_path):
    update_copies({"edited": b"1", "untouched": b"1", "deleted": b"1"}, tmp_path)
    (tmp_path / "edited").write_bytes(b"mine")
    (tmp_path / "deleted").unlink()
    update_copies({"edited": b"2", "untouched": b"2", "deleted": b"2"}, tmp_path)
    contents = [(tmp_path / name).read_bytes() for name in ("edited", "untouched", "deleted")]
    assert contents == [b"mine", b"2", b"2"]


def test_a_changed_seed_turns_nbval_red(tmp_path):
    chapter = nbformat.read(PROJECT / "notebooks/03_worked_example.ipynb", as_version=4)
    changed = next(
        cell
        for cell in chapter.cells
        if "random_state=17)" in cell.source and cell.cell_type == "code"
    )
    changed.source = changed.source.replace("random_state=17", "random_state=18")
    nbformat.write(chapter, tmp_path / "chapter.ipynb")
    options = [
        "--nbval",
        "--nbval-current-env",
        f"--nbval-sanitize-with={PROJECT / 'tests/nbval.cfg'}",
    ]
    assert "Cell outputs differ" in run(tmp_path, "pytest", "-x", *options, succeeds=False)
