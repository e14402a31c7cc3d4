"""The kNN boundary against k, with train and test accuracy."""

import ipywidgets as widgets
import numpy as np
from matplotlib.ticker import NullLocator
from numpy.typing import NDArray
from sklearn.datasets import make_moons
from sklearn.metrics import pairwise_distances_chunked
from sklearn.model_selection import train_test_split

from helpers.explorers.controls import slider
from helpers.explorers.frame import heading
from helpers.explorers.panel import show_explorer
from helpers.explorers.plane import RESOLUTION, PlaneExplorer
from helpers.language import _
from helpers.style import GREEN, INK, RED

TRAIN_ROWS, TEST_ROWS = 151, 1000
# Odd, so that two classes cannot tie. The last is all training rows.
KS = (1, 3, 5, 7, 9, 11, 15, 21, 27, 35, 45, 61, 81, 101, 125, TRAIN_ROWS)


class KExplorer(PlaneExplorer):
    start = {"k": 1}

    def __init__(self) -> None:
        X, y = make_moons(TRAIN_ROWS + TEST_ROWS, noise=0.3, random_state=4)
        X_train, self.X_test, y_train, self.y_test = train_test_split(
            X, y, train_size=TRAIN_ROWS, random_state=0, stratify=y
        )
        super().__init__(X_train, y_train)
        self.leads = self._leads(self.grid.reshape(-1, 2)).reshape(-1, RESOLUTION, RESOLUTION)
        self.train_accuracy = ((self._leads(self.X) > 0) == self.y).mean(axis=1)
        self.test_accuracy = ((self._leads(self.X_test) > 0) == self.y_test).mean(axis=1)

        self.add_legend()
        self.chart.plot(KS, self.train_accuracy, "--", color=RED, label=_("train accuracy"))
        self.chart.plot(KS, self.test_accuracy, "-", color=GREEN, label=_("test accuracy"))
        self.chart.set(xscale="log", xlim=(0.85, 180), ylim=(0.48, 1.02))
        self.chart.set(xlabel=_("neighbours k"), ylabel=_("accuracy"))
        self.chart.set_xticks([1, 3, 9, 27, 81], labels=["1", "3", "9", "27", "81"])
        self.chart.xaxis.set_minor_locator(NullLocator())
        self.chart.grid(axis="y")
        self.chart.legend(loc="lower left")

    def _leads(self, rows: NDArray[np.float64]) -> NDArray[np.int16]:
        """Votes for class 1 minus votes for class 0, for each k and row. One sort serves all k."""
        votes = (2 * self.y - 1).astype(np.int16)
        blocks = [
            votes[distances.argsort(axis=1)].cumsum(axis=1, dtype=np.int16)[:, np.subtract(KS, 1)]
            for distances in pairwise_distances_chunked(rows, self.X, working_memory=4)
        ]
        return np.vstack(blocks).T

    def controls(self) -> dict[str, widgets.ValueWidget]:
        return {"k": slider(_("neighbours k"), KS)}

    def draw(self, k: int) -> str:
        step = KS.index(k)
        train, test = self.train_accuracy[step], self.test_accuracy[step]
        self.draw_scores(self.leads[step])
        self.chart.axvline(k, color=INK, linewidth=0.8, linestyle=":")
        self.chart.plot(k, train, "s", color=RED)
        self.chart.plot(k, test, "o", color=GREEN)
        heading(self.plane, _("k = {k} of {rows} training rows").format(k=k, rows=TRAIN_ROWS))
        heading(self.chart, _("train {train:.3f}, test {test:.3f}").format(train=train, test=test))
        return _(
            "The kNN boundary on two noisy moons, beside train and test accuracy against k. "
            "A small k follows single points, and a very large k ignores the moons' shape. "
            "At k = {k}, train accuracy is {train:.3f} and test accuracy is {test:.3f}."
        ).format(k=k, train=train, test=test)


def explore_k() -> None:
    """Move k, and watch the kNN boundary and the train and test accuracy."""
    show_explorer(KExplorer())
