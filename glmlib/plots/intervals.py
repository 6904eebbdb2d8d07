"""Draw coefficients as points with intervals."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes

from ..models.readers import is_posterior
from ..models.summaries import coefficients
from ..models.warning import warn_of
from .style import GUIDE, as_text, axes_or_new, series_look
from .words import as_percentage


def plot_coefficients(
    fits: Any,
    *,
    terms: Sequence[str] | None = None,
    exponentiate: bool = False,
    level: float = 0.95,
    ax: Axes | None = None,
) -> Axes:
    """Draw the estimates and intervals of one fit, or of several side by side.

    Parameters
    ----------
    fits : statsmodels result, glmm fit, posterior, or dict of them
        The keys of a dict become the legend.
    terms : list of str, optional
        The terms to draw, as either library spells them. By default, those that every
        fit has, less the intercept.
    exponentiate : bool
        Draw ratios, on a logarithmic axis.
    level : float
        The level of the intervals.
    ax : matplotlib.axes.Axes, optional

    Returns
    -------
    matplotlib.axes.Axes

    Warns
    -----
    ModelWarning
        If the fits are not to the same rows, as when one has dropped missing values.
    """
    labelled = fits if isinstance(fits, dict) else {None: fits}
    tables: Mapping[Any, Any] = {
        label: coefficients(fit, exponentiate, level).rename(index=_common_spelling)
        for label, fit in labelled.items()
    }
    warn_of(_different_rows(labelled))
    known = list(dict.fromkeys(t for table in tables.values() for t in table.index))
    if terms is None:
        shared = [t for t in known if all(t in each.index for each in tables.values())]
        rows = [term for term in shared if term not in ("Intercept", "const")]
    else:
        rows = list(map(_common_spelling, [terms] if isinstance(terms, str) else terms))
    if not rows or not set(rows) <= set(known):
        raise ValueError(f"Choose terms= from {known}.")

    ax = axes_or_new(ax)
    for position, (label, table) in enumerate(tables.items()):
        colour, marker, _ = series_look(position)
        chosen = table.reindex(rows)
        shift = (position - (len(tables) - 1) / 2) * 0.55 / len(tables)
        heights = np.arange(len(rows)) + shift
        ax.hlines(heights, chosen.lower, chosen.upper, color=colour)
        ax.plot(chosen.estimate, heights, marker, color=colour, ms=6, label=label)
    ax.axvline(1 if exponentiate else 0, **GUIDE)
    ax.set_yticks(range(len(rows)), list(map(as_text, rows)))
    ax.set_ylim(len(rows) - 0.5, -0.5)
    quantity = "Ratio" if exponentiate else "Coefficient"
    ax.set_xlabel(f"{quantity}, with {as_percentage(level)} interval")
    if exponentiate:
        _use_plain_log_axis(ax)
    if isinstance(fits, dict):
        ax.legend()
    return ax


def _different_rows(fits: Mapping[Any, Any]) -> Iterator[str]:
    counts, labels = {}, []
    for name, fit in fits.items():
        if not is_posterior(fit):
            counts[name] = len(fit.model.endog) if hasattr(fit, "model") else fit.nobs
            if hasattr(fit, "model") and fit.model.data.row_labels is not None:
                labels.append(fit.model.data.row_labels.sort_values())
        elif "observed_data" in fit.children:
            counts[name] = max(
                len(each)
                for each in fit["observed_data"].data_vars.values()
                if each.ndim
            )
    if len(set(counts.values())) > 1 or not all(
        each.equals(labels[0]) for each in labels
    ):
        listed = ", ".join(f"{count:,} for {name}" for name, count in counts.items())
        yield (
            f"These fits are to different rows ({listed}), so their estimates can "
            "differ for that reason alone. If that was not meant, drop incomplete "
            "rows first."
        )


def _common_spelling(name: object) -> str:
    """Write statsmodels' a[T.x]:b[T.y] as Bambi writes it, a:b[x, y]."""
    bracket = re.compile(r"\[(?:T\.)?(.*?)\]")
    levels = bracket.findall(term := str(name))
    return f"{bracket.sub('', term)}[{', '.join(levels)}]" if levels else term


def _use_plain_log_axis(ax: Axes) -> None:
    ax.set_xscale("log")
    low, high = ax.get_xlim()
    if high / low < 8:
        ax.xaxis.set_major_locator(ticker.MaxNLocator(7, steps=[1, 2, 5, 10]))
    elif high / low < 2000:
        ax.xaxis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
    ax.xaxis.set_major_formatter("{x:g}")
    ax.xaxis.set_minor_locator(ticker.NullLocator())
