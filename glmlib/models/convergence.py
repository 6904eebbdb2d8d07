"""Check whether a sampler's draws can be trusted."""

from collections.abc import Iterator
from typing import Any

import numpy as np

LARGEST_R_HAT = 1.01
SMALLEST_EFFECTIVE_SIZE = 400


def parameter_names(posterior: Any) -> list[str]:
    """Name a posterior's variables, less those with a value for each observation."""
    variables = posterior["posterior"].data_vars
    return [name for name in variables if "__obs__" not in variables[name].dims]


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
