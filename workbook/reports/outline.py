"""The titles, questions and tasks of one edition, as reports refer to them."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from workbook.layout import chapters
from workbook.master import Master, Role, Slot

_HEADING = re.compile(r"^(#+) (.*)$", re.MULTILINE)


@dataclass(frozen=True)
class Task:
    """One answer, with the cells that carry its points."""

    answer: Slot
    scored: tuple[Slot, ...]
    title: str
    question: str  # for a written answer

    @property
    def points(self) -> float:
        return sum(slot.points for slot in self.scored)


@dataclass(frozen=True)
class Exercise:
    number: int
    title: str
    tasks: tuple[Task, ...]

    @property
    def points(self) -> float:
        return sum(task.points for task in self.tasks)


@cache
def outline(master: Master, language: str) -> list[Exercise]:
    cells = master.editions.get(language, master.release).cells

    def title(number: int) -> str:
        prose = [cells[s.index].source for s in master.having(Role.PROSE) if s.exercise == number]
        headings = _HEADING.findall("\n".join(prose))
        return next((text for level, text in headings if level == "##"), str(number))

    def task(answer: Slot) -> Task:
        if answer.role is Role.ANSWER:
            tests = [t for t in master.having(Role.TEST) if _owner(master, t) is answer]
            return Task(answer, tuple(tests), ", ".join(answer.functions), "")
        question = cells[answer.index - 1].source
        heading = _HEADING.search(question)
        name = re.sub(r" \(.*\)$", "", heading[2]) if heading else answer.name
        return Task(answer, (answer,), name, _HEADING.sub("", question).strip())

    answers = master.having(Role.ANSWER, Role.WRITTEN)
    return [
        Exercise(number, title(number), tuple(task(a) for a in answers if a.exercise == number))
        for number in master.exercises
    ]


@cache
def section_titles(root: Path, language: str) -> dict[str, str]:
    """The chapters' numbered headings, by number."""
    titles: dict[str, str] = {}
    for chapter in chapters(root, language):
        for cell in json.loads(chapter.read_bytes())["cells"]:
            if cell["cell_type"] == "markdown":
                titles.update(re.findall(r"^## (\d+\.\d+)\.? (.*)$", "".join(cell["source"]), re.M))
    return titles


def _owner(master: Master, test: Slot) -> Slot:
    """Of the answers that a test calls, the last one above it."""
    called = master.answers_tested_by(test)
    return ([answer for answer in called if answer.index < test.index] or called)[-1]
