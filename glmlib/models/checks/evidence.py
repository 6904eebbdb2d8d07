"""The residuals and columns from which every check works."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from ..laws import Array, MomentsOnly
from ..readers.base import Reading, column_of
from ..residuals import Seed, is_binary, normal_scores, observations, random_shares

FITTED = "fitted mean"
MOST_LEVELS = 12  # of a factor whose levels are compared one by one
_MOST_CUTS = 5  # of an ordinal response that are checked


@dataclass(frozen=True)
class Finding:
    """A check's result. A fault must be both too clear for chance and large enough."""

    check: str
    p_value: float
    clear: bool
    large: bool
    evidence: str
    advice: str

    @property
    def is_fault(self) -> bool:
        return self.clear and self.large


@dataclass(frozen=True)
class Outcome:
    """A numeric outcome: the response, or for categories one yes-or-no question."""

    label: str
    observed: Array
    mean: Array
    residual: Array
    # The residual's response to a unit on the link scale, and the directions in which
    # the coefficients can move the residuals.
    reach: Array
    span: Array


class Evidence:
    """A fit's observations, with a row repeated as its frequency weight says."""

    def __init__(self, reading: Reading, along: Sequence[str], seed: Seed) -> None:
        self.reading, self.seed = reading, seed
        self.positions = reading.observed.rows()
        self.count = len(self.positions)
        self.law, self.y = observations(reading, self.positions)
        self.size = np.broadcast_to(
            reading.observed.size, len(reading.observed.values)
        )[self.positions]
        self.binary = is_binary(reading)
        self.has_distribution = (
            not isinstance(self.law, MomentsOnly) and reading.family.values != "kinds"
        )
        self.clusters = (
            None if reading.clusters is None else reading.clusters[self.positions]
        )
        self.df = self.count - reading.coefficient_count
        if self.df < 2:
            raise ValueError(
                "The model has about as many coefficients as observations, so "
                "nothing is left with which to check it."
            )
        self.along = [name for name in along if name not in reading.predictors]
        self.columns = {
            name: column_of(reading.frame, name).iloc[self.positions]
            for name in [*reading.predictors, *self.along]
        }
        for name in self.along:
            if self.columns[name].isna().any():
                raise ValueError(
                    f"{name} has missing values. Fill them, to check along it."
                )
            if self.columns[name].dtype.kind == "M":
                self.columns[name] = (
                    self.columns[name] - self.columns[name].min()
                ) / pd.Timedelta(days=1)
        self._ranks: dict[str, tuple[Array, Array]] = {}

    @cached_property
    def outcomes(self) -> list[Outcome]:
        reading, law = self.reading, self.law
        design = (
            reading.design
            if self.count == len(reading.design) == self.positions[-1] + 1
            else reading.design[self.positions]
        )
        if not reading.categories:
            slope = reading.scale.slope(law.mean / self.size) * self.size
            variance = np.where(
                np.isfinite(law.variance), np.maximum(law.variance, 1e-300), 1
            )
            reach = slope / np.sqrt(variance)
            span = orthonormal(design * reach[:, None])
            return [
                Outcome("the mean", self.y, law.mean, law.residual(self.y), reach, span)
            ]
        design, outcomes = np.column_stack([np.ones(self.count), design]), []
        ordered, count = reading.family.values == "grades", len(reading.categories)
        cuts = np.unique(np.linspace(1, count - 1, _MOST_CUTS).round().astype(int))
        for code in cuts if ordered else range(count):
            among = np.arange(count) >= code if ordered else np.arange(count) == code
            chance, happened = law.mean @ among, among[self.y.astype(int)]
            reach = np.sqrt(np.maximum(chance * (1 - chance), 1e-15))
            label = f"the share of {reading.categories[code]}" + " or above" * ordered
            span = orthonormal(design * reach[:, None])
            outcomes.append(
                Outcome(
                    label, happened, chance, (happened - chance) / reach, reach, span
                )
            )
        return outcomes

    @property
    def main(self) -> Outcome:
        return self.outcomes[len(self.outcomes) // 2]

    @cached_property
    def tails(self) -> Any:
        return self.law.tails(self.y)

    @cached_property
    def scores(self) -> Array:
        """Give quantile residuals whose noise does not depend on the rows' order."""
        shares = np.full(self.count, 0.5)
        if np.any(self.tails[1]):
            order = np.lexsort((self.y, self.main.mean.astype(np.float32)))
            shares[order] = random_shares(self.count, self.seed)
        return normal_scores(self.tails, shares)

    @cached_property
    def width(self) -> float:
        """Measure how much too wide the bulk of the residuals is, if at all."""
        if not self.has_distribution or self.binary:
            return 1.0
        return max(float(np.median(np.abs(self.scores))) / special.ndtri(0.75), 1.0)

    def linear(self, outcome: Outcome) -> Array:
        """Give the fitted mean on its link's scale, less any group effects."""
        linear = self.reading.scale.apply(outcome.mean / self.size)
        if not self.reading.has_groups:
            return linear
        # Shrinkage ties a group's estimated effect to its residuals.
        fixed = orthonormal(
            np.column_stack([np.ones(self.count), self.reading.design[self.positions]])
        )
        return fixed @ (fixed.T @ linear)

    def ranked(self, name: str) -> tuple[Array, Array]:
        """Give a column's distinct values in order, and each row's position in them."""
        if name not in self._ranks:
            column = self.columns.get(name)
            if column is None:  # single precision keeps ties that rounding would break
                column = self.linear(self.main).astype(np.float32)
            codes, values = pd.factorize(column, sort=True)
            self._ranks[name] = np.asarray(values), codes.astype(np.int32)
        return self._ranks[name]

    def is_factor(self, name: str) -> bool:
        return name in self.columns and (
            self.reading.is_factor(name) or len(self.ranked(name)[0]) <= 2
        )

    def bins(self, name: str, count: int) -> Array:
        """Number each row's level, or its place among bins of about equal size."""
        values, codes = self.ranked(name)
        if self.is_factor(name) or len(values) <= count:
            return codes
        return np.unique(
            (shares_below(codes) * count).astype(int), return_inverse=True
        )[1]

    def describe_bin(self, name: str, rows: Array) -> str:
        if name not in self.columns:
            values = (self.main.mean / self.size)[rows]
            return (
                f"the fitted mean is {number(values.min())} to {number(values.max())}"
            )
        values, codes = self.ranked(name)
        low, high = values[codes[rows].min()], values[codes[rows].max()]
        if self.is_factor(name):
            return f"{name} is {low}"
        ends = dict.fromkeys(number(end, 4) for end in (low, high))
        return f"{name} is {' to '.join(ends)}"

    def label(self, row: int) -> str:
        return str(self.reading.observed.index[self.positions[row]])


def shares_below(codes: Array) -> Array:
    """Give each row's mid-rank, between 0 and 1."""
    counts = np.bincount(codes)
    return ((counts.cumsum() - counts / 2) / len(codes))[codes]


def orthonormal(
    columns: Array, lengths: Array | None = None, least: float = 1e-10
) -> Array:
    """Give a basis for columns, less directions that are tiny beside their lengths."""
    if not columns.size:
        return columns
    triangle = np.linalg.qr(columns, mode="r")
    lengths = np.linalg.norm(triangle, axis=0) if lengths is None else lengths
    lengths = np.where(lengths > 0, lengths, 1)
    _, sizes, axes = np.linalg.svd(triangle / lengths, full_matrices=False)
    kept = sizes > least
    return columns @ (axes[kept].T / sizes[kept] / lengths[:, None])


def compare_groups(values: Array, codes: Array) -> tuple[float, float]:
    """Give an analysis of variance's p-value, and the correlation within groups."""
    counts, centred = np.bincount(codes), values - values.mean()
    between = np.sum(np.bincount(codes, centred) ** 2 / counts)
    groups, rest = len(counts) - 1, len(values) - len(counts)
    within = centred @ centred - between
    if not (groups and rest and within > 0):
        return 1.0, 0.0
    ratio = between / groups / (within / rest)
    return special.fdtrc(groups, rest, ratio), (ratio - 1) / (ratio - 1 + counts.mean())


def number(value: float, digits: int = 3) -> str:
    """Write a number as a sentence would."""
    return (
        f"{value:,.0f}"
        if 10**digits <= abs(value) + 0.5 < 1e12
        else f"{value + 0.0:.{digits}g}"
    )
