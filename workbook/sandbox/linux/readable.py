"""The files that confined code may read: Python, its libraries and the system's own."""

import sys
from collections.abc import Collection, Iterator
from pathlib import Path

import helpers

_SYSTEM = (
    "/bin /lib /lib64 /nix/store /usr/bin /usr/lib /usr/lib64 /usr/share /usr/local/bin "
    "/usr/local/lib /etc/fonts /etc/ld.so.cache /etc/localtime /dev/urandom /dev/zero "
    "/proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup"
)


def library_roots(libraries: Collection[str]) -> list[Path]:
    prefixes = {Path(sys.prefix), Path(sys.base_prefix)}
    candidates = [
        *map(Path, [*_SYSTEM.split(), *libraries]),
        *(prefix / part for prefix in prefixes for part in ("bin", "lib", "pyvenv.cfg")),
        Path(helpers.__file__).parent,
    ]
    return sorted({path.resolve() for path in candidates if path.exists()})


def packaged_copies(roots: Collection[Path]) -> set[Path]:
    """Each installed `workbook` package carries the solutions, even one in another Python."""
    patterns = ("workbook", "python*/*-packages/workbook")
    return {copy.resolve() for root in roots for pattern in patterns for copy in root.glob(pattern)}


def around(root: Path, hidden: Collection[Path]) -> Iterator[Path]:
    """Cover all of `root` except the hidden paths. Landlock can allow a tree but not deny one."""
    if root in hidden:
        return
    inside = [path for path in hidden if path.is_relative_to(root)]
    if not inside:
        yield root
        return
    for child in root.iterdir():
        if not child.is_symlink():  # its target is allowed or not on its own merits
            yield from around(child, inside)
