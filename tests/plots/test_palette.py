"""A figure stored with a palette keeps its colours."""

from io import BytesIO

import numpy as np
from matplotlib.figure import Figure
from PIL import Image

from glmlib.plots.style import book_colours, palette_png


def before_and_after(figure):
    full = BytesIO()
    figure.savefig(full, format="png", dpi=165)
    compact, _ = palette_png(full.getvalue())
    assert len(compact) < len(full.getvalue())
    pictures = (Image.open(each) for each in (full, BytesIO(compact)))
    return [np.asarray(each.convert("RGB"), dtype=int) for each in pictures]


def test_pale_overlapping_bands_keep_their_exact_colours():
    figure, x = Figure(figsize=(6.6, 3.7)), np.linspace(-4, 4, 100)
    ax = figure.subplots()
    for shift, colour in enumerate(book_colours()[:4]):
        curve = np.tanh(x - shift / 2)
        ax.fill_between(x, curve - 0.3, curve + 0.3, color=colour, alpha=0.15, lw=0)
        ax.plot(x, curve, color=colour)
    before, after = before_and_after(figure)
    inside = (before[2:] == before[1:-1]) & (before[:-2] == before[1:-1])
    in_an_area = inside.all(axis=2)
    error = np.abs(before - after).max(axis=2)
    assert np.mean(error[1:-1][in_an_area] == 0) > 0.999
    assert error.max() <= 24  # even where the edges of two lines blend


def test_a_gradient_stays_smooth():
    figure = Figure(figsize=(4, 3))
    ramp = np.add.outer(np.arange(60), np.arange(60))
    figure.subplots().imshow(ramp, cmap="cividis", interpolation="bilinear")
    before, after = before_and_after(figure)
    assert np.abs(before - after).max() <= 8
