"""Checks for the arithmetic of exercises 3 and 4."""

from helpers.check.examples import Example, compare, entry, try_examples
from helpers.check.verdict import Answer, call, correct
from helpers.language import _
from helpers.mistakes import Mistake

ONE_DECIMAL = 0.051


def full_matrix_bytes(answer: Answer) -> None:
    mistaken = [
        (Mistake.FOUR_BYTES, 4_000_000),
        (Mistake.VALUES_NOT_BYTES, 1_000_000),
        (Mistake.WRONG_UNIT, 64_000_000),
        (Mistake.WRONG_UNIT, 0),
        (Mistake.WRONG_TABLE, 3_996_000),
        (Mistake.WRONG_TABLE, 512_000),
    ]
    examples = [
        Example("full_matrix_bytes(1000)", (1000,), 8_000_000, mistaken),
        Example("full_matrix_bytes(30001)", (30_001,), 7_200_480_008),
    ]
    _try_sizes(answer, examples)


def condensed_bytes(answer: Answer) -> None:
    mistaken = [
        (Mistake.HALF_SQUARE, 4_000_000),
        (Mistake.WITH_DIAGONAL, 4_004_000),
        (Mistake.FOUR_BYTES, 1_998_000),
        (Mistake.VALUES_NOT_BYTES, 499_500),
        (Mistake.WRONG_UNIT, 0),
        (Mistake.WRONG_TABLE, 7_992_000),
        (Mistake.WRONG_TABLE, 8_000_000),
    ]
    examples = [
        Example("condensed_bytes(1000)", (1000,), 3_996_000, mistaken),
        Example("condensed_bytes(30001)", (30_001,), 3_600_120_000),
    ]
    _try_sizes(answer, examples)


def _try_sizes(answer: Answer, examples: list[Example]) -> None:
    try_examples(answer, examples, Mistake.WRONG_SIZE, ONE_DECIMAL)
    correct(_("The size is right to the byte, for a small and for a large n."))


_JOBS = ((70_000, 5_000, 12, 3), (20_000, 900, 7, 11))

# For each key: its value in each job, the mistakes on the first job, and the fallback.
_COSTS: dict[str, tuple[tuple[float, float], list[tuple[Mistake, float]], Mistake]] = {
    "matrix_gib": (
        (36.508, 2.980),
        [
            (Mistake.GB_FOR_GIB, 39.2),
            (Mistake.FOUR_BYTES, 18.254),
            (Mistake.VALUES_NOT_BYTES, 4.563),
            (Mistake.WRONG_TABLE, 2.608),
            (Mistake.WRONG_UNIT, 39_200_000_000),
            (Mistake.WRONG_UNIT, 37_384.033),
        ],
        Mistake.WRONG_SIZE,
    ),
    "distances": (
        (350_000_000, 18_000_000),
        [(Mistake.TRAIN_SQUARED, 4_900_000_000)],
        Mistake.WRONG_COUNT,
    ),
    "coordinate_differences": (
        (4_200_000_000, 126_000_000),
        [(Mistake.TRAIN_SQUARED, 58_800_000_000), (Mistake.FEATURES_FORGOTTEN, 350_000_000)],
        Mistake.WRONG_COUNT,
    ),
    "neighbours_kept": (
        (15_000, 9_900),
        [(Mistake.KEPT_PER_TRAINING_ROW, 210_000)],
        Mistake.WRONG_COUNT,
    ),
}


def estimate_cost(answer: Answer, key: str) -> None:
    expected, mistaken, otherwise = _COSTS[key]
    examples = [
        Example(f'estimate_cost{job}["{key}"]', job, value, mistaken if job == _JOBS[0] else ())
        for job, value in zip(_JOBS, expected, strict=True)
    ]
    compare([entry(call(answer, *job), key) for job in _JOBS], examples, otherwise, ONE_DECIMAL)
    correct(_("{key} is right for two practice jobs.").format(key=key))
