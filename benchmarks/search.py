"""Time `nearest_neighbours` beside scikit-learn and faiss, and print Markdown tables.

Each contender has a process of its own, and they take turns. All get the same float64 arrays, and
a time includes building the index, except that faiss's conversion to float32 is not counted.
"""

import os
import platform
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import ExitStack
from importlib.util import find_spec
from multiprocessing import get_context
from typing import NamedTuple

import numpy as np
import psutil
from threadpoolctl import threadpool_info

from benchmarks.tables import print_machine, print_table
from helpers import nearest_neighbours
from helpers.memory import MIB

REPEATS = 3
Search = Callable[[np.ndarray, np.ndarray, int], tuple[np.ndarray, str]]


class Job(NamedTuple):
    n: int
    m: int
    p: int
    k: int
    data: str = "normal"


class Result(NamedTuple):
    seconds: float
    indices: np.ndarray
    method: str


def clumps(X: np.ndarray, count: int, spread: float) -> np.ndarray:
    return X[np.arange(len(X)) % count] + spread * X


DATA: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "normal": lambda X: X,
    "offset by 10,000": lambda X: X + 1e4,
    "scales 1 to 1,000": lambda X: X * np.geomspace(1, 1e3, X.shape[1]),
    "two far clusters": lambda X: X + 1e3 * np.sign(X[:, :1]),
    "7 clumps of near-duplicates": lambda X: clumps(X, 7, 1e-7),
    "200 clumps of near-duplicates": lambda X: clumps(X, 200, 1e-9),
    "clumps within clumps": lambda X: clumps(X, 3, 0) + 1e-6 * clumps(X, 20, 1e-6),
    "rare ones among zeros": lambda X: (X > 2).astype(float),
    "rows of all scales": lambda X: X * 10 ** (10 * X[:, :1]),
}
HEADLINE = Job(120_000, 30_000, 40, 5)
UNTUNED = [
    Job(120_000, 5_000, 2, 5),
    Job(120_000, 5_000, 4, 5),
    Job(120_000, 5_000, 8, 5),
    Job(120_000, 5_000, 16, 5),
    Job(50_000, 3_000, 128, 10),
    Job(20_000, 2_000, 768, 10),
    Job(20_000, 2_000, 768, 100),
    Job(120_000, 2_000, 40, 1),
    Job(120_000, 2_000, 40, 100),
    Job(120_000, 100, 40, 5),
    Job(120_000, 25, 40, 5),
    Job(120_000, 1, 40, 5),
    Job(1_000, 30_000, 40, 5),
    *(Job(120_000, 2_000, 40, 5, data) for data in DATA if data != "normal"),
]


def with_helpers(train: np.ndarray, queries: np.ndarray, k: int) -> tuple[np.ndarray, str]:
    return nearest_neighbours(train, queries, k)[1], ""


# The rivals are imported in their own processes, where their OpenMP libraries cannot clash.
def with_scikit_learn(train: np.ndarray, queries: np.ndarray, k: int) -> tuple[np.ndarray, str]:
    from sklearn.neighbors import NearestNeighbors

    model = NearestNeighbors(n_neighbors=k, n_jobs=-1).fit(train)
    return model.kneighbors(queries)[1], model._fit_method


def with_faiss(train: np.ndarray, queries: np.ndarray, k: int) -> tuple[np.ndarray, str]:
    import faiss

    index = faiss.IndexFlatL2(train.shape[1])
    index.add(train)
    return index.search(queries, k)[1], ""


CONTENDERS = {"helpers": with_helpers, "scikit-learn": with_scikit_learn, "faiss": with_faiss}


def inputs(search: Search, job: Job) -> tuple[np.ndarray, np.ndarray, int]:
    X = DATA[job.data](np.random.default_rng(0).normal(size=(job.n + job.m, job.p)))
    if search is with_faiss:
        X = X.astype(np.float32)
    return X[: job.n], X[job.n :], job.k


def timed(search: Search, job: Job) -> Result:
    arguments = inputs(search, job)
    start = time.perf_counter()
    indices, method = search(*arguments)
    return Result(time.perf_counter() - start, indices, method)


