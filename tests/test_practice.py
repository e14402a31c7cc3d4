"""Each chapter in a real kernel, used as a reader uses it: answered, run again and changed."""

import configparser
import os
import re

import nbformat
import pytest
from lessons import CHAPTERS, ROOT, cases, code_cells, tagged, turns
from nbclient import NotebookClient

# Figures are still built. Turning them into pixels takes most of the time, and nbval does that.
NO_PIXELS = "import matplotlib.figure; matplotlib.figure.Figure.savefig = lambda *_, **__: None"

MASKS = configparser.ConfigParser(interpolation=None)
MASKS.read(ROOT / "tests" / "nbval.cfg", encoding="utf-8")


class Reader:
    """A chapter's kernel after Run All. Each test finds the chapter's variables as they were."""

    def __init__(self, chapter, client):
        self.chapter, self.client = chapter, client
        self.cells, self.turns = code_cells(chapter), turns(chapter)
        self.changed = []
        self.run(f"%reset -f\n{NO_PIXELS}")
        self.first_time = {cell.id: self.run(cell.source) for cell in self.cells}

    def run(self, code):
        """The text that the code shows. An error in the kernel is raised here."""
        self.client.nb.cells = [nbformat.v4.new_code_cell(code)]
        outputs = self.client.execute_cell(self.client.nb.cells[0], 0).outputs
        return "".join(
            output.get("text") or output.get("data", {}).get("text/plain", "") + "\n"
            for output in outputs
        )

    def restore(self):
        """Undo the last change, by running its cells as they were written."""
        while self.changed:
            self.run(self.changed.pop(0).source)

    def card(self, cell_id, code):
        """What the task's check says to this code."""
        shown = self.run(self.turns[cell_id].answered(code))
        return re.search(r"^(Correct|Not yet|Not attempted)\..*", shown, re.M | re.S)[0]

    def solve(self, cell_id):
        assert self.card(cell_id, self.turns[cell_id].solution).startswith("Correct."), cell_id


def masked(text):
    for name in MASKS.sections():
        text = re.sub(MASKS[name]["regex"], MASKS[name]["replace"], text)
    return text


@pytest.fixture(scope="module")
def client():
    """One kernel, emptied for each chapter. nbval gives each a new one."""
    client = NotebookClient(
        nbformat.v4.new_notebook(),
        kernel_name="python3",
        timeout=600,
        resources={"metadata": {"path": str(ROOT / "notebooks")}},
    )
    with client.setup_kernel(env=os.environ | {"PYTHONPATH": str(ROOT)}):
        yield client


@pytest.fixture(scope="module", params=CHAPTERS)
def after_run_all(request, client):
    return Reader(request.param, client)


@pytest.fixture
def reader(after_run_all):
    after_run_all.restore()  # only now, so that a chapter's last change costs no second run
    return after_run_all


def test_a_task_starts_as_not_attempted_and_its_solution_passes(reader):
    for cell_id in reader.turns:
        assert "Not attempted." in reader.first_time[cell_id], cell_id
        reader.solve(cell_id)


def test_other_right_answers_pass(reader):
    for case in cases(reader.chapter, "right"):
        assert reader.card(case["cell"], case["code"]).startswith("Correct."), case


def test_wrong_answers_are_told_their_mistake(reader):
    for case in cases(reader.chapter, "wrong"):
        card = reader.card(case["cell"], case["code"])
        assert card.startswith("Not yet.") and case["says"] in card, (case, card)


def test_every_cell_gives_the_same_result_again(reader):
    """From the last cell to the first, so that each meets all that the later ones have done."""
    for cell in reversed(reader.cells):
        again = reader.run(cell.source)
        if not tagged(cell, "nbval-ignore-output"):
            assert masked(again) == masked(reader.first_time[cell.id]), cell.id


def test_the_changes_that_the_text_invites_work(reader):
    ids = [cell.id for cell in reader.cells]
    for case in cases(reader.chapter, "change"):
        start, end = ids.index(case["cell"]), ids.index(case.get("through", case["cell"]))
        changed, *following = reader.cells[start : end + 1]
        assert case["old"] in changed.source, case
        reader.restore()
        reader.changed = [cell for cell in reader.cells if cell.id in case.get("spoils", [])]
        reader.changed += [changed, *following]
        reader.run(case.get("first", "pass"))
        shown = reader.run(changed.source.replace(case["old"], case["new"]))
        for cell in following:
            if cell.id in reader.turns:
                reader.solve(cell.id)
            else:
                shown += reader.run(cell.source)
        assert re.search(case["prints"], shown), (case, shown)
