"""Checks for exercise 1."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from helpers.check.examples import Example, as_numbers, try_examples, wrong_form
from helpers.check.verdict import Answer, NotYet, call, correct
from helpers.language import _
from helpers.mistakes import Mistake

_PLANE = (np.array([1.0, 6.0]), np.array([4.0, 2.0]))
_SPACE = (np.array([-1.0, 5.0, 2.0]), np.array([2.0, 1.0, -10.0]))


def euclidean(answer: Answer) -> None:
    examples = [
        Example(
            "euclidean([1, 6], [4, 2])",
            _PLANE,
            5,
            [(Mistake.NO_ROOT, 25), (Mistake.OTHER_METRIC, 7)],
        ),
        Example("euclidean([-1, 5, 2], [2, 1, -10])", _SPACE, 13, [(Mistake.TWO_COORDINATES, 5)]),
    ]
    _try_distances(answer, examples)


def manhattan(answer: Answer) -> None:
    examples = [
        Example(
            "manhattan([1, 6], [4, 2])",
            _PLANE,
            7,
            [(Mistake.NO_ABSOLUTE, 1), (Mistake.NO_ABSOLUTE, -1), (Mistake.OTHER_METRIC, 5)],
        ),
        Example("manhattan([-1, 5, 2], [2, 1, -10])", _SPACE, 19, [(Mistake.TWO_COORDINATES, 7)]),
    ]
    _try_distances(answer, examples)


def _try_distances(answer: Answer, examples: list[Example]) -> None:
    # A third pair tells a typed-in number from a sum that stops after two coordinates.
    same_point = Example(_("The distance from a point to itself"), (_PLANE[0], _PLANE[0]), 0)
    try_examples(answer, [*examples, same_point], Mistake.WRONG_DISTANCE)
    correct(_("The distances in two and in three dimensions are right."))


def disagreeing_points(answer: Answer) -> None:
    points = as_numbers(call(answer), (3, 2))
    _require_a_change(
        {
            _("Euclidean distance"): cdist(points[:1], points[1:])[0],
            _("Manhattan distance"): cdist(points[:1], points[1:], "cityblock")[0],
        },
        Mistake.METRICS_AGREE,
    )


def rescaling_flip(answer: Answer) -> None:
    result: Any = call(answer)
    if not isinstance(result, list | tuple | np.ndarray) or len(result) != 4:
        raise wrong_form(result)
    points, factor = as_numbers(list(result[:3]), (3, 2)), float(as_numbers(result[3], ()))
    if factor <= 0:
        raise NotYet(Mistake.BAD_FACTOR)
    rescaled = points * [1, factor]
    _require_a_change(
        {
            _("Before rescaling"): cdist(points[:1], points[1:])[0],
            _("After rescaling"): cdist(rescaled[:1], rescaled[1:])[0],
        },
        Mistake.NO_FLIP,
    )


def _require_a_change(distances: dict[str, NDArray[np.float64]], no_change: Mistake) -> None:
    """Of two ways to measure from q to a and b, each must have a different strict winner."""
    seen = " ".join(
        _("{way}: q to a is {to_a:.4g}, q to b is {to_b:.4g}.").format(way=way, to_a=a, to_b=b)
        for way, (a, b) in distances.items()
    )
    if any(math.isclose(a, b) for a, b in distances.values()):
        raise NotYet(Mistake.TIE, seen)
    if len({a < b for a, b in distances.values()}) == 1:
        raise NotYet(no_change, seen)
    correct(seen)
