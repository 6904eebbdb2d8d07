"""Run nutpie on a PyMC model, compiling as little as possible.

On small data a fit is nearly all compilation. ``pymc.sample`` compiles the log density,
a function that expands each draw, and a wrapper for each that is never cached. Here
only the log density is compiled.
"""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt
import xarray as xr
from arviz_base import dict_to_dataset
from pymc.backends.arviz import coords_and_dims_for_inferencedata, patch_nutpie_idata
from pymc.pytensorf import join_nonshared_inputs, rewrite_pregrad
from pymc.util import get_default_varnames
from pytensor.compile import SharedVariable
from pytensor.graph import graph_inputs, graph_replace, vectorize_graph
from pytensor.tensor.random.type import RandomType
from threadpoolctl import threadpool_limits

from .native import nutpie_model
from .starts import starts

Point = dict[str, np.ndarray]

# With this many parameters or fewer, it pays to learn their correlations too.
FEW_PARAMETERS = 40


def can_run_nuts(model: pm.Model) -> bool:
    """Whether the parameters are all doubles, and determine every other variable."""
    inputs = graph_inputs(model.unobserved_value_vars)
    random = any(isinstance(each.type, RandomType) for each in inputs)
    return {each.dtype for each in model.value_vars} == {"float64"} and not random


def run_nuts(
    model: pm.Model,
    unwanted: list[str],
    *,
    maybe_hierarchical: bool = True,
    random_seed: Any,
    progressbar: bool,
    nuts: dict[str, Any] | None = None,
    **options: Any,
) -> xr.DataTree:
    """Draw all but the unwanted variables. Arguments are as for ``pymc.sample``."""
    seed = int(np.random.default_rng(random_seed).integers(2**30))
    point = model.initial_point(seed)
    centre = np.concatenate([value.ravel() for value in point.values()], dtype=float)
    density = _compile_density(model, point)
    # A hierarchy makes a funnel, in which a climb would sink and a sampler that learns
    # correlations would diverge.
    simple = centre.size <= FEW_PARAMETERS and not maybe_hierarchical
    target = nutpie_model(density, centre.size, starts(density, centre, climb=simple))
    defaults = {
        "adaptation": "low_rank" if simple else "diag",
        "tune": 500 if simple else 1000,
        "seed": seed,
        "progress_bar": bool(progressbar),
        "save_warmup": False,
    }
    options = defaults | options | (nuts or {})
    if options["adaptation"] == "low_rank":  # learn weak correlations too
        options.setdefault("mass_matrix_eigval_cutoff", 1.2)
    if options["tune"] == 0:  # nutpie crashes on none
        options["tune"] = 1
    if "max_treedepth" in options:
        options["maxdepth"] = options.pop("max_treedepth")
    if not 0 < options.get("target_accept", 0.8) < 1:
        raise ValueError("target_accept must be between 0 and 1.")
    with threadpool_limits(1, "blas"):  # the chains use the cores
        began = time.perf_counter()
        result = nutpie.sample(target, **options)
        seconds = time.perf_counter() - began
    positions = result["posterior"]["position"].to_numpy()
    result["posterior"] = _expand(model, point, unwanted, positions)
    patch_nutpie_idata(result, model, seconds)  # adds the observed data to the result
    return result


def _compile_density(model: pm.Model, point: Point) -> Callable:
    """Make a function from all the parameters, in one vector, to logp and gradient."""
    logp = model.logp()
    data = [each for each in graph_inputs([logp]) if isinstance(each, SharedVariable)]
    logp = graph_replace(logp, [(one, pt.constant(one.get_value())) for one in data])
    logp = rewrite_pregrad(logp)
    parts: Any = pt.grad(logp, model.value_vars)
    gradient = pt.concatenate([part.ravel() for part in parts])
    logp = pt.switch(pt.isfinite(logp + gradient.sum()), logp, -np.inf)
    values = pt.concatenate([logp[None], gradient])
    outputs, position = join_nonshared_inputs(point, [values], model.value_vars)
    with model:
        return pm.compile([position], outputs, mode="NUMBA").vm.jit_fn


def _expand(
    model: pm.Model, point: Point, unwanted: list[str], positions: np.ndarray
) -> xr.Dataset:
    """Turn the sampler's vectors into named variables, each on its own scale."""
    variables = {each.name: each for each in model.unobserved_value_vars}
    names = get_default_varnames(variables, include_transformed=False)
    names = [name for name in names if name not in unwanted]
    outputs, position = join_nonshared_inputs(
        point, [variables[name] for name in names], model.value_vars
    )
    chain = pt.matrix(dtype=position.dtype)
    outputs = [
        each if each.ndim > one.ndim else pt.repeat(each[None], chain.shape[0], axis=0)
        for one, each in zip(
            outputs, vectorize_graph(outputs, {position: chain}), strict=True
        )
    ]  # a constant has to be repeated for each draw
    expand = pm.compile([chain], outputs, mode="FAST_COMPILE")  # runs in NumPy
    draws = map(np.stack, zip(*map(expand, positions), strict=True))
    coords, dims = coords_and_dims_for_inferencedata(model)
    return dict_to_dataset(
        dict(zip(names, draws, strict=True)), coords=coords, dims=dims
    )
