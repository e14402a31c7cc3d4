"""`nearest_neighbours` against brute force, on data chosen to upset float32."""

import math
import subprocess
import sys
import tracemalloc
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial import distance
from sklearn.neighbors import NearestNeighbors
from threadpoolctl import threadpool_info, threadpool_limits

from helpers import nearest_neighbours
from helpers.search import line, ranking, screen, steps, threads

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True, scope="module")
def two_threads():
    with threadpool_limits(2, "blas"):
        yield


def with_outliers(rng, X):
    X[rng.integers(len(X), size=4)] *= 10.0 ** rng.integers(3, 250, size=(4, 1))
    return X


def nearly_equidistant(rng, X):
    """Rows on a sphere, to nine digits, and some at its centre."""
    radii = 1 + 1e-9 * rng.random((len(X), 1))
    return X / np.linalg.norm(X, axis=1, keepdims=True) * radii * (rng.random((len(X), 1)) > 0.01)


def clumps_within_clumps(rng, X):
    centres = rng.normal(size=(3, 3, X.shape[1])) * [[[1]], [[1e-5]], [[1e-10]]]
    return sum(level[rng.integers(3, size=len(X))] for level in centres) + 1e-14 * X


KINDS = {
    "plain": lambda rng, X: X,
    "far from the origin": lambda rng, X: X + 10.0 ** rng.integers(4, 15),
    "far-apart clusters": lambda rng, X: X + 1e4 * rng.integers(-1, 2, size=(len(X), 1)),
    "features of all scales": lambda rng, X: X * 10.0 ** rng.integers(-9, 9, size=X.shape[1]),
    "rows of all scales": lambda rng, X: X * 10.0 ** rng.integers(-40, 40, size=(len(X), 1)),
    "a speck in the middle": lambda rng, X: X * rng.choice([1, 1, 1e-22], size=(len(X), 1)),
    "outliers": with_outliers,
    "huge": lambda rng, X: X * 10.0 ** rng.integers(150, 299),
    "tiny": lambda rng, X: X * 10.0 ** -rng.integers(150, 299),
    "duplicates": lambda rng, X: X[rng.integers(min(len(X), 7), size=len(X))],
    "near duplicates": lambda rng, X: X[rng.integers(min(len(X), 7), size=len(X))] + 1e-7 * X,
    "clumps within clumps": clumps_within_clumps,
    "time stamps": lambda rng, X: X + 1e12 * rng.integers(9, size=X.shape) * np.eye(X.shape[1])[0],
    "corners of a cube": lambda rng, X: np.sign(X),
    "all the same": lambda rng, X: np.ones_like(X),
    "grid": lambda rng, X: X.round(),
    "sorted": lambda rng, X: np.sort(X, axis=0),
    "nearly equidistant": nearly_equidistant,
}


def random_problem(kind, seed):
    rng = np.random.default_rng(seed)
    n, p = int(rng.choice([1, 2, 37, 700, 1025, 2500])), int(rng.choice([1, 2, 3, 12, 40]))
    k = min(n, int(rng.choice([1, 2, 5, 50, n])))
    X = KINDS[kind](rng, rng.normal(size=(n + 8, p)))
    return X[:n], np.vstack([X[n - 1 :], np.zeros(p)]), k


def brute_force(train, queries):
    """Every distance, by the standard library, which neither overflows nor underflows."""
    rows = [tuple(row) for row in train.tolist()]
    return np.array([[math.dist(query, row) for row in rows] for query in queries.tolist()])


def assert_exact(found, truth, k):
    distances, indices = found
    np.testing.assert_allclose(distances, np.sort(truth, axis=1)[:, :k], rtol=1e-14)
    np.testing.assert_allclose(distances, np.take_along_axis(truth, indices, 1), rtol=1e-14)
    assert all(len(set(row)) == k for row in indices.tolist())


@pytest.fixture
def no_job_is_small(monkeypatch):
    for name in ("FEW_NUMBERS", "FEW_QUERIES", "FEW_ROWS_EACH"):
        monkeypatch.setattr(steps, name, 0)


