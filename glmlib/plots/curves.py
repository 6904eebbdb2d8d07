"""Draw a fitted model over its data."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ..models.formulas import levels_of
from ..models.laws import Array
from ..models.readers import Fit, Reading, read, read_checked
from ..models.surfaces import Band, Surface
from .style import as_text, axes_or_new, point_look, series_look
from .words import note_under

type Scale = Literal["response", "link"]

_MOST_GROUPS = 12
_MOST_LEVELS = 60
_MOST_POINTS = 50_000  # more would only take longer to paint the same picture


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
    posterior: Any = None,
    data: pd.DataFrame | None = None,
) -> Axes:
    """Draw a fit's mean along one predictor, with a confidence band and the data.

    A binomial response is shown as a proportion. If the model has an exposure or a log
    offset, both the data and the curve are shown as rates. A categorical response gets
    a curve for each category, and a model with group effects the curve of a group whose
    effects are 0. A note under the figure says where the other predictors are held.

    Parameters
    ----------
    fit : statsmodels result, glmm fit or bambi.Model
        Fitted with a formula. Write any transformation of `x` in the formula: a
        separate column that holds its square would be held fixed.
    x : str
        The column for the horizontal axis. A factor gets an interval for each level.
    by : str, optional
        A column with at most 12 values, each of which gets its own curve.
    at : dict, optional
        Values for the other predictors. Those not named are held at their median or
        their most common category. If it names a category, or one of a column's few
        values, only the rows that have it are drawn.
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
    posterior : xarray.DataTree, optional
        Needed with a Bambi model. The band is then a credible one.
    data : pandas.DataFrame, optional
        Needed with a glmm fit: the data that it was fitted to.

    Returns
    -------
    matplotlib.axes.Axes
    """
    surface = Surface(read_checked(fit, posterior, data), level)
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
        The column for the horizontal axis.
    curves : int
        How many draws to show. With 0, a 95% credible band is drawn instead.
    by, at, limits, scale, per, points, ax
        As in `plot_fit`.

    Returns
    -------
    matplotlib.axes.Axes
    """
    surface = Surface(read(model, posterior), 0.95)
    return _draw_curves(surface, x, by, at, limits, scale, per, points, curves, ax)


def note_held(
    ax: Axes, reading: Reading, held: Mapping[str, Any], matched: list[str]
) -> None:
    """Say whose curve this is, and whose points."""
    shown = {
        name: f"{value:,.6g}" if isinstance(value, float) else value
        for name, value in held.items()
        if name not in [*reading.exposures, *reading.groupings]
    }
    parts = [f"{name} = {value}" for name, value in shown.items()]
    parts += ["group effects = 0"] * reading.has_groups
    if parts:
        points = f" Points: rows with that {' and '.join(matched)}." * bool(matched)
        note_under(ax, f"Held at {', '.join(parts)}.{points}")


