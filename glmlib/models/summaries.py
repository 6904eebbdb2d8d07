"""One table of coefficients, whichever way the model was fitted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from statsmodels.tools.numdiff import approx_hess

from .convergence import parameter_names, posterior_problems
from .outcomes import Fit, require_fit
from .problems import fit_problems
from .warning import warn_of

# What Bambi calls the parameters that describe spread or shape rather than the mean.
_AUXILIARY_NAMES = ("sigma", "alpha", "nu", "kappa", "psi", "lam")


def coefficients(
    fit: Fit,
    exponentiate: bool = False,
    level: float = 0.95,
    terms: Sequence[str] | None = None,
) -> pd.DataFrame:
    """Tabulate a model's coefficients with their uncertainty.

    For a statsmodels fit the table holds the estimates, standard errors and confidence
    intervals. For a posterior it holds the medians, standard deviations and
    equal-tailed credible intervals. The standard errors of a zero-inflated Poisson fit
    are recomputed, because those that statsmodels reports are too small.

    Parameters
    ----------
    fit : statsmodels result or posterior
        A posterior is what `sample` or Bambi's ``fit`` returns.
    exponentiate : bool
        Report exp(coefficient): odds ratios under a logit link, ratios of means under
        a log link. The standard error is then on the ratio's scale too. Parameters
        that are not coefficients, such as ``sigma`` or ``alpha``, are left out.
    level : float
        The level of the intervals, between 0 and 1.
    terms : list of str, optional
        The rows to keep, in this order.

    Returns
    -------
    pandas.DataFrame
        A row for each term, with the columns ``estimate``, ``std_error``, ``lower``
        and ``upper``.

    Warns
    -----
    ModelWarning
        Of separation, a singular design, a fit that did not converge, or a response
        for which statsmodels chose the event.
    """
    require_level(level)
    if "posterior" in getattr(fit, "children", {}):
        return _posterior_table(fit, exponentiate, level, terms)
    require_fit(fit)
    return _fit_table(fit, exponentiate, level, terms)


def require_level(level: float) -> None:
    """Refuse a level given as a percentage, or otherwise out of range."""
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level}.")


def _fit_table(
    fit: Fit, exponentiate: bool, level: float, terms: Sequence[str] | None
) -> pd.DataFrame:
    if np.ndim(fit.params) != 1:
        raise ValueError(
            f"{type(fit.model).__name__} has several sets of coefficients. "
            "Use its summary() method."
        )
    warn_of(fit_problems(fit))
    errors, limits = fit.bse, fit.conf_int(alpha=1 - level)
    if type(fit.model) is sm.ZeroInflatedPoisson:
        errors = _zero_inflated_errors(fit)
        estimates = np.asarray(fit.params)
        limits = np.transpose(stats.norm(estimates, errors).interval(level))
    table = pd.DataFrame(
        np.column_stack([fit.params, errors, limits]),
        index=getattr(fit.params, "index", fit.model.exog_names),
        columns=["estimate", "std_error", "lower", "upper"],
    )
    # A mixed model's other entries look like variances, but are ratios of variances.
    table = table.iloc[: getattr(fit.model, "k_fe", None)]
    if exponentiate:
        table = _coefficients_only(table, fit.model)
        with np.errstate(over="ignore"):  # separation, reported above
            ratios = np.exp(table[["estimate", "lower", "upper"]])
        table = table.assign(**ratios, std_error=table.std_error * ratios.estimate)
    return _choose(table, terms)


def _zero_inflated_errors(fit: Fit) -> np.ndarray:
    """Restore the terms that statsmodels' Hessian omits, which link the two parts."""
    estimates = np.asarray(fit.params)
    covariance = np.linalg.inv(-approx_hess(estimates, fit.model.loglike))
    if fit.cov_type != "nonrobust":  # swap the sandwich's bread
        swap = covariance @ fit.model.hessian(estimates)
        covariance = swap @ np.asarray(fit.cov_params()) @ swap.T
    return np.sqrt(np.diag(covariance))


def _coefficients_only(table: pd.DataFrame, model: Any) -> pd.DataFrame:
    if isinstance(model, sm.HurdleCountModel):  # two whole models, end to end
        return table.drop(index=["zm_alpha", "alpha"], errors="ignore")
    # statsmodels puts dispersion parameters and cut points last.
    return table.iloc[: getattr(model, "k_inflate", 0) + model.exog.shape[1]]


def _posterior_table(
    posterior: Any, exponentiate: bool, level: float, terms: Sequence[str] | None
) -> pd.DataFrame:
    group = posterior["posterior"]
    names = parameter_names(posterior)
    warn_of(posterior_problems(posterior, names))
    if exponentiate and terms is None:
        if group.attrs.get("modeling_interface") != "bambi":
            raise ValueError(
                "This posterior is not from Bambi, so its coefficients cannot be told "
                "from its other parameters. Name them with terms=[...]."
            )
        names = [name for name in names if not _is_auxiliary(name, group[name])]

    rows = {}
    for name in names:
        variable = group[name].transpose(..., "chain", "draw")
        labels = [variable[dimension].values for dimension in variable.dims[:-2]]
        for position in np.ndindex(variable.shape[:-2]):
            parts = [str(axis[i]) for axis, i in zip(labels, position, strict=True)]
            label = f"{name}[{', '.join(parts)}]" if parts else name
            rows[label] = variable.values[position].ravel()
    draws = _choose(pd.DataFrame(rows).T, terms)
    if exponentiate:
        draws = np.exp(draws)
    return pd.DataFrame(
        {
            "estimate": draws.median(axis=1),
            "std_error": draws.std(axis=1),
            "lower": draws.quantile((1 - level) / 2, axis=1),
            "upper": draws.quantile((1 + level) / 2, axis=1),
        }
    )


def _is_auxiliary(name: str, draws: Any) -> bool:
    group_spread = "|" in name and name.endswith("_sigma")
    cut_points = name == "threshold" and draws.ndim > 2
    return (
        group_spread
        or cut_points
        or (name in _AUXILIARY_NAMES and bool(draws.min() > 0))
    )


def _choose(table: pd.DataFrame, terms: Sequence[str] | None) -> pd.DataFrame:
    if terms is None:
        return table
    wanted = [terms] if isinstance(terms, str) else list(terms)
    if unknown := [term for term in wanted if term not in table.index]:
        raise ValueError(f"No term {unknown[0]!r}. The terms are {list(table.index)}.")
    return table.loc[wanted]
