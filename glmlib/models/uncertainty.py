"""Carry the parameters' uncertainty to anything that is computed from them.

A quantity is computed under several variants of the parameters, along its first axis.
For a posterior they are the draws. For a fit they are the estimate and a small step to
either side of it along each axis of its covariance, which gives the delta method.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import special

from .laws import Array
from .links import IDENTITY, Link

_STEP = 0.004  # standard errors, so that the predictors' units cancel


class Estimates(NamedTuple):
    estimate: Array
    std_error: Array
    lower: Array
    upper: Array


@dataclass(frozen=True)
class Draws:
    """Medians, standard deviations and equal-tailed credible intervals."""

    count: int
    interval = "credible"

    def summarise(
        self, values: Array, level: float, scale: Link = IDENTITY
    ) -> Estimates:
        shares = [0.5, (1 - level) / 2, (1 + level) / 2]
        median, lower, upper = np.quantile(values, shares, axis=0)
        return Estimates(median, np.std(values, axis=0, ddof=1), lower, upper)


class DeltaMethod:
    """Estimates, standard errors and confidence intervals."""

    interval = "confidence"

    def __init__(self, estimates: Array, covariance: Array, df: float = np.inf) -> None:
        if not np.isfinite(estimates.sum() + covariance.sum()):
            raise ValueError(
                "Some estimates or standard errors of this fit are not finite. "
                "glmlib.fit(model) finds them, or says why there are none."
            )
        errors = np.sqrt(np.abs(np.diag(covariance)))
        units = np.where(errors > 0, errors, 1)
        # Not Cholesky, since a clustered covariance can be singular.
        sizes, axes = np.linalg.eigh(covariance / np.outer(units, units))
        steps = _STEP * (axes * np.sqrt(np.maximum(sizes, 0))).T * errors
        self.variants = np.vstack([estimates, estimates + steps, estimates - steps])
        self.count, self.df = len(self.variants), df

    def summarise(
        self, values: Array, level: float, scale: Link = IDENTITY
    ) -> Estimates:
        """The interval is symmetric on ``scale``, which keeps it within its range."""
        above, below = np.split(values[1:], 2)
        error = np.linalg.norm(above - below, axis=0) / (2 * _STEP)
        scaled = np.linalg.norm(scale.apply(above) - scale.apply(below), axis=0)
        margin = special.stdtrit(self.df, (1 + level) / 2) * scaled / (2 * _STEP)
        centre = scale.apply(values[0])
        with np.errstate(over="ignore"):
            lower, upper = scale.invert(centre - margin), scale.invert(centre + margin)
        return Estimates(values[0], error, lower, upper)


type Uncertainty = Draws | DeltaMethod


def require_level(level: float) -> None:
    """Refuse a level given as a percentage, or otherwise out of range."""
    if not 0 < level < 1:
        raise ValueError(f"level must be between 0 and 1, such as 0.95, not {level}.")
