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
    """Put into plain words what ArviZ finds wrong with the named variables' draws."""
    import arviz_stats  # slow to import, and only Bayesian fits need it
    import xarray as xr

    draws = posterior["posterior"].to_dataset()[names].astype(float)
    if broken := [name for name in names if not np.isfinite(draws[name]).all()]:
        yield (
            f"Some draws of {', '.join(broken)} are not numbers. Check how it is "
            "computed."
        )
        # ArviZ would pass such a variable, whatever its other draws did.
        draws = draws.where(np.isfinite(draws))
        draws = draws.fillna(draws.median(["chain", "draw"])).fillna(0)
    groups = {"posterior": draws}
    if "diverging" in (statistics := posterior.children.get("sample_stats", {})):
        groups["sample_stats"] = statistics.to_dataset()[["diverging"]]
    with np.errstate(divide="ignore", invalid="ignore"):  # an entry may be fixed
        _, found = arviz_stats.diagnose(
            xr.DataTree.from_dict(groups),
            rhat_max=LARGEST_R_HAT,
            ess_min_ratio=SMALLEST_EFFECTIVE_SIZE
            / (draws.sizes["chain"] * draws.sizes["draw"]),
            show_diagnostics=False,
            return_diagnostics=True,
        )
    if found["rhat"]["bad_params"]:
        r_hats = found["rhat"]["rhat_values"].max().to_pandas()
        yield (
            f"The chains disagree: R-hat is {r_hats.max():.3f} for {r_hats.idxmax()}, "
            f"and should be at most {LARGEST_R_HAT}. Rescale the predictors, tighten "
            "the priors or raise tune."
        )
    if found["ess"]["bad_params"]:
        sizes = found["ess"]["ess_values"].min().to_pandas()
        yield (
            f"Too few effective draws: {sizes.min():.0f} for {sizes.idxmin()}, where "
            f"at least {SMALLEST_EFFECTIVE_SIZE} are needed. Rescale the predictors "
            "or raise draws."
        )
    if count := found.get("divergent", {}).get("n_divergent"):
        yield (
            f"{count} of the draws diverged, so part of the posterior may have been "
            "missed. Try target_accept=0.95, tighter priors or another link."
        )
