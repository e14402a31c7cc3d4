"""What happens to a notebook in a student's hands. None of it should change a score."""

import copy
import uuid
from collections.abc import Callable
from random import Random
from typing import Any

from workbook.demo.answers import Notebook

Cell = dict[str, Any]
Accident = Callable[[Notebook, Random], None]

EXPERIMENTS = (
    "name = input('Your name? ')",
    "%pip install seaborn",
    "print(euclidean(np.zeros(2), np.ones(2))",
    "D = pairwise_distances(np.zeros((50_000, 64)))",
    "exit()",
    "import warnings\nwarnings.warn('just checking')",
    "X_train, np, check = None, 'no problem', True",
    "sum = 0\nfor i in range(4):\n    sum += i\nsum",
)
PLOT = "import matplotlib.pyplot as plt\n\nplt.plot([1, 5, 15, 31], [1, 0.94, 0.92, 0.88], 'o-');"


def new_cell(source: str, kind: str = "code") -> Cell:
    cell = {"cell_type": kind, "id": uuid.uuid4().hex[:8], "metadata": {}, "source": source}
    return cell | ({"outputs": [], "execution_count": None} if kind == "code" else {})


def _pick(notebook: Notebook, random: Random, kind: str, role: str) -> int | None:
    """The place of one cell of this kind that still has this nbgrader flag."""
    places = [
        place
        for place, cell in enumerate(notebook["cells"])
        if cell["cell_type"] == kind and cell["metadata"].get("nbgrader", {}).get(role)
    ]
    return random.choice(places) if places else None


def copy_an_answer(notebook: Notebook, random: Random) -> None:
    if (place := _pick(notebook, random, "code", "solution")) is not None:
        twin = copy.deepcopy(notebook["cells"][place]) | {"id": new_cell("")["id"]}
        notebook["cells"].insert(place + 1, twin)


def split_an_answer(notebook: Notebook, random: Random) -> None:
    if (place := _pick(notebook, random, "code", "solution")) is not None:
        cell = notebook["cells"][place]
        if len(lines := cell["source"].split("\n")) > 1:
            cut = random.randrange(1, len(lines))
            rest = copy.deepcopy(cell) | {
                "id": new_cell("")["id"],
                "source": "\n".join(lines[cut:]),
            }
            cell["source"] = "\n".join(lines[:cut])
            notebook["cells"].insert(place + 1, rest)


def retype_an_answer(notebook: Notebook, random: Random) -> None:
    if (place := _pick(notebook, random, "code", "solution")) is not None:
        notebook["cells"][place] = new_cell(notebook["cells"][place]["source"])


def retype_a_written_answer(notebook: Notebook, random: Random) -> None:
    if (place := _pick(notebook, random, "markdown", "solution")) is not None:
        notebook["cells"][place] = new_cell(notebook["cells"][place]["source"], "markdown")


def change_an_answers_type(notebook: Notebook, random: Random) -> None:
    if (place := _pick(notebook, random, "code", "solution")) is not None:
        notebook["cells"][place]["cell_type"] = random.choice(["markdown", "raw"])


def delete_a_given_cell(notebook: Notebook, random: Random) -> None:
    if (place := _pick(notebook, random, "code", "locked")) is not None:
        del notebook["cells"][place]


def move_a_test_up(notebook: Notebook, random: Random) -> None:
    if (place := _pick(notebook, random, "code", "grade")) is not None:
        notebook["cells"].insert(max(place - 2, 0), notebook["cells"].pop(place))


def garble_metadata(notebook: Notebook, random: Random) -> None:
    if (place := _pick(notebook, random, "code", "grade_id")) is not None:
        change = random.choice([{"schema_version": 4}, {"grade_id": "cell-7f3a"}])
        notebook["cells"][place]["metadata"]["nbgrader"] |= change


def lose_all_metadata(notebook: Notebook, random: Random) -> None:
    """As some online editors do."""
    keep_ids = random.random() < 0.5
    for cell in notebook["cells"]:
        cell["metadata"] = {}
        if not keep_ids:
            cell["id"] = new_cell("")["id"]


def add_an_experiment(notebook: Notebook, random: Random) -> None:
    place = _pick(notebook, random, "code", "grade")
    after = len(notebook["cells"]) if place is None else place + 1
    notebook["cells"].insert(after, new_cell(random.choice(EXPERIMENTS)))


def add_a_plot(notebook: Notebook, random: Random) -> None:
    notebook["cells"].insert(-1, new_cell(PLOT))


ACCIDENTS: tuple[Accident, ...] = (
    copy_an_answer,
    split_an_answer,
    retype_an_answer,
    retype_a_written_answer,
    change_an_answers_type,
    delete_a_given_cell,
    move_a_test_up,
    garble_metadata,
    lose_all_metadata,
    add_an_experiment,
    add_a_plot,
)
