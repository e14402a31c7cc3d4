"""An instructor writes an assignment from one page of docs, and changes it later."""

import re
import zipfile

import nbformat
import pytest
from own_assignment import PAGE, RIGHT, SIGNED, add_example, example, save
from support import (
    allow_unconfined_if_needed,
    as_bytes,
    grades,
    mark,
    reopened,
    repaired,
    run,
    solved,
    submit,
    write_files,
)

from workbook.commands.grade import grade
from workbook.course.master import Master
from workbook.course.outline import outline
from workbook.demo.answers import filled_in
from workbook.errors import UnreadableError, WorkbookError
from workbook.files.archive import zipped


@pytest.fixture
def root(assignment):
    """A course that teaches in English only, so that building runs no chapter."""
    allow_unconfined_if_needed(assignment)
    settings = assignment.root / "course.toml"
    settings.write_text(f'languages = ["en"]\n{settings.read_text()}')
    add_example(assignment.root)
    return assignment.root


def tiny(notebook, tmp_path):
    return Master(notebook, tmp_path, "task")


def test_the_pages_commands_hand_out_and_grade_its_example(root, command):
    own = reopened(root, "chebyshev")
    answers = {"right": {"chebyshev": RIGHT, "shape": "A square."}, "signed": {"chebyshev": SIGNED}}
    download = {f"{id}/task.ipynb": as_bytes(filled_in(own.master, a)) for id, a in answers.items()}
    write_files(root, {"download.zip": zipped(download)})
    lines = re.findall(r"^    workbook (.*)", PAGE, re.M)
    printed = "".join(command(root, *line.split()) for line in lines)

    assert "Automatic points: 3 / 3" in printed
    with zipfile.ZipFile(root / "handout-chebyshev.zip") as handout:
        given = handout.read("knn-svm-workbook/task.ipynb").decode()
        assert b"Your assignment is `task.ipynb`" in handout.read("knn-svm-workbook/README.md")
    assert given == (root / "release/chebyshev/task.ipynb").read_text(encoding="utf-8")
    assert "difference (5 points)" in given and "Explain (2 points)" in given
    assert not re.search(r"max\(abs|whatever its sign|square", given)
    assert own.reports == root / "reports/chebyshev"
    assert {
        id: (row["status"], row["ex1"], row["max_score"]) for id, row in grades(own).items()
    } == {
        "right": ("graded", "3", "5"),
        "signed": ("graded", "0", "5"),
    }
    page = own.feedback("signed").read_text(encoding="utf-8")
    assert "A third metric" in page and "whatever its sign" in page
    assert "[9, 1, 0]" not in page
    assert not (root / "reports/grades.csv").exists()


def test_a_computed_message_stays_with_the_marker(root):
    notebook = example()
    notebook.cells[2].source = 'assert chebyshev([0], [4711]) == 4711, f"tried {4711}"'
    save(root, notebook)
    own = reopened(root, "chebyshev")
    submit(own, "ada", filled_in(own.master, {"chebyshev": SIGNED}))
    grade(own)
    assert "tried 4711" in own.autograded("ada").read_text(encoding="utf-8")
    assert "tried 4711" not in own.feedback("ada").read_text(encoding="utf-8")


def test_lowered_points_reach_the_text_and_hold_a_higher_mark(root):
    own = reopened(root, "chebyshev")
    submit(own, "ada", filled_in(own.master, {"chebyshev": RIGHT, "shape": "A square."}))
    grade(own)
    mark(own, "ada", {"shape": 2})
    notebook = nbformat.read(own.source, as_version=4)
    notebook.cells[4].metadata.nbgrader.points = 1
    save(root, notebook)

    own = reopened(root, "chebyshev")
    assert "Explain (1 point)" in own.master.edition_text()
    (standing,) = grade(own).standings
    assert (standing.status, standing.score) == ("review", 4)
    assert "above the maximum of shape" in standing.not_final
    mark(own, "ada", {"shape": 0.5})
    (standing,) = grade(own).standings
    assert (standing.status, standing.score, standing.not_final) == ("graded", 3.5, "")


def test_changed_points_reach_every_edition(assignment):
    notebook = nbformat.read(assignment.source, as_version=4)
    next(cell for cell in notebook.cells if cell.id == "ex1_written").metadata.nbgrader.points = 7
    master = Master(notebook, assignment.root, "exercises")
    assert re.search(r"### 1d\. \w+ \(7 points\)", master.edition_text())
    assert re.search(r"### 1d\. [\w ]+ \(7 pont\)", master.edition_text("hu"))


def test_an_exercise_added_with_plain_cells_has_its_own_title_and_column(assignment, tmp_path):
    notebook = nbformat.read(assignment.source, as_version=4)
    closing = [cell.id for cell in notebook.cells].index("hand_in")
    notebook.cells[closing:closing] = example().cells
    exercises = outline(tiny(notebook, tmp_path), "en")
    assert [(e.number, e.title, e.points) for e in exercises[-2:]] == [
        (4, "Exercise 4. Price the large job", 10),
        (5, "The largest difference", 5),
    ]


def in_format_4_4(notebook):
    notebook.nbformat_minor = 4
    for cell in notebook.cells:
        del cell["id"]


@pytest.mark.parametrize(
    ("change", "score"),
    [
        (in_format_4_4, "3"),
        (lambda notebook: notebook.cells.__delitem__(slice(3, None)), "3"),
        (lambda notebook: notebook.cells.__delitem__(slice(1, 3)), "0"),
    ],
    ids=["format 4.4", "no written answer", "no code"],
)
def test_other_kinds_of_master_are_graded(root, change, score):
    change(notebook := example())
    save(root, notebook)
    own = reopened(root, "chebyshev")
    assert own.master.edition_text() == reopened(root, "chebyshev").master.edition_text()
    nbformat.validate(own.master.release)
    answers = {"chebyshev": RIGHT} if score == "3" else {"shape": "A square."}
    submit(own, "ada", filled_in(own.master, answers))
    grade(own)
    assert (grades(own)["ada"]["status"], grades(own)["ada"]["score"]) == ("graded", score)


def test_a_notebook_beside_the_master_is_never_released(root):
    draft = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(RIGHT)])
    nbformat.write(draft, root / "source/chebyshev/Untitled.ipynb")
    run(root, "nbgrader", "generate_assignment", "chebyshev")
    assert [path.name for path in (root / "release/chebyshev").iterdir()] == ["task.ipynb"]

    nbformat.write(example(), root / "source/chebyshev/task-Copy1.ipynb")
    log = run(root, "nbgrader", "generate_assignment", "chebyshev", succeeds=False)
    assert "has task-Copy1.ipynb and task.ipynb" in log and "Traceback" not in log
    assert (root / "release/chebyshev/task.ipynb").exists()


def test_an_assignment_that_is_not_named_in_the_settings_says_how(assignment):
    save(assignment.root, example())
    with pytest.raises(WorkbookError, match=r"add the line \[assignments.chebyshev\]"):
        reopened(assignment.root, "chebyshev")
    with pytest.raises(WorkbookError, match="These are: knn_svm"):
        reopened(assignment.root, "misspelt")


def test_one_assignments_notebook_is_not_a_blank_of_another(assignment, tmp_path):
    masters = [reopened(assignment.root, name).master for name in assignment.course.assignments]
    masters.append(tiny(example(), tmp_path))
    for master in masters:
        for other in set(masters) - {master}:
            with pytest.raises(UnreadableError, match="another notebook"):
                repaired(master, filled_in(other, {}))
    assert repaired(masters[0], solved(masters[0])).answers
