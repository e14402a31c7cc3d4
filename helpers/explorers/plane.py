"""The layout that the three boundary explorers share: a plane, and a chart beside it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import contour_generator
from matplotlib.artist import Artist
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, PathPatch
from matplotlib.path import Path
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
BOUNDARY_LINE: Look = {"color": INK, "linewidth": 1.2}
MARGIN_LINE: Look = {"edgecolor": INK, "linewidth": 0.8, "linestyle": "--"}
MARGIN_VEIL = (1, 1, 1, 0.6)


class PlaneExplorer(Explorer):
    """Training rows of two classes, over the regions that a model gives to each."""

    def __init__(
        self, X: NDArray[np.float64], y: NDArray[np.int_], names: Sequence[str] | None = None
    ) -> None:
        super().__init__()
        self.X, self.y = X, y
        self.plane = self.figure.add_axes((0.085, 0.2, 0.51, 0.71), facecolor=CLASS_TINTS[0])
        self.chart = self.figure.add_axes((0.69, 0.2, 0.29, 0.71))
        draw_points(self.plane, X, y, names=names, animated=True)
        for spine in self.plane.spines.values():
            spine.set_animated(True)  # or the regions would half cover it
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
        boundary = Line2D([], [], label=_("boundary"), **BOUNDARY_LINE)
        handles = [*self.plane.get_legend_handles_labels()[0], boundary, *extra]
        self.figure.legend(
            handles=handles, loc="lower left", bbox_to_anchor=(0.06, 0), ncols=len(handles)
        )

    def add_svm_legend(self) -> None:
        margin = Patch(facecolor="white", label=_("margin"), **MARGIN_LINE)
        self.add_legend([margin, Line2D([], [], label=_("support vector"), **RING)])

    def draw_scores(self, scores: NDArray[Any], support: NDArray[np.int_] | None = None) -> None:
        """Tint the grid by the sign of its scores. With support vectors, add the margin too."""
        # Matplotlib's own contour engine, asked directly: `Axes.contourf` is slow to set up.
        contours = contour_generator(
            self.grid[..., 0],
            self.grid[..., 1],
            scores,
            line_type="ChunkCombinedCode",
            fill_type="ChunkCombinedCode",
        )
        self._draw_path(contours.filled(0, np.inf), facecolor=CLASS_TINTS[1], linewidth=0)
        if support is not None:
            self._draw_path(contours.filled(-1, 1), facecolor=MARGIN_VEIL, linewidth=0)
            for level in (-1, 1):
                self._draw_path(contours.lines(level), fill=False, **MARGIN_LINE)
            self.plane.plot(*self.X[support].T, **RING)
        self._draw_path(contours.lines(0), fill=False, **BOUNDARY_LINE)

    def _draw_path(self, contour: Any, **look: Any) -> None:
        (points,), (codes,) = contour
        if points is not None:
            self.plane.add_artist(PathPatch(Path(points, codes), **look))
