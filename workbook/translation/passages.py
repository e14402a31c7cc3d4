"""A stretch of a cell that is translated as one message."""

from collections.abc import Callable
from dataclasses import dataclass

SOURCE_LANGUAGE = "en"  # as in helpers.language, whose import would load NumPy for every command


class UnfitTranslation(ValueError):
    """A translation cannot stand in for its original. The message goes on from "it ..."."""


@dataclass(frozen=True)
class Passage:
    start: int
    end: int
    message: str
    kind: str  # tells the translator what the message is
    render: Callable[[str], str]  # from a translation to source text, or UnfitTranslation


def has_letter(text: str) -> bool:
    return any(character.isalpha() for character in text)


def line_starts(source: str) -> list[int]:
    """Where each line begins. `str.splitlines` would also break where no parser does."""
    return [0, *(i + 1 for i, character in enumerate(source) if character == "\n")]


def splice(source: str, replacements: list[tuple[int, int, str]]) -> str:
    for start, end, text in sorted(replacements, reverse=True):
        source = source[:start] + text + source[end:]
    return source
