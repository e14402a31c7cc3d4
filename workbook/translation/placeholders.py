"""Hold a translation to the `{name}` and `%(name)s` placeholders of its original."""

import re
from string import Formatter

from workbook.translation.passages import UnfitTranslation

LATEX_ARGUMENT = re.compile(r"\\[A-Za-z]+\{[^{}]*\}")
PERCENT_FIELD = re.compile(r"%(?:\(\w+\))?[#0+]*(?:-?\d+)?(?:\.\d+)?[sdfgr]")


def check_placeholders(original: str, translation: str) -> None:
    """For a string that may go through `str.format` or `%`."""
    braces = _brace_fields(original)
    if braces is not None and _brace_fields(translation) != braces:
        raise UnfitTranslation("changes the placeholders in braces")
    if PERCENT_FIELD.search(original):
        check_percent_fields(original, translation)


def check_percent_fields(original: str, translation: str) -> None:
    """For a string that does go through `%`."""
    if _percent_fields(original) != _percent_fields(translation):
        raise UnfitTranslation("changes the % placeholders (a percent sign is written %%)")


def _brace_fields(text: str) -> list[tuple[str, ...]] | None:
    try:
        parts = list(Formatter().parse(LATEX_ARGUMENT.sub("", text)))
    except ValueError:
        return None
    fields = [(name, spec or "", how or "") for _, name, spec, how in parts if name is not None]
    named = sorted({field for field in fields if field[0]})
    return [*named, *(field for field in fields if not field[0])]  # only named ones may move


def _percent_fields(text: str) -> tuple[set[str], list[str]]:
    fields = re.findall(f"{PERCENT_FIELD.pattern}|%", text.replace("%%", ""))
    named = {field for field in fields if "(" in field}
    return named, [field for field in fields if field not in named]
