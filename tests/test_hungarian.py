"""The Hungarian edition is the same assignment, in one gradebook with the English one."""

from random import Random

import pytest
from support import CODE_ONLY, NO_ROOT, UNCONFINED_IF_NEEDED, grades, needs_posix, run, write_files

from helpers.language import translate
from helpers.mistakes import Mistake
from workbook.commands.grade import grade
from workbook.demo.accidents import lose_all_metadata
from workbook.demo.answers import filled_in


@pytest.fixture(scope="module")
def mixed_class(copy_course, master, tmp_path_factory):
    answers = CODE_ONLY | {"ex1_euclidean": NO_ROOT}
    notebooks = {name: filled_in(master, answers, name[:2]) for name in ("en", "hu", "hu-bare")}
    lose_all_metadata(notebooks["hu-bare"], Random(0))
    download = {f"{name}/exercises.ipynb": notebook for name, notebook in notebooks.items()}
    assignment = copy_course()
    grade(assignment, write_files(tmp_path_factory.mktemp("download"), download))
    return assignment


def test_the_same_answers_earn_the_same_and_an_untouched_text_is_no_answer(mixed_class):
    found = {
        student: (row["status"], row["auto_score"], row["manual_score"])
        for student, row in grades(mixed_class).items()
    }
    assert found == {
        "en": ("graded", "31", "0"),
        "hu": ("graded", "31", "0"),
        "hu-bare": ("repaired", "31", "0"),
    }


@pytest.mark.parametrize("student", ["en", "hu", "hu-bare"])
def test_feedback_speaks_the_language_of_the_notebook(mixed_class, student):
    page = mixed_class.feedback(student).read_text(encoding="utf-8")
    hungarian = student.startswith("hu")
    assert f'lang="{student[:2]}"' in page
    assert (translate(Mistake.NO_ROOT.text, "hu") in page) == hungarian
    assert ("Euklideszi távolság" in page) == hungarian  # the section to reread
    for english in (Mistake.NO_ROOT.text, "Reread section", "Manhattan against Euclidean"):
        assert (english in page) != hungarian


def test_a_corrected_translation_reaches_pages_that_are_already_written(mixed_class):
    catalogue = mixed_class.root / "translations/hu/feedback.po"
    catalogue.write_bytes(catalogue.read_bytes().replace("A válaszod".encode(), b"Ezt adtad be"))
    run(mixed_class.root, "workbook", "grade", *UNCONFINED_IF_NEEDED)
    assert "Ezt adtad be" in mixed_class.feedback("hu").read_text(encoding="utf-8")


@needs_posix
def test_the_exchange_hands_out_the_hungarian_edition(assignment, master, tmp_path):
    tmp_path.chmod(0o777)
    options = (f"--Exchange.root={tmp_path}", "--ReleaseToExchange.language=hu")
    run(assignment.root, "nbgrader", "release_assignment", "knn_svm", *options)
    (released,) = tmp_path.glob("*/outbound/knn_svm/exercises.ipynb")
    assert released.read_text(encoding="utf-8") == master.edition_text("hu")
