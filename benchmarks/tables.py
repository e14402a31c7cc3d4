"""Print a benchmark's results as Markdown."""

import os
import platform
from collections.abc import Iterable, Sequence
from importlib.metadata import version


def print_machine(*packages: str) -> None:
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    print(f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, {versions}.")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Each row is printed as soon as it is measured."""
    print(f"\n{title}\n\n| {' | '.join(header)} |\n|---|{'--:|' * (len(header) - 1)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
