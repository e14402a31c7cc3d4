"""A course folder and where things are in it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from filelock import FileLock, Timeout
from nbgrader.coursedir import CourseDirectory
from traitlets.config.loader import PyFileConfigLoader

from workbook.errors import WorkbookError
from workbook.layout import ASSIGNMENT, CONFIG_FILE, NOTEBOOK, NOTEBOOK_FILE, require_course
from workbook.master import Master
from workbook.sandbox.launcher import confinement_obstacle
from workbook.settings import Settings, read_settings


@dataclass
class Course:
    directory: CourseDirectory
    settings: Settings

    @classmethod
    def open(cls, root: Path) -> "Course":
        try:
            config = PyFileConfigLoader(CONFIG_FILE, str(require_course(root))).load_config()
        except (SyntaxError, NameError) as error:
            raise WorkbookError(f"{CONFIG_FILE} cannot be run: {error}.") from None
        return cls.of(CourseDirectory(config=config, root=str(root.resolve())))

    @classmethod
    def of(cls, directory: CourseDirectory) -> "Course":
        return cls(directory, read_settings(Path(directory.root)))

    def unconfined(self) -> "Course":
        sandbox = replace(self.settings.sandbox, confine=False)
        return Course(self.directory, replace(self.settings, sandbox=sandbox))

    def confined_if_possible(self) -> "Course":
        """For code that the user trusts: their own notebook, or the demo's."""
        return self.unconfined() if confinement_obstacle() else self

    @property
    def root(self) -> Path:
        return Path(self.directory.root)

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def submissions(self) -> Path:
        return self.root / self.directory.submitted_directory

    @cached_property
    def master(self) -> Master:
        source = self._folder(self.directory.source_directory, ".") / NOTEBOOK_FILE
        return Master.read(source, self.root)

    def submitted(self, student_id: str) -> Path:
        return self._folder(self.directory.submitted_directory, student_id)

    def autograded(self, student_id: str) -> Path:
        return self._folder(self.directory.autograded_directory, student_id) / NOTEBOOK_FILE

    def feedback(self, student_id: str) -> Path:
        return self._folder(self.directory.feedback_directory, student_id) / f"{NOTEBOOK}.html"

    def private_paths(self) -> list[Path]:
        """All that students' code must not read, wherever the configuration has put it."""
        steps = ("source", "submitted", "autograded", "feedback")
        folders = [self.root / getattr(self.directory, f"{step}_directory") for step in steps]
        return [self.root, *folders, Path(self.directory.db_url.removeprefix("sqlite:///"))]

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One writer at a time. The system frees the lock if its holder is killed."""
        lock = FileLock(self.root / ".grading.lock", is_singleton=True)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            print("Another grading run is using this course. Waiting for it to end.", flush=True)
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    def _folder(self, step: str, student_id: str) -> Path:
        return Path(self.directory.format_path(step, student_id, ASSIGNMENT))
