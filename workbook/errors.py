"""Faults that a user is told about in one plain sentence."""


class WorkbookError(Exception):
    """The command cannot go on. The message names the cause."""


class UnreadableError(WorkbookError):
    """A submission holds nothing that can be graded."""


class GraderError(WorkbookError):
    """The grader failed. That says nothing about the student's work."""