@pytest.fixture
def measured(monkeypatch):
    """The counts of pairs that are measured one by one, and of those that SciPy measures."""
    counts, lengths, cdist = Counter(), ranking.lengths, distance.cdist
    monkeypatch.setattr(threads, "MAX_THREADS", 1)
    monkeypatch.setattr(ranking, "lengths", lambda v: counts.update(ranked=len(v)) or lengths(v))
    monkeypatch.setattr(
        distance,
        "cdist",
        lambda a, b, how: counts.update(scipy=len(a) * len(b)) or cdist(a, b, how),
    )
    return counts


@pytest.mark.parametrize("kind", KINDS)
def test_finds_the_neighbours_of_brute_force(kind, no_job_is_small, monkeypatch):
    starts = [steps.precision_for, lambda *_: np.float32, lambda *_: np.float64, lambda *_: None]
    for seed in range(16):
        train, queries, k = random_problem(kind, seed)
        truth = brute_force(train, queries)
        # All, some or none of the queries are screened, whatever the rehearsal says.
        for few_queries, start in product((0, 2, len(queries)), starts):
            monkeypatch.setattr(steps, "precision_for", start)
            monkeypatch.setattr(steps, "FEW_QUERIES", few_queries)
            assert_exact(nearest_neighbours(train, queries, k), truth, k)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("kind", KINDS)
