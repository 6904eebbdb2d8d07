"""Draw the ways in which a fit and its data disagree."""

from typing import Any, Literal

import numpy as np
import pandas as pd
from matplotlib import ticker
from matplotlib.axes import Axes
from scipy import stats
from statsmodels.nonparametric.smoothers_lowess import lowess
from statsmodels.stats.proportion import proportion_confint

from ..models.laws import Array, Law
from ..models.readers import Fit
from ..models.readers.base import column_of
from ..models.residuals import Seed, observations, read_outcomes, residuals_of
from .style import GUIDE, as_text, axes_or_new, point_look

_MOST_BARS = 101
_MOST_ROWS_EXPECTED = 20_000  # enough to add up the expected frequencies


def plot_residuals(
    fit: Fit,
    x: str | None = None,
    *,
    kind: Literal["scatter", "qq"] = "scatter",
    seed: Seed = 0,
    ax: Axes | None = None,
    posterior: Any = None,
    data: pd.DataFrame | None = None,
) -> Axes:
    """Draw a fit's quantile residuals, which look standard normal if it is right.

    For a linear model they are the ordinary residuals over their standard deviation.

    Parameters
    ----------
    fit : statsmodels result, glmm fit or bambi.Model
        Any fit that `quantile_residuals` accepts.
    x : str, optional
        A column of the data for the horizontal axis, whether or not it is in the
        model. By default, the fitted mean.
    kind : {"scatter", "qq"}
        A scatter with a smooth trend, or a normal quantile-quantile plot.
    seed : int, numpy.random.Generator or None
        Seeds the residuals of a discrete response.
    ax : matplotlib.axes.Axes, optional
    posterior : xarray.DataTree, optional
        Needed with a Bambi model.
    data : pandas.DataFrame, optional
        Needed with a glmm fit and `x`: the data that it was fitted to.

    Returns
    -------
    matplotlib.axes.Axes
    """
    if kind not in ("scatter", "qq"):
        raise ValueError(f'kind must be "scatter" or "qq", not {kind!r}.')
    reading = read_outcomes(fit, posterior, data)
    residuals = residuals_of(reading, seed).to_numpy()
    look: dict[str, Any] = point_look(len(residuals))
    if kind == "qq":
        expected, ordered = stats.probplot(residuals, fit=False)
        ax = axes_or_new(ax)
        ax.scatter(expected, ordered, s=look["s"], alpha=0.7)
        ax.axline((0, 0), slope=1, **GUIDE)
        ax.set(xlabel="Standard normal quantile", ylabel="Quantile residual")
        return ax

    if x is not None:
        across = column_of(reading.frame, x)
    elif reading.categories:  # the mean position among the grades
        across = pd.Series(reading.law().mean @ np.arange(len(reading.categories)))
    else:
        across = pd.Series(reading.law().mean / reading.observed.size)
    across = across.iloc[reading.observed.rows()]
    ax = axes_or_new(ax)
    if pd.api.types.is_numeric_dtype(across):
        values = across.to_numpy(dtype=float, na_value=np.nan)
        ax.scatter(values, residuals, **look)
        ax.plot(*_trend(values, residuals), color="C1")
    else:
        codes, levels = pd.factorize(across, sort=True, use_na_sentinel=False)
        jitter = np.random.default_rng(0).uniform(-0.15, 0.15, len(codes))
        ax.scatter(codes + jitter, residuals, **look)
        ax.plot(pd.Series(residuals).groupby(codes).mean(), "D", color="C1")
        ax.set_xticks(range(len(levels)), list(map(as_text, levels)))
    ax.axhline(0, **GUIDE)
    ax.set(
        xlabel="Fitted mean" if x is None else as_text(x), ylabel="Quantile residual"
    )
    return ax


def plot_rootogram(
    fit: Fit,
    *,
    max_count: int | None = None,
    ax: Axes | None = None,
    posterior: Any = None,
) -> Axes:
    """Draw how often each count occurs against how often a fit expects it.

    Each bar hangs from the expected frequency and is as long as the observed one, both
    as square roots. A bar that passes below zero marks a count that is more common
    than the model allows; one that stops short marks a count that is rarer.

    Parameters
    ----------
    fit : statsmodels result, glmm fit or bambi.Model
        A model of counts, or of successes in trials.
    max_count : int, optional
        The largest count to draw. By default, the 99th percentile. Above 100, each bar
        stands for a range of counts.
    ax : matplotlib.axes.Axes, optional
    posterior : xarray.DataTree, optional
        Needed with a Bambi model.

    Returns
    -------
    matplotlib.axes.Axes
    """
    reading = read_outcomes(fit, posterior)
    if reading.family.values not in ("counts", "trials"):
        raise ValueError(
            f"A rootogram needs counts, and this is a {reading.family.name} fit."
        )
    return draw_rootogram(
        *observations(reading, reading.observed.rows()), max_count, ax
    )


