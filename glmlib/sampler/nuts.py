"""Run nutpie on a PyMC model, compiling as little as possible.

On small data a fit is nearly all compilation. ``pymc.sample`` compiles the log density,
a function that expands each draw, and a wrapper for each that is never cached. Here
only the log density is compiled.
"""

import time
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import xarray as xr
from pytensor.graph import graph_inputs
from pytensor.tensor.random.type import RandomType
from threadpoolctl import threadpool_limits

from .native import compile_density, label_result, nutpie_model
from .starts import starts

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
    density = compile_density(model, point)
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
    label_result(result, model, point, unwanted, seconds)
    return result
