"""Find the faults in a statsmodels fit that leave plausible numbers and no error."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import linalg, optimize

from .outcomes import COUNT_FAMILIES, Fit, Outcomes, family_name, link_of, outcomes
from .warning import warn_of


def fit_problems(fit: Fit) -> Iterator[str]:
    """Describe what is wrong with a statsmodels fit."""
    model = fit.model
    optimiser_report = getattr(fit, "mle_retvals", None) or {}
    converged = getattr(fit, "converged", optimiser_report.get("converged", True))
    if not converged or _ran_away(fit):
        yield (
            "The fit did not converge, so these are not the estimates. Rescale the "
            "predictors, give start_params or raise maxiter."
        )

    yield from _chosen_event(model)
    if family_name(model) == "binomial" and np.any(np.abs(model.endog - 0.5) > 0.5):
        yield "The binomial response is outside 0 to 1. Recode it as 0 and 1."
        return

    # Columns of unit length make the tolerances below independent of the units.
    lengths = np.linalg.norm(model.exog, axis=0)
    design = model.exog / np.where(lengths > 0, lengths, 1)
    if (aliased := _null_space(design)).size:
        yield (
            f"The design is singular: the data cannot tell apart the effects of "
            f"{_terms_in(aliased, model)}. Drop a redundant predictor or an unused "
            "category."
        )
    elif (direction := _separating_direction(fit, design)) is not None:
        yield (
            f"Separation: some outcomes are predicted perfectly, so the estimates for "
            f"{_terms_in(direction, model)} are infinite, and the numbers shown only "
            "mark where the fitting stopped. Use priors or a penalty."
        )


def checked_outcomes(fit: Fit) -> Outcomes:
    """Read a fit's rows, with a warning if its 1s may stand for the wrong event."""
    rows = outcomes(fit)
    warn_of(_chosen_event(fit.model))
    return rows


def _chosen_event(model: Any) -> Iterator[str]:
    names = model.endog_names
    levels = names if isinstance(names, list) else [str(names)]
    matches = [re.fullmatch(r"(.+)\[(.*)\]", str(name)) for name in levels]
    if len(matches) > 1 and matches[0] and all(matches):
        response, first = matches[0].groups()
        if len({match[1] for match in matches if match}) == 1:
            yield (
                f"The response is not numeric, so statsmodels modelled the chance "
                f"that {response} is {first}, its first level. If you meant another "
                "level, the signs are flipped. Recode the event as 1 and the rest as 0."
            )


def _ran_away(fit: Fit) -> bool:
    """Catch an overshoot that stalls the deviance, which IRLS takes for convergence."""
    if type(fit.model) is not sm.GLM or not fit.model.k_constant:
        return False
    with np.errstate(all="ignore"):
        enormous = np.abs(fit.model.exog @ fit.params).max() > 1e3
        return bool(enormous and fit.deviance > 1.001 * fit.null_deviance)


def _null_space(matrix: np.ndarray) -> np.ndarray:
    if len(matrix) == 0:
        return np.eye(matrix.shape[1])
    # The triangular factor has the same null space, and a size that ignores the rows.
    return linalg.null_space(np.linalg.qr(matrix, mode="r"), rcond=1e-11)


def _terms_in(directions: np.ndarray, model: Any) -> str:
    involved = np.abs(directions).max(axis=1) > 1e-6 * np.abs(directions).max()
    return ", ".join(str(model.exog_names[i]) for i in np.flatnonzero(involved))


def _separating_direction(fit: Fit, design: np.ndarray) -> np.ndarray | None:
    """Find a direction in which the coefficients can improve the fit for ever.

    It must leave ordinary rows alone, and push each row that is fitted almost exactly
    at the edge of the response's range towards that edge. Finding one is a linear
    programme, which the first condition nearly always makes unnecessary.
    """
    family, observed = family_name(fit.model), fit.model.endog
    if family != "binomial" and family not in COUNT_FAMILIES:
        return None
    link = link_of(fit.model)
    with np.errstate(all="ignore"):
        if not abs(link.inverse(np.array([-1e9]))[0]) < 1e-6:
            return None  # this link reaches the edge at a finite coefficient
        at_top = (observed == 1) & (family == "binomial") & (link(0.999) > 0)
        close = np.abs(observed - fit.predict()) < 1e-2
    extreme = close & ((observed == 0) | at_top)
    if not extreme.any() or not (free := _null_space(design[~extreme])).size:
        return None
    pushes = np.where(at_top[extreme, None], 1, -1) * design[extreme] @ free
    pushes /= np.abs(pushes).max()
    best = optimize.linprog(
        -pushes.sum(axis=0), A_ub=-pushes, b_ub=np.zeros(len(pushes)), bounds=(-1, 1)
    )
    return (free @ best.x)[:, None] if best.success and -best.fun > 1e-5 else None
