"""Replace the slowest operations in a regression's density by others that equal them.

A matrix product and a split take over half of numba's first compilation. Plain sums and
slices compile sooner, and run as quickly.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import pytensor.tensor as pt
from pytensor.compile import get_mode
from pytensor.graph import node_rewriter, rewrite_graph
from pytensor.graph.rewriting.basic import dfs_rewriter
from pytensor.tensor.basic import Split
from pytensor.tensor.math import Dot

# In PyTensor's order of rewrites: after constants are folded, before loops are fused.
POSITION = 1.4


@node_rewriter([Dot])
def _product_as_sum(_graph: Any, node: Any) -> list[Any] | None:
    matrix, column = node.inputs
    if not isinstance(matrix, pt.TensorConstant) or column.type.shape[1] != 1:
        return None
    # The longer side is laid out in a row, so that the inner loop is the long one.
    if matrix.data.shape[0] > matrix.data.shape[1]:
        total = (np.ascontiguousarray(matrix.data.T) * column).sum(axis=0)
    else:
        total = (np.ascontiguousarray(matrix.data) * column.T).sum(axis=1)
    return [total[:, None]]


@node_rewriter([Split])
def _split_as_slices(_graph: Any, node: Any) -> list[Any] | None:
    whole, sizes = node.inputs
    if not isinstance(sizes, pt.TensorConstant) or node.op.axis != 0:
        return None
    return [whole[a:b] for a, b in pairwise([0, *np.cumsum(sizes.data).tolist()])]


@node_rewriter([pt.betainc])
def _beta_as_power(_graph: Any, node: Any) -> list[Any] | None:
    a, b, x = node.inputs
    if isinstance(b, pt.TensorConstant) and b.data.size == 1 and b.data == 1:
        return [(x**a).astype(node.outputs[0].dtype)]
    return None


def with_simple_zeros(logp: Any) -> Any:
    """Write a negative binomial's chance of zero as a power, before differentiating.

    PyMC's hurdle and truncated models use the incomplete beta function for it, whose
    gradient is a long series.
    """
    return rewrite_graph(logp, include=[], custom_rewrite=dfs_rewriter(_beta_as_power))


QUICK_NUMBA = get_mode("NUMBA").register(
    (dfs_rewriter(_product_as_sum, _split_as_slices), POSITION)
)