def peak_above_inputs(search: Search, job: Job) -> int:
    """The rise in resident memory, sampled, since tracemalloc does not see C++ allocations."""
    search(*inputs(search, Job(100, 100, job.p, 1)))  # loads the libraries
    arguments = inputs(search, job)
    process = psutil.Process()
    before = peak = process.memory_info().rss
    with ThreadPoolExecutor(1) as executor:
        running = executor.submit(search, *arguments)
        while wait([running], timeout=0.002).not_done:
            peak = max(peak, process.memory_info().rss)
    running.result()
    return peak - before


def blas_kernels() -> list[str]:
    pools = [pool for pool in threadpool_info() if pool["internal_api"] == "openblas"]
    return sorted({f"OpenBLAS {pool['version']} {pool['architecture']}" for pool in pools})


def give_every_blas_numpys_kernel() -> None:
    """faiss's wheel has an old OpenBLAS, which falls back to SSE on a CPU that it does not know."""
    for pool in threadpool_info():
        if pool["internal_api"] == "openblas" and platform.machine() in {"x86_64", "AMD64"}:
            # The later AVX-512 kernels multiply float32 as SkylakeX does, but it lacks their names.
            later = pool["architecture"] in {"Cooperlake", "SapphireRapids"}
            os.environ.setdefault(
                "OPENBLAS_CORETYPE", "SkylakeX" if later else pool["architecture"]
            )


def race(workers: dict[str, ProcessPoolExecutor], job: Job) -> dict[str, Result]:
    """Each contender's best run. They alternate, so that a busy spell hits them alike."""
    rounds = [
        {name: workers[name].submit(timed, CONTENDERS[name], job).result() for name in workers}
        for _ in range(REPEATS)
    ]
    return {name: min((run[name] for run in rounds), key=lambda r: r.seconds) for name in workers}


def agreement(one: Result, other: Result) -> str:
    """The share of queries for which both found the same set of neighbours."""
    return f"{(np.sort(one.indices) == np.sort(other.indices)).all(axis=1).mean():.2%}"


def headline_rows(workers: dict[str, ProcessPoolExecutor]) -> Iterator[list[object]]:
    peaks = {
        name: worker.submit(peak_above_inputs, CONTENDERS[name], HEADLINE).result()
        for name, worker in workers.items()
    }
    results = race(workers, HEADLINE)
    ours = results["helpers"]
    for name, result in results.items():
        yield [
            name,
            f"{result.seconds:.2f}",
            f"{result.seconds / ours.seconds:.2f}",
            f"{peaks[name] / MIB:.0f}",
            agreement(ours, result),
            ", ".join(workers[name].submit(blas_kernels).result()),
        ]


def untuned_rows(workers: dict[str, ProcessPoolExecutor]) -> Iterator[list[object]]:
    for job in UNTUNED:
        ours, scikit, faiss = race(workers, job).values()
        yield [
            *(f"{job.n:,}", f"{job.m:,}", job.p, job.k, job.data, f"{ours.seconds:.3f}"),
            f"{scikit.seconds / ours.seconds:.2f} ({scikit.method})",
            f"{faiss.seconds / ours.seconds:.2f}",
            *(agreement(ours, scikit), agreement(ours, faiss)),
        ]


def main() -> None:
    if find_spec("faiss") is None:
        raise SystemExit("This benchmark needs faiss: pip install -r requirements/benchmark.txt")
    give_every_blas_numpys_kernel()
    print_machine("numpy", "scikit-learn", "faiss-cpu")
    print(f"Best of {REPEATS}. A ratio is a time over that of helpers: below 1, helpers loses.")
    with ExitStack() as stack:
        workers = {
            name: stack.enter_context(ProcessPoolExecutor(1, get_context("spawn")))
            for name in CONTENDERS
        }
        print_table(
            f"n = {HEADLINE.n:,}, m = {HEADLINE.m:,}, p = {HEADLINE.p}, k = {HEADLINE.k}",
            ["Search", "Seconds", "Ratio", "MiB above inputs", "Same neighbours", "BLAS loaded"],
            headline_rows(workers),
        )
        rivals = ["scikit-learn, ratio", "faiss, ratio", "Same as scikit-learn", "Same as faiss"]
        header = ["n", "m", "p", "k", "Data", "helpers, s", *rivals]
        print_table("Other shapes and data", header, untuned_rows(workers))


if __name__ == "__main__":
    main()
