"""A model's mean over a grid of new rows, for drawing."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .formulas import levels_of
from .laws import Array
from .readers import Reading
from .readers.base import OFFSET
from .uncertainty import Draws, require_level

_MOST_MATCHED_VALUES = 12  # a column with more is not one by which to pick out rows


@dataclass(frozen=True)
class Band:
    """The mean at each row of a grid, on the link scale and without any offset."""

    estimate: Array
    lower: Array
    upper: Array
    draws: Array | None = None


class Surface:
    def __init__(self, reading: Reading, level: float) -> None:
        require_level(level)
        self.reading, self.level, self.scale = reading, level, reading.scale
        self.data = reading.fitted_rows
        self.is_rate = bool(np.any(reading.offset))
        if self.is_rate and reading.link.name != "log":
            raise ValueError(
                "The model has an offset but no log link, so it has no single curve of "
                "rates. Use glmlib.average_predictions, and plot the result."
            )
        observed = reading.observed
        # Proportions for a binomial, and rates where there is an exposure.
        self.observed = observed.values / observed.size / np.exp(reading.offset)

    def held(self, varying: list[str], at: Mapping[str, Any]) -> dict[str, Any]:
        """Give the other predictors their values in ``at``, or else typical ones."""
        for name, value in at.items():
            self.reading.predictor(name)
            if name in varying or pd.api.types.is_list_like(value):
                raise ValueError(
                    f"at= holds a predictor at one value, and {name} varies here."
                )
        others = [name for name in self.reading.predictors if name not in varying]
        return {
            name: at[name] if name in at else self._typical(name) for name in others
        }

    def band(self, varying: Mapping[str, Any], held: Mapping[str, Any]) -> Band:
        size = max(map(np.size, varying.values()))
        blank = pd.DataFrame({OFFSET: np.zeros(size)})
        values = self.reading.predict(
            self.reading.with_values(blank, {**held, **varying}), curve=True
        )
        uncertainty = self.reading.uncertainty
        estimate, _, lower, upper = uncertainty.summarise(values, self.level)
        return Band(
            estimate, lower, upper, values if isinstance(uncertainty, Draws) else None
        )

    def span(self, name: str, limits: tuple[float, float] | None, count: int) -> Array:
        """Space values evenly along a numeric predictor."""
        column = self.reading.predictor(name)
        if self.reading.is_factor(name):
            raise ValueError(f"{name!r} is not numeric, so it cannot be an axis here.")
        low, high = limits or (column.min(), column.max())
        return np.linspace(low, high, count)

    def matching(self, values: Mapping[str, Any]) -> tuple[Array, list[str]]:
        """Pick out the rows with these values of factors, and name the factors used."""
        rows, used = np.ones(len(self.data), dtype=bool), []
        for name, value in values.items():
            levels = levels_of(self.data[name])
            few = self.reading.is_factor(name) or len(levels) <= _MOST_MATCHED_VALUES
            if few and value in levels:
                rows &= (self.data[name] == value).to_numpy()
                used.append(name)
        return rows, used

    def _typical(self, name: str) -> Any:
        # A value that occurs in the data is also valid for a 0/1 column.
        if self.reading.is_factor(name):
            return self.data[name].mode().iloc[0]
        return self.data[name].quantile(0.5, interpolation="lower")
