"""The memory bill of each way to handle distances, against this computer's RAM."""

import ipywidgets as widgets
import numpy as np
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from helpers.explorers.controls import choice, one_two_five, slider
from helpers.explorers.frame import Explorer, Look, heading, show_explorer
from helpers.language import N_, _
from helpers.measure import format_bytes, total_ram
from helpers.style import CLASS_TINTS, INK, RED

BLOCK_ROWS, NEIGHBOURS = 256, 5
INDEX_BYTES = 8
METHODS = {
    "matrix": N_("full matrix\nn × n distances"),
    "triangle": N_("triangle\neach pair once"),
    "queries": N_("all queries at once\nm × n distances"),
    "block": N_("queries in blocks\n{block} × n distances"),
    "knn": N_("kNN\nthe rows, and {k} neighbours a query"),
}
FITS: Look = {"facecolor": CLASS_TINTS[0], "edgecolor": INK, "linewidth": 0.6}
TOO_LARGE: Look = {"facecolor": RED, "edgecolor": INK, "linewidth": 0.6, "hatch": "//"}
RAM_LINE: Look = {"color": INK, "linestyle": "--", "linewidth": 1.2}
AXIS_START, AXIS_END = 2**9, 2**51


def _bill(n: int, m: int, p: int, number_type: str) -> dict[str, int]:
    """The bytes that each method has to hold."""
    size = np.dtype(number_type).itemsize
    return {
        "matrix": size * n * n,
        "triangle": size * n * (n - 1) // 2,
        "queries": size * m * n,
        "block": size * min(m, BLOCK_ROWS) * n,
        "knn": size * (n + m) * p + (size + INDEX_BYTES) * m * NEIGHBOURS,
    }


class MemoryExplorer(Explorer):
    start = {"n": 200_000, "m": 10_000, "p": 20, "number_type": "float64"}

    def __init__(self) -> None:
        super().__init__()
        self.ram = total_ram()
        self.ax = self.figure.add_axes((0.31, 0.2, 0.57, 0.71))
        self.ax.set(xscale="log", xlim=(AXIS_START, AXIS_END), ylim=(len(METHODS) - 0.4, -0.6))
        self.ax.set_xlabel(_("memory needed (each grid line is 1,024 times the last)"))
        units = ["KiB", "MiB", "GiB", "TiB", "PiB"]
        self.ax.set_xticks(1024.0 ** np.arange(1, 6), labels=[f"1 {unit}" for unit in units])
        names = [_(name).format(block=BLOCK_ROWS, k=NEIGHBOURS) for name in METHODS.values()]
        self.ax.set_yticks(range(len(METHODS)), labels=names)
        self.ax.minorticks_off()
        self.ax.grid(axis="x")
        self.ax.axvline(self.ram, animated=True, **RAM_LINE)
        ram = _("this computer's RAM, {size}").format(size=format_bytes(self.ram))
        handles = [
            Patch(label=_("fits in RAM"), **FITS),
            Patch(label=_("does not fit"), **TOO_LARGE),
            Line2D([], [], label=ram, **RAM_LINE),
        ]
        self.figure.legend(handles=handles, loc="lower center", bbox_to_anchor=(0.6, 0), ncols=3)

    def controls(self) -> dict[str, widgets.ValueWidget]:
        return {
            "n": slider(_("training rows n"), one_two_five(100, 10**7), ","),
            "m": slider(_("query rows m"), one_two_five(1, 10**6), ","),
            "p": slider(_("features p"), one_two_five(1, 1000), ","),
            "number_type": choice(
                _("number type"), {name: name for name in ("float64", "float32", "float16")}
            ),
        }

    def draw(self, n: int, m: int, p: int, number_type: str) -> str:
        bill = _bill(n, m, p, number_type)
        sizes = {method: format_bytes(size) for method, size in bill.items()}
        for row, (method, size) in enumerate(bill.items()):
            look = FITS if size <= self.ram else TOO_LARGE
            self.ax.fill_betweenx([row - 0.3, row + 0.3], 1, size, **look)
            self.ax.text(
                0.01 + 1.13,
                row,
                sizes[method],
                transform=self.ax.get_yaxis_transform(),
                ha="right",
                va="center",
                weight="normal" if look is FITS else "bold",
            )
        job = _("n = {n:,}, m = {m:,}, p = {p:,}, {number_type}").format(
            n=n, m=m, p=p, number_type=number_type
        )
        heading(self.ax, job)
        return _(
            "Memory bills as bars on a logarithmic axis, against a line for this computer's RAM. "
            "Only whole tables of distances grow with the product of two row counts. For {job}: "
            "full matrix {matrix}, triangle {triangle}, all queries at once {queries}, "
            "queries in blocks {block}, kNN {knn}."
        ).format(job=job, **sizes)


def explore_memory() -> None:
    """Set the size of a job, and see which ways to do it fit in this computer's RAM."""
    show_explorer(MemoryExplorer())
