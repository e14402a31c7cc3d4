"""The boundary and support vectors of an RBF SVM against C and gamma."""

import ipywidgets as widgets
import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import make_moons
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

from helpers.explorers.controls import slider
from helpers.explorers.frame import heading
from helpers.explorers.panel import show_explorer
from helpers.explorers.plane import PlaneExplorer
from helpers.language import _
from helpers.plots.common import signed_class_names
from helpers.style import INK

TRAIN_ROWS, VALIDATION_ROWS = 120, 500
CS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000)
GAMMAS = (0.01, 0.03, 0.1, 0.3, 1, 3, 10, 30, 100)


class RbfExplorer(PlaneExplorer):
    start = {"C": 1, "gamma": 1}

    def __init__(self) -> None:
        X, y = make_moons(TRAIN_ROWS + VALIDATION_ROWS, noise=0.25, random_state=8)
        X_train, self.X_validation, y_train, self.y_validation = train_test_split(
            X, y, train_size=TRAIN_ROWS, random_state=0, stratify=y
        )
        super().__init__(X_train, y_train, signed_class_names())
        self.models = [[SVC(C=C, gamma=gamma).fit(self.X, self.y) for gamma in GAMMAS] for C in CS]
        self.accuracy = np.array([[self._accuracy(model) for model in row] for row in self.models])

        self.add_svm_legend()
        self.chart.set_position((0.69, 0.2, 0.21, 0.71))
        cells = self.chart.imshow(self.accuracy, origin="lower", aspect="auto", cmap="Greens")
        self.chart.set(xlabel="gamma", ylabel=_("penalty C"))
        self.chart.set_xticks(range(0, len(GAMMAS), 2), labels=map(str, GAMMAS[::2]))
        self.chart.set_yticks(range(0, len(CS), 2), labels=map(str, CS[::2]))
        scale = self.figure.add_axes((0.91, 0.2, 0.012, 0.71))
        self.figure.colorbar(cells, cax=scale, label=_("validation accuracy"))

    def _accuracy(self, model: SVC) -> float:
        return float(np.mean(model.predict(self.X_validation) == self.y_validation))

    def scores_on_grid(self, model: SVC) -> NDArray[np.float64]:
        """The model's decision function at every grid point.

        exp(-gamma (dx² + dy²)) is a factor for dx times a factor for dy, so the whole grid needs
        only the kernel values along its two sides, and one product.
        """
        sides = self.grid[0, :, 0], self.grid[:, 0, 1]
        across, up = (
            np.exp(-model.gamma * np.subtract.outer(side, centres) ** 2)
            for side, centres in zip(sides, model.support_vectors_.T, strict=True)
        )
        # Not `@`: on a busy computer, waking its threads takes longer than this small product.
        return np.einsum("is,js->ij", up * model.dual_coef_, across) + model.intercept_

    def controls(self) -> dict[str, widgets.ValueWidget]:
        return {"C": slider(_("penalty C"), CS), "gamma": slider("gamma", GAMMAS)}

    def draw(self, C: float, gamma: float) -> str:
        row, column = CS.index(C), GAMMAS.index(gamma)
        model = self.models[row][column]
        facts = {
            "C": C,
            "gamma": gamma,
            "support": len(model.support_),
            "rows": TRAIN_ROWS,
            "train": np.mean(model.predict(self.X) == self.y),
            "validation": self.accuracy[row, column],
        }
        self.draw_scores(self.scores_on_grid(model), model.support_)
        self.chart.plot(column, row, "o", color="white", markeredgecolor=INK, markersize=9)
        heading(
            self.plane,
            _("C = {C:g}, gamma = {gamma:g}: {support} support vectors").format(**facts),
        )
        heading(self.chart, _("train {train:.3f}, validation {validation:.3f}").format(**facts))
        return _(
            "An RBF SVM's boundary, margin and support vectors on two moons, beside a map of "
            "validation accuracy over C and gamma, whose best cells lie on a diagonal ridge. "
            "At C = {C:g} and gamma = {gamma:g}, {support} of {rows} rows are support vectors, "
            "train accuracy is {train:.3f} and validation accuracy is {validation:.3f}."
        ).format(**facts)


def explore_rbf() -> None:
    """Move C and gamma, and watch an RBF SVM's boundary and support vectors."""
    show_explorer(RbfExplorer())
