"""Checks for exercise 2, on data where each usual mistake changes the scores."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from helpers.check.examples import Example, close, compare, entry
from helpers.check.verdict import Answer, NotYet, call, correct
from helpers.language import _
from helpers.mistakes import Mistake

_SCORES = ("train_accuracy", "test_accuracy", "test_auc")
_THREE_DECIMALS = 1.1e-3  # the stored scores and a student's may both be rounded


def _practice_split(seed: int) -> tuple[Any, ...]:
    """80 training and 40 test rows. The units differ, and the test rows have drifted."""
    random = np.random.RandomState(seed)  # its streams never change between NumPy versions
    X = random.normal(size=(120, 2))
    y = (X.sum(axis=1) + random.normal(size=120) > 0).astype(int)
    X[80:, 0] = 3 * X[80:, 0] + 1
    X[:, 1] *= 100
    return X[:80], y[:80], X[80:], y[80:]


def _scores(table: Any, k: int) -> list[Any]:
    return [entry(entry(table, k), name) for name in _SCORES]


def _label(k: int) -> str:
    return _("On practice data, k = {k} (train accuracy, test accuracy, test AUC)").format(k=k)


def sweep_at_one(answer: Answer) -> None:
    _require_first_step(answer)
    correct(_("The train accuracy at k = 1 is right. The next check looks at all three scores."))


def sweep_scores(answer: Answer) -> None:
    with _blaming(answer, _require_first_step):
        _require_scores(answer)
    correct(_("All three scores are right on practice data with very different units."))


def sweep_other_ks(answer: Answer) -> None:
    expected = {9: (0.825, 0.775, 0.773), 3: (0.863, 0.6, 0.719)}
    with _blaming(answer, _require_first_step, _require_scores):
        table = call(answer, *_practice_split(1), tuple(expected))
        if isinstance(table, dict) and set(table) != set(expected):
            seen = _("With ks = (9, 3), the keys were {keys}.").format(keys=list(table))
            raise NotYet(Mistake.KS_IGNORED, seen)
        examples = [Example(_label(k), (), scores) for k, scores in expected.items()]
        found = [_scores(table, k) for k in expected]
        if repr(found[0]) == repr(found[1]):
            raise NotYet(Mistake.K_IGNORED)
        compare(found, examples, Mistake.WRONG_SCORES, _THREE_DECIMALS)
    correct(_("Other values of k work too."))


@contextmanager
def _blaming(answer: Answer, *earlier_steps: Callable[[Answer], None]) -> Iterator[None]:
    """When a step fails and an earlier one does too, the earlier one knows the cause."""
    try:
        yield
    except NotYet:
        for step in earlier_steps:
            step(answer)
        raise


def _require_first_step(answer: Answer) -> None:
    first, second = (call(answer, *_practice_split(seed), (1,)) for seed in (1, 2))
    train, test = (entry(entry(first, 1), name) for name in _SCORES[:2])
    if close(test, 1):
        raise NotYet(Mistake.TRAIN_TEST_SWAPPED, _("At k = 1, the test accuracy came out as 1."))
    if not close(train, 1):
        seen = _("On practice data, the train accuracy at k = 1 came out as {value}.")
        raise NotYet(Mistake.WRONG_SCORES, seen.format(value=train))
    if repr(first) == repr(second):
        raise NotYet(Mistake.TYPED_IN)


def _require_scores(answer: Answer) -> None:
    example = Example(
        _label(5),
        (*_practice_split(1), (5,)),
        (0.875, 0.8, 0.701),
        [
            (Mistake.NO_SCALER, (0.762, 0.575, 0.625)),
            (Mistake.LEAKY_SCALER, (0.875, 0.75, 0.764)),  # a second scaler for the test rows
            (Mistake.LEAKY_SCALER, (0.85, 0.725, 0.777)),  # one scaler for all rows
            (Mistake.LEAKY_SCALER, (0.812, 0.675, 0.77)),  # one scaler, from the test rows
            (Mistake.TEST_NOT_SCALED, (0.875, 0.6, 0.62)),
            (Mistake.AUC_FROM_LABELS, (0.875, 0.8, 0.792)),
            (Mistake.AUC_WRONG_COLUMN, (0.875, 0.8, 0.299)),
            (Mistake.TRAIN_TEST_SWAPPED, (0.825, 0.738, 0.751)),
        ],
    )
    scores = _scores(call(answer, *example.arguments), 5)
    compare([scores], [example], Mistake.WRONG_SCORES, _THREE_DECIMALS)
