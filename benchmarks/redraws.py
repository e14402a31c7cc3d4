"""Move each explorer's slider, and that of a plain `interact` doing the same job.

This runs inside a kernel (see `benchmarks.lessons`), so a time reaches from the change of a value
until the picture has been handed to the kernel's socket. Both sides draw on a figure of the same
size and dpi, and evaluate the model on a grid of the same resolution.
"""

from collections.abc import Callable
from statistics import median
from typing import Any

import ipywidgets as widgets
import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from sklearn.inspection import DecisionBoundaryDisplay
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from helpers.explorers.frame import Explorer
from helpers.explorers.k import KExplorer
from helpers.explorers.margin import MarginExplorer
from helpers.explorers.memory import MemoryExplorer
from helpers.explorers.neighbours import NeighboursExplorer
from helpers.explorers.panel import Panel
from helpers.explorers.plane import RESOLUTION
from helpers.explorers.rbf import RbfExplorer
from helpers.measure import timed
from helpers.style import use_style

PlainDrawing = Callable[[Axes, Any, Any], None]  # of the axes, the explorer and the slider's value


def boundary_of(model_for: Callable[[Any], Any]) -> PlainDrawing:
    def draw(ax: Axes, explorer: Any, value: Any) -> None:
        X, y = explorer.X, explorer.y
        model = model_for(value).fit(X, y)
        DecisionBoundaryDisplay.from_estimator(
            model, X, grid_resolution=RESOLUTION, response_method="predict", ax=ax
        )
        ax.scatter(X[:, 0], X[:, 1], c=y)

    return draw


def bars(ax: Axes, explorer: Any, n: int) -> None:
    """The memory bill has no boundary, so its plain version is a bare bar chart."""
    ax.barh(["matrix", "triangle", "block"], [8 * n * n, 4 * n * n, 8 * 256 * n], log=True)
    ax.axvline(explorer.ram)


CASES: dict[str, tuple[Callable[[], Explorer], str, PlainDrawing]] = {
    "explore_neighbours": (NeighboursExplorer, "k", boundary_of(KNeighborsClassifier)),
    "explore_k": (KExplorer, "k", boundary_of(KNeighborsClassifier)),
    "explore_margin": (MarginExplorer, "C", boundary_of(lambda C: SVC(kernel="linear", C=C))),
    "explore_rbf": (RbfExplorer, "gamma", boundary_of(lambda gamma: SVC(gamma=gamma))),
    "explore_memory": (MemoryExplorer, "n", bars),
}


def compare(name: str) -> dict[str, float]:
    """Seconds to open the explorer, and for the median step of its slider and of the plain one."""
    make_explorer, control, draw_plainly = CASES[name]
    use_style()
    panel, opening = timed(lambda: Panel(make_explorer()))
    figure, ours = panel.explorer.figure, panel.controls[control]
    plain = widgets.SelectionSlider(options=ours.options, index=ours.index)

    @widgets.interact(value=plain)
    def redraw(value: Any) -> None:
        _, ax = plt.subplots(figsize=figure.get_size_inches(), dpi=figure.dpi, layout="none")
        draw_plainly(ax, panel.explorer, value)
        plt.show()

    steps = [index for index in range(len(ours.options)) if index != ours.index]
    # The two take turns, so that a busy moment slows both.
    times = [[timed(setattr, slider, "index", i)[1] for slider in (ours, plain)] for i in steps]
    our_times, plain_times = zip(*times, strict=True)
    return {"opening": opening, "ours": median(our_times), "plain": median(plain_times)}
