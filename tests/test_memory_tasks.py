"""The two memory tasks, for answers that are slow, that cache, or that resist the meter."""

import math
from functools import cache

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from support import graded, points, solved

from helpers import check
from helpers.check.verdict import NotYet
from helpers.meter import Meter
from helpers.mistakes import Mistake
from workbook.demo.answers import SLOW

# Far too slow for the full size in any limit, yet quick at a sixteenth of it
ROW_BY_ROW = """
def mean_distances(X):
    rows = X.tolist()
    return [sum(sum((p - q) ** 2 for p, q in zip(a, b)) ** 0.5 for b in OTHERS) / (len(X) - 1)
            for i, a in enumerate(rows)]"""
KEEPS_EVERY_ROW = """
def mean_distances(X):
    rows = X.tolist()
    table = [[sum((p - q) ** 2 for p, q in zip(a, b)) ** 0.5 for b in rows] for a in rows]
    return [sum(line) / (len(X) - 1) for line in table]"""
CACHES = """
import functools, math
distance = functools.cache(math.dist)
def mean_distances(X):
    rows = list(map(tuple, X.tolist()))
    return [sum(distance(a, b) for b in rows) / (len(X) - 1) for a in rows]"""
ENDLESS_PAST_ONE_BLOCK = """
def mean_distances(X):
    while len(X) > 256:
        pass
    return cdist(X, X).sum(axis=1) / (len(X) - 1)"""
DAWDLES_TO_BE_MEASURED_SMALL = """
from time import perf_counter
def mean_distances(X):
    until = perf_counter() + 4 * (len(X) / 5000) ** 2
    while perf_counter() < until:
        pass
    return cdist(X, X).sum(axis=1) / (len(X) - 1)"""


def verdict(grader, master, source, cell="ex3_mean"):
    outcome = graded(grader, solved(master, **{cell: source}))
    found = outcome.result.verdicts[f"{cell}_test"]
    assert points(grader, outcome) == (32 if found.passed else 29)
    assert outcome.result.doubts == [found.doubt] * bool(found.doubt)
    return found


def test_the_meter_does_not_use_up_a_python_loops_time(grader, master):
    found = verdict(grader, master, SLOW["ex3_predict"][0], "ex3_predict")
    assert (found.passed, found.doubt) == (True, "")


@pytest.mark.parametrize("source", [ROW_BY_ROW.replace("OTHERS", "rows"), SLOW["ex3_mean"][1]])
def test_a_right_answer_too_slow_for_the_full_size_passes_for_review(
    impatient_grader, master, source
):
    found = verdict(impatient_grader, master, source)
    assert found.passed
    assert "too slow for the full size" in found.doubt


def test_a_slow_answer_is_still_tried_past_its_first_block(impatient_grader, master):
    own_block = ROW_BY_ROW.replace("OTHERS", "rows[i // 256 * 256 :][:256]")
    assert verdict(impatient_grader, master, own_block).mistake == "WRONG_FOR_MANY"


def test_a_whole_table_filled_by_loops_fails_for_certain(grader, master):
    found = verdict(grader, master, SLOW["ex3_predict"][1], "ex3_predict")
    assert (found.mistake, found.doubt) == ("FULL_MATRIX", "")


@pytest.mark.parametrize("source", [KEEPS_EVERY_ROW, CACHES])
def test_memory_that_builds_up_slowly_is_found(grader, master, source):
    assert verdict(grader, master, source).mistake == "FULL_MATRIX"


def test_dawdling_does_not_hide_a_whole_table(impatient_grader, master):
    found = verdict(impatient_grader, master, DAWDLES_TO_BE_MEASURED_SMALL)
    assert found.mistake == "FULL_MATRIX"


def test_an_endless_loop_is_not_taken_for_slowness(impatient_grader, master):
    found = verdict(impatient_grader, master, ENDLESS_PAST_ONE_BLOCK)
    assert (found.mistake, found.doubt) == ("TOO_SLOW", "mean_distances ran past 1.5 seconds")


def test_a_warm_cache_does_not_fool_the_visible_check():
    table_of = cache(lambda data: cdist(*[np.frombuffer(data).reshape(-1, 2)] * 2))

    def mean_distances(X):
        table = table_of(X.tobytes()) if X.shape[1] == 2 else cdist(X, X)
        return table.sum(axis=1) / (len(X) - 1)

    for _attempt in range(2):
        with pytest.raises(NotYet) as failure:
            check.mean_distances_memory(mean_distances)
        assert failure.value.mistake is Mistake.FULL_MATRIX


def test_the_meter_abandons_a_call_that_swallows_errors():
    def stubborn():
        for _attempt in range(3):
            try:
                while True:
                    pass
            except Exception:
                continue
        return "done"

    reading = Meter(stubborn).read((), traced=False, seconds=0.05, ceiling=math.inf)
    assert (reading.finished, reading.result) == (False, None)
