"""Say what a model means in the response's own units, averaged over rows."""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, product
from typing import Any, Literal

import numpy as np
import pandas as pd
from scipy import sparse

from .formulas import reference_first
from .laws import Array
from .links import IDENTITY, LOG, Link
from .readers import Fit, Reading, read_checked
from .readers.base import WEIGHT, column_of
from .uncertainty import require_level

type Names = str | Sequence[str] | None

MOST_ROWS_IN_A_TABLE = 10_000
_VALUES_AT_ONCE = 4_000_000  # bounds the memory, whatever the number of rows


def average_predictions(
    fit: Fit,
    at: Mapping[str, Any] | None = None,
    by: Names = None,
    data: pd.DataFrame | None = None,
    *,
    posterior: Any = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Predict the mean response for every row, and average the predictions.

    Each row keeps its exposure and its group's estimated effect, and counts in the
    average as its trials and weights say. A binomial response is given as a
    probability, and both parts of a two-part model are taken into account.

    Parameters
    ----------
    fit : statsmodels result, glmm fit or bambi.Model
        Fitted with a formula. Write any transformation in the formula: a separate
        column that holds the square of ``x`` would not follow ``x``.
    at : dict, optional
        Predictors to set in every row, each to one value or to a list of values in
        turn, as in ``{"treated": [0, 1], "age": 50}``. To get a rate, set the column
        that holds the exposure.
    by : str or list of str, optional
        Columns whose values divide the rows into groups, each averaged separately.
    data : pandas.DataFrame, optional
        The rows to average over. By default, those that were fitted. With one row, the
        result is the prediction for that row. A glmm fit needs its fitted data here.
    posterior : xarray.DataTree, optional
        Needed with a Bambi model.
    level : float
        The level of the intervals.

    Returns
    -------
    pandas.DataFrame
        The columns ``estimate``, ``std_error``, ``lower`` and ``upper``, with a row for
        each setting, group and category of the response. A fit's intervals come from
        the delta method, on the log or logit scale if the mean's range is limited. For
        a posterior they are the median, the standard deviation and a credible interval.
    """
    averager = _Averager(fit, posterior, data, by, level)
    if not isinstance(at, Mapping | None):
        raise TypeError('at must be a dict, such as {"age": [30, 60]}.')
    choices = {name: _listed(values) for name, values in (at or {}).items()}
    averager.require_room(
        np.prod([len(values) for values in choices.values()], dtype=float)
    )
    averages = {
        setting: averager.at(dict(zip(choices, setting, strict=True)))
        for setting in product(*choices.values())
    }
    return averager.table(averages, list(choices), averager.reading.family.natural_link)


def average_comparisons(
    fit: Fit,
    variable: str,
    values: Sequence[Any] | Literal["pairwise"] | None = None,
    scale: Literal["difference", "ratio"] = "difference",
    by: Names = None,
    data: pd.DataFrame | None = None,
    *,
    posterior: Any = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Compare the average prediction at one value of a predictor with that at another.

    Every row is given each value in turn, and keeps its other predictors.

    Parameters
    ----------
    fit, by, data, posterior, level
        As in `average_predictions`.
    variable : str
        The predictor to change.
    values : list or "pairwise", optional
        The values to compare, each against the first, as in ``[30, 60]``. By default a
        factor's levels are compared with its reference level, 1 with 0 for a 0/1
        column, and otherwise each row's value plus 1 with its value. ``"pairwise"``
        compares every two levels, with no correction for their number.
    scale : {"difference", "ratio"}
        The difference between the two averages, or their ratio. For a 0/1 response
        these are the risk difference and the risk ratio.

    Returns
    -------
    pandas.DataFrame
        As in `average_predictions`, with a row for each comparison. A ratio's interval
        is symmetric on the log scale.
    """
    if scale not in ("difference", "ratio"):
        raise ValueError(f'scale must be "difference" or "ratio", not {scale!r}.')
    averager = _Averager(fit, posterior, data, by, level)
    settings, pairs = _contrasts(averager, variable, values)
    averager.require_room(len(pairs))
    averages = {
        label: averager.at({variable: value}) for label, value in settings.items()
    }
    if scale == "difference":
        gaps = {(f"{b} - {a}",): averages[b] - averages[a] for a, b in pairs}
        return averager.table(gaps, [variable], IDENTITY)
    if min(each[0].min() for each in averages.values()) <= 0:
        raise ValueError('A ratio needs averages above 0. Use scale="difference".')
    ratios = {(f"{b} / {a}",): averages[b] / averages[a] for a, b in pairs}
    return averager.table(ratios, [variable], LOG)


def average_slopes(
    fit: Fit,
    variable: str,
    by: Names = None,
    data: pd.DataFrame | None = None,
    *,
    posterior: Any = None,
    level: float = 0.95,
) -> pd.DataFrame:
    """Average the rate at which the mean response changes along a numeric predictor.

    This is the average marginal effect. It follows the predictor through every term in
    which it appears, such as a square, a spline or an interaction.

    Parameters
    ----------
    fit, by, data, posterior, level
        As in `average_predictions`.
    variable : str
        The predictor. The slope is the change in the response for each of its units.

    Returns
    -------
    pandas.DataFrame
        As in `average_predictions`.
    """
    averager = _Averager(fit, posterior, data, by, level)
    reading = averager.reading
    fitted = reading.predictor(variable)
    if reading.is_factor(variable):
        raise ValueError(
            f"{variable} is a factor, and has no slope. Use average_comparisons."
        )
    spread, low, high = fitted.std() or 1, fitted.min(), fitted.max()

    def slopes(rows: pd.DataFrame) -> Array:
        x = rows[variable].to_numpy(dtype=float)
        # Small beside x itself, for a logarithm, and inside the range, for a spline.
        step = 1e-4 * np.clip(np.abs(x), 1e-4 * spread, spread)
        before = np.where(x >= low, np.maximum(x - step, low), x - step)
        after = np.where(x <= high, np.minimum(x + step, high), x + step)
        first, second = (
            reading.predict(rows.assign(**{variable: v})) for v in (before, after)
        )
        run = (after - before).reshape(-1, *[1] * (first.ndim - 2))
        return (second - first) / run

    return averager.table(
        {(variable,): averager.average(averager.rows, slopes)}, [None], IDENTITY
    )


class _Averager:
    """A model, and the groups of rows over which to average it."""

    def __init__(
        self,
        fit: Fit,
        posterior: Any,
        data: pd.DataFrame | None,
        by: Names,
        level: float,
    ) -> None:
        require_level(level)
        self.reading: Reading = read_checked(fit, posterior, data)
        self.rows, self.level = self.reading.rows(data), level
        self.by = [by] if isinstance(by, str) else list(by or [])
        self.groups: list[tuple] = [()]
        codes = np.zeros(len(self.rows), dtype=int)
        if self.by:
            source = (
                data
                if data is not None and len(data) == len(self.rows)
                else self.reading.frame
            )
            keys = pd.DataFrame(
                {name: column_of(source, name).array for name in self.by}
            )
            grouped = keys.groupby(self.by, observed=True, dropna=False)
            self.groups = list(
                grouped.size().index.to_frame().itertuples(index=False, name=None)
            )
            codes = grouped.ngroup().to_numpy()
        weights = self.rows[WEIGHT].to_numpy()
        shares = weights / np.bincount(codes, weights)[codes]
        self.shares = sparse.csc_array((shares, (codes, np.arange(len(codes)))))
        self.require_room(1)

    def require_room(self, settings: float) -> None:
        if (size := settings * len(self.groups)) > MOST_ROWS_IN_A_TABLE:
            raise ValueError(
                f"That would be {size:,.0f} averages, and the limit is "
                f"{MOST_ROWS_IN_A_TABLE:,}. Use fewer values or groups, as with "
                "pandas.cut."
            )

    def at(self, values: Mapping[str, Any]) -> Array:
        return self.average(
            self.reading.with_values(self.rows, values), self.reading.predict
        )

    def average(
        self, rows: pd.DataFrame, quantity: Callable[[pd.DataFrame], Array]
    ) -> Array:
        """Average within groups, giving an array of variants, groups and categories."""
        variants = self.reading.uncertainty.count
        size = max(
            _VALUES_AT_ONCE // (variants * len(self.reading.categories or [0])), 1
        )
        total = 0
        for first in range(0, len(rows), size):
            part = slice(first, first + size)
            values = np.moveaxis(quantity(rows.iloc[part]), 1, 0)
            total += self.shares[:, part] @ values.reshape(len(values), -1)
        return np.reshape(total, (len(self.groups), variants, -1)).swapaxes(0, 1)

    def table(
        self, averages: dict[tuple, Array], names: list[Any], scale: Link
    ) -> pd.DataFrame:
        reading = self.reading
        values = np.hstack([each.reshape(len(each), -1) for each in averages.values()])
        categories = [(each,) for each in reading.categories or []] or [()]
        labels = [
            sum(parts, ()) for parts in product(averages, self.groups, categories)
        ]
        names = names + self.by + [reading.response] * bool(reading.categories)
        if len(names) > 1:
            index = pd.MultiIndex.from_tuples(labels, names=names)
        else:
            index = (
                pd.Index([each[0] for each in labels], name=names[0])
                if names
                else pd.Index(["average"])
            )
        summary = reading.uncertainty.summarise(values, self.level, scale)
        return pd.DataFrame(summary._asdict(), index=index)


def _contrasts(
    averager: _Averager, variable: str, values: Any
) -> tuple[dict[str, Any], list[tuple[str, str]]]:
    """Give the values to set, by their labels, and the pairs of labels to compare."""
    reading = averager.reading
    fitted = reading.predictor(variable)
    pairwise = isinstance(values, str) and values == "pairwise"
    if values is None or pairwise:
        if reading.is_factor(variable) or fitted.isin([0, 1]).all():
            values = reference_first(fitted, reading.terms or "")
        elif pairwise:
            raise ValueError(f"{variable} is numeric. List the values to compare.")
        else:
            now, more = (
                averager.rows[variable].to_numpy(dtype=float),
                f"({variable} + 1)",
            )
            return {variable: now, more: now + 1}, [(variable, more)]
    settings = {str(value): value for value in _listed(values)}
    if len(settings) < 2:
        raise ValueError(
            f'values must list at least two values of {variable}, or be "pairwise".'
        )
    first, *others = settings
    return settings, list(combinations(settings, 2)) if pairwise else [
        (first, b) for b in others
    ]


def _listed(values: Any) -> list[Any]:
    listed = list(values) if pd.api.types.is_list_like(values) else [values]
    if not listed:
        raise ValueError("A list of values to set is empty.")
    return list(dict.fromkeys(listed))
