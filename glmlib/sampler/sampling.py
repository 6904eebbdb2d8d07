"""Draw from a posterior quickly and quietly, then check the draws."""

import logging
import os
from typing import Any

import bambi as bmb
import numpy as np
import pymc as pm
import xarray as xr

from ..models.convergence import parameter_names, posterior_problems
from ..models.tables import RECORD, record_of
from ..models.warning import warn_of
from .nuts import can_run_nuts, run_nuts
from .slips import has_text_response, priors_of, refuse_silent_slips

SEED = 1972  # the year of Nelder and Wedderburn's paper
SETTINGS: dict[str, Any] = {
    "draws": 1000,
    "chains": 4,
    "random_seed": SEED,
    "progressbar": False,
}
# What run_nuts takes. Any other argument needs model.fit or pymc.sample.
FAST_ARGUMENTS = {*SETTINGS, "tune", "cores", "target_accept", "nuts"}


def sample(model: bmb.Model | pm.Model, **overrides: Any) -> xr.DataTree:
    """Draw from a model's posterior, and warn if the draws cannot be trusted.

    This gives what Bambi's ``model.fit`` gives, only sooner: four chains of 1,000 draws
    from the nutpie sampler, with a fixed seed and no log lines. The draws still differ
    slightly from one machine to another.

    Parameters
    ----------
    model : bambi.Model or pymc.Model
        For a PyMC model, read ``pymc.sample`` for ``model.fit``.
    **overrides
        Any argument of ``model.fit``, such as ``draws=2000``, ``target_accept=0.95``
        or ``progressbar=True``. Any besides these, ``tune``, ``chains``, ``cores``,
        ``random_seed`` and ``nuts`` hands the fit to ``model.fit``, which is slower.

    Returns
    -------
    xarray.DataTree
        The posterior, ready for ArviZ and for ``model.predict``.

    Warns
    -----
    ModelWarning
        If an R-hat is above 1.01, an effective sample size is below 400, or a draw
        diverged.

    Raises
    ------
    ValueError
        For slips that Bambi accepts in silence: ``sd=`` for ``sigma=`` in a prior, a
        fractional count, a response outside the family's range, an event that never
        occurs in a text response, grades with no stated order, or a predictor with the
        name of one of the family's parameters.
    """
    if isinstance(model, bmb.Model):
        refuse_silent_slips(model)
        _log_chosen_event(model)
        if not model.built:
            model.build()
    elif not isinstance(model, pm.Model):
        raise TypeError(
            f"Expected a Bambi or PyMC model, not a {type(model).__name__}."
        )
    settings = SETTINGS | overrides
    graph = model if isinstance(model, pm.Model) else model.backend.model
    if settings.keys() - FAST_ARGUMENTS or not can_run_nuts(graph):
        posterior = _fit_in_full(model, settings)
    elif isinstance(model, pm.Model):
        posterior = run_nuts(model, [], **settings)
    else:
        posterior = _fit_bambi(model, settings)
    if "posterior" in getattr(posterior, "children", {}):
        names = parameter_names(posterior)
        if isinstance(model, pm.Model):
            free = [variable.name for variable in model.free_RVs]
            names = [name for name in free if name in posterior["posterior"]]
        else:
            posterior.attrs[RECORD] = record_of(model)
        warn_of(posterior_problems(posterior, names))
    return posterior


def _fit_bambi(model: bmb.Model, settings: dict[str, Any]) -> xr.DataTree:
    """Give what ``model.fit`` would, by way of ``run_nuts``."""
    graph = model.backend.model
    # Bambi keeps no value for each observation, and no unscaled group effect.
    unwanted = [name for name in graph.named_vars if name.endswith("_offset")]
    for each in graph.deterministics:
        if each.name in model.family.likelihood.params:
            unwanted.append(each.name)
    nested = not all(_is_simple(prior) for _, prior in priors_of(model))
    posterior = run_nuts(graph, unwanted, maybe_hierarchical=nested, **settings)
    draws = posterior["posterior"].to_dataset()
    for parameter in model.conditional_parameters.values():
        if model.center_predictors and (intercept := parameter.intercept_term):
            # The sampler's intercept is at the predictors' means. Move it to zero.
            at_means = draws[intercept.alias or intercept.name].data
            for term in parameter.common_terms.values():
                means = np.atleast_1d(term.data.mean(axis=0))
                shape = (*at_means.shape[:2], means.size, *at_means.shape[2:])
                slopes = draws[term.alias or term.name].data.reshape(shape)
                at_means -= np.tensordot(means, slopes, axes=(0, 2))
    dims = [name for name in graph.coords if name in draws.dims]
    dims.sort(key=lambda name: name.endswith("__factor_dim"))
    posterior["posterior"] = draws.transpose("chain", "draw", *dims, ...)
    for group in posterior.children.values():
        group.attrs["modeling_interface"] = "bambi"
        group.attrs["modeling_interface_version"] = bmb.__version__
    model.backend.fit = True
    return posterior


def _fit_in_full(model: bmb.Model | pm.Model, settings: dict[str, Any]) -> xr.DataTree:
    """Leave the fit to Bambi or PyMC, which take longer but know every argument."""
    settings = {
        "tune": 1000,
        "cores": os.cpu_count(),
        "quiet": not settings["progressbar"],
        "compute_convergence_checks": False,  # sample does it, in plainer words
    } | settings
    if isinstance(model, pm.Model):
        return pm.sample(model=model, **{"nuts_sampler": "nutpie"} | settings)
    # nutpie splits a dimension's name at its commas, as in bs(x, df=4).
    commas = any("," in name for name in model.backend.model.coords)
    log = logging.getLogger("bambi")
    level = log.level
    log.setLevel(logging.WARNING)  # its one line is left to _log_chosen_event
    try:
        return model.fit(
            **{"inference_method": "pymc" if commas else "nutpie"} | settings
        )
    finally:
        log.setLevel(level)


def _log_chosen_event(model: bmb.Model) -> None:
    response = model.response_term
    event_is_named = "[" in model.formula.main.partition("~")[0]
    if has_text_response(model) and not event_is_named:
        logging.getLogger("bambi").info(
            "Modeling the probability that %s==%s", response.name, response.success
        )


def _is_simple(prior: Any) -> bool:
    """Whether a prior has no priors within it, as a group's or a smooth's has."""
    if isinstance(prior, bmb.Prior):
        return not any(isinstance(each, bmb.Prior) for each in prior.args.values())
    return not isinstance(prior, dict)
