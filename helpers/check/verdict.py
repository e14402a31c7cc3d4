"""How a check calls an answer and reports what it found."""

import html
import traceback
from collections.abc import Callable
from copy import deepcopy
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.display import display

from helpers.language import _
from helpers.mistakes import Mistake

Answer = Callable[..., Any]


class NotYet(AssertionError):
    """A failed check. It raises, so that "Run All" and nbgrader notice it too."""

    def __init__(self, mistake: Mistake, seen: str = "") -> None:
        self.mistake = mistake
        state = _("Not attempted.") if mistake is Mistake.NOT_ATTEMPTED else _("Not yet.")
        lines = [f"{state} {_(mistake.text)}", seen]
        if mistake.section:
            lines.append(_("Reread section {section}.").format(section=mistake.section))
        super().__init__("\n".join(filter(None, lines)))

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in place of a traceback through the checker's own code."""
        return str(self).splitlines()


def mistake_behind(error: BaseException) -> Mistake:
    """The likely cause of an error that an answer raised."""
    if isinstance(error, NotImplementedError):
        return Mistake.NOT_ATTEMPTED
    if isinstance(error, MemoryError):
        return Mistake.FULL_MATRIX
    if isinstance(error, AttributeError) and "decision_function" in str(error):
        return Mistake.NO_DECISION_FUNCTION
    if isinstance(error, ValueError) and "1d array" in str(error):
        frames = traceback.walk_tb(error.__traceback__)
        if any(frame.f_code.co_name == "roc_auc_score" for frame, _number in frames):
            return Mistake.AUC_WRONG_COLUMN
    return Mistake.CRASH


def call(answer: Answer, *arguments: Any) -> Any:
    """Call the answer on copies, so that it cannot spoil the examples for the next attempt."""
    try:
        result = answer(*deepcopy(arguments))
    except Exception as error:
        mistake = mistake_behind(error)
        raise NotYet(mistake, "" if mistake is Mistake.NOT_ATTEMPTED else _where(error)) from None
    if result is None:
        raise NotYet(Mistake.NO_RETURN)
    return result


def _where(error: Exception) -> str:
    """The error, with the last line of the notebook's own code that it passed through."""
    message = f"{type(error).__name__}: {error}"
    frames = traceback.extract_tb(error.__traceback__)
    lines = [
        summary.line
        for summary, (frame, _number) in zip(
            frames, traceback.walk_tb(error.__traceback__), strict=True
        )
        if frame.f_globals.get("__name__") == "__main__"
    ]
    return f"{message}\n" + _("In this line: {line}").format(line=lines[-1]) if lines else message


def correct(seen: str) -> None:
    if get_ipython() is None:
        return
    state = _("Correct so far.")
    card = (
        '<div style="border-left:4px solid #009E73;background:#009E7318;padding:.5em .8em">'
        f"<strong>✓ {html.escape(state)}</strong> {html.escape(seen)}</div>"
    )
    display({"text/html": card, "text/plain": f"{state} {seen}"}, raw=True)
