"""The figures of the memory chapter: tables of distances, and how time and memory grow."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Circle, Patch, Rectangle
from matplotlib.ticker import FuncFormatter, NullLocator
from numpy.typing import NDArray
from sklearn.neighbors import KDTree

from helpers.language import N_, _
from helpers.measure import format_bytes, format_seconds
from helpers.plots.common import label_features
from helpers.style import BLUE, CLASS_TINTS, GREEN, GREY, INK, ORANGE, PURPLE, RED

SHADE, PALE = CLASS_TINTS[0], CLASS_TINTS[1]
LOOKS: tuple[dict[str, Any], ...] = (
    {"color": RED, "marker": "v"},
    {"color": BLUE, "marker": "o"},
    {"color": GREEN, "marker": "s"},
    {"color": ORANGE, "marker": "^"},
    {"color": PURPLE, "marker": "D"},
)
METHOD_NAMES = {
    "broadcasting": N_("broadcasting"),
    "full_matrix": N_("full matrix"),
    "triangle": N_("triangle (pdist)"),
    "in_blocks": N_("in blocks"),
    "knn_predict": N_("kNN prediction"),
    "kd_tree": N_("k-d tree"),
    "brute": N_("brute force"),
}

# For each method, what was measured at each size.
Measurements = Mapping[str, Mapping[int, float]]


def _method_name(key: str) -> str:
    """A key without an entry is a name from the code, which is the same in every language."""
    return _(METHOD_NAMES[key]) if key in METHOD_NAMES else key


def count_axis(ax: Axes, label: str) -> None:
    """A logarithmic x axis whose ticks are written out in full."""
    ax.set(xscale="log", xlabel=label)
    ax.xaxis.set_major_formatter(FuncFormatter(lambda n, _tick: f"{n:,.0f}".replace(",", "\u202f")))
    ax.xaxis.set_minor_locator(NullLocator())


def _time_axis(ax: Axes, label: str) -> None:
    """A logarithmic y axis of durations."""
    ax.set(yscale="log", ylabel=label)
    ax.yaxis.set_major_formatter(FuncFormatter(lambda seconds, _tick: format_seconds(seconds)))
    ax.yaxis.set_minor_locator(NullLocator())
    ax.grid()


def draw_measurements(ax: Axes, measurements: Measurements) -> None:
    """A line for each method, told apart by its marker, and labelled for a legend."""
    for (key, values), look in zip(measurements.items(), LOOKS, strict=False):
        ax.plot(list(values), list(values.values()), ls="-", label=_method_name(key), **look)


def _label_line_ends(figure: Figure, ax: Axes, ends: Mapping[str, tuple[float, float]]) -> None:
    """Write each name to the right of its line's end, moved up where it would hit another."""
    figure.draw_without_rendering()
    points_per_pixel, line_height, lowest_free = 72 / figure.dpi, 12.0, -np.inf
    for text, end in sorted(ends.items(), key=lambda item: item[1][1]):
        height = ax.transData.transform(end)[1] * points_per_pixel
        lift = max(lowest_free - height, 0)
        ax.annotate(text, end, (8, lift), textcoords="offset points", va="center")
        lowest_free = height + lift + line_height


