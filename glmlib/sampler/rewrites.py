"""Spare numba the two operations of a regression that it is slowest to compile.

A matrix product and a split take over half of a first compilation. Plain sums and
slices give the same numbers, and run as quickly.
"""

from itertools import pairwise
from typing import Any

import numpy as np
import pytensor.tensor as pt
from pytensor.compile import get_mode
from pytensor.graph import node_rewriter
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


QUICK_NUMBA = get_mode("NUMBA").register(
    (dfs_rewriter(_product_as_sum, _split_as_slices), POSITION)
)
