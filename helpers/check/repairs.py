"""Checks for the two repairs of exercise 3."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from helpers.check.budget import MEMORY_BUDGET, memory_needed
from helpers.check.examples import Example, as_numbers, compare, try_examples
from helpers.check.verdict import Answer, NotYet, call, correct
from helpers.language import _
from helpers.memory import MIB
from helpers.mistakes import Mistake


def predict_without_matrix(answer: Answer) -> None:
    random = np.random.RandomState(11)  # its streams never change between NumPy versions
    rows = random.normal(size=(38, 3)) * [1, 3, 6]
    data = rows[:30], random.choice([0, 1, 2], size=30, p=[0.45, 0.45, 0.1]), rows[30:]
    label = _("On 8 practice queries, k = {k}")
    examples = [
        Example(
            label.format(k=1),
            (*data, 1),
            (0, 0, 1, 2, 2, 2, 0, 0),
            [
                (Mistake.OTHER_METRIC, (0, 0, 1, 1, 2, 2, 0, 0)),
                (Mistake.SCALED, (0, 2, 1, 2, 2, 0, 0, 2)),
            ],
        ),
        Example(label.format(k=7), (*data, 7), (0, 1, 0, 2, 0, 0, 0, 0)),
    ]
    results = [call(answer, *example.arguments) for example in examples]
    # The same labels for both k mean a fixed k, unless other queries get those labels too.
    if repr(results[0]) == repr(results[1]) != repr(call(answer, *data[:2], rows[:8], 1)):
        raise NotYet(Mistake.K_IGNORED)
    compare(results, examples, Mistake.WRONG_LABELS)
    correct(_("The labels are right. The next cell measures the memory."))


def mean_distances(answer: Answer) -> None:
    line = np.array([[0.0, 0.0], [3.0, 4.0], [6.0, 8.0]])
    twins = np.array([[1.0, 1.0, 1.0], [1.0, 1.0, 1.0], [2.0, 3.0, 3.0]])
    examples = [
        Example(
            "mean_distances([[0, 0], [3, 4], [6, 8]])",
            (line,),
            (7.5, 5, 7.5),
            [
                (Mistake.OWN_NEIGHBOUR, (5, 3.33333, 5)),
                (Mistake.NO_ROOT, (62.5, 25, 62.5)),
                (Mistake.OTHER_METRIC, (10.5, 7, 10.5)),
            ],
        ),
        Example(
            "mean_distances([[1, 1, 1], [1, 1, 1], [2, 3, 3]])",
            (twins,),
            (1.5, 1.5, 3),
            [(Mistake.ZEROS_DROPPED, (3, 3, 3))],
        ),
    ]
    try_examples(answer, examples, Mistake.WRONG_MEANS)
    correct(_("The means are right for three rows. The next cell tries many, and measures memory."))


def predict_memory(answer: Answer) -> None:
    def arguments_at(scale: float) -> tuple[Any, ...]:
        random = np.random.default_rng(0)
        X_train = random.normal(size=(round(5000 * scale), 2))
        y_train = random.integers(3, size=len(X_train))
        return X_train, y_train, random.normal(size=(round(3000 * scale), 2)), 5

    _labels, seen = _require_budget(answer, arguments_at, one_result_for=2)
    correct(seen)


def mean_distances_memory(answer: Answer) -> None:
    def arguments_at(scale: float) -> tuple[Any, ...]:
        return (np.outer(np.arange(round(5000 * scale)), [0.6, 0.8]),)

    means, seen = _require_budget(answer, arguments_at, one_result_for=0)
    # Only here are there several blocks. The rows stand 1 apart on a line, so the distances to
    # each side of a row are 1, 2, 3 and so on, and their sum is known.
    before = np.arange(len(means))
    after = before[::-1]
    expected = (before * (before + 1) + after * (after + 1)) / (2 * (before + after))
    wrong = np.flatnonzero(~np.isclose(means, expected, rtol=1e-3))
    if len(wrong):
        row = wrong[0]
        seen = _("Of {n} rows, row {row} got the mean {found:.4g}, but it should get {right:.4g}.")
        raise NotYet(
            Mistake.WRONG_MEANS,
            seen.format(n=len(means), row=row, found=means[row], right=expected[row]),
        )
    correct(seen)


def _require_budget(
    answer: Answer, arguments_at: Callable[[float], tuple[Any, ...]], one_result_for: int
) -> tuple[NDArray[np.float64], str]:
    """The answer's result, and a sentence on its peak memory.

    `one_result_for` is the place of the argument that needs one result for each row.
    """
    arguments, result, peak = call(partial(memory_needed, answer, arguments_at))
    numbers = as_numbers(result, (len(arguments[one_result_for]),))
    seen = _("Peak memory: ≈{peak:.1f} MiB, against a budget of {budget} MiB.").format(
        peak=peak / MIB, budget=MEMORY_BUDGET // MIB
    )
    if peak > MEMORY_BUDGET:
        raise NotYet(Mistake.FULL_MATRIX, seen)
    return numbers, seen
