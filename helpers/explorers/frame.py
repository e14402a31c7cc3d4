"""What all explorers share: a picture that is quick to redraw, and its place in a notebook."""

import base64
import io
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import ipywidgets as widgets
import numpy as np
from IPython import get_ipython
from IPython.display import display
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from helpers.language import _
from helpers.style import PIXELS_PER_INCH, SHARPNESS

WIDTH, HEIGHT = 9.0, 4.25  # inches
PAGE_WIDTH = round(WIDTH * PIXELS_PER_INCH)
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

Look = dict[str, Any]  # keywords that style an artist


class Explorer(ABC):
    """A figure in two layers.

    What `__init__` draws is rendered once and kept as pixels. What `draw` adds is painted over
    them for one frame, so a frame pays for no layout, axis or legend.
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

    def render(self, **changes: Any) -> tuple[Image.Image, str]:
        """The picture and its alt text, with these changes to the starting values."""
        if self._background is None:
            self._canvas.draw()
            self._background = self._canvas.copy_from_bbox(self.figure.bbox)
        lasting = set(self._artists())
        try:
            alt = self.draw(**(self.start | changes))
            self._canvas.restore_region(self._background)
            for artist in sorted(self._artists(), key=Artist.get_zorder):
                # Matplotlib leaves "animated" artists out of the background.
                if artist not in lasting or artist.get_animated():
                    self.figure.draw_artist(artist)
        finally:
            for artist in set(self._artists()) - lasting:
                artist.remove()
        return Image.fromarray(np.asarray(self._canvas.buffer_rgba())).convert("RGB"), alt

    def _artists(self) -> Iterator[Artist]:
        for ax in self.figure.axes:
            yield from ax.get_children()


def heading(ax: Axes, text: str) -> None:
    """A title that lasts one frame."""
    ax.text(0, 1.03, text, transform=ax.transAxes, fontsize=11, va="bottom")


def encode(picture: Image.Image, **options: Any) -> bytes:
    png = io.BytesIO()
    picture.save(png, "png", **options)
    return png.getvalue()


class Panel(widgets.VBox):
    """An explorer's controls above its picture.

    The picture is one lasting widget whose bytes change, so the page never shows a gap. No frames
    queue up: while the kernel draws, the browser holds a control's changes back and keeps the last.
    """

    def __init__(self, explorer: Explorer) -> None:
        self.explorer = explorer
        self.controls = explorer.controls()
        self.picture = widgets.Image(format="png", layout={"width": "100%", "margin": "0"})
        self._resetting = False
        self.reset()
        for control in self.controls.values():
            control.observe(self._redraw, "value")
        self.reset_button = widgets.Button(description=_("Start again"), icon="undo")
        self.reset_button.on_click(self.reset)
        rows = widgets.Box(
            [*self.controls.values(), self.reset_button], layout={"flex_flow": "row wrap"}
        )
        super().__init__([rows, self.picture], layout={"max_width": f"{PAGE_WIDTH}px"})

    def reset(self, _button: object = None) -> None:
        """Put all controls back, and draw once."""
        self._resetting = True
        for name, control in self.controls.items():
            control.value = self.explorer.start[name]
        self._resetting = False
        self._redraw()

    def _redraw(self, _change: object = None) -> None:
        if self._resetting:
            return
        settings = {name: control.value for name, control in self.controls.items()}
        picture, alt = self.explorer.render(**settings)
        with self.picture.hold_sync():
            self.picture.value = encode(picture, compress_level=1)
            self.picture.tooltip = alt  # the widget has no alt; screen readers read this instead


def someone_is_watching() -> bool:
    """Whether a person ran the cell. Tools that run whole notebooks allow no keyboard input."""
    request = getattr(get_ipython(), "parent_header", {})
    return bool(request.get("content", {}).get("allow_stdin"))


def show_explorer(explorer: Explorer) -> None:
    """Display one output: the controls where a kernel can answer them, else the first picture.

    A notebook that a tool runs gets no widget at all, since a stored widget is dead when reopened.
    """
    picture, alt = explorer.render()
    output: dict[str, Any] = {
        "image/png": base64.b64encode(encode(picture)).decode(),
        "text/plain": alt,
    }
    if someone_is_watching():
        output[WIDGET_VIEW] = Panel(explorer)._repr_mimebundle_()[WIDGET_VIEW]
    display(output, metadata={"image/png": {"alt": alt, "width": PAGE_WIDTH}}, raw=True)
