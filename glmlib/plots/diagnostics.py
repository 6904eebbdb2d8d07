"""Draw the checks of ``diagnose`` as one figure."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from scipy import special

from ..models.checks import examine, rows
from ..models.checks.evidence import FITTED, MOST_LEVELS, Evidence
from ..models.readers import Fit
from ..models.residuals import Seed
from .checks import draw_rootogram
from .style import GUIDE, as_text, series_look

_MOST_TRENDS = 8
_MOST_POINTS = 2000


def plot_diagnostics(
    fit: Fit,
    *,
    along: str | Sequence[str] = (),
    posterior: Any = None,
    data: pd.DataFrame | None = None,
    seed: Seed = 0,
) -> Figure:
    """Draw the checks of `diagnose`, with each verdict in its panel's title.

    A trend panel shows the mean residual in bins, with two standard errors to each
    side: most bars should cross zero. The spread panel should be level, the points of
    the distribution panel should follow the line, and the bars of the rootogram should
    end near zero. In the influence panel, look for a row far above the rest. The
    model's factors get no panel, and of more than eight trends the clearest are drawn.

    Parameters
    ----------
    fit, along, posterior, data, seed
        As in `diagnose`.

    Returns
    -------
    matplotlib.figure.Figure
    """
    evidence, findings = examine(fit, along, posterior, data, seed)
    found = {each.check: each for each in findings}
    # A factor in the model has mean residuals of about 0, whatever else is wrong.
    trivial = [
        name
        for name in evidence.reading.predictors
        if len(evidence.outcomes) == 1 and evidence.is_factor(name)
    ]
    tested = [
        name
        for name in [*evidence.columns, FITTED]
        if f"trend: {name}" in found
        and name not in trivial
        and (name == FITTED or not np.isnan(found[f"trend: {name}"].p_value))
    ]
    clearest = sorted(
        tested, key=lambda name: np.nan_to_num(found[f"trend: {name}"].p_value, nan=1)
    )
    # Each panel's title, the checks that it shows, and how to draw it.
    panels: list[tuple[str, list[str], Callable[[Evidence, Axes], None]]] = [
        ("Trend", [f"trend: {name}"], partial(_trend, name))
        for name in tested
        if name in clearest[:_MOST_TRENDS]
    ]
    panels.append(("Influence", ["influence"], _influence))
    if "spread" in found:
        panels.append(("Spread", ["spread", "dispersion"], _spread))
    if "zeros" in found and evidence.law.discrete:
        panels.append(("Zeros", ["zeros"], _rootogram))
    if "distribution" in found:
        panels.append(("Distribution", ["distribution", "outliers"], _quantiles))

    across = 2 if len(panels) in (1, 2, 4) else 3
    down = -(-len(panels) // across)
    figure, axes = plt.subplots(
        down,
        across,
        figsize=(6.6, 2.1 * down + 0.2),
        layout="constrained",
        squeeze=False,
    )
    for ax in axes.flat[len(panels) :]:
        ax.remove()
    faults = [each.check for each in findings if each.is_fault]
    for ax, (title, checks, draw) in zip(axes.flat, panels, strict=False):
        draw(evidence, ax)
        look = [check for check in checks if check in faults]
        if look and look[0] != checks[0]:  # name the check as diagnose does
            title = look[0].capitalize()
        ax.set_title(
            f"{title}: {'look' if look else 'ok'}",
            color="#B04600" if look else "0.2",
            fontsize=9.5,
        )
        ax.tick_params(labelsize=8)
        plt.setp([ax.xaxis.label, ax.yaxis.label], fontsize=9)
    drawn = {check for _, checks, _ in panels for check in checks}
    if others := [check for check in faults if check not in drawn]:
        figure.supxlabel(
            as_text(f"glmlib.diagnose also says to look at {', '.join(others)}."),
            fontsize=9,
            color="#B04600",
            wrap=True,
        )
    return figure


def _trend(name: str, evidence: Evidence, ax: Axes) -> None:
    bins, places = _binned(evidence, name, ax)
    counts = np.bincount(bins)
    for position, outcome in enumerate(evidence.outcomes):
        colour, marker, _ = series_look(position)
        means = np.bincount(bins, outcome.residual) / counts
        spread = max(outcome.residual.std(), evidence.law.discrete)
        label = as_text(outcome.label.removeprefix("the share of "))
        ax.errorbar(
            places,
            means,
            2 * spread / np.sqrt(counts),
            fmt=marker,
            color=colour,
            ms=3.5,
            lw=1,
            label=label,
        )
    ax.axhline(0, **GUIDE)
    ax.set_ylabel("Mean residual")
    if len(evidence.outcomes) > 1 and name == FITTED:
        ax.figure.legend(
            *ax.get_legend_handles_labels(), loc="outside upper center", ncols=3
        )


def _spread(evidence: Evidence, ax: Axes) -> None:
    bins, places = _binned(evidence, FITTED, ax)
    widths = np.sqrt(np.bincount(bins, evidence.main.residual**2) / np.bincount(bins))
    ax.plot(places, widths, "o-", ms=3.5, lw=1)
    ax.axhline(1, **GUIDE)
    ax.set(ylabel="SD of residuals", ylim=(0, 1.15 * max(widths.max(), 1.5)))


def _binned(evidence: Evidence, name: str, ax: Axes) -> tuple[Any, Any]:
    """Bin the rows along a column, and label the axis on which the bins will stand."""
    bins = evidence.bins(name, int(np.clip(evidence.count // 15, 4, 12)))
    values, codes = evidence.ranked(name)
    ax.set_xlabel(as_text(name if name in evidence.columns else "Fitted mean"))
    if evidence.is_factor(name) and len(values) <= MOST_LEVELS:
        labels = [as_text(str(value)[:12]) for value in values]
        crowded = sum(map(len, labels)) > 18
        ax.set_xticks(
            range(len(values)),
            labels,
            rotation=45 * crowded,
            ha="right" if crowded else "center",
        )
        ax.set_xlim(-0.5, len(values) - 0.5)
        return bins, np.arange(len(values))
    ax.xaxis.set_major_locator(ticker.MaxNLocator(4))
    x = (
        values[codes]
        if name in evidence.columns
        else evidence.main.mean / evidence.size
    )
    return bins, np.bincount(bins, x.astype(float)) / np.bincount(bins)


def _influence(evidence: Evidence, ax: Axes) -> None:
    shifts = np.max(
        [rows.shifts(evidence, each)[1] for each in rows.influenced(evidence)], axis=0
    )
    largest = np.argsort(shifts)[-_MOST_POINTS:]
    ax.vlines(largest, 0, shifts[largest], linewidth=0.8)
    top = largest[-1]
    ax.annotate(
        as_text(evidence.label(top)),
        (top, shifts[top]),
        ha="center",
        va="bottom",
        fontsize=8,
    )
    ax.axhline(rows.SMALLEST_SHIFT, **GUIDE)
    ax.xaxis.set_major_locator(ticker.MaxNLocator(3, integer=True))
    ax.set(
        xlabel="Position of the row",
        ylabel="Shift (standard errors)",
        ylim=(0, 1.2 * max(shifts[top], 1)),
    )


def _rootogram(evidence: Evidence, ax: Axes) -> None:
    draw_rootogram(evidence.law, evidence.y, None, ax).legend().remove()
    ax.xaxis.set_major_locator(ticker.MaxNLocator(4, integer=True))
    ax.set_ylabel("Root of frequency")


def _quantiles(evidence: Evidence, ax: Axes) -> None:
    count = evidence.count
    expected = special.ndtri((np.arange(count) + 0.5) / count)
    # Evenly spaced along the axis, which keeps every point of the tails.
    some = np.unique(
        np.searchsorted(expected, np.linspace(expected[0], expected[-1], _MOST_POINTS))
    )
    ax.scatter(expected[some], np.sort(evidence.scores)[some], s=7)
    ax.axline((0, 0), slope=1, **GUIDE)
    ax.set(xlabel="Normal quantile", ylabel="Quantile residual")
