"""What grading found out about one submission. The gradebook stores it as JSON."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum

from workbook.errors import WorkbookError

FORMAT_VERSION = 1


class Outcome(StrEnum):
    SCORED = "scored"
    UNREADABLE = "unreadable"
    GRADER_FAILED = "grader failed"


@dataclass
class Verdict:
    """One test. `mistake` and `error` come from fixed lists, so they can reveal no input."""

    passed: bool
    mistake: str = ""  # the name of a `helpers.mistakes.Mistake`
    error: str = ""  # the name of a builtin exception


@dataclass
class Result:
    outcome: Outcome
    fingerprint: str = ""  # of all that decides the score; empty means "grade it again"
    language: str = "en"
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    repairs: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)

    def to_json(self) -> str:
        return json.dumps({"format": FORMAT_VERSION, **asdict(self)})

    @classmethod
    def from_json(cls, text: str) -> "Result":
        stored = json.loads(text)
        if stored.pop("format") > FORMAT_VERSION:
            raise WorkbookError("The gradebook was written by a newer workbook: upgrade this one.")
        stored["outcome"] = Outcome(stored["outcome"])
        stored["verdicts"] = {name: Verdict(**v) for name, v in stored["verdicts"].items()}
        return cls(**stored)
