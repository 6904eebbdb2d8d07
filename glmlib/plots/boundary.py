"""Draw where a model's predicted class changes."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from ..models.readers import read_checked
from ..models.residuals import is_binary
from ..models.surfaces import Surface
from .curves import note_held
from .style import as_text, axes_or_new, point_look, series_look
from .words import as_percentage


def plot_decision_boundary(
    fit: Any,
    x: str,
    y: str | None = None,
    *,
    posterior: Any = None,
    threshold: float = 0.5,
    at: Mapping[str, Any] | None = None,
    classes: tuple[str, str] | None = None,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Draw where a model's probability equals a threshold, with its uncertainty.

    The shaded region is where the interval for the probability contains the threshold.

    Parameters
    ----------
    fit : statsmodels result or bambi.Model
        A model of a 0/1 response, written as a formula.
    x, y : str
        The numeric columns for the axes. Without `y`, the probability is drawn.
    posterior : xarray.DataTree, optional
        Needed with a Bambi model.
    threshold : float
        The probability at which the predicted class changes.
    at : dict, optional
        Values for the other predictors, as in `plot_fit`.
    classes : (str, str), optional
        Names for the outcomes 0 and 1 in the legend.
    level : float
        The level of the confidence or credible region.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    reading = read_checked(fit, posterior)
    surface = Surface(reading, level)
    if not is_binary(reading):
        raise ValueError(
            "A decision boundary needs a binomial model of a 0/1 response."
        )
    if not 0 < threshold < 1:
        raise ValueError(f"threshold must be between 0 and 1, not {threshold}.")

    # With one predictor the vertical axis is the probability, and a dummy in the grid.
    across, up = np.meshgrid(
        surface.span(x, None, 400 if y is None else 70),
        [-0.05, 1.05] if y is None else surface.span(y, None, 70),
    )
    varying = {x: across.ravel()} | ({} if y is None else {y: up.ravel()})
    held = surface.held(list(varying), at or {})
    band = surface.band(varying, held)
    cut = float(surface.scale.apply(np.array([threshold]))[0])
    estimate = band.estimate.reshape(across.shape)
    doubt = np.minimum(cut - band.lower, band.upper - cut).reshape(across.shape)

    ax = axes_or_new(ax)
    heights = surface.observed if y is None else surface.data[y].to_numpy()
    names = classes or [f"{as_text(reading.response)} = {value}" for value in (0, 1)]
    matching, matched = surface.matching(at or {})
    look: dict[str, Any] = point_look(matching.sum())
    for outcome, name in enumerate(names):
        rows = matching & (surface.observed == outcome)
        colour, marker, _ = series_look(outcome)
        where = surface.data[x][rows], heights[rows]
        ax.scatter(*where, color=colour, marker=marker, label=name, **look)
    if y is None:
        ax.plot(across[0], surface.scale.invert(estimate[0]), color="C2")
    boundary_label = f"probability {threshold:g}"
    if estimate.min() < cut < estimate.max():
        ax.contour(across, up, estimate, [cut], colors="black", linestyles="solid")
    else:
        boundary_label += " (out of view)"
    ax.plot([], [], color="black", label=boundary_label)
    if doubt.max() > 0:
        ax.contourf(across, up, doubt, [0, np.inf], colors="0.85", zorder=0)
        ax.fill(
            [],
            [],
            color="0.85",
            label=f"{as_percentage(level)} {reading.uncertainty.interval} region",
        )
    ax.use_sticky_edges = False
    ax.autoscale_view()
    ax.set_xlabel(as_text(x))
    ax.set_ylabel(f"Probability of {names[1]}" if y is None else as_text(y))
    legend = ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    marker_keys: list[Any] = legend.legend_handles[:2]
    for key in marker_keys:  # thousands of points are too faint to serve as a key
        key.set(alpha=1, sizes=[30])
    note_held(ax, reading, held, matched)
    return ax
