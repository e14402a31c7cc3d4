"""Labelled points and decision regions in the plane, drawn the same way in every chapter."""

from collections.abc import Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike, NDArray

from helpers.language import _
from helpers.style import CLASS_COLOURS, CLASS_MARKERS, CLASS_TINTS, INK

PADDING = 0.08  # free space around the points, as a share of their range


def _in_the_plane(X: ArrayLike) -> NDArray[np.float64]:
    points = np.asarray(X, dtype=float)
    if points.ndim != 2 or points.shape[1] != 2:
        raise ValueError(
            _("A picture needs rows of two features, but X has shape {shape}.").format(
                shape=points.shape
            )
        )
    return points


def _classes(y: ArrayLike) -> NDArray[Any]:
    classes = np.unique(np.asarray(y))
    if len(classes) > len(CLASS_MARKERS):
        raise ValueError(
            _("A picture can tell {most} classes apart, but there are {count}.").format(
                most=len(CLASS_MARKERS), count=len(classes)
            )
        )
    return classes


def label_features(ax: Axes) -> None:
    """Name the axes of a plane whose features have no names of their own."""
    ax.set(xlabel=_("feature $x_1$"), ylabel=_("feature $x_2$"))


def frame(ax: Axes, X: ArrayLike) -> None:
    """Set the limits so that all of X is in view, with some room around it."""
    points = _in_the_plane(X)
    room = PADDING * np.ptp(points, axis=0)
    low, high = points.min(axis=0) - room, points.max(axis=0) + room
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]))


def grid_over(ax: Axes, resolution: int = 200) -> NDArray[np.float64]:
    """Points that cover the visible plane, with shape (resolution, resolution, 2)."""
    sides = (np.linspace(*limits, resolution) for limits in (ax.get_xlim(), ax.get_ylim()))
    return np.stack(np.meshgrid(*sides), axis=-1)


def signed_class_names() -> list[str]:
    """The two classes as an SVM numbers them."""
    return [_("class −1"), _("class +1")]


def draw_points(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    *,
    names: Sequence[str] | None = None,
    size: float = 26,
    **style: Any,
) -> None:
    """Scatter the rows of X, with a marker, a colour and a legend label for each class.

    `names` follow the sorted labels. `style` goes to `Axes.scatter`.
    """
    points, labels = _in_the_plane(X), np.asarray(y)
    for index, label in enumerate(_classes(labels)):
        look: dict[str, Any] = {
            "marker": CLASS_MARKERS[index],
            "facecolors": CLASS_COLOURS[index],
            "edgecolors": INK,
            "linewidths": 0.4,
            "zorder": 3,
            "label": names[index] if names else _("class {label}").format(label=label),
        }
        across, up = points[labels == label].T
        ax.scatter(across, up, s=size, **(look | style))
    label_features(ax)


def draw_regions(ax: Axes, model: Any, X: ArrayLike, *, resolution: int = 200) -> None:
    """Tint the plane around X by the fitted model's prediction, and draw the boundary."""
    frame(ax, X)
    grid = grid_over(ax, resolution)
    rows, classes = grid.reshape(-1, 2), _classes(model.classes_)
    # A score changes gradually, so its zero line is smooth where a line between labels has steps.
    if len(classes) == 2 and hasattr(model, "decision_function"):
        scores = model.decision_function(rows)
        leads = [-scores, scores]
    else:
        predicted = model.predict(rows)
        leads = [(predicted == label) - 0.5 for label in classes]
    for index, lead in enumerate(leads):  # a class's lead is positive where it is predicted
        if lead.max() <= 0:
            continue
        surface = (grid[..., 0], grid[..., 1], lead.reshape(grid.shape[:2]))
        ax.contourf(*surface, levels=[0, lead.max() + 1], colors=[CLASS_TINTS[index]])
        if index > 0 and lead.min() < 0:  # the first class's border is also another's
            ax.contour(*surface, levels=[0], colors=INK, linewidths=1.1, linestyles="-")
    label_features(ax)


def panels(count: int, width: float, height: float, *, shared: bool = False) -> tuple[Figure, Any]:
    """A figure of this size in inches, and its row of axes."""
    figure, axes = plt.subplots(
        1, count, figsize=(width, height), sharex=shared, sharey=shared, squeeze=False
    )
    return figure, axes[0]


def legend_below(figure: Figure, ax: Axes) -> None:
    """Put the legend of `ax` in one row under the whole figure, where it hides no point."""
    handles, labels = ax.get_legend_handles_labels()
    figure.legend(handles, labels, loc="outside lower center", ncols=len(labels))


def note(ax: Axes, text: str, at: ArrayLike, shift: tuple[float, float], **style: Any) -> None:
    """Write beside a point of the data, shifted by so many typographic points."""
    across, up = np.asarray(at, dtype=float)
    look: dict[str, Any] = {"ha": "center", "va": "center", "color": INK, "zorder": 6}
    ax.annotate(text, (across, up), shift, textcoords="offset points", **(look | style))
