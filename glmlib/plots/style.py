"""The book's look."""

import sys
import warnings
from functools import cache
from importlib.resources import as_file, files
from io import BytesIO
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from matplotlib import rc_params_from_file
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from PIL import Image

GUIDE: dict[str, Any] = {
    "color": "0.45",
    "linewidth": 0.9,
    "linestyle": "--",
    "zorder": 0,
}

SHARPNESS = 1.5  # stored pixels for each displayed one
_STYLE_SHEET = files("glmlib.plots") / "book.mplstyle"
_EXACT_COLOURS = 64  # of a palette's 256; the rest go where the error is greatest
_MARKERS = "o^sDvPX"
_LINE_STYLES = ("-", "--", "-.", ":")


def use_style() -> None:
    """Give the figures that follow the book's sizes and colour-blind-safe colours."""
    with as_file(_STYLE_SHEET) as path:
        plt.style.use(path)
    # pandas 2, which Colab has, says this at every groupby of a category.
    warnings.filterwarnings("ignore", "The default .*of observed=False", FutureWarning)
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    if shell is not None and "inline" in plt.get_backend():
        plt.close(plt.figure())  # starts the backend, which would undo the next line
        shell.display_formatter.formatters["image/png"].for_type(Figure, _compact_png)


@cache
def book_colours() -> list[str]:
    """Give the style sheet's colours, for figures that Matplotlib does not draw."""
    with as_file(_STYLE_SHEET) as path:
        cycle = rc_params_from_file(path)["axes.prop_cycle"]
    return [to_hex(colour) for colour in cycle.by_key()["color"]]


def axes_or_new(ax: Axes | None) -> Axes:
    """Use the caller's axes, or start a figure."""
    return plt.subplots()[1] if ax is None else ax


def as_text(name: object) -> str:
    """Stop matplotlib from reading a name such as "$10-$20" as maths."""
    return str(name).replace("$", r"\$")


def series_look(position: int) -> tuple[str, str, str]:
    """Give a colour, a marker and a line style, so that colour never stands alone."""
    return (
        f"C{position}",
        _MARKERS[position % len(_MARKERS)],
        _LINE_STYLES[position % len(_LINE_STYLES)],
    )


def point_look(count: int) -> dict[str, float]:
    """Make points smaller and fainter as they grow in number."""
    size, opacity = (26, 0.85) if count <= 120 else (12, 0.45)
    if count > 1500:
        size, opacity = 6, 0.25
    return {"s": size, "alpha": opacity, "linewidths": 0}


def palette_png(full: bytes) -> tuple[bytes, dict[str, int]]:
    """Store with a palette: a third of the bytes, which pays for a sharper picture."""
    image, compact = Image.open(BytesIO(full)).convert("RGB"), BytesIO()
    _with_palette(image).save(compact, "png", optimize=True)
    return compact.getvalue(), {"width": round(image.width / SHARPNESS)}


def _with_palette(image: Image.Image) -> Image.Image:
    """Keep the colours of lines and areas exactly, and round only the rare blends.

    Pillow's own methods round common colours too, which can turn pale blue to green.
    """
    packed = np.asarray(image.convert("RGBX")).view(np.uint32).ravel()
    distinct, positions, counts = np.unique(
        packed, return_inverse=True, return_counts=True
    )
    colours = distinct.view(np.uint8).reshape(-1, 4)[:, :3].astype(np.int32)
    commonest = np.argsort(-counts, kind="stable")[:_EXACT_COLOURS]
    weights = np.sqrt(counts)
    errors = np.full(len(colours), np.inf)
    nearest = np.zeros(len(colours), dtype=np.uint8)
    palette = []
    for slot in range(min(256, len(colours))):
        worst_served = np.argmax(errors * weights)
        colour = colours[commonest[slot] if slot < len(commonest) else worst_served]
        distances = np.square(colours - colour).sum(axis=1)
        nearest[distances < errors] = slot
        errors = np.minimum(errors, distances)
        palette += colour.tolist()
    indexed = Image.frombytes("P", image.size, nearest[positions].tobytes())
    indexed.putpalette(palette)
    return indexed


def _compact_png(figure: Figure) -> tuple[bytes, dict[str, int]]:
    full = BytesIO()
    figure.savefig(full, format="png", dpi=figure.dpi * SHARPNESS, bbox_inches="tight")
    return palette_png(full.getvalue())