@dataclass(frozen=True)
class _Series:
    """One curve, and the points that go with it."""

    label: str | None
    band: Band
    across: Array
    heights: Array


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
    reading = surface.reading
    across, is_factor = reading.predictor(x), reading.is_factor(x)
    along = (
        _levels(reading, x, _MOST_LEVELS) if is_factor else surface.span(x, limits, 200)
    )
    across = pd.Index(along).get_indexer(across) if is_factor else across.to_numpy()
    held = surface.held([x] if by is None else [x, by], at or {})
    rows, matched = surface.matching(at or {})
    if reading.categories:
        if by is not None:
            raise ValueError(f"Each category has its own curve. Use at= for each {by}.")
        series = _categories(surface, surface.band({x: along}, held), across, rows)
    else:
        series = []
        for group in [None] if by is None else _levels(reading, by, _MOST_GROUPS):
            fixed = {} if by is None else {by: group}
            own = rows & surface.matching(fixed)[0]
            band = surface.band({x: along}, held | fixed)
            label = None if by is None else as_text(group)
            series.append(
                _Series(label, band, across[own], surface.observed[own] * per)
            )

    def shown(linear: Array) -> Array:
        shifted = linear + np.log(per)
        return shifted if scale == "link" else surface.scale.invert(shifted)

    ax = axes_or_new(ax)
    count = sum(len(each.across) for each in series)
    for position, each in enumerate(series):
        colour, marker, dashes = series_look(position)
        band, width = each.band, 0.7 / len(series)
        shift = (position - (len(series) - 1) / 2) * width * is_factor
        if points:
            where, heights = _points(surface, each, scale, count)
            jitter = (
                np.random.default_rng(0).uniform(-0.3, 0.3, len(where))
                * width
                * is_factor
            )
            look: dict[str, Any] = point_look(count)
            if is_factor:
                look["alpha"] /= 2  # the intervals are drawn on top of them
            point_colour = "0.35" if each.label is None else colour
            ax.scatter(
                where + shift + jitter,
                heights,
                color=point_colour,
                marker=marker,
                zorder=2,
                **look,
            )
        edges = shown(band.lower), shown(band.upper)
        if is_factor:
            places = np.arange(len(along)) + shift
            ax.vlines(places, *edges, color=colour, linewidth=2.4, zorder=3)
            ax.plot(
                places,
                shown(band.estimate),
                marker,
                color=colour,
                ms=8,
                mec="white",
                label=each.label,
                zorder=4,
            )
            continue
        if curves > 0 and band.draws is not None:
            some = band.draws[:: max(len(band.draws) // curves, 1)][:curves]
            ax.plot(along, shown(some).T, color=colour, alpha=0.15, lw=0.8, zorder=1)
        else:
            ax.fill_between(along, *edges, color=colour, alpha=0.2, linewidth=0)
        ax.plot(along, shown(band.estimate), color=colour, ls=dashes, label=each.label)

    if is_factor:
        ax.set_xticks(
            range(len(along)), list(map(as_text, along)), rotation=90 * (len(along) > 8)
        )
    ax.set_xlabel(as_text(x))
    ax.set_ylabel(_quantity(surface, per) + " (link scale)" * (scale == "link"))
    if series[0].label is not None:
        ax.legend(title=as_text(by or reading.response))
    note_held(ax, reading, held, matched if points else [])
    return ax


def _levels(reading: Reading, name: str, most: int) -> list[Any]:
    if len(levels := levels_of(reading.predictor(name))) > most:
        raise ValueError(f"{name!r} has {len(levels)} values; the limit is {most}.")
    return levels


def _categories(
    surface: Surface, band: Band, across: Array, rows: Array
) -> list[_Series]:
    """Give each category its curve, and its share of the rows in a few bins."""
    across, codes = pd.Series(across[rows]), surface.reading.observed.values[rows]
    bins = (
        across
        if across.nunique() <= _MOST_GROUPS
        else pd.qcut(across, 6, duplicates="drop")
    )
    return [
        _Series(
            as_text(name),
            Band(
                *(
                    None if each is None else each[..., code]
                    for each in vars(band).values()
                )
            ),
            across.groupby(bins, observed=True).mean().to_numpy(),
            pd.Series(codes == code).groupby(bins, observed=True).mean().to_numpy(),
        )
        for code, name in enumerate(surface.reading.categories or [])
    ]


def _points(
    surface: Surface, series: _Series, scale: Scale, count: int
) -> tuple[Array, Array]:
    some = slice(None, None, -(-max(count, 1) // _MOST_POINTS))
    across, heights = series.across[some], series.heights[some]
    if scale == "response":
        return across, heights
    # The links clip at the edges, so the points with no finite value are found by hand.
    if surface.scale.never_reaches_zero:
        finite = (heights > 0) & ~(
            surface.reading.family.is_probability & (heights == 1)
        )
        across, heights = across[finite], heights[finite]
    with np.errstate(all="ignore"):
        return across, surface.scale.apply(heights)


def _quantity(surface: Surface, per: float) -> str:
    reading = surface.reading
    if reading.categories:
        return "Probability"
    name = as_text(reading.response)
    if surface.is_rate:
        return f"{name} per {'unit' if per == 1 else f'{per:,g} units'} of exposure"
    return f"Probability of {name}" if reading.family.values == "trials" else name
