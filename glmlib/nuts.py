"""Run nutpie on a PyMC model, compiling as little as possible.

On small data a fit is nearly all compilation. ``pymc.sample`` compiles the log density,
a function that expands each draw, and a wrapper for each that is never cached. Here
only the log density is compiled, and nutpie calls it through Python.
"""

import math
import os
import time
import timeit
from collections.abc import Callable
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor.tensor as pt
import xarray as xr
from arviz_base import dict_to_dataset
from nutpie.compiled_pyfunc import from_pyfunc
from pymc.backends.arviz import coords_and_dims_for_inferencedata, patch_nutpie_idata
from pymc.pytensorf import join_nonshared_inputs, rewrite_pregrad
from pymc.util import get_default_varnames
from pytensor.compile import SharedVariable
from pytensor.graph import graph_inputs, graph_replace, vectorize_graph
from pytensor.tensor.random.type import RandomType
from threadpoolctl import threadpool_limits

Point = dict[str, np.ndarray]

# Chains whose density takes fewer seconds than this would only queue for Python's lock.
WORTH_A_THREAD = 20e-6
# With this many parameters or fewer, it pays to learn their correlations too.
FEW_PARAMETERS = 40


def can_run_nuts(model: pm.Model) -> bool:
    """Whether the parameters are continuous, and determine every other variable."""
    inputs = graph_inputs(model.unobserved_value_vars)
    random = any(isinstance(each.type, RandomType) for each in inputs)
    return bool(model.free_RVs) and not model.discrete_value_vars and not random


def is_mostly_calls(model: pm.Model) -> bool:
    """Whether calling through Python would cost more than the compiling that it saves.

    Many parameters mean long paths, and few rows make each step along them cheap.
    """
    observed = [model.rvs_to_values[each] for each in model.observed_RVs]
    return _known_size(model.value_vars) > 100 and _known_size(observed) < 1000


def run_nuts(
    model: pm.Model,
    unwanted: list[str],
    *,
    maybe_hierarchical: bool = True,
    tune: int | None,
    random_seed: Any,
    progressbar: bool,
    cores: int | None = None,
    nuts: dict[str, Any] | None = None,
    **options: Any,
) -> xr.DataTree:
    """Draw all but the unwanted variables. Arguments are as for ``pymc.sample``."""
    seed = int(np.random.default_rng(random_seed).integers(2**30))
    point = model.initial_point(seed)
    centre = np.concatenate([value.ravel() for value in point.values()], dtype=float)
    density = _compile_density(model, point)
    target = from_pyfunc(
        ndim=centre.size,
        make_logp_fn=lambda: density,
        make_expand_fn=lambda *_: lambda position: {"position": position},
        expanded_dtypes=[centre.dtype],
        expanded_shapes=[centre.shape],
        expanded_names=["position"],
        make_initial_point_fn=lambda seed: _start_near(centre, density, seed),
    )
    # Learning correlations gives more effective draws, but diverges in funnels.
    low_rank = centre.size <= FEW_PARAMETERS and not maybe_hierarchical
    defaults = {
        "adaptation": "low_rank" if low_rank else "diag",
        "tune": 1 if tune == 0 else tune,  # nutpie crashes on none
        "seed": seed,
        "progress_bar": bool(progressbar),
        "save_warmup": False,
    }
    options = defaults | options | (nuts or {})
    if "max_treedepth" in options:
        options["maxdepth"] = options.pop("max_treedepth")
    if not 0 < options.get("target_accept", 0.8) < 1:
        raise ValueError("target_accept must be between 0 and 1.")
    with threadpool_limits(1, "blas"):  # the chains use the cores
        if cores is None:
            seconds = min(timeit.repeat(lambda: density(centre), number=1))
            cores = os.cpu_count() if seconds > WORTH_A_THREAD else 1
        began = time.perf_counter()
        result = nutpie.sample(target, cores=cores, **options)
        seconds = time.perf_counter() - began
    positions = result["posterior"]["position"].to_numpy()
    result["posterior"] = _expand(model, point, unwanted, positions)
    patch_nutpie_idata(result, model, seconds)  # adds the observed data to the result
    return result


def _known_size(variables: list[Any]) -> int:
    """Count entries without compiling anything. An unknown length counts as 1."""
    return sum(math.prod(n or 1 for n in each.type.shape) for each in variables)


def _compile_density(model: pm.Model, point: Point) -> Callable:
    """Make a function from all the parameters, in one vector, to logp and gradient."""
    logp = model.logp()
    data = [each for each in graph_inputs([logp]) if isinstance(each, SharedVariable)]
    logp = graph_replace(logp, [(one, pt.constant(one.get_value())) for one in data])
    logp = rewrite_pregrad(logp)
    parts: Any = pt.grad(logp, model.value_vars)
    gradient = pt.concatenate([part.ravel() for part in parts])
    logp = pt.switch(pt.isfinite(logp + gradient.sum()), logp, -np.inf)
    outputs, position = join_nonshared_inputs(point, [logp, gradient], model.value_vars)
    with model:
        compiled = pm.compile([position], outputs, mode="NUMBA").vm.jit_fn
    compiled.targetoptions["nogil"] = True  # numba's option that lets threads overlap

    def density(position: np.ndarray) -> tuple[float, np.ndarray]:
        try:
            logp, gradient = compiled(position)
        except (ArithmeticError, np.linalg.LinAlgError):  # a step too far
            return -np.inf, np.zeros_like(position)
        return float(logp), gradient

    return density


def _start_near(centre: np.ndarray, density: Callable, seed: int) -> np.ndarray:
    """Start a chain at random, but nowhere absurdly less probable than the centre.

    PyMC moves each parameter by up to 1. In the coefficient of an income in dollars,
    that strands a chain where the density overflows.
    """
    jitter = np.random.default_rng(seed).uniform(-1, 1, centre.size)
    lowest = density(centre)[0] - 100
    while density(centre + jitter)[0] < lowest:
        jitter /= 2
    return centre + jitter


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
