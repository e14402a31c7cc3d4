"""Run a repaired notebook's cells in the student's process, and its tests in this one."""

import ast
import re
from contextlib import closing
from dataclasses import replace
from pathlib import PurePosixPath

from helpers.mistakes import Mistake
from workbook.course.master import Master, Role, Slot
from workbook.course.result import Outcome, Result, Verdict
from workbook.grading.obstacles import builtin_error
from workbook.grading.session import Session, Step
from workbook.repair.rebuild import Repaired
from workbook.sandbox.launcher import Launcher
from workbook.sandbox.messages import CellDone
from workbook.sandbox.process import Stopped
from workbook.sandbox.statements import Depth

# What each cell showed: by slot name, or for an added cell by its slot's index and its place.
Replies = dict[str | tuple[int, int], CellDone | Stopped]


class Judge:
    def __init__(self, master: Master, launcher: Launcher) -> None:
        # The checks' libraries are slow to load. By now the students' side is loading beside them.
        from workbook.grading.verdicts import Examiner

        self._master, self._launcher, self._examiner = master, launcher, Examiner(master)

    def run(self, work: Repaired) -> tuple[Result, Replies]:
        verdicts: dict[str, Verdict] = {}
        replies: Replies = {}

        def run_added(index: int) -> None:
            for place, cell in enumerate(work.added.get(index, [])):
                if cell.kind == "code":
                    replies[index, place] = session.run(Step(cell.source, Depth.EVERYTHING))

        with closing(self._session(work)) as session:
            for slot in self._master.slots:
                run_added(slot.index)
                if slot.role is Role.TEST:
                    verdicts[slot.name] = self._verdict(slot, session, work, verdicts)
                elif source := self._source(slot, work, verdicts):
                    replies[slot.name] = session.run(Step(source, Depth.EVERYTHING))
            run_added(len(self._master.slots))
        self._name_errors(verdicts, replies)
        repairs = [*work.repairs, *self._second_chance(session, work, verdicts)]
        if any(isinstance(r, Stopped) for key, r in replies.items() if isinstance(key, tuple)):
            repairs.append("an added cell was stopped and left out")
        doubts = dict.fromkeys([*work.doubts, *(v.doubt for v in verdicts.values() if v.doubt)])
        result = Result(
            Outcome.SCORED,
            language=work.language,
            verdicts=verdicts,
            repairs=list(dict.fromkeys(repairs)),
            doubts=list(doubts),
        )
        return result, replies

    def _session(self, work: Repaired) -> Session:
        return Session(self._launcher, self._examiner.names, _files_mentioned(work))

    def _source(self, slot: Slot, work: Repaired, verdicts: dict[str, Verdict]) -> str:
        if slot.role is Role.ANSWER and slot.name in work.answers:
            return work.answers[slot.name].source
        is_run = slot.role is Role.GIVEN and not self._hung(slot, verdicts)
        return slot.cell.source if is_run or slot.role is Role.SET_UP else ""

    def _hung(self, slot: Slot, verdicts: dict[str, Verdict]) -> Verdict | None:
        """Code that hung once would only use up the time limit again."""
        for name, verdict in verdicts.items():
            is_same_code = self._master.by_name[name].functions == slot.functions
            if is_same_code and verdict.mistake == Mistake.TOO_SLOW.name:
                return verdict
        return None

    def _verdict(
        self, test: Slot, session: Session, work: Repaired, earlier: dict[str, Verdict]
    ) -> Verdict:
        return self._hung(test, earlier) or self._examiner.verdict(test, session, work)

    def _name_errors(self, verdicts: dict[str, Verdict], replies: Replies) -> None:
        """Where a function was never defined, give the error with which its cell ended."""
        for name, verdict in verdicts.items():
            reply = replies.get(self._master.answers_tested_by(self._master.by_name[name])[0].name)
            failure = reply.failure if isinstance(reply, CellDone) else None
            if failure and verdict.mistake == Mistake.NOT_DEFINED.name:
                verdict.error = builtin_error(failure.builtin).__name__

    def _second_chance(
        self, first: Session, work: Repaired, verdicts: dict[str, Verdict]
    ) -> list[str]:
        """Try failed answers once more, in a new process with every definition and no side effect.

        Students run cells in any order, so a helper may stand below its use, or an unrelated
        cell may have reused a name. An answer keeps the better of its two results, whole.
        """
        has_added_code = any(c.kind == "code" for cells in work.added.values() for c in cells)
        groups: dict[tuple[str, ...], list[Slot]] = {}
        for test in self._master.having(Role.TEST):
            groups.setdefault(test.functions, []).append(test)

        def could_be_innocent(verdict: Verdict) -> bool:
            hopeless = (Mistake.NOT_ATTEMPTED.name, Mistake.TOO_SLOW.name)
            if verdict.passed or verdict.mistake in hopeless:
                return False
            lost = verdict.mistake in (Mistake.PROCESS_LOST.name, Mistake.NOT_DEFINED.name)
            return has_added_code or lost or bool(verdict.error)

        doubtful = [
            tests
            for tests in groups.values()
            if any(could_be_innocent(verdicts[test.name]) for test in tests)
        ]
        repairs: list[str] = []
        if not doubtful:
            return repairs
        set_up = {slot.cell.source for slot in self._master.having(Role.SET_UP)}
        with closing(self._session(work)) as session:
            for step in first.steps:
                if step.depth is Depth.EVERYTHING and step.source not in set_up:
                    session.run(replace(step, depth=Depth.DEFINITIONS))
                elif step.depth:
                    session.run(step)
            for tests in doubtful:
                again: dict[str, Verdict] = {}
                for test in tests:
                    again[test.name] = self._verdict(test, session, work, again)
                if _points(tests, again) > _points(tests, verdicts):
                    verdicts |= again
                    repairs.append(f"{tests[0].functions[0]} passed with all definitions run first")
        return repairs


def imported_by(master: Master) -> list[str]:
    """The modules that the set-up cells import. `a.b` may turn out not to be one."""
    modules = []
    for slot in master.having(Role.SET_UP):
        for node in ast.walk(ast.parse(slot.cell.source)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                package = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                modules += [package + alias.name for alias in node.names]
    return modules


def _files_mentioned(work: Repaired) -> dict[str, bytes]:
    """Of the files beside the notebook, those that its code or one of those modules names."""
    cells = [*work.answers.values(), *(cell for cells in work.added.values() for cell in cells)]
    texts = [cell.source for cell in cells if cell.kind == "code"]
    mentioned: dict[str, bytes] = {}
    for text in texts if work.other_files else ():
        words = set(re.findall(r"\w+", text)) - {"helpers"}
        for path, content in work.other_files.items():
            top = PurePosixPath(PurePosixPath(path).parts[0])
            if path not in mentioned and (top.stem in words or path in text):
                mentioned[path] = content
                texts += [content.decode(errors="replace")] * path.endswith(".py")
    return mentioned


def _points(tests: list[Slot], verdicts: dict[str, Verdict]) -> float:
    return sum(test.points for test in tests if verdicts[test.name].passed)
