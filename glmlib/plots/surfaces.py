"""A model's linear predictor over new data, in one form for statsmodels and Bambi."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
from scipy import stats

from ..models.outcomes import Fit, link_of, require_family
from ..models.problems import fit_problems
from ..models.summaries import require_level
from ..models.warning import warn_of

_MOST_DRAWS = 1000  # plenty for a band, and it bounds the memory of a fine grid
_BINOMIAL_FAMILIES = ("bernoulli", "binomial", "beta_binomial")
# In these, unlike zero-inflated or ordinal families, the main parameter is the mean.
_MEAN_FAMILIES = (
    "gaussian",
    "t",
    "poisson",
    "negativebinomial",
    "gamma",
    "wald",
    "beta",
)


@dataclass(frozen=True)
class Band:
    """The linear predictor at each row of a grid, without any offset."""

    estimate: np.ndarray
    lower: np.ndarray
    upper: np.ndarray
    draws: np.ndarray | None = None


@dataclass(frozen=True)
class Surface:
    """What the plots need to know about a fitted model."""

    data: pd.DataFrame  # the rows that were fitted
    formula: str
    response: str
    observed: np.ndarray  # proportions for a binomial, rates where there is exposure
    is_probability: bool
    is_rate: bool
    link: Callable[[Any], Any]
    inverse_link: Callable[[Any], Any]
    band: Callable[[pd.DataFrame], Band]

    def grid(self, varying: Mapping[str, Any], at: Mapping[str, Any]) -> pd.DataFrame:
        """Make new rows, with the columns not named held at a typical value."""
        typical = {
            name: _typical(column)
            for name, column in self.data.items()
            if str(name) in self.formula and column.notna().any()
        }
        for name in at:
            self.predictor(name)
        grid = pd.DataFrame(typical | dict(at) | dict(varying))
        for name, column in self.data.select_dtypes("category").items():
            if name in grid:
                if not grid[name].isin(column.cat.categories).all():
                    levels = list(column.cat.categories)
                    raise ValueError(f"The values of {name} are {levels}.")
                grid[name] = grid[name].astype(column.dtype)
        return grid

    def predictor(self, name: str) -> pd.Series:
        """Give a column of the data that the model uses."""
        if name not in self.data:
            columns = list(self.data.columns)
            raise ValueError(f"No column {name!r}. The data have {columns}.")
        terms = self.formula.partition("~")[2]
        if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", terms):
            raise ValueError(f"{name!r} is not a predictor in {self.formula!r}.")
        return self.data[name]

    def span(self, name: str, limits: tuple[float, float] | None, count: int) -> Any:
        """Space values evenly along a numeric predictor."""
        column = self.predictor(name)
        if not pd.api.types.is_numeric_dtype(column):
            raise ValueError(f"{name!r} is not numeric, so it cannot be an axis.")
        low, high = limits or (column.min(), column.max())
        return np.linspace(low, high, count)


def fit_surface(fit: Fit, level: float) -> Surface:
    """Describe a statsmodels fit, with confidence bands."""
    require_level(level)
    family, model = require_family(fit), fit.model
    if not isinstance(getattr(model, "formula", None), str):
        raise ValueError(
            "This plot needs a model fitted with a formula, as by smf.glm."
        )
    warn_of(fit_problems(fit))
    link = link_of(model)
    # statsmodels stores an exposure as its logarithm, which is to say as an offset.
    offsets = [getattr(model, name, None) for name in ("offset", "exposure")]
    offset = sum(np.asarray(part) for part in offsets if part is not None)
    is_rate = _is_rate(offset, type(link) is sm.families.links.Log)
    law = stats.t(fit.df_resid) if fit.use_t else stats.norm()
    options = {} if isinstance(model, sm.WLS) else {"which": "linear"}

    def band(grid: pd.DataFrame) -> Band:
        try:
            prediction = fit.get_prediction(grid, **options)
        except patsy.PatsyError as error:
            raise ValueError(
                f"{model.formula!r} cannot be evaluated along the curve. Each variable "
                "must be a column of the data, at values that the model allows. "
                f"{error.message}"
            ) from None
        estimate = np.asarray(prediction.predicted)
        margin = law.ppf((1 + level) / 2) * np.asarray(prediction.se)
        return Band(estimate, estimate - margin, estimate + margin)

    names = model.endog_names
    return Surface(
        data=fitted_rows(fit),
        formula=model.formula,
        response=names if isinstance(names, str) else names[0],
        observed=model.endog / np.exp(offset),
        is_probability=family == "binomial",
        is_rate=is_rate,
        link=link,
        inverse_link=link.inverse,
        band=band,
    )


def posterior_surface(model: Any, posterior: Any, level: float) -> Surface:
    """Describe a Bambi model and its posterior, with equal-tailed credible bands."""
    require_level(level)
    if not hasattr(model, "response_term") or "posterior" not in getattr(
        posterior, "children", {}
    ):
        raise TypeError("Expected a Bambi model, and then its posterior.")
    family, parent = model.family.name, model.family.likelihood.parent
    if family not in _BINOMIAL_FAMILIES + _MEAN_FAMILIES:
        raise ValueError(f"The {family} family is not supported by this plot.")
    link, parameter = model.family.link[parent], model.parameters[parent]
    offset = sum(np.ravel(term.data) for term in parameter.offset_terms.values())
    is_rate = _is_rate(offset, link.name == "log")
    sizes = posterior["posterior"].sizes
    step = -(-sizes["chain"] * sizes["draw"] // _MOST_DRAWS)
    thinned = posterior.isel(draw=slice(None, None, step), missing_dims="ignore")

    def band(grid: pd.DataFrame) -> Band:
        predicted = model.predict(
            thinned, data=grid, inplace=False, include_group_specific=False
        )
        means = predicted["posterior"][parameter.alias or parent].values
        draws = link.link(means.reshape(-1, len(grid)))
        for name in parameter.offset_terms:
            draws -= np.ravel(parameter.design.common.evaluate_new_data(grid)[name])
        shares = [0.5, (1 - level) / 2, (1 + level) / 2]
        estimate, lower, upper = np.quantile(draws, shares, axis=0)
        return Band(estimate, lower, upper, draws)

    observed = np.asarray(model.response_term.data, dtype=float)
    if observed.ndim == 2:  # successes and trials
        observed = observed[:, 0] / observed[:, 1]
    data = model.data
    if len(data) != len(observed):  # Bambi's dropna=True
        data = data.dropna(subset=list(parameter.design.model.var_names & set(data)))
    return Surface(
        data=data,
        formula=model.formula.main,
        response=re.sub(r"^p(?:rop)?\((.*?),.*", r"\1", model.response_term.name),
        observed=observed / np.exp(offset),
        is_probability=family in _BINOMIAL_FAMILIES,
        is_rate=is_rate,
        link=link.link,
        inverse_link=link.linkinv,
        band=band,
    )


def fitted_rows(fit: Fit) -> pd.DataFrame:
    """Give the rows of a formula's data that were not dropped for missing values."""
    data = fit.model.data
    if getattr(data, "frame", None) is None:
        names = fit.model.exog_names[: fit.model.exog.shape[1]]
        return pd.DataFrame(fit.model.exog, columns=names)
    frame = pd.DataFrame(data.frame)
    dropped = getattr(data, "missing_row_idx", [])
    return frame.iloc[np.delete(np.arange(len(frame)), dropped)]


def _is_rate(offset: Any, has_log_link: bool) -> bool:
    if np.any(offset) and not has_log_link:
        raise ValueError(
            "The model has an offset but no log link, so it has no single curve of "
            "rates. Predict with the offset that you want, and plot the result."
        )
    return bool(np.any(offset))


def _typical(column: pd.Series) -> Any:
    # A value that occurs in the data is also valid for 0/1 columns and numeric codes.
    if pd.api.types.is_numeric_dtype(column) and column.dtype != bool:
        return column.quantile(0.5, interpolation="lower")
    return column.mode().iloc[0]
