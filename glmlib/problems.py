"""Find the faults in a fit that leave plausible numbers and no error."""

import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import linalg, optimize

from .outcomes import COUNT_FAMILIES, Fit, Outcomes, family_name, link_of, outcomes

LARGEST_R_HAT = 1.01
SMALLEST_EFFECTIVE_SIZE = 400


class ModelWarning(UserWarning):
    """A fit has a fault that makes its numbers unsafe to report."""


def warn_of(problems: Iterable[str]) -> None:
    """Issue a warning for each problem, pointing at the caller's own line."""
    for problem in problems:
        warnings.warn(
            problem, ModelWarning, skip_file_prefixes=(str(Path(__file__).parent),)
        )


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


def posterior_problems(posterior: Any, names: list[str]) -> Iterator[str]:
    """Describe what is wrong with the draws of the named variables."""
    import arviz_stats  # slow to import, and only Bayesian fits need it

    draws = posterior["posterior"].to_dataset()[names]
    draws = draws[[name for name in names if np.ptp(draws[name].values) > 0] or names]
    if draws.sizes["chain"] > 1:
        with np.errstate(divide="ignore", invalid="ignore"):  # an entry may be fixed
            r_hats = arviz_stats.rhat(draws).max().to_pandas()
        if not r_hats.max() <= LARGEST_R_HAT:
            yield (
                f"The chains disagree: R-hat is {r_hats.max():.3f} for "
                f"{r_hats.fillna(np.inf).idxmax()}, and should be at most "
                f"{LARGEST_R_HAT}. Rescale the predictors, tighten the priors or "
                "raise tune."
            )
    bulk = arviz_stats.ess(draws, method="bulk").min().to_pandas()
    tail = arviz_stats.ess(draws, method="tail", prob=(0.05, 0.95)).min().to_pandas()
    sizes = np.minimum(bulk, tail).fillna(0)
    if sizes.min() < SMALLEST_EFFECTIVE_SIZE:
        yield (
            f"Too few effective draws: {sizes.min():.0f} for {sizes.idxmin()}, where "
            f"at least {SMALLEST_EFFECTIVE_SIZE} are needed. Rescale the predictors "
            "or raise draws."
        )
    statistics = posterior.children.get("sample_stats", {})
    if "diverging" in statistics and (count := int(statistics["diverging"].sum())):
        yield (
            f"{count} of the draws diverged, so part of the posterior may have been "
            "missed. Try target_accept=0.95, tighter priors or another link."
        )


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
