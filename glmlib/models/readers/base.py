"""What every reader answers, whichever library fitted the model.

A reading says what was observed, what the mean is at any rows, and what new responses
would look like. Tables, checks, averages and plots are written once, on those answers.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..families import Family
from ..formulas import columns_in, conform, is_factor, plain
from ..laws import Array, Law, are_whole, whole
from ..links import Link
from ..uncertainty import Uncertainty

# Columns that ride along with the predictors. No formula can name them.
OFFSET, WEIGHT = "(offset)", "(weight)"
MOST_OBSERVATIONS = 20_000_000  # that frequency weights may stand for


@dataclass(frozen=True)
class Observed:
    """The fitted rows. Discrete outcomes are counts, never proportions or rates."""

    values: Array
    size: Array  # the trials or exposure weight by which a row's mean is multiplied
    weights: Array  # how much a row counts in an average
    copies: Array  # frequency weights: how many observations a row stands for
    index: pd.Index

    def rows(self) -> Array:
        """List the row positions, each as often as its frequency weight says."""
        if not are_whole(self.copies):
            raise ValueError("The frequency weights must be whole numbers here.")
        if self.copies.sum() > max(MOST_OBSERVATIONS, len(self.copies)):
            raise ValueError(
                f"The frequency weights stand for {self.copies.sum():,.0f} "
                f"observations, and the limit here is {MOST_OBSERVATIONS:,}. Check a "
                "sample of them."
            )
        return np.repeat(np.arange(len(self.copies)), whole(self.copies))


class Reading(ABC):
    """A fitted model, as the rest of glmlib sees it."""

    family: Family
    link: Link  # of the main linear predictor
    response: str
    terms: str | None  # the right-hand side of each formula
    one_part = True  # whether the mean is the link's inverse of one linear predictor
    categories: list[Any] | None = None
    has_groups = False  # whether the mean includes estimated group effects
    clusters: Array | None = None  # the groups of a GEE or of clustered errors
    robust = False  # whether the standard errors allow for a wrong variance
    offset: Array = 0.0  # of each fitted row
    exposures: Sequence[str] = ()  # columns that matter only through an offset

    @property
    @abstractmethod
    def observed(self) -> Observed: ...

    @property
    @abstractmethod
    def frame(self) -> pd.DataFrame:
        """Give the rows that were fitted, with all their columns."""

    @property
    @abstractmethod
    def design(self) -> Array:
        """Give the fitted rows' columns for every coefficient that shapes the mean."""

    @property
    @abstractmethod
    def uncertainty(self) -> Uncertainty: ...

    @abstractmethod
    def law(self) -> Law:
        """Give each fitted row's distribution at the estimates."""

    @abstractmethod
    def design_at(self, rows: pd.DataFrame) -> Array:
        """Give what `design` would be for other rows."""

    @abstractmethod
    def predict(self, rows: pd.DataFrame, curve: bool = False) -> Array:
        """Give the mean at each row (axis 1) under each of `uncertainty`'s variants.

        For a ``curve``, leave out the offset and any group effects, and answer on the
        scale of `scale`.
        """

    @abstractmethod
    def table(self, level: float, ratios: bool) -> pd.DataFrame:
        """Tabulate the parameters, or only the coefficients that give ratios."""

    @abstractmethod
    def problems(self) -> Iterator[str]:
        """Describe the faults that leave plausible numbers and no error."""

    def response_problems(self) -> Iterator[str]:
        """Describe the `problems` that are quick to find and upset every use."""
        yield from ()

    def moments(self) -> Law:
        """Give a law that is right in its means, and in its variances up to ``phi``."""
        return self.law()

    def replicates(self, draws: int, rng: np.random.Generator) -> Array:
        """Simulate data sets, one in each row."""
        rows = self.observed.rows()
        return self.law().take(rows).draw(rng, (draws, len(rows)))

    def carried(self, data: pd.DataFrame | None) -> dict[str, Array]:
        """Give the columns besides the predictors that `predict` and averages need."""
        if data is None:
            return {OFFSET: self.offset, WEIGHT: self.observed.weights}
        return {WEIGHT: self.carry(self.observed.weights, data, default=1.0)}

    @property
    def coefficient_count(self) -> int:
        return self.design.shape[1]

    @property
    def scale(self) -> Link:
        """Give the scale on which a curve's band is symmetric."""
        return self.link if self.one_part else self.family.natural_link

    @cached_property
    def predictors(self) -> list[str]:
        """Name the columns on which the mean depends."""
        if self.terms is None:
            return list(self.frame.columns[self.frame.nunique() > 1])
        named = columns_in(self.terms, self.frame.columns)
        return list(dict.fromkeys([*named, *self.exposures]))

    @cached_property
    def fitted_rows(self) -> pd.DataFrame:
        """Give the fitted rows as `predict` takes them, once sure that it can."""
        if self.terms is None:
            raise ValueError("This needs a model fitted with a formula, as by smf.glm.")
        columns = {name: plain(self.frame[name]).array for name in self.predictors}
        rows = pd.DataFrame(columns, index=range(len(self.frame))).assign(
            **self.carried(None)
        )
        # A few rows evaluated alone must come out as they did among the rest.
        some = np.unique(
            np.linspace(0, len(rows) - 2, min(len(rows) // 2, 97)).astype(int)
        )
        found, stored = self.design_at(rows.iloc[some]), self.design[some]
        if np.any(np.abs(found - stored) > 1e-7 * np.abs(stored).max(axis=0)):
            raise ValueError(
                "The formula no longer gives the values that were fitted. Either the "
                "data have been changed since, and you should refit, or a term such as "
                "I(x - x.mean()) depends on all the rows. Write center(x) instead."
            )
        return rows

    def rows(self, data: pd.DataFrame | None) -> pd.DataFrame:
        """Prepare the rows to average over: by default, those that were fitted."""
        fitted = self.fitted_rows
        if data is None:
            return fitted
        if not isinstance(data, pd.DataFrame) or data.empty:
            raise ValueError("data must be a DataFrame with at least one row.")
        if absent := [name for name in self.predictors if name not in data]:
            raise ValueError(f"data lacks {absent}, which the model uses.")
        columns = {
            name: self.conform(name, data[name]).array for name in self.predictors
        }
        return pd.DataFrame(columns, index=range(len(data))).assign(
            **self.carried(data)
        )

    def with_values(
        self, rows: pd.DataFrame, values: Mapping[str, Any]
    ) -> pd.DataFrame:
        """Set each named predictor to one value, or to a value for each row."""
        rows = rows.copy(deep=False)
        for name, value in values.items():
            column = self.conform(
                name, pd.Series(np.ravel(np.array(value, object))).infer_objects()
            )
            rows[name] = column.array.repeat(len(rows) // len(column))
        return rows

    def conform(self, name: str, values: pd.Series) -> pd.Series:
        return conform(values, self.predictor(name), self.is_factor(name))

    def predictor(self, name: str) -> pd.Series:
        """Give a predictor's fitted values, and refuse any other name."""
        fitted = self.fitted_rows
        if name not in self.predictors:
            column_of(self.frame, name)
            raise ValueError(
                f"{name!r} is not a predictor. Those are {self.predictors}."
            )
        return fitted[name]

    @property
    def groupings(self) -> list[str]:
        """Name the columns that only say which group a row is in."""
        terms = self.terms or ""
        others = columns_in(re.sub(r"\|[^)]*", "", terms), self.frame.columns)
        return [
            name for name in columns_in(terms, self.frame.columns) if name not in others
        ]

    def is_factor(self, name: str) -> bool:
        return is_factor(self.frame[name], self.terms or "")

    def carry(self, values: Array, data: pd.DataFrame, default: Any = None) -> Any:
        """Find the values for other rows of something that was given as an array.

        It may be a column of the data, or the other rows may be among those fitted.
        """
        frame = self.frame
        name = matching_column(frame, values)
        if name is not None and name in data:
            return conform(data[name], frame[name], factor=False).to_numpy()
        if frame.index.is_unique and set(frame) <= set(data):
            found = frame.index.get_indexer(data.index)
            outcome = columns_in(self.response, frame.columns)
            if found.min() >= 0 and data[outcome].equals(frame[outcome].iloc[found]):
                return values[found]
        return default


def column_of(frame: pd.DataFrame, name: str) -> pd.Series:
    """Give a column, or say which there are."""
    if name not in frame:
        names = list(map(str, frame.columns))
        near = get_close_matches(str(name), names, n=1)
        hint = f"Did you mean {near[0]!r}?" if near else f"The data have {names[:30]}."
        raise ValueError(f"No column {name!r}. {hint}")
    return frame[name]


def matching_column(frame: pd.DataFrame, values: Array, times_any: bool = False) -> Any:
    """Name the column that holds these values, or if allowed a multiple of them."""
    if np.ptp(values) == 0:
        return None  # any constant column would match by chance
    peak = np.abs(values).argmax()
    for name, column in frame.items():
        if column.dtype.kind in "iufb":
            numbers = column.to_numpy(dtype=float, na_value=np.nan)
            factor = numbers[peak] / values[peak] if times_any else 1
            if factor and np.allclose(numbers, factor * values, rtol=1e-9, atol=0):
                return name
    return None
