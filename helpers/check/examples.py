"""Compare an answer with worked examples. They store results, so they show no method."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from helpers.check.verdict import Answer, NotYet, call
from helpers.language import _
from helpers.mistakes import Mistake


@dataclass(frozen=True)
class Example:
    """One call, its right result, and the results that known mistakes give."""

    shown_as: str
    arguments: tuple[Any, ...]
    expected: ArrayLike
    mistaken: Sequence[tuple[Mistake, ArrayLike]] = ()


def as_numbers(value: Any, shape: tuple[int, ...]) -> NDArray[np.float64]:
    """The value as finite numbers of this shape, however it is packed: list, tuple or array."""
    try:
        given = np.squeeze(np.asarray(value))
        numbers = given.astype(float)
    except (TypeError, ValueError, OverflowError):
        raise wrong_form(value) from None
    if given.dtype.kind in "SU" or numbers.shape != tuple(n for n in shape if n != 1):
        raise wrong_form(value)
    if not np.isfinite(numbers).all():
        raise NotYet(Mistake.NOT_FINITE)
    return numbers.reshape(shape)


def wrong_form(value: Any) -> NotYet:
    return NotYet(Mistake.WRONG_FORM, _("It returned {result}.").format(result=f"{value!r:.200}"))


def entry(result: Any, key: Any) -> Any:
    """One entry of a result that should be a dictionary."""
    if not isinstance(result, Mapping):
        raise wrong_form(result)
    if key not in result:
        raise NotYet(Mistake.WRONG_FORM, _("The key {key} is missing.").format(key=repr(key)))
    return result[key]


def close(value: Any, expected: ArrayLike, within: float = 1e-4) -> bool:
    """Whether each number is within this distance of the expected one."""
    wanted = np.asarray(expected, dtype=float)
    return bool((np.abs(as_numbers(value, wanted.shape) - wanted) <= within).all())


def compare(
    results: Sequence[Any], examples: Sequence[Example], otherwise: Mistake, within: float = 1e-4
) -> None:
    """Raise `NotYet` at the first wrong result, naming the mistake that would explain it."""
    if _all_alike(results):
        raise NotYet(Mistake.TYPED_IN)
    for result, example in zip(results, examples, strict=True):
        if close(result, example.expected, within):
            continue
        matches = (mistake for mistake, value in example.mistaken if close(result, value, within))
        seen = _("{call} gave {result}, but it should give {expected}.").format(
            call=example.shown_as, result=_shown(result), expected=_shown(example.expected)
        )
        raise NotYet(next(matches, otherwise), seen)


def try_examples(
    answer: Answer, examples: Sequence[Example], otherwise: Mistake, within: float = 1e-4
) -> None:
    compare([call(answer, *example.arguments) for example in examples], examples, otherwise, within)


def _all_alike(results: Sequence[Any]) -> bool:
    plain = (int, float, list, tuple, np.ndarray, np.number)
    return (
        len(results) > 1
        and isinstance(results[0], plain)
        and len({repr(result) for result in results}) == 1
        and "nan" not in repr(results[0])
    )


def _shown(value: ArrayLike) -> str:
    numbers = np.asarray(value, dtype=float).ravel()
    text = ", ".join(np.format_float_positional(number, 3, trim="-") for number in numbers)
    return text if len(numbers) == 1 else f"[{text}]"
