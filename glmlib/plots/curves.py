"""Draw a fitted model over its data."""

from collections.abc import Mapping
from typing import Any, Literal

import numpy as np
from matplotlib.axes import Axes

from ..models.outcomes import Fit
from .style import as_text, axes_or_new, point_look, series_look
from .surfaces import Surface, fit_surface, posterior_surface

type Scale = Literal["response", "link"]

_MOST_GROUPS = 12


def plot_fit(
    fit: Fit,
    x: str,
    *,
    by: str | None = None,
    at: Mapping[str, Any] | None = None,
    limits: tuple[float, float] | None = None,
    scale: Scale = "response",
    per: float = 1,
    level: float = 0.95,
    points: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw a fit's mean along one predictor, with a confidence band and the data.

    A binomial response is shown as a proportion. If the model has an exposure or a log
    offset, both the data and the curve are shown as rates.

    Parameters
    ----------
    fit : statsmodels result
        Fitted with a formula. Write any transformation of `x` in the formula: a
        separate column that holds its square would be held fixed.
    x : str
        The numeric column for the horizontal axis.
    by : str, optional
        A column with at most 12 values, each of which gets its own curve.
    at : dict, optional
        Values for the other predictors. Those not named are held at their median or
        their most common category.
    limits : (float, float), optional
        The range of `x` to draw. By default, that of the data.
    scale : {"response", "link"}
        On the link scale, points with no finite value, such as log 0, are left out.
    per : float
        The amount of exposure to which rates refer, such as 1000.
    level : float
        The level of the pointwise band.
    points : bool
        Whether to draw the data.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes
    """
    surface = fit_surface(fit, level)
    return _draw_curves(surface, x, by, at, limits, scale, per, points, 0, ax)


def plot_posterior_curves(
    model: Any,
    posterior: Any,
    x: str,
    *,
    curves: int = 60,
    by: str | None = None,
    at: Mapping[str, Any] | None = None,
    limits: tuple[float, float] | None = None,
    scale: Scale = "response",
    per: float = 1,
    points: bool = True,
    ax: Axes | None = None,
) -> Axes:
    """Draw the mean along one predictor for many posterior draws, and its median.

    Parameters
    ----------
    model : bambi.Model
        Any group-specific effects are set to zero.
    posterior : xarray.DataTree
        What `sample` returned for the model. It is not changed.
    x : str
        The numeric column for the horizontal axis.
    curves : int
        How many draws to show. With 0, a 95% credible band is drawn instead.
    by, at, limits, scale, per, points, ax
        As in `plot_fit`.

    Returns
    -------
    matplotlib.axes.Axes
    """
    surface = posterior_surface(model, posterior, 0.95)
    return _draw_curves(surface, x, by, at, limits, scale, per, points, curves, ax)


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
    if posterior is None and not hasattr(fit, "response_term"):
        surface, kind = fit_surface(fit, level), "confidence"
    else:
        surface, kind = posterior_surface(fit, posterior, level), "credible"
    if not (surface.is_probability and np.isin(surface.observed, (0, 1)).all()):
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
    band = surface.band(surface.grid(varying, at or {}))
    cut = float(surface.link(np.array([threshold]))[0])
    estimate = band.estimate.reshape(across.shape)
    doubt = np.minimum(cut - band.lower, band.upper - cut).reshape(across.shape)

    ax = axes_or_new(ax)
    heights = surface.observed if y is None else surface.data[y].to_numpy()
    names = classes or [f"{as_text(surface.response)} = {value}" for value in (0, 1)]
    look: dict[str, Any] = point_look(len(heights))
    for outcome, name in enumerate(names):
        rows = surface.observed == outcome
        colour, marker, _ = series_look(outcome)
        where = surface.data[x][rows], heights[rows]
        ax.scatter(*where, color=colour, marker=marker, label=name, **look)
    if y is None:
        ax.plot(across[0], surface.inverse_link(estimate[0]), color="C2")
    boundary_label = f"probability {threshold:g}"
    if estimate.min() < cut < estimate.max():
        ax.contour(across, up, estimate, [cut], colors="black", linestyles="solid")
    else:
        boundary_label += " (out of view)"
    ax.plot([], [], color="black", label=boundary_label)
    if doubt.max() > 0:
        ax.contourf(across, up, doubt, [0, np.inf], colors="0.85", zorder=0)
        ax.fill([], [], color="0.85", label=f"{level:.0%} {kind} region")
    ax.use_sticky_edges = False
    ax.autoscale_view()
    ax.set_xlabel(as_text(x))
    ax.set_ylabel(f"Probability of {names[1]}" if y is None else as_text(y))
    legend = ax.legend(loc="upper left", bbox_to_anchor=(1, 1))
    marker_keys: list[Any] = legend.legend_handles[:2]
    for key in marker_keys:  # thousands of points are too faint to serve as a key
        key.set(alpha=1, sizes=[30])
    return ax


def _draw_curves(
    surface: Surface,
    x: str,
    by: str | None,
    at: Mapping[str, Any] | None,
    limits: tuple[float, float] | None,
    scale: Scale,
    per: float,
    points: bool,
    curves: int,
    ax: Axes | None,
) -> Axes:
    if scale not in ("response", "link"):
        raise ValueError(f'scale must be "response" or "link", not {scale!r}.')
    if per != 1 and not (surface.is_rate and per > 0):
        raise ValueError("per= needs a positive number and a model with an exposure.")
    along = surface.span(x, limits, 200)
    groups = [] if by is None else surface.predictor(by).drop_duplicates().sort_values()
    if len(groups) > _MOST_GROUPS:
        raise ValueError(
            f"{by!r} has {len(groups)} values; the limit is {_MOST_GROUPS}."
        )

    def shown(linear_predictor: np.ndarray) -> np.ndarray:
        shifted = linear_predictor + np.log(per)
        return shifted if scale == "link" else surface.inverse_link(shifted)

    heights = surface.observed * per
    visible = np.ones(len(heights), dtype=bool)
    if scale == "link":
        with np.errstate(all="ignore"):
            # statsmodels' links clip at the edges, so the edges are found by hand.
            if abs(surface.inverse_link(np.array([-1e9]))[0]) < 1e-6:
                visible = (heights > 0) & ~(surface.is_probability & (heights == 1))
            heights = surface.link(heights)

    ax = axes_or_new(ax)
    look: dict[str, Any] = point_look(len(heights))
    for position, group in enumerate([None] if by is None else groups):
        colour, marker, dashes = series_look(position)
        fixed = dict(at or {}) | ({} if by is None else {by: group})
        band = surface.band(surface.grid({x: along}, fixed))
        if points:
            rows = visible if by is None else visible & (surface.data[by] == group)
            where = surface.data[x][np.asarray(rows)], heights[np.asarray(rows)]
            point_colour = "0.35" if by is None else colour
            ax.scatter(*where, color=point_colour, marker=marker, zorder=2, **look)
        if curves > 0 and band.draws is not None:
            some = band.draws[:: max(len(band.draws) // curves, 1)][:curves]
            ax.plot(along, shown(some).T, color=colour, alpha=0.15, lw=0.8, zorder=1)
        else:
            edges = shown(band.lower), shown(band.upper)
            ax.fill_between(along, *edges, color=colour, alpha=0.2, linewidth=0)
        label = None if by is None else as_text(group)
        ax.plot(along, shown(band.estimate), color=colour, ls=dashes, label=label)

    quantity = as_text(surface.response)
    if surface.is_rate:
        quantity += " per unit" if per == 1 else f" per {per:,g} units"
        quantity += " of exposure"
    elif surface.is_probability:
        quantity = f"Probability of {quantity}"
    ax.set_xlabel(as_text(x))
    ax.set_ylabel(quantity + (" (link scale)" if scale == "link" else ""))
    if by is not None:
        ax.legend(title=as_text(by))
    return ax
