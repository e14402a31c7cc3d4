"""What a student waits for: a slider, a chapter, a visible check. Prints Markdown tables.

Everything runs in real kernels. Name some parts to run only those.
"""

import subprocess
from ast import literal_eval
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import click
import nbformat
import psutil
from jupyter_client.blocking import BlockingKernelClient
from jupyter_client.manager import start_new_kernel

from benchmarks.tables import print_machine, print_table
from helpers.measure import format_bytes, format_seconds, timed

ROOT = Path(__file__).parent.parent
CHAPTERS = ROOT / "notebooks"
EXERCISES = ROOT / "source" / "knn_svm" / "exercises.ipynb"
SAMPLING_INTERVAL = 0.005  # seconds between two looks at a kernel's memory


class Kernel:
    def __init__(self, client: BlockingKernelClient) -> None:
        self._client = client

    def run(self, code: str, **expressions: str) -> dict[str, str]:
        """Run a cell and drop its output. Return the `repr` of each named expression."""
        reply = self._client.execute_interactive(
            code, user_expressions=expressions, allow_stdin=False, output_hook=lambda _: None
        )["content"]
        results = reply.get("user_expressions", {})
        for outcome in (reply, *results.values()):
            if outcome["status"] != "ok":
                raise click.ClickException(f"{outcome['ename']}: {outcome['evalue']}, in\n{code}")
        return {name: result["data"]["text/plain"] for name, result in results.items()}

    def process(self) -> psutil.Process:
        return psutil.Process(int(self.run("", pid="__import__('os').getpid()")["pid"]))


@contextmanager
def new_kernel(folder: Path) -> Iterator[Kernel]:
    manager, client = start_new_kernel(cwd=folder, stderr=subprocess.DEVNULL)
    try:
        yield Kernel(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def code_cells(notebook: Path) -> list[str]:
    cells = nbformat.read(notebook, as_version=4).cells
    return [cell.source for cell in cells if cell.cell_type == "code"]


def explorer_rows() -> Iterator[list[str]]:
    with new_kernel(ROOT) as kernel:
        names = kernel.run("from benchmarks import redraws", names="list(redraws.CASES)")["names"]
        for name in literal_eval(names):
            times = literal_eval(kernel.run("", times=f"redraws.compare({name!r})")["times"])
            durations = (format_seconds(times[key]) for key in ("opening", "ours", "plain"))
            yield [f"`{name}`", *durations, f"{times['ours'] / times['plain']:.2f}"]


def measure_chapter(chapter: Path) -> tuple[list[float], int]:
    """The seconds of each cell, and the kernel's largest resident size in bytes."""
    with new_kernel(chapter.parent) as kernel, ThreadPoolExecutor(1) as pool:
        process = kernel.process()
        run = pool.submit(lambda: [timed(kernel.run, code)[1] for code in code_cells(chapter)])
        peak = process.memory_info().rss
        while wait([run], timeout=SAMPLING_INTERVAL).not_done:
            peak = max(peak, process.memory_info().rss)
        return run.result(), peak


def chapter_rows() -> Iterator[list[str]]:
    for chapter in sorted(CHAPTERS.glob("*.ipynb")):
        seconds, peak = measure_chapter(chapter)
        durations = map(format_seconds, (sum(seconds), max(seconds)))
        yield [f"`{chapter.stem}`", *durations, format_bytes(peak)]


def check_rows() -> Iterator[list[str]]:
    with new_kernel(EXERCISES.parent) as kernel:
        for cell in code_cells(EXERCISES):
            code = cell.partition("### BEGIN HIDDEN TESTS")[0]  # students never run the rest
            _, first = timed(kernel.run, code)
            calls = [line for line in code.splitlines() if line.startswith("check.")]
            if calls:
                _, again = timed(kernel.run, code)
                yield [f"`{'; '.join(calls)}`", format_seconds(first), format_seconds(again)]


PARTS = {
    "explorers": (
        "The median redraw over a slider's steps. The ratio must be at most 0.5.",
        ["Explorer", "Set-up", "Redraw", "Plain `interact`", "Ratio"],
        explorer_rows,
    ),
    "chapters": (
        "Each chapter in a new kernel, imports included. Memory is the kernel's resident size.",
        ["Chapter", "Run time", "Slowest cell", "Peak memory"],
        chapter_rows,
    ),
    "checks": (
        "Each visible check on the model answers, without the hidden tests in its cell.",
        ["Check", "First run", "Second run"],
        check_rows,
    ),
}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    print_machine("numpy", "scikit-learn", "matplotlib")
    for part in parts or PARTS:
        title, header, rows = PARTS[part]
        print_table(title, header, rows())


if __name__ == "__main__":
    main()
