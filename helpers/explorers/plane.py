"""The layout that the three boundary explorers share: a plane, and a chart beside it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from numpy.typing import NDArray

from helpers.explorers.frame import HEIGHT, WIDTH, Explorer, Look
from helpers.language import _
from helpers.plots.common import draw_points, frame, grid_over
from helpers.style import CLASS_TINTS, INK

RESOLUTION = 200  # grid points along each side of the plane
RING: Look = {
    "linestyle": "none",
    "marker": "o",
    "markersize": 10,
    "markerfacecolor": "none",
    "markeredgecolor": INK,
    "markeredgewidth": 0.8,
    "zorder": 4,
}
MARGIN_VEIL = (1, 1, 1, 0.6)


class PlaneExplorer(Explorer):
    """Training rows of two classes, over the regions that a model gives to each."""

    def __init__(self, X: NDArray[np.float64], y: NDArray[np.int_]) -> None:
        super().__init__()
        self.X, self.y = X, y
        self.plane = self.figure.add_axes((0.085, 0.2, 0.51, 0.71))
        self.chart = self.figure.add_axes((0.69, 0.2, 0.29, 0.71))
        draw_points(self.plane, X, y, animated=True)
        frame(self.plane, X)
        # Widen the limits until a step is as long across as up: margins are about distance.
        box = self.plane.get_position()
        inches = np.array([box.width * WIDTH, box.height * HEIGHT])
        limits = np.array([self.plane.get_xlim(), self.plane.get_ylim()])
        half = inches * (np.ptp(limits, axis=1) / inches).max() / 2
        low, high = limits.mean(axis=1) - half, limits.mean(axis=1) + half
        self.plane.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))
        self.grid = grid_over(self.plane, RESOLUTION)

    def add_legend(self, extra: Sequence[Artist] = ()) -> None:
        boundary = Line2D([], [], color=INK, linewidth=1.2, label=_("boundary"))
        handles = [*self.plane.get_legend_handles_labels()[0], boundary, *extra]
        self.figure.legend(
            handles=handles, loc="lower left", bbox_to_anchor=(0.06, 0), ncols=len(handles)
        )

    def add_svm_legend(self) -> None:
        margin = Patch(facecolor="white", edgecolor=INK, linestyle="--", label=_("margin"))
        self.add_legend([margin, Line2D([], [], label=_("support vector"), **RING)])

    def draw_scores(self, scores: NDArray[Any], support: NDArray[np.int_] | None = None) -> None:
        """Tint the grid by the sign of its scores. With support vectors, add the margin too."""
        surface = (self.grid[..., 0], self.grid[..., 1], scores)
        beyond = float(np.abs(scores).max()) + 2
        self.plane.contourf(*surface, levels=[-beyond, 0, beyond], colors=CLASS_TINTS[:2])
        levels = [0]
        if support is not None:
            levels = [-1, 0, 1]
            self.plane.contourf(*surface, levels=[-1, 1], colors=[MARGIN_VEIL])
            self.plane.plot(*self.X[support].T, **RING)
        crossed = [level for level in levels if scores.min() < level < scores.max()]
        if crossed:
            self.plane.contour(
                *surface,
                levels=crossed,
                colors=INK,
                linewidths=[0.8 if level else 1.2 for level in crossed],
                linestyles=["--" if level else "-" for level in crossed],
            )
