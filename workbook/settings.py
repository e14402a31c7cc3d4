"""`course.toml`: the choices that an instructor may make."""

import tomllib
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from workbook.errors import WorkbookError
from workbook.text import to_text

SETTINGS_FILE = "course.toml"


@dataclass(frozen=True)
class Sandbox:
    """How students' code is run."""

    confine: bool = True
    fork: bool = True
    seconds: float = 10
    memory_mib: int = 2048


@dataclass(frozen=True)
class Late:
    """The late policy. All times are in UTC without a zone, as in nbgrader's gradebook."""

    deadline: datetime | None = None
    time_zone: ZoneInfo | None = None
    percent_per_day: float = 0
    extensions: dict[str, datetime] = field(default_factory=dict)
    handed_in: dict[str, datetime] = field(default_factory=dict)


@dataclass(frozen=True)
class Settings:
    sandbox: Sandbox = Sandbox()
    late: Late = field(default_factory=Late)


def read_settings(root: Path) -> Settings:
    path = root / SETTINGS_FILE
    if not path.exists():
        return Settings()
    try:
        tables = _known(tomllib.loads(to_text(path.read_bytes())), Settings)
        return Settings(_sandbox(tables.get("sandbox", {})), _late(tables.get("late", {})))
    except ValueError as error:
        raise WorkbookError(f"{SETTINGS_FILE} cannot be used: {error}.") from None


def to_utc(moment: datetime, zone: ZoneInfo | None) -> datetime:
    if moment.tzinfo is None:
        if zone is None:
            raise ValueError(f'{moment} needs a zone, such as time_zone = "Europe/Budapest"')
        moment = moment.replace(tzinfo=zone)
    return moment.astimezone(UTC).replace(tzinfo=None)


def _known(table: Any, kind: type) -> dict[str, Any]:
    """A misspelt key must not pass as a default."""
    names = [setting.name for setting in fields(kind)]
    if not isinstance(table, dict):
        raise ValueError(f"{kind.__name__.lower()} should be a [section]")
    if unknown := sorted(set(table) - set(names)):
        raise ValueError(f"{unknown[0]} is not a setting here (these are: {', '.join(names)})")
    return table


def _sandbox(table: Any) -> Sandbox:
    sandbox = Sandbox(**_known(table, Sandbox))
    if not (isinstance(sandbox.confine, bool) and isinstance(sandbox.fork, bool)):
        raise ValueError("confine and fork take true or false")
    _require_between("seconds", sandbox.seconds, 1, 3600)
    _require_between("memory_mib", sandbox.memory_mib, 256, 2**20)
    return sandbox


def _late(table: Any) -> Late:
    table = _known(table, Late)
    try:
        zone = ZoneInfo(str(table["time_zone"])) if "time_zone" in table else None
    except (ZoneInfoNotFoundError, OSError):
        raise ValueError(f"{table['time_zone']} is not a time zone") from None

    def moment(value: Any) -> datetime:
        if ":" not in str(value):
            raise ValueError(f"{value} needs a date and a time, such as 2027-03-01 23:59:00")
        return to_utc(datetime.fromisoformat(str(value)), zone)

    def by_student(name: str) -> dict[str, datetime]:
        if not isinstance(times := table.get(name, {}), dict):
            raise ValueError(f"[late.{name}] should be a section with one line a student")
        return {student: moment(value) for student, value in times.items()}

    percent = table.get("percent_per_day", 0)
    _require_between("percent_per_day", percent, 0, 100)
    deadline = moment(table["deadline"]) if "deadline" in table else None
    return Late(deadline, zone, percent, by_student("extensions"), by_student("handed_in"))


def _require_between(name: str, value: Any, lowest: float, highest: float) -> None:
    if not (isinstance(value, int | float) and lowest <= value <= highest):
        raise ValueError(f"{name} should be a number from {lowest} to {highest}, not {value!r}")