def test_the_screen_never_rules_out_a_row_within_the_distance(kind, dtype):
    for seed in range(16, 22):
        train, queries, k = random_problem(kind, seed)
        rows = np.arange(len(train))
        with threads.all_cores() as pool:
            rounded = screen.Screen(train, rows, queries, k, dtype, pool)
            estimates = rounded.estimates(queries)[:, rows // rounded.group_size]
            limits = rounded.limits(queries, brute_force(train, queries).T).T
        assert (estimates < limits).all()


@pytest.mark.parametrize("kind", KINDS)
def test_a_span_holds_every_row_within_the_distance(kind):
    for seed in range(22, 28):
        train, queries, _k = random_problem(kind, seed)
        with threads.all_cores():
            slanted = line.Line(train)
            start, stop = slanted.spans(queries, brute_force(train[slanted.order], queries).T)
        places = np.arange(len(train))[:, None]
        assert ((start <= places) & (places < stop)).all()


@pytest.mark.parametrize(("n", "m"), [(20_001, 777), (20_001, 50), (20_001, 9), (40, 9000)])
def test_matches_scikit_learn_over_many_blocks_and_tiles(n, m, monkeypatch):
    monkeypatch.setattr(screen, "TILE_NUMBERS", 10_000)
    rng = np.random.default_rng(0)
    train, queries = rng.normal(size=(n, 40)), rng.normal(size=(m, 40))
    expected = NearestNeighbors(n_neighbors=5).fit(train).kneighbors(queries)
    distances, indices = nearest_neighbours(train, queries, 5)
    np.testing.assert_allclose(distances, expected[0])
    np.testing.assert_array_equal(indices, expected[1], strict=True)


@pytest.mark.parametrize("shift", [0, 0.1])
@pytest.mark.parametrize("kind", KINDS)
def test_few_rows_are_measured_directly(kind, shift, no_job_is_small, measured):
    rng = np.random.default_rng(0)
    X = KINDS[kind](rng, rng.normal(size=(10_200, 10)))
    nearest_neighbours(X[:10_000], X[10_000:] + shift, 3)
    assert 0 < measured.total() < 0.03 * 10_000 * 200


@pytest.mark.parametrize("kind", ["plain", "huge", "tiny"])
def test_a_few_queries_rank_few_rows_at_any_scale(kind, measured):
    rng = np.random.default_rng(0)
    X = KINDS[kind](rng, rng.normal(size=(10_005, 10)))
    nearest_neighbours(X[:10_000], X[10_000:], 3)
    assert 0 < measured["ranked"] < 0.03 * 10_000 * 5


@pytest.mark.parametrize(
    ("kind", "shift", "expected"),
    [
        ("plain", 0, np.float32),
        ("far from the origin", 0, np.float32),
        ("duplicates", 0.2, np.float64),
        ("near duplicates", 0, None),
    ],
)
def test_the_rehearsal_picks_the_quickest_start(kind, shift, expected):
    rng = np.random.default_rng(0)
    X = KINDS[kind](rng, rng.normal(size=(10_200, 10)))
    with threads.all_cores() as pool:
        assert screen.precision_for(X[:10_000], X[10_000:] + shift, pool) is expected


@pytest.mark.parametrize(
    ("kind", "m", "k"),
    [
        ("plain", 2000, 5),
        ("nearly equidistant", 100, 5),
        ("duplicates", 600, 5),
        ("near duplicates", 600, 5),
        ("outliers", 600, 5),
        ("plain", 60, 30_000),
    ],
)
def test_memory_stays_far_below_all_the_differences(kind, m, k, monkeypatch):
    monkeypatch.setattr(threads, "MAX_THREADS", 2)
    rng = np.random.default_rng(0)
    train, queries = KINDS[kind](rng, rng.normal(size=(30_000, 16))), rng.normal(size=(m, 16))
    tracemalloc.start()
    try:
        distances, indices = nearest_neighbours(train, queries, k)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak - distances.nbytes - indices.nbytes < 48 * 2**20


@pytest.mark.parametrize(
    "convert", [list, pd.DataFrame, np.asfortranarray, np.float32, np.uint8], ids=str
)
def test_takes_any_table_of_numbers(convert):
    distances, indices = nearest_neighbours(
        convert([[200, 200], [3, 4], [0, 1]]), convert([[0, 0]]), np.uint8(2)
    )
    assert (distances.tolist(), indices.tolist()) == ([[1, 5]], [[2, 1]])


def test_rows_whose_squares_overflow_are_still_neighbours():
    distances, indices = nearest_neighbours([[1], [3e200], [2e200]], [[0]], 3)
    assert (distances.tolist(), indices.tolist()) == ([[1, 2e200, 3e200]], [[0, 2, 1]])


def test_no_queries_give_empty_results():
    distances, indices = nearest_neighbours(np.eye(3), np.empty((0, 3)), 2)
    assert distances.shape == indices.shape == (0, 2)


def test_leaves_its_inputs_and_the_thread_settings_alone():
    train, pools = np.eye(9), threadpool_info()
    train.flags.writeable = False
    nearest_neighbours(train, train, 2)
    assert threadpool_info() == pools


@pytest.mark.parametrize(
    ("train", "queries", "k", "cause"),
    [
        ([[1, np.nan]], [[0, 0]], 1, "X_train contains NaN"),
        ([[1, 2]], [[0, None]], 1, "X_query contains NaN"),
        ([[1, 2]], [[0, -np.inf]], 1, "X_query contains infinity"),
        ([[1, 1e308]], [[0, 0]], 1, "X_train contains infinity or a value beyond"),
        ([[1, 2]], [0, 0], 1, r"X_query must have the shape .* is \(2,\)"),
        ([[]], [[]], 1, "X_train must have the shape"),
        ([[1, 2]], [[0, 0, 0]], 1, "X_train has 2 features, but X_query has 3"),
        ([[1, 2], [3]], [[0, 0]], 1, "X_train must be .* rows of equal length"),
        ([["a", "b"]], [[0, 0]], 1, "real numbers"),
        (np.array([[1j, 2]]), [[0, 0]], 1, "real numbers"),
        (sparse.eye_array(2), [[0, 0]], 1, "dense"),
        (np.empty((0, 2)), [[0, 0]], 1, "the 0 rows of X_train"),
        (np.zeros((1, 1_000_001)), np.zeros((1, 1_000_001)), 1, "at most 1000000"),
        *[([[1], [2]], [[0]], k, "k must be a whole") for k in (0, -1, 3, 1.0, True, "1", None)],
    ],
)
def test_bad_input_is_named(train, queries, k, cause):
    with pytest.raises(ValueError, match=cause):
        nearest_neighbours(train, queries, k)


def test_importing_the_helpers_stays_light():
    code = "import helpers, sys; sys.exit('matplotlib' in sys.modules or 'sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
