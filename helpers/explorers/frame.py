"""What all explorers share: a figure that is quick to redraw."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from helpers.style import PIXELS_PER_INCH, SHARPNESS

WIDTH, HEIGHT = 9.0, 4.25  # inches

Look = dict[str, Any]  # keywords that style an artist


class Explorer(ABC):
    """A figure in two layers.

    What `__init__` draws is rendered once and kept as pixels. What `draw` adds is painted over
    them for one frame, so a frame pays for no layout, axis or legend. A lasting artist that has
    to be painted anew in each frame is marked "animated", which keeps it out of those pixels.
    """

    start: dict[str, Any]  # the first value of each control, by the name that `draw` knows

    def __init__(self) -> None:
        self.figure = Figure((WIDTH, HEIGHT), dpi=PIXELS_PER_INCH * SHARPNESS)
        self.figure.set_layout_engine("none")  # axes stay where they are put
        self._canvas = FigureCanvasAgg(self.figure)
        self._background: Any = None

    @abstractmethod
    def controls(self) -> dict[str, widgets.ValueWidget]:
        """One new control for each name in `start`."""

    @abstractmethod
    def draw(self, *args: Any, **settings: Any) -> str:
        """Add what depends on the settings to the axes. Return the picture's alt text."""

    @contextmanager
    def drawn(self, **changes: Any) -> Iterator[str]:
        """Complete the figure for these changes to the starting values, and give its alt text."""
        lasting = set(self._artists())
        try:
            yield self.draw(**(self.start | changes))
        finally:
            for artist in set(self._artists()) - lasting:
                artist.remove()

    def render(self, **changes: Any) -> tuple[Image.Image, str]:
        """One frame and its alt text."""
        lasting = set(self._artists())
        with self.drawn(**changes) as alt:
            for artist in set(self._artists()) - lasting:
                artist.set_animated(True)
            if self._background is None:
                self._canvas.draw()
                self._background = self._canvas.copy_from_bbox(self.figure.bbox)
            self._canvas.restore_region(self._background)
            for artist in sorted(
                filter(Artist.get_animated, self._artists()), key=Artist.get_zorder
            ):
                self.figure.draw_artist(artist)
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB"), alt

    def forget_background(self) -> None:
        """Call this after changing a lasting artist."""
        self._background = None

    def _artists(self) -> Iterator[Artist]:
        for ax in self.figure.axes:
            yield from ax.get_children()


def heading(ax: Axes, text: str) -> None:
    """A title that lasts one frame."""
    ax.annotate(text, (0, 1), (0, 6), "axes fraction", "offset points", fontsize=11)
