"""One table of coefficients, whichever way the model was fitted."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .convergence import parameter_names, posterior_problems
from .links import Link, require_ratio_link
from .readers import Fit, is_posterior, read_checked, require_result
from .tables import RECORD, posterior_table
from .uncertainty import require_level
from .warning import warn_of

# What Bambi calls the parameters that describe spread or shape rather than the mean.
_AUXILIARY_NAMES = ("sigma", "alpha", "nu", "kappa", "psi", "lam", "threshold")


def coefficients(
    fit: Fit,
    exponentiate: bool = False,
    level: float = 0.95,
    terms: Sequence[str] | None = None,
    *,
    posterior: Any = None,
) -> pd.DataFrame:
    """Tabulate a model's coefficients with their uncertainty.

    For a fit the table holds the estimates, standard errors and confidence intervals.
    For a posterior it holds the medians, standard deviations and equal-tailed credible
    intervals. Where statsmodels' standard errors are inexact, as for zero-inflated and
    ordinal fits, they are recomputed. An ordinal fit's cut points are given as they
    are, and not as the log gaps that its ``summary`` shows.

    Parameters
    ----------
    fit : statsmodels result, glmm fit, posterior or bambi.Model
        A posterior is what `sample` or Bambi's ``fit`` returns.
    exponentiate : bool
        Report exp(coefficient): odds ratios under a logit link, ratios of means under
        a log link. A ratio's interval is not symmetric, so there is then no standard
        error. Parameters that are not coefficients, such as ``alpha``, are left out.
    level : float
        The level of the intervals, between 0 and 1.
    terms : list of str, optional
        The rows to keep, in this order.
    posterior : xarray.DataTree, optional
        Needed if `fit` is a Bambi model.

    Returns
    -------
    pandas.DataFrame
        A row for each term, with the columns ``estimate``, ``std_error``, ``lower``
        and ``upper``.

    Warns
    -----
    ModelWarning
        Of separation, a singular design, a fit that is not at its maximum, a response
        that the family does not allow, or one for which statsmodels chose the event.

    Raises
    ------
    ValueError
        If `exponentiate` is asked of a link that gives no ratios, such as the probit.
    """
    require_level(level)
    if is_posterior(fit) and posterior is None:
        table = _posterior_alone(fit, exponentiate, level, terms is not None)
    elif hasattr(fit, "params") and not _is_covered(fit):
        table = _as_statsmodels_reports(fit, exponentiate, level)
    else:
        table = read_checked(fit, posterior).table(level, exponentiate)
    if exponentiate:
        with np.errstate(over="ignore"):  # separation, which has been reported
            table = np.exp(table.drop(columns="std_error"))
    if terms is None:
        return table
    wanted = [terms] if isinstance(terms, str) else list(terms)
    if unknown := [term for term in wanted if term not in table.index]:
        raise ValueError(f"No term {unknown[0]!r}. The terms are {list(table.index)}.")
    return table.loc[wanted]


def _is_covered(fit: Fit) -> bool:
    from .kinds import (
        is_covered,
    )  # imports statsmodels, which a posterior does not need

    require_result(fit)
    return is_covered(fit.model)


def _as_statsmodels_reports(fit: Fit, ratios: bool, level: float) -> pd.DataFrame:
    """Pass on the numbers of a model that glmlib does not know."""
    model, report = fit.model, getattr(fit, "mle_retvals", None) or {}
    if not getattr(fit, "converged", report.get("converged", True)):
        warn_of(["The fit did not converge, so these are not the estimates."])
    table = pd.DataFrame(
        np.column_stack([fit.params, fit.bse, fit.conf_int(alpha=1 - level)]),
        index=getattr(fit.params, "index", model.exog_names),
        columns=["estimate", "std_error", "lower", "upper"],
    )
    if not ratios:
        return table
    if hasattr(model, "family"):
        link = Link.from_statsmodels(model.family.link)
        require_ratio_link(link.name, str(model.endog_names))
    return table.iloc[: getattr(model, "k_inflate", 0) + model.exog.shape[1]]


def _posterior_alone(
    posterior: Any, ratios: bool, level: float, named: bool
) -> pd.DataFrame:
    names = parameter_names(posterior)
    warn_of(posterior_problems(posterior, names))
    record = posterior.attrs.get(RECORD) if ratios else None
    table = posterior_table(posterior, level, record)
    if not ratios or record or named:
        return table
    if posterior["posterior"].attrs.get("modeling_interface") != "bambi":
        raise ValueError(
            "This posterior is not from Bambi, so its coefficients cannot be told from "
            "its other parameters. Name them with terms=[...]."
        )
    others = [
        n for n in names if n in _AUXILIARY_NAMES or ("|" in n and n.endswith("_sigma"))
    ]
    warn_of(
        [
            "This posterior does not record its model, so the link is taken on trust"
            + f", and {', '.join(others)} left out by name" * bool(others)
            + ". Give the model too, as in coefficients(model, posterior=posterior)."
        ]
    )
    return table[~table.index.str.replace(r"\[.*", "", regex=True).isin(others)]