def plot_tree_search(X: NDArray, query: NDArray, k: int, shares: Mapping[int, float]) -> Figure:
    """A k-d tree's boxes around one query, and the share of the rows that a tree examines."""
    figure, (plane, growth) = plt.subplots(1, 2, figsize=(9.2, 4.2))
    tree = KDTree(X, leaf_size=8)
    radius = tree.query([query], k)[0][0, -1]
    nodes, (lows, highs) = tree.get_arrays()[2:]
    leaves = nodes["is_leaf"].astype(bool)
    for low, high in zip(lows[leaves], highs[leaves], strict=True):
        touched = np.linalg.norm(query - np.clip(query, low, high)) <= radius
        fill, edge = (SHADE, BLUE) if touched else ("none", "#AAAAAA")
        plane.add_patch(Rectangle(low, *(high - low), fc=fill, ec=edge, lw=0.9))
    plane.scatter(*X.T, s=6, color=INK, lw=0, zorder=3)
    plane.add_patch(Circle(tuple(query), radius, fill=False, ec=RED, lw=1.8, zorder=4))
    plane.scatter(*query, marker="*", s=130, color=RED, ec="white", lw=0.5, zorder=5)
    plane.set(aspect="equal", title=_("Only the shaded boxes can hold a neighbour"))
    label_features(plane)

    percents = 100 * np.array(list(shares.values()))
    growth.plot(list(shares), percents, "o-", color=BLUE)
    growth.axhline(100, color=GREY, ls="--", lw=1)
    growth.text(min(shares), 101.5, _("brute force"), color=INK)
    count_axis(growth, _("features $p$"))
    growth.set_xticks(list(shares))
    growth.set(
        ylim=(-3, 110),
        ylabel=_("training rows examined (%)"),
        title=_("With many features the tree skips nothing"),
    )
    return figure


def plot_matrix_and_triangle(matrix: NDArray) -> Figure:
    """A small distance matrix, and its upper triangle laid out in one row."""
    figure, ax = plt.subplots(figsize=(9.2, 3.2))
    n = len(matrix)

    def draw_cell(x: float, y: float, value: float, fill: str, ink: str = INK) -> None:
        ax.add_patch(Rectangle((x - 0.5, y - 0.5), 1, 1, fc=fill, ec=GREY, lw=0.7))
        ax.text(x, y, f"{value:.1f}", ha="center", va="center", color=ink)

    for i, j in product(range(n), repeat=2):
        fill = SHADE if i < j else "#EEEEEE" if i == j else "white"
        draw_cell(j, i, matrix[i, j], fill, INK if i < j else GREY)
    for i in range(n):
        ax.text(i, -0.85, str(i), ha="center", va="center", size=9)
        ax.text(-0.85, i, str(i), ha="center", va="center", size=9)
    ax.text(-0.5, -1.5, _("Full matrix: {count} numbers").format(count=n * n), size=11)

    left, middle = n + 1.3, (n - 1) / 2
    pairs = np.transpose(np.triu_indices(n, 1))
    for place, (i, j) in enumerate(pairs):
        draw_cell(left + place, middle, matrix[i, j], SHADE)
        ax.text(left + place, middle + 0.9, f"{i}–{j}", ha="center", va="center", size=9)
    title = _("Condensed triangle: {count} numbers").format(count=len(pairs))
    ax.text(left - 0.5, middle - 0.9, title, size=11)
    ax.annotate("", (left - 0.7, middle), (n - 0.3, middle), arrowprops={"arrowstyle": "->"})
    ax.set(xlim=(-1.2, left + len(pairs)), ylim=(n - 0.4, -2), aspect="equal")
    ax.axis("off")
    return figure


def plot_memory_growth(peaks: Measurements, slopes: Mapping[str, float], ram: int) -> Figure:
    """Measured peaks, continued with their slopes to sizes that it is not safe to try."""
    figure, ax = plt.subplots(figsize=(9.2, 5.2))
    largest, top = 2_000_000, 2.0**52
    draw_measurements(ax, peaks)
    ends: dict[str, tuple[float, float]] = {}
    for (key, values), look in zip(peaks.items(), LOOKS, strict=False):
        last = max(values)
        # Fixed costs bend a measured slope a little, and the long way out would magnify that.
        end = values[last] * (largest / last) ** round(slopes[key])
        ax.plot([last, largest], [values[last], end], ls=":", color=look["color"])
        ends[_method_name(key)] = (largest, end)
    ax.axhspan(ram, top, color="#F1F1F1", zorder=0)
    ax.axhline(ram, color=INK, ls="--", lw=1.2)
    note = _("this computer's RAM: {size}").format(size=format_bytes(ram))
    ax.annotate(note, (0, ram), (6, 5), ("axes fraction", "data"), "offset points")
    count_axis(ax, _("rows $n$"))
    ax.set(yscale="log", xlim=(None, largest), ylim=(2**14, top), ylabel=_("peak memory"))
    ticks = [2**power for power in (20, 30, 40, 50)]
    ax.set_yticks(ticks, ["1 MiB", "1 GiB", "1 TiB", "1 PiB"])
    ax.yaxis.set_minor_locator(NullLocator())
    ax.grid()
    ax.set_title(_("Markers are measured, dotted lines are extrapolated"))
    _label_line_ends(figure, ax, ends)
    return figure


