"""Hand a compiled log density to nutpie, which then runs without Python.

nutpie calls C functions. Its own are compiled afresh around each model, which takes
seconds. Those here are the same for every model, so numba compiles them once and
keeps them. They find the model's density by its address.

Every undocumented part of PyMC, PyTensor, numba and nutpie that glmlib uses is here.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
import pymc as pm
import pytensor.tensor as pt
import xarray as xr
from arviz_base import dict_to_dataset
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from nutpie.compile_pymc import CompiledPyMCModel
from pymc.backends.arviz import coords_and_dims_for_inferencedata, patch_nutpie_idata
from pymc.pytensorf import join_nonshared_inputs, rewrite_pregrad
from pymc.util import get_default_varnames
from pytensor.compile import Mode, SharedVariable
from pytensor.graph import graph_inputs, graph_replace, vectorize_graph

from .groups import PLACE, pull_back, to_parameters
from .rewrites import QUICK_NUMBA, with_simple_zeros

type Point = dict[str, np.ndarray]

# A density takes the parameters, and gives its log followed by the log's gradient.
# PyTensor puts each of the two vectors in a tuple.
DENSITY = types.FunctionType(
    types.UniTuple(types.float64[:], 1)(types.UniTuple(types.float64[::1], 1))
)
SIZE, NUMBERS = types.int64, types.CPointer(types.float64)
EVALUATE = types.int64(SIZE, NUMBERS, NUMBERS, NUMBERS, types.CPointer(types.voidptr))
# What nutpie reads from the functions' results.
SUCCESS, DIVERGENCE = 0, 1


def nutpie_model(
    density: Any,
    size: int,
    start: Callable[[int], np.ndarray],
    table: np.ndarray | None = None,
) -> CompiledPyMCModel:
    """Wrap a numba function, giving a model whose one variable is named position.

    ``start`` makes a chain's first position from a seed. With a table from
    ``groups.fit_coordinates``, the positions are in its coordinates.
    """
    compiled = density.get_compile_result(DENSITY.signature)
    address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    addresses = [address] if table is None else [address, table.ctypes.data]
    return CompiledPyMCModel(
        compiled_logp_func=_evaluate if table is None else _compiled_for_groups(),
        compiled_expand_func=_copy,
        initial_point_func=start,
        user_data=np.array(addresses, dtype=np.uintp),
        logp_func=(density, table),  # keeps what is at those addresses alive
        expand_func=None,
        shape_info=(["position"], [slice(size)], [(size,)]),
        n_expanded=size,
        shared_data={},
        shared_var_keys={},
        dims={},
        _n_dim=size,
        _shapes={"position": (size,)},
        _coords={},
    )


def compile_density(model: pm.Model, point: Point) -> Callable:
    """Make a function from all the parameters, in one vector, to logp and gradient."""
    logp = model.logp()
    data = [each for each in graph_inputs([logp]) if isinstance(each, SharedVariable)]
    logp = graph_replace(logp, [(one, pt.constant(one.get_value())) for one in data])
    logp = with_simple_zeros(rewrite_pregrad(logp))
    parts: Any = pt.grad(logp, model.value_vars)
    gradient = pt.concatenate([part.ravel() for part in parts])
    logp = pt.switch(pt.isfinite(logp + gradient.sum()), logp, -np.inf)
    values = pt.concatenate([logp[None], gradient])
    outputs, position = join_nonshared_inputs(point, [values], model.value_vars)
    with model:
        return pm.compile([position], outputs, mode=QUICK_NUMBA).vm.jit_fn


def label_result(
    result: xr.DataTree,
    model: pm.Model,
    point: Point,
    unwanted: list[str],
    positions: np.ndarray,
    seconds: float,
) -> None:
    """Make nutpie's result look as PyMC's would, observed data and all."""
    result["posterior"] = _expand(model, point, unwanted, positions)
    patch_nutpie_idata(result, model, seconds)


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
    expand = pm.compile([chain], outputs, mode=Mode("py", "None"))  # runs in NumPy
    draws = map(np.stack, zip(*map(expand, positions), strict=True))
    coords, dims = coords_and_dims_for_inferencedata(model)
    return dict_to_dataset(
        dict(zip(names, draws, strict=True)), coords=coords, dims=dims
    )


@intrinsic
def _density_at(_typing: Any, address: Any) -> tuple[Any, Callable]:
    """Treat an address as a density, in compiled code."""

    def write(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        function = cgutils.create_struct_proxy(DENSITY)(context, builder)
        function.jit_addr = arguments[0]  # unlike c_addr, this passes exceptions on
        return function._getvalue()

    return DENSITY(address), write


@numba.cfunc(EVALUATE, cache=True)
def _evaluate(size: int, position: Any, gradient: Any, logp: Any, address: Any) -> int:
    density: Any = _density_at(address[0])  # type: ignore[call-arg]  # numba adds one
    try:
        (values,) = density((numba.carray(position, size),))
    except Exception:  # a step too far; numba cannot catch a narrower class
        return DIVERGENCE
    logp[0] = values[0]
    for i in range(size):
        gradient[i] = values[i + 1]
    return SUCCESS if np.isfinite(logp[0]) else DIVERGENCE


def _evaluate_in_groups(
    size: int, position: Any, gradient: Any, logp: Any, address: Any
) -> int:
    density: Any = _density_at(address[0])  # type: ignore[call-arg]  # numba adds one
    table = numba.carray(address[1], (size - PLACE, size), np.float64)
    coordinates, work = numba.carray(position, size), np.empty((6, size))
    parameters, by_parameter = work[4], work[5]
    log_jacobian = to_parameters(table, coordinates, parameters, work)
    try:
        (values,) = density((parameters,))
    except Exception:
        return DIVERGENCE
    logp[0] = values[0] + log_jacobian
    for i in range(size):
        by_parameter[i] = values[i + 1]
    pull_back(table, coordinates, by_parameter, numba.carray(gradient, size), work)
    return SUCCESS if np.isfinite(logp[0]) else DIVERGENCE


@cache
def _compiled_for_groups() -> Any:
    """Compile on first use. numba's cache will not notice an edit to groups.py."""
    return numba.cfunc(EVALUATE, cache=True)(_evaluate_in_groups)


@numba.cfunc(types.int64(SIZE, SIZE, NUMBERS, NUMBERS, types.voidptr), cache=True)
def _copy(size: int, _stored_size: int, position: Any, stored: Any, _data: Any) -> int:
    for i in range(size):
        stored[i] = position[i]
    return SUCCESS
