"""Rebuild a statsmodels model's design matrices for other rows."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
import patsy

from ..laws import Array
from .base import matching_column

type Recipe = Callable[[pd.DataFrame, Array], Array]


def evaluate(specification: patsy.DesignInfo, rows: pd.DataFrame) -> Array:
    try:
        with np.errstate(all="ignore"):
            (design,) = patsy.build_design_matrices(
                [specification], rows, NA_action="raise"
            )
    except patsy.PatsyError as error:
        raise ValueError(
            "The formula cannot be evaluated at these rows. Each variable must be a "
            "column of the data, at values that the model allows, and a spline allows "
            f"only the range that was fitted. {error.message}"
        ) from None
    if len(design) != len(rows):
        raise ValueError("Each variable in the formula must be a column of the data.")
    if not np.isfinite(design.sum()):
        raise ValueError("A term of the formula is infinite at these values.")
    return np.asarray(design)


class ZeroPart:
    """The predictors of zero inflation, which statsmodels takes as a bare matrix.

    One from ``patsy.dmatrix`` remembers its formula. Any other column is recognised by
    its values.
    """

    def __init__(self, model: Any, frame: pd.DataFrame) -> None:
        self.specification = getattr(
            model.model_infl.data.orig_exog, "design_info", None
        )
        self.terms = ""
        if self.specification is not None:
            self.terms = f" + {self.specification.describe()}"
            return
        main = pd.DataFrame(model.exog)
        self.recipes = [
            self._recipe(column, frame, main) for column in model.exog_infl.T
        ]

    def _recipe(
        self, values: Array, frame: pd.DataFrame, main: pd.DataFrame
    ) -> Recipe | None:
        if np.ptp(values) == 0:
            return lambda rows, _: np.full(len(rows), values[0])
        if (position := matching_column(main, values)) is not None:
            return lambda _, design: design[:, position]
        if (name := matching_column(frame, values)) is not None:
            self.terms += f" + Q({name!r})"
            return lambda rows, _: rows[name].to_numpy(dtype=float)
        for label, column in frame.items():  # an indicator of one category
            level = column.iloc[values.argmax()]
            if np.array_equal(column.isin([level]), values):
                self.terms += f" + Q({label!r})"
                return lambda rows, _: rows[label].isin([level]).to_numpy(dtype=float)
        return None

    def at(self, rows: pd.DataFrame, main: Array) -> Array:
        if self.specification is not None:
            return evaluate(self.specification, rows)
        if None in self.recipes:
            raise ValueError(
                "A column of exog_infl is not a column of the data, so it cannot be "
                'rebuilt for other rows. Write exog_infl=patsy.dmatrix("~ ...", data, '
                'return_type="dataframe").'
            )
        return np.column_stack(
            [recipe(rows, main) for recipe in self.recipes if recipe]
        )
