"""The one look of all figures, and how a figure is shown."""

import base64
import html
import io

import matplotlib as mpl
import matplotlib.pyplot as plt
from cycler import cycler
from IPython.display import display
from matplotlib.figure import Figure

from helpers.language import _

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
BLUE, ORANGE, GREEN, RED, PURPLE = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7"
INK, GREY = "#222222", "#777777"

# Dark circles against light triangles: the classes differ in greyscale too.
CLASS_COLOURS = (BLUE, ORANGE, GREEN)
CLASS_TINTS = ("#C5DCEC", "#FDF3DC", "#D5EFE6")
CLASS_MARKERS = ("o", "^", "s")

PIXELS_PER_INCH = 96
SHARPNESS = 1.5  # image pixels for each pixel on the page

# JupyterLab and nbconvert give a PNG output no alt text, whatever its metadata says. So the
# description follows as a second output, which also copies itself into the picture's alt
# attribute. Where scripts are stripped (an untrusted notebook), it can still be folded open.
DESCRIPTION = """\
<details style="font-size: 85%"><summary>{title}</summary><p>{alt}</p></details>
<script>
document.currentScript?.closest(".jp-OutputArea-child")?.previousElementSibling
  ?.querySelector("img")
  ?.setAttribute("alt", document.currentScript.previousElementSibling.lastChild.textContent)
</script>"""


def use_style() -> None:
    """Give every later figure the workbook's look."""
    mpl.rcParams.update(
        {
            "figure.figsize": (6.4, 4.0),
            "figure.constrained_layout.use": True,
            "font.family": "DejaVu Sans",
            "font.size": 10,
            "axes.titlesize": 11,
            "axes.titlelocation": "left",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.edgecolor": GREY,
            "axes.prop_cycle": cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE])
            + cycler(linestyle=["-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1))]),
            "grid.color": "#E4E4E4",
            "legend.frameon": False,
            "legend.fontsize": 9,
            "lines.linewidth": 1.8,
        }
    )


def show(figure: Figure, alt: str) -> None:
    """Display the figure with a description for readers who cannot see it."""
    png = io.BytesIO()
    figure.savefig(png, format="png", dpi=PIXELS_PER_INCH * SHARPNESS, metadata={"Software": None})
    plt.close(figure)
    width = round(figure.get_figwidth() * PIXELS_PER_INCH)
    display(
        {"image/png": base64.b64encode(png.getvalue()).decode(), "text/plain": alt},
        metadata={"image/png": {"alt": alt, "width": width}},
        raw=True,
    )
    description = DESCRIPTION.format(title=_("The figure in words"), alt=html.escape(alt))
    display({"text/html": description}, raw=True)