def draw_rootogram(
    law: Law, observed: Array, max_count: int | None, ax: Axes | None
) -> Axes:
    if max_count is None:
        max_count = int(np.quantile(observed, 0.99, method="higher"))
    if max_count < 0:
        raise ValueError(f"max_count must be 0 or more, not {max_count}.")
    width = 1 if max_count < _MOST_BARS else -(-(max_count + 1) // 40)
    edges = np.arange(0, max_count + width + 1, width)
    found = np.sqrt(np.histogram(observed, edges - 0.5)[0])
    some = np.argsort(law.mean)[:: -(-len(observed) // _MOST_ROWS_EXPECTED)]
    law, ones = law.take(some), np.ones(len(some))
    if width == 1:
        shares = np.array([law.mass(count * ones).mean() for count in edges[:-1]])
    else:
        shares = np.diff([law.tails(edge * ones)[0].mean() for edge in edges])
    counts, expected = (
        edges[:-1] + (width - 1) / 2,
        np.sqrt(np.abs(shares) * len(observed)),
    )

    ax = axes_or_new(ax)
    ax.use_sticky_edges = False
    ax.bar(counts, found, 0.8 * width, expected - found, color="0.75", label="observed")
    ax.plot(counts, expected, "o-", color="C1", markersize=3.5, label="expected")
    ax.axhline(0, color="black", linewidth=0.9)
    ax.xaxis.set_major_locator(ticker.MaxNLocator(integer=True))
    ax.set(
        xlabel="Count" + f", in bins of {width:,}" * (width > 1),
        ylabel="Square root of frequency",
    )
    ax.legend()
    return ax


def plot_calibration(
    observed: Any,
    predicted: Any = None,
    *,
    bins: int = 10,
    ax: Axes | None = None,
    posterior: Any = None,
) -> Axes:
    """Draw how often the event happened against the probability that it was given.

    Rows are grouped by predicted probability into bins of about equal size. Each bin's
    share of events has a 95% Wilson interval.

    Parameters
    ----------
    observed : fitted model or array-like
        A binomial fit, or 0/1 outcomes, such as those of held-out rows.
    predicted : array-like, optional
        With outcomes, the probability of each, in the same order.
    bins : int
        The number of bins. Rows with equal probabilities share one.
    ax : matplotlib.axes.Axes, optional
    posterior : xarray.DataTree, optional
        Needed with a Bambi model.

    Returns
    -------
    matplotlib.axes.Axes
    """
    table = _events_and_trials(observed, predicted, posterior)
    if bins < 1:
        raise ValueError(f"bins must be at least 1, not {bins}.")
    ranks = (table.expected / table.trials).round(12).rank(method="min") - 1
    totals = table.groupby(ranks * bins // len(table)).sum()
    probability, share = totals.expected / totals.trials, totals.events / totals.trials
    lower, upper = proportion_confint(totals.events, totals.trials, method="wilson")

    ax = axes_or_new(ax)
    ax.vlines(probability, lower, upper, color="C0", linewidth=1.2)
    ax.plot(probability, share, "o", color="C0")
    ax.axline((probability.mean(), probability.mean()), slope=1, **GUIDE)
    ax.set(xlabel="Predicted probability", ylabel="Observed proportion")
    return ax


def _events_and_trials(observed: Any, predicted: Any, posterior: Any) -> pd.DataFrame:
    if predicted is None:
        reading = read_outcomes(observed, posterior)
        if reading.family.values != "trials":
            raise ValueError(
                f"Calibration needs a binomial fit, not a {reading.family.name} one."
            )
        rows = reading.observed
        columns = {
            "events": rows.values,
            "expected": reading.moments().mean,
            "trials": rows.size,
        }
        return pd.DataFrame(columns).mul(rows.copies, axis=0)[rows.copies > 0]
    labelled = isinstance(observed, pd.Series) and isinstance(predicted, pd.Series)
    if labelled and not observed.index.equals(predicted.index):
        raise ValueError("The outcomes and the probabilities have different indexes.")
    events, expected = np.asarray(observed), np.asarray(predicted, dtype=float)
    if events.ndim != 1 or events.shape != expected.shape:
        raise ValueError("Give exactly one probability for each outcome.")
    if not (np.isin(events, (0, 1)).all() and np.all(np.abs(expected - 0.5) <= 0.5)):
        raise ValueError("Outcomes must be 0 or 1, and probabilities between the two.")
    return pd.DataFrame({"events": events * 1.0, "expected": expected, "trials": 1.0})


def _trend(across: np.ndarray, residuals: np.ndarray) -> tuple[Any, Any]:
    # A smoother needs distinct values to work with; a few doses get their own means.
    shares = pd.Series(across).value_counts(normalize=True)
    if len(shares) <= 10 or shares.max() > 0.4:
        ranks = pd.Series(across).rank(method="min", pct=True)
        groups = across if len(shares) <= 10 else np.floor(ranks * 10)
        means = pd.DataFrame({"x": across, "y": residuals}).groupby(groups).mean()
        return means.x, means.y
    step = (np.nanmax(across) - np.nanmin(across)) / 100
    smooth = lowess(residuals, across, frac=0.6, it=0, delta=step)
    return smooth[:, 0], smooth[:, 1]
