"""Maximise a likelihood that depends on each row through a few linear predictors.

Newton's method works on orthonormal columns, so the predictors' units cannot matter.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import linalg

from .laws import Array

# From the linear predictors, each row's log-likelihood and its derivative along each.
type Kernel = Callable[..., tuple[Array, Sequence[Array]]]

_MOST_STEPS = 300
_CLOSE = 1e-10  # the squared distance from the maximum, in standard errors
_NUDGE = 1e-5  # a step on a link's scale, for differentiating the scores


@dataclass(frozen=True)
class Predictor:
    """A design matrix, and the position of its first coefficient among them all."""

    design: Array
    first: int = 0
    offset: Array = 0.0

    @property
    def columns(self) -> slice:
        return slice(self.first, self.first + self.design.shape[1])


@dataclass(frozen=True)
class Summit:
    """Where a climb ended."""

    position: Array  # in orthonormal coordinates
    height: float
    information: Array
    steps: int
    converged: bool
    onward: Array | None = None  # the direction in which the likelihood rises for ever

    @property
    def is_maximum(self) -> bool:
        return self.converged and self.onward is None


class Likelihood:
    """A log-likelihood, in coordinates that ``basis`` turns back into coefficients.

    ``curvature(j, k, *linear)`` may give each row's information about two linear
    predictors. Otherwise the scores are differentiated. ``unbounded`` says that the
    linear predictors have no units, and that the maximum may be at infinity.
    """

    def __init__(
        self,
        predictors: Sequence[Predictor],
        kernel: Kernel,
        curvature: Callable[..., Array] | None = None,
        unbounded: bool = True,
    ) -> None:
        self.kernel, self.curvature, self.unbounded = kernel, curvature, unbounded
        size = max(each.columns.stop for each in predictors)
        blocks = []
        for each in predictors:
            triangle = np.linalg.qr(each.design, mode="r") / np.sqrt(len(each.design))
            blocks.append(
                np.pad(triangle, [(0, 0), (each.first, size - each.columns.stop)])
            )
        self.triangle = np.linalg.qr(np.vstack(blocks), mode="r")
        self.lengths = np.linalg.norm(self.triangle, axis=0)
        unit = self.triangle / np.where(self.lengths > 0, self.lengths, 1)
        self.aliased = linalg.null_space(unit, rcond=1e-11)
        if not self.aliased.size:
            self.basis = linalg.solve_triangular(self.triangle, np.eye(size))
            self.predictors = [
                Predictor(
                    p.design @ self.basis[p.columns, p.columns], p.first, p.offset
                )
                for p in predictors
            ]

    def linear(self, position: Array) -> list[Array]:
        return [p.design @ position[p.columns] + p.offset for p in self.predictors]

    def nearest(self, *linear: Array) -> Array:
        """Give the position whose linear predictors are nearest to these."""
        rows = len(self.predictors[0].design)
        targets = zip(self.predictors, linear, strict=True)
        return self._gather(
            [(goal - p.offset) * np.full(rows, 1 / rows) for p, goal in targets]
        )

    def row_scores(self, position: Array) -> Array:
        scores = self.kernel(*self.linear(position))[1]
        rows = np.zeros((len(scores[0]), len(position)))
        for p, score in zip(self.predictors, scores, strict=True):
            rows[:, p.columns] += p.design * score[:, None]
        return rows

    def information(
        self, position: Array, scores: Sequence[Array] | None = None
    ) -> Array:
        linear = self.linear(position)
        total = np.zeros((len(position), len(position)))
        for j, one in enumerate(self.predictors):
            if self.curvature is None:
                scores = scores or self.kernel(*linear)[1]
                nudged = self.kernel(*linear[:j], linear[j] + _NUDGE, *linear[j + 1 :])[
                    1
                ]
            for k, other in enumerate(self.predictors[: j + 1]):
                if self.curvature is not None:
                    weights = self.curvature(j, k, *linear)
                elif scores is not None:
                    weights = (scores[k] - nudged[k]) / _NUDGE
                block = (one.design.T * weights) @ other.design
                total[one.columns, other.columns] += block
                if k < j:
                    total[other.columns, one.columns] += block.T
        return total

    @np.errstate(all="ignore")
    def climb(
        self, position: Array, give_up: Callable[[Array], bool] = lambda _: False
    ) -> Summit:
        """Take Newton steps, halving any that does not help."""
        height, scores, gradient = self._survey(position)
        for steps in range(_MOST_STEPS):
            information = self.information(position, scores)
            if not np.isfinite(height + information.sum()) or give_up(position):
                break
            sizes, axes = np.linalg.eigh(information)
            # Taking sizes turns a saddle's downhill directions uphill.
            inverse = axes / np.maximum(np.abs(sizes), 1e-14) @ axes.T
            step = inverse @ gradient
            gap = step @ gradient
            if gap < _CLOSE:
                return self._summit(position, step, height, information, steps)
            if self.curvature is None:  # far out, a two-part likelihood is flat
                step *= min(
                    1, (3 + np.linalg.norm(position) / 4) / np.linalg.norm(step)
                )
            for share in 0.5 ** np.arange(30):
                higher, new_scores, slope = self._survey(position + share * step)
                # Near the top the heights differ by less than their rounding error.
                flatter = gap < 1e-3 and slope @ inverse @ slope < gap
                if higher > height or (flatter and np.isfinite(higher)):
                    break
            else:
                if gap < 1e-5:
                    return self._summit(position, step, height, information, steps)
                break
            position = position + share * step
            height, scores, gradient = higher, new_scores, slope
        return Summit(position, height, information, steps, converged=False)

    def _summit(
        self,
        position: Array,
        step: Array,
        height: float,
        information: Array,
        steps: int,
    ) -> Summit:
        """Tell a peak from a plateau, where steps gain nothing but do not shrink."""
        sizes, axes = np.linalg.eigh(information)
        moves = max(np.abs(p.design @ step[p.columns]).max() for p in self.predictors)
        if moves > 0.01 and self.unbounded:
            return Summit(position, height, information, steps, True, step)
        if sizes[0] < 1e-7 and self.unbounded:
            return Summit(position, height, information, steps, True, axes[:, 0])
        return Summit(position + step, height, information, steps, sizes[0] > 0)

    def _survey(self, position: Array) -> tuple[float, Sequence[Array], Array]:
        rows, scores = self.kernel(*self.linear(position))
        height, gradient = float(np.sum(rows)), self._gather(scores)
        usable = np.isfinite(height + gradient.sum())
        return height if usable else -np.inf, scores, gradient

    def _gather(self, values: Sequence[Array]) -> Array:
        total = np.zeros(len(self.triangle))
        for p, each in zip(self.predictors, values, strict=True):
            total[p.columns] += each @ p.design
        return total
