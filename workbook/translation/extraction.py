"""Find the messages of each catalogue in the English masters."""

import ast
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbook.errors import WorkbookError
from workbook.translation.catalogues import Use
from workbook.translation.notebooks import passages_of
from workbook.translation.passages import UnfitTranslation
from workbook.translation.placeholders import check_percent_fields, check_placeholders

if TYPE_CHECKING:
    from nbformat import NotebookNode


def notebook_messages(notebooks: Mapping[str, "NotebookNode"]) -> Iterator[Use]:
    for name, notebook in notebooks.items():
        for cell in notebook.cells:
            for passage in passages_of(cell):
                yield Use(passage.message, name, passage.kind, passage.render)


def helper_messages(root: Path) -> Iterator[Use]:
    """The literals in `_()` and `N_()`. Babel's extractor would misread `_(NAMES["key"])`."""
    for name, path in _files(root, "helpers/**/*.py"):
        calls = [
            node
            for node in ast.walk(ast.parse(path.read_bytes(), name))
            if isinstance(node, ast.Call) and getattr(node.func, "id", None) in {"_", "N_"}
        ]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            for text in _texts(call.args[0], name):
                yield Use(text, name, "", partial(check_placeholders, text))


def feedback_messages(root: Path) -> Iterator[Use]:
    from babel.messages.extract import extract
    from jinja2.ext import babel_extract

    options = {"trimmed": "true", "newstyle_gettext": "true", "silent": "false"}
    options["extensions"] = "jinja2.ext.do,jinja2.ext.loopcontrols"
    for name, path in _files(root, "workbook/**/*.j2"):
        with path.open("rb") as template:
            for _, message, _, _ in extract(babel_extract, template, options=options):  # type: ignore[arg-type]
                forms = [message] if isinstance(message, str) else list(message)
                yield Use(message, name, "", _fits_any(forms))


def _fits_any(forms: list[str]) -> Callable[[str], None]:
    """A language's plural forms need not pair up with "one point" and "%(n)s points"."""

    def check(translation: str) -> None:
        for form in forms[:-1]:
            with suppress(UnfitTranslation):
                return check_percent_fields(form, translation)
        return check_percent_fields(forms[-1], translation)

    return check


def _texts(argument: ast.expr, name: str) -> list[str]:
    if isinstance(argument, ast.JoinedStr):
        raise WorkbookError(f"Line {argument.lineno} of {name} passes an f-string to _().")
    if isinstance(argument, ast.IfExp):
        return _texts(argument.body, name) + _texts(argument.orelse, name)
    if isinstance(argument, ast.Constant) and isinstance(argument.value, str) and argument.value:
        return [argument.value]
    return []


def _files(root: Path, pattern: str) -> list[tuple[str, Path]]:
    """Sorted by a name that is the same on every system."""
    paths = (path for path in root.glob(pattern) if path.parent.name != ".ipynb_checkpoints")
    return sorted((path.relative_to(root).as_posix(), path) for path in paths)
