"""The margin of a linear SVM against C."""

import ipywidgets as widgets
import numpy as np
from sklearn.datasets import make_blobs
from sklearn.svm import SVC

from helpers.explorers.controls import one_two_five, slider
from helpers.explorers.frame import heading
from helpers.explorers.panel import show_explorer
from helpers.explorers.plane import PlaneExplorer
from helpers.language import _
from helpers.plots.common import signed_class_names
from helpers.style import GREEN, INK

CS = one_two_five(0.01, 100)


class MarginExplorer(PlaneExplorer):
    start = {"C": 0.1}

    def __init__(self) -> None:
        X, y = make_blobs(50, centers=[(-1.7, -0.6), (1.7, 0.6)], cluster_std=0.7, random_state=3)
        # One row strays, and only a large C gets it right.
        super().__init__(X, y, signed_class_names())
        self.models = {C: SVC(kernel="linear", C=C).fit(self.X, self.y) for C in CS}
        self.widths = {C: 2 / np.linalg.norm(model.coef_) for C, model in self.models.items()}

        self.add_svm_legend()
        self.chart.plot(CS, list(self.widths.values()), color=GREEN)
        self.chart.set(xscale="log", xlim=(0.007, 140), ylim=(0, None))
        self.chart.set(xlabel=_("penalty C"), ylabel=_("full width of the margin, 2 / ‖w‖"))
        self.chart.set_xticks(CS[::3], labels=[f"{C:g}" for C in CS[::3]])
        self.chart.minorticks_off()
        self.chart.grid(axis="y")

    def controls(self) -> dict[str, widgets.ValueWidget]:
        return {"C": slider(_("penalty C"), CS)}

    def draw(self, C: float) -> str:
        model = self.models[C]
        w, b = model.coef_[0], model.intercept_[0]
        facts = {
            "C": C,
            "width": self.widths[C],
            "support": len(model.support_),
            "wrong": np.sum((self.X @ w + b > 0) != self.y),
        }
        self.draw_scores(self.grid @ w + b, model.support_)
        self.chart.axvline(C, color=INK, linewidth=0.8, linestyle=":")
        self.chart.plot(C, self.widths[C], "o", color=GREEN)
        heading(
            self.plane, _("support vectors: {support}, training errors: {wrong}").format(**facts)
        )
        heading(self.chart, _("C = {C:g}: width {width:.2f}").format(**facts))
        return _(
            "A linear SVM's boundary and margin between two clouds of points, beside the margin's "
            "width against C. The margin narrows as C grows. At C = {C:g} it is {width:.2f} wide; "
            "support vectors: {support}, training errors: {wrong}."
        ).format(**facts)


def explore_margin() -> None:
    """Move C, and watch the margin of a linear SVM and its support vectors."""
    show_explorer(MarginExplorer())
