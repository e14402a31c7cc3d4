"""Time `nearest_neighbours` beside scikit-learn and faiss, and print Markdown tables.

Each contender has a process of its own, and they take turns. All get the same float64 arrays, and
a time includes building the index, except that faiss's conversion to float32 is not counted.
"""

import os
import platform
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor, wait
from contextlib import ExitStack
from functools import partial
from importlib.util import find_spec
from multiprocessing import get_context
from statistics import median
from typing import NamedTuple

import numpy as np
import psutil
from threadpoolctl import threadpool_info

from benchmarks.search_data import ALL, COMMON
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
    *(Job(120_000, 2_000, 40, 5, data) for data in COMMON if data != "normal"),
]
ON_ALL_DATA = [
    Job(120_000, 1_000, 40, 5),
    Job(100_000, 300, 3, 5),
    Job(20_000, 2_000, 16, 10),
    Job(20_000, 500, 300, 10),
    Job(20_000, 300, 768, 100),
    Job(20_000, 1_000, 40, 100),
    Job(40_000, 200, 40, 5),
    Job(40_000, 25, 40, 5),
    Job(40_000, 1, 40, 5),
    Job(1_000, 10_000, 40, 5),
    Job(100, 50_000, 10, 5),
]


def with_helpers(train: np.ndarray, queries: np.ndarray, k: int) -> tuple[np.ndarray, str]:
    return nearest_neighbours(train, queries, k)[1], ""


# The rivals are imported in their own processes, where their OpenMP libraries cannot clash.
def with_scikit_learn(
    train: np.ndarray, queries: np.ndarray, k: int, algorithm: str = "auto"
) -> tuple[np.ndarray, str]:
    from sklearn.neighbors import NearestNeighbors

    model = NearestNeighbors(n_neighbors=k, algorithm=algorithm, n_jobs=-1).fit(train)
    return model.kneighbors(queries)[1], model._fit_method


def with_faiss(train: np.ndarray, queries: np.ndarray, k: int) -> tuple[np.ndarray, str]:
    import faiss

    index = faiss.IndexFlatL2(train.shape[1])
    index.add(train)
    return index.search(queries, k)[1], ""


CONTENDERS = {"helpers": with_helpers, "scikit-learn": with_scikit_learn, "faiss": with_faiss}
BRUTE_FORCE: dict[str, Search] = {
    "helpers": with_helpers,
    "scikit-learn": partial(with_scikit_learn, algorithm="brute"),
}


def inputs(search: Search, job: Job) -> tuple[np.ndarray, np.ndarray, int]:
    X = ALL[job.data](np.random.default_rng(0).normal(size=(job.n + job.m, job.p)), job.n)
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


def race(
    workers: dict[str, ProcessPoolExecutor], job: Job, contenders: Mapping[str, Search] = CONTENDERS
) -> dict[str, Result]:
    """Each contender's best run. They alternate, so that a busy spell hits them alike."""
    rounds = [
        {name: workers[name].submit(timed, contenders[name], job).result() for name in contenders}
        for _ in range(REPEATS)
    ]
    return {
        name: min((run[name] for run in rounds), key=lambda r: r.seconds) for name in contenders
    }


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


def worst_rows(workers: dict[str, ProcessPoolExecutor]) -> Iterator[list[object]]:
    for job in ON_ALL_DATA:
        races = {data: race(workers, job._replace(data=data), BRUTE_FORCE) for data in ALL}
        costs = {
            data: results["helpers"].seconds / results["scikit-learn"].seconds
            for data, results in races.items()
        }
        worst = max(costs, key=costs.__getitem__)
        yield [
            *(f"{job.n:,}", f"{job.m:,}", job.p, job.k),
            f"{1000 * races['normal']['scikit-learn'].seconds:.0f}",
            *(f"{median(costs.values()):.2f}", f"{costs[worst]:.2f}", worst),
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
        print_table(
            f"The time of helpers over scikit-learn's brute force, on {len(ALL)} kinds of data",
            ["n", "m", "p", "k", "scikit-learn, ms", "Median", "Worst", "Worst data"],
            worst_rows(workers),
        )


if __name__ == "__main__":
    main()
