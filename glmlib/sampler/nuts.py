"""Run nutpie on a PyMC model, compiling as little as possible.

On small data a fit is nearly all compilation. ``pymc.sample`` compiles the log density,
a function that expands each draw, and a wrapper for each that is never cached. Here
only the log density is compiled.
"""

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import nutpie
import pymc as pm
import pytensor
import xarray as xr
from pytensor.graph import graph_inputs
from pytensor.tensor.random.type import RandomType
from threadpoolctl import threadpool_limits

from . import groups
from .native import compile_density, label_result, nutpie_model
from .starts import Start, starts

# With this many parameters or fewer, it pays to learn their correlations too.
FEW_PARAMETERS = 40
SIMPLE = {"adaptation": "low_rank", "tune": 500}
ANY_MODEL = {"adaptation": "diag", "tune": 1000}
# A pilot run finds where to fit the coordinates of groups.py, which need little tuning.
PILOT = {"adaptation": "diag", "tune": 60, "draws": 40, "chains": 2, "maxdepth": 5}
MOST_PILOTS = 4
GROUPS = {"adaptation": "diag", "tune": 200}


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
    options |= nuts or {}
    if not 0 < options.get("target_accept", 0.8) < 1:
        raise ValueError("target_accept must be between 0 and 1.")
    seed = int(np.random.default_rng(random_seed).integers(2**30))
    with _no_garbage_collection():
        with pytensor.config.change_flags(cxx=""):  # or it compiles C that is not used
            point = model.initial_point(seed)
        centre = np.concatenate([each.ravel() for each in point.values()], dtype=float)
        density = compile_density(model, point)
        # A hierarchy makes a funnel, in which a climb would sink and a sampler that
        # learns correlations would diverge. With its groups held level, it can climb.
        simple = centre.size <= FEW_PARAMETERS and not maybe_hierarchical
        climbers = np.arange(centre.size if simple else 0)
        if (spread_of := groups.find_spreads(point, unwanted)) is not None:
            climbers = groups.shared_by_groups(spread_of)[:FEW_PARAMETERS]
        start = starts(density, centre, climbers)
    settings, table = SIMPLE if simple else ANY_MODEL, None
    began = time.perf_counter()
    if spread_of is not None and _coordinates_would_pay(model, centre.size):
        table, start = _pilot_runs(density, spread_of, start, seed)
        if table is not None:  # few groups leave a spread with long tails
            settings = GROUPS | {"target_accept": 0.95 if centre.size < 20 else 0.9}
    settings = settings | {"seed": seed, "progress_bar": bool(progressbar)} | options
    result = _run(nutpie_model(density, centre.size, start, table), settings)
    positions = _parameters(result, table)
    seconds = time.perf_counter() - began
    label_result(result, model, point, unwanted, positions, seconds)
    return result


def _coordinates_would_pay(model: pm.Model, size: int) -> bool:
    """They cost size² at each step, where the density's cost goes by the rows."""
    observed = [model.rvs_to_values[each] for each in model.observed_RVs]
    rows = sum(each.type.shape[0] or 0 for each in observed if each.ndim)
    return size**2 <= 200 * (rows + 100)


def _pilot_runs(
    density: Callable, spread_of: np.ndarray, first_start: Start, seed: int
) -> tuple[np.ndarray | None, Start]:
    """Fit coordinates to short runs, each in the last one's, until one has settled."""
    size, table, start = len(spread_of), None, first_start
    for attempt in range(MOST_PILOTS):
        target = nutpie_model(density, size, start, table)
        run = _run(target, PILOT | {"seed": seed + attempt})
        heights = run["sample_stats"]["logp"].to_numpy()
        # A normal's log density has a standard deviation of the root of half its size.
        settled = heights.std() < 2 + 1.5 * np.sqrt(size)
        chains = slice(None) if settled else [heights.mean(axis=1).argmax()]
        pilot = _parameters(run, table)[chains].reshape(-1, size)
        with np.errstate(all="ignore"), threadpool_limits(1, "blas"):
            table = groups.fit_coordinates(density, spread_of, pilot)
        start = partial(groups.start_among, table, pilot)
        if settled and table is not None:
            return table, start
    return None, first_start


def _run(target: Any, settings: dict[str, Any]) -> xr.DataTree:
    settings = {"save_warmup": False, "progress_bar": False} | settings
    if settings["adaptation"] == "low_rank":  # learn weak correlations too
        settings.setdefault("mass_matrix_eigval_cutoff", 1.2)
    settings["tune"] = settings["tune"] or 1  # nutpie crashes on none
    if "max_treedepth" in settings:
        settings["maxdepth"] = settings.pop("max_treedepth")
    with threadpool_limits(1, "blas"):  # the chains use the cores
        return nutpie.sample(target, **settings)


def _parameters(result: xr.DataTree, table: np.ndarray | None) -> np.ndarray:
    positions = result["posterior"]["position"].to_numpy()
    return positions if table is None else groups.as_parameters(table, positions)


@contextmanager
def _no_garbage_collection() -> Iterator[None]:
    """Compiling makes many objects, and searching them takes an eighth of its time."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()