def plot_fit_times(seconds: Measurements) -> Figure:
    """Training times against the number of rows, with guides for slopes 2 and 3."""
    figure, ax = plt.subplots(figsize=(7.6, 4.4))
    draw_measurements(ax, seconds)
    first = next(iter(seconds.values()))
    sizes = np.array(list(first))
    ends = {key: (sizes[-1], values[sizes[-1]]) for key, values in seconds.items()}
    for power in (2, 3):
        guide = first[sizes[0]] * (sizes / sizes[0]) ** power
        ax.plot(sizes, guide, color=GREY, ls="--" if power == 2 else ":", lw=1.1, zorder=1)
        ends[_("slope {power}").format(power=power)] = (sizes[-1], guide[-1])
    count_axis(ax, _("training rows $n$"))
    ax.set_xticks(sizes)
    _time_axis(ax, _("time to fit"))
    _label_line_ends(figure, ax, ends)
    return figure


def plot_tiles() -> Figure:
    """A sketch of the table of distances being worked through, one tile at a time."""
    figure, ax = plt.subplots(figsize=(9.2, 3.6))
    rows, columns, now = 4, 10, (1, 6)
    kept_left, kept_width = columns + 1.2, 0.45
    for tile in product(range(rows), range(columns)):
        fill = BLUE if tile == now else "#E2E2E2" if tile < now else "white"
        ax.add_patch(Rectangle(tile[::-1], 1, 1, fc=fill, ec=GREY, lw=0.6, ls=":"))
    for row in range(rows):
        fill = ORANGE if row <= now[0] else PALE
        ax.add_patch(Rectangle((kept_left, row), kept_width, 1, fc=fill, ec=INK, lw=0.7))
    level = now[0] + 0.5
    arrow = {"arrowstyle": "-|>", "color": INK, "lw": 1.4}
    ax.annotate("", (kept_left, level), (now[1] + 1, level), arrowprops=arrow)
    ax.text(columns / 2, -0.2, _("$n$ training rows"), ha="center")
    ax.text(-0.2, rows / 2, _("$m$ queries"), rotation=90, ha="right", va="center")
    ax.text(kept_left + kept_width / 2, -0.2, _("best $k$"), ha="center")
    ax.set(xlim=(-0.7, kept_left + 1.3), ylim=(rows + 0.1, -0.7), aspect="equal")
    ax.axis("off")
    key = {
        "#E2E2E2": _("used and forgotten"),
        BLUE: _("the tile in the cache"),
        "white": _("not yet computed"),
        ORANGE: _("kept"),
    }
    handles = [Patch(fc=fill, ec=GREY, label=text) for fill, text in key.items()]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(key), fontsize=10)
    return figure


def plot_search_times(seconds: Measurements, features: Sequence[int]) -> Figure:
    figure, ax = plt.subplots(figsize=(7.6, 4.2))
    draw_measurements(ax, seconds)
    count_axis(ax, _("features $p$"))
    ax.set_xticks(features)
    _time_axis(ax, _("time to prepare and search"))
    last = features[-1]
    _label_line_ends(
        figure, ax, {_method_name(key): (last, times[last]) for key, times in seconds.items()}
    )
    return figure
