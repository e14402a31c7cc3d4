"""The figures of the review: one counter-example for each of three mistakes."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray

from helpers.language import _
from helpers.measure import format_seconds
from helpers.plots.common import draw_points, note
from helpers.plots.cost import Measurements, count_axis, draw_measurements
from helpers.style import CLASS_TINTS, GREY, INK

Data = tuple[NDArray, NDArray]


def plot_score_and_time(accuracies: Measurements, seconds: Measurements) -> Figure:
    figure, (score, time) = plt.subplots(1, 2, figsize=(9.2, 3.7), sharex=True)
    for ax, measurements in ((score, accuracies), (time, seconds)):
        draw_measurements(ax, measurements)
        count_axis(ax, _("training rows $n$"))
        ax.set_xticks(list(next(iter(measurements.values()))))
    score.set(ylabel=_("accuracy on fresh points"), title=_("The lead shrinks"))
    score.grid()
    score.legend(loc="lower right")
    # On a logarithmic axis the two times would look almost parallel.
    time.set(ylabel=_("time to fit in seconds"), title=_("The bill grows"))
    time.grid()
    time.margins(x=0.1, y=0.12)
    for times in seconds.values():
        largest = max(times)
        note(time, format_seconds(times[largest]), (largest, times[largest]), (0, 11))
    return figure


def plot_fit_and_predict(seconds: Mapping[str, tuple[float, float]]) -> Figure:
    """For each model, its time to fit and its time to predict, end to end."""
    figure, ax = plt.subplots(figsize=(7.6, 2.3))
    names = list(seconds)
    fit, predict = 1000 * np.transpose(list(seconds.values()))
    ax.barh(names, fit, 0.55, color=INK, ec=INK, label=_("fitting"))
    bars = ax.barh(names, predict, 0.55, fit, color=CLASS_TINTS[0], ec=INK, label=_("predicting"))
    # One part of each bar is too thin to see, so both are written out.
    parts = [
        _("fitting: {fit}\npredicting: {predict}").format(
            fit=format_seconds(fitting), predict=format_seconds(predicting)
        )
        for fitting, predicting in seconds.values()
    ]
    ax.bar_label(bars, parts, padding=6)
    ax.set_xlim(0, 1.4 * max(fit + predict))
    ax.invert_yaxis()
    ax.set_xlabel(_("time in milliseconds"))
    ax.legend(loc="lower right")
    return figure


def _draw_causes(ax: Axes, root_of_sales: str) -> None:
    """Arrows from causes to effects: `root_of_sales` is "sun" or "lottery"."""
    boxes = {
        "sun": (0.75, 0.85, _("sunshine")),
        "sales": (0.25, 0.15, _("kiosk sales")),
        "burn": (0.75, 0.15, _("sunburn")),
    }
    if root_of_sales == "lottery":
        boxes["lottery"] = (0.25, 0.85, _("lottery"))
    frame = {"boxstyle": "round,pad=0.35", "fc": "white", "ec": GREY}
    for x, y, text in boxes.values():
        ax.text(x, y, text, ha="center", va="center", bbox=frame)
    for cause, effect in ((root_of_sales, "sales"), ("sun", "burn")):
        arrow = {"arrowstyle": "-|>", "color": INK, "shrinkA": 16, "shrinkB": 16}
        if boxes[cause][0] != boxes[effect][0]:  # a slanting arrow has further to go to the edge
            arrow |= {"shrinkA": 36, "shrinkB": 42}
        ax.annotate("", boxes[effect][:2], boxes[cause][:2], arrowprops=arrow)
    ax.axis("off")


def plot_confounding(observed: Data, experiment: Data) -> Figure:
    """What causes what, above the data that results, without and with an intervention."""
    figure, (sketches, planes) = plt.subplots(2, 2, figsize=(8.6, 5.4), height_ratios=(1, 2.7))
    worlds = (
        (observed, "sun", _("We only watch")),
        (experiment, "lottery", _("We set the sales ourselves")),
    )
    for sketch, plane, (data, root, title) in zip(sketches, planes, worlds, strict=True):
        _draw_causes(sketch, root)
        sketch.set_title(title)
        draw_points(plane, *data, names=(_("no sunburn"), _("sunburn")), size=18)
        plane.set(xlabel=_("ice creams sold"), ylabel=_("cold drinks sold"))
    planes[1].sharex(planes[0])
    planes[1].sharey(planes[0])
    figure.legend(*planes[0].get_legend_handles_labels(), loc="outside lower center", ncols=2)
    return figure
