"""Hand a compiled log density to nutpie, which then runs without Python.

nutpie calls C functions. Its own are compiled afresh around each model, which takes
seconds. The two here are the same for every model, so numba compiles them once and
keeps them. They find the model's density by its address.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from nutpie.compile_pymc import CompiledPyMCModel

# A density takes the parameters, and gives its log followed by the log's gradient.
# PyTensor puts each of the two vectors in a tuple.
DENSITY = types.FunctionType(
    types.UniTuple(types.float64[:], 1)(types.UniTuple(types.float64[::1], 1))
)
SIZE, NUMBERS = types.int64, types.CPointer(types.float64)
# What nutpie reads from the functions' results.
SUCCESS, DIVERGENCE = 0, 1


def nutpie_model(
    density: Any, size: int, start: Callable[[int], np.ndarray]
) -> CompiledPyMCModel:
    """Wrap a numba function, giving a model whose one variable is named position.

    ``start`` makes a chain's first position from a seed.
    """
    compiled = density.get_compile_result(DENSITY.signature)
    address = compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)
    return CompiledPyMCModel(
        compiled_logp_func=_evaluate,
        compiled_expand_func=_copy,
        initial_point_func=start,
        user_data=np.array([address], dtype=np.uintp),
        logp_func=density,  # keeps the code at that address alive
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


@intrinsic
def _density_at(_typing: Any, address: Any) -> tuple[Any, Callable]:
    """Treat an address as a density, in compiled code."""

    def write(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        function = cgutils.create_struct_proxy(DENSITY)(context, builder)
        function.jit_addr = arguments[0]  # unlike c_addr, this passes exceptions on
        return function._getvalue()

    return DENSITY(address), write


@numba.cfunc(
    types.int64(SIZE, NUMBERS, NUMBERS, NUMBERS, types.CPointer(types.voidptr)),
    cache=True,
)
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


@numba.cfunc(types.int64(SIZE, SIZE, NUMBERS, NUMBERS, types.voidptr), cache=True)
def _copy(size: int, _stored_size: int, position: Any, stored: Any, _data: Any) -> int:
    for i in range(size):
        stored[i] = position[i]
    return SUCCESS
