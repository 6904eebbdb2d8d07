"""What a statsmodels fit says about each row: its outcome and that outcome's law."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from statsmodels.discrete.discrete_model import NegativeBinomialP

type Fit = Any  # statsmodels' results classes share no typed interface

COUNT_FAMILIES = ("poisson", "negative binomial")
DISCRETE_FAMILIES = ("binomial", *COUNT_FAMILIES)

# Exact classes: a subclass, such as a truncated Poisson or a GEE, is another model.
_FAMILY_OF_CLASS = {
    sm.OLS: "gaussian",
    sm.WLS: "gaussian",
    sm.Logit: "binomial",
    sm.Probit: "binomial",
    sm.Poisson: "poisson",
    sm.NegativeBinomial: "negative binomial",
    NegativeBinomialP: "negative binomial",
    sm.families.Gaussian: "gaussian",
    sm.families.Binomial: "binomial",
    sm.families.Poisson: "poisson",
    sm.families.NegativeBinomial: "negative binomial",
    sm.families.Gamma: "gamma",
}


def require_fit(fit: Fit) -> None:
    """Refuse anything but a fitted statsmodels model."""
    if not (hasattr(fit, "params") and hasattr(fit, "model")):
        advice = ""
        if hasattr(fit, "exog"):
            advice = " Call its .fit() method first."
        elif hasattr(fit, "response_term"):
            advice = " For a Bambi model, glmlib.sample(model) gives the posterior."
        elif hasattr(fit, "children"):
            advice = " ArviZ has the checks for a posterior."
        raise TypeError(
            f"Expected a fitted statsmodels model, not a {type(fit).__name__}.{advice}"
        )
    if fit.model.exog is None:
        raise ValueError("This fit's data were removed, as by remove_data. Refit it.")
    if not hasattr(fit, "bse"):
        raise ValueError(
            "A penalised fit has no standard errors or degrees of freedom. Use its "
            "params and predict."
        )


def family_name(model: Any) -> str | None:
    """Name a statsmodels model's family, or give None for one that is not covered."""
    return _FAMILY_OF_CLASS.get(type(model.family if type(model) is sm.GLM else model))


def require_family(fit: Fit) -> str:
    """Name a fit's family, and refuse one that is not covered."""
    require_fit(fit)
    family = family_name(fit.model)
    if family is None:
        kind = fit.model.family if type(fit.model) is sm.GLM else fit.model
        raise ValueError(
            f"{type(kind).__name__} fits are not supported here. Supported: Gaussian, "
            "binomial, Poisson, negative binomial and gamma fits."
        )
    return family


def link_of(model: Any) -> Any:
    """Give the statsmodels link object of a model whose family is covered."""
    if type(model) is sm.GLM:
        return model.family.link
    if isinstance(model, sm.Logit | sm.Probit):
        return model.link
    counts = family_name(model) in COUNT_FAMILIES
    return sm.families.links.Log() if counts else sm.families.links.Identity()


@dataclass(frozen=True)
class Outcomes:
    """The rows of a fit. Discrete outcomes are counts, never proportions or rates."""

    family: str
    observed: np.ndarray
    mean: np.ndarray
    unit_variance: np.ndarray  # the variance if the dispersion were 1
    trials: np.ndarray  # 1 unless the family is binomial
    copies: np.ndarray  # frequency weights: how many observations a row stands for
    scale: float
    index: pd.Index

    def rows(self) -> np.ndarray:
        """List the row positions, each as often as its frequency weight says."""
        return np.repeat(
            np.arange(len(self.copies)), _whole(self.copies, "frequency weights")
        )

    def distribution(self) -> Any:
        """Give the fitted SciPy distribution of each observation in `rows()`."""
        rows = self.rows()
        mean, variance = self.mean[rows], self.scale * self.unit_variance[rows]
        if self.family == "gaussian":
            return stats.norm(mean, np.sqrt(variance))
        if self.family == "gamma":
            return stats.gamma(mean**2 / variance, scale=variance / mean)
        if self.scale != 1:
            raise ValueError(
                f"This is a quasi-likelihood fit (scale {self.scale:.3g}): it states a "
                "mean and a variance but no distribution. Use a fit with scale 1."
            )
        _whole(self.observed, "counts (the response, times any weights)")
        if self.family == "binomial":
            trials = _whole(self.trials, "numbers of trials")[rows]
            return stats.binom(trials, mean / trials)
        if self.family == "poisson":
            return stats.poisson(mean)
        # The floor keeps theta finite when the fit has collapsed onto the Poisson.
        theta = mean**2 / np.maximum(variance - mean, 1e-9 * mean)
        return stats.nbinom(theta, theta / (theta + mean))


def outcomes(fit: Fit) -> Outcomes:
    """Read a fit's rows, with its exposure, trials and weights applied."""
    family, model = require_family(fit), fit.model
    observed, mean = np.asarray(model.endog, dtype=float), np.asarray(fit.predict())
    ones = np.ones_like(mean)
    copies = getattr(model, "freq_weights", ones)
    weights = model.weights if isinstance(model, sm.WLS) else ones
    weights = weights * getattr(model, "var_weights", 1) * getattr(model, "n_trials", 1)
    if np.any(weights <= 0):
        raise ValueError("Some rows have zero weight or no trials. Drop them first.")

    if family == "binomial":
        if observed.min() < 0 or observed.max() > 1:
            raise ValueError("The binomial response is outside 0 to 1. Recode it.")
        # No single trial is a fraction, so these frequency weights count trials.
        if np.all(weights == 1) and np.any(observed % 1):
            weights, copies = copies, ones

    unit_variance = _variance_function(fit, family, mean) / weights
    size = weights if family in DISCRETE_FAMILIES else ones
    labels = model.data.row_labels
    return Outcomes(
        family=family,
        observed=observed * size,
        mean=mean * size,
        unit_variance=unit_variance * size**2,
        trials=size if family == "binomial" else ones,
        copies=np.asarray(copies, dtype=float),
        scale=float(fit.scale),
        index=pd.RangeIndex(len(mean)) if labels is None else labels,
    )


def _variance_function(fit: Fit, family: str, mean: np.ndarray) -> np.ndarray:
    model = fit.model
    if family == "binomial":
        return np.maximum(mean * (1 - mean), np.finfo(float).tiny)
    if type(model) is sm.GLM:
        return model.family.variance(mean)
    if family != "negative binomial":
        return mean if family == "poisson" else np.ones_like(mean)
    method = getattr(model, "loglike_method", None)
    alpha = 1 if method == "geometric" else np.asarray(fit.params)[-1]
    power = getattr(model, "parameterization", 1 if method == "nb1" else 2)
    return mean + alpha * mean**power


def _whole(values: np.ndarray, what: str) -> np.ndarray:
    rounded = np.round(values)
    if not np.allclose(values, rounded, rtol=0, atol=1e-6):
        raise ValueError(f"The {what} must be whole numbers, and some are not.")
    return rounded.astype(int)
