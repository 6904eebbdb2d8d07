"""Choose where a sampler's chains begin.

A chain that starts far from the posterior, as when prices are in dollars and the
intercept starts at zero, can be stranded there or crash the sampler.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import optimize

# The most by which a start's log density may fall short of the centre's.
FURTHEST_FALL = 100
# Tuning makes a shorter climb by itself, and with few rows a peak can be a mere spike.
LONG_CLIMB = 1000


type Start = Callable[[int], np.ndarray]


def starts(density: Callable, centre: np.ndarray, climbers: np.ndarray) -> Start:
    """Make a function from a seed to a random start near the centre.

    The parameters at the places in ``climbers`` first move to their peak, if that is
    far above the centre.
    ``density`` is as ``native.DENSITY`` describes.
    """
    depth = partial(_depth, density)
    if len(climbers) and np.isfinite(depth(centre)[0]):
        centre = _climb(depth, centre, climbers)
    deepest = depth(centre)[0] + FURTHEST_FALL

    def start(seed: int) -> np.ndarray:
        jitter = np.random.default_rng(seed).uniform(-1, 1, centre.size)  # as in PyMC
        while depth(centre + jitter)[0] > deepest:
            jitter /= 2
        return centre + jitter

    if not any(depth(start(seed))[0] < np.inf for seed in range(500)):
        raise ValueError(
            "The model gives the data no probability at any starting point. Look for "
            "an impossible response, an infinite predictor or a negative scale."
        )
    return start


def _depth(density: Callable, position: np.ndarray) -> tuple[float, np.ndarray]:
    """Give minus the log density, and its gradient."""
    try:
        (values,) = density(position)
    except (ArithmeticError, np.linalg.LinAlgError):  # a step too far
        return np.inf, np.zeros_like(position)
    return -values[0], -values[1:]


def _climb(
    whole_depth: Callable, centre: np.ndarray, climbers: np.ndarray
) -> np.ndarray:
    """Climb by Newton's method, which the predictors' units do not upset."""

    def moved(values: np.ndarray) -> np.ndarray:
        position = centre.copy()
        position[climbers] = values
        return position

    def depth(values: np.ndarray) -> tuple[float, np.ndarray]:
        value, gradient = whole_depth(moved(values))
        return value, gradient[climbers]

    def curvature(position: np.ndarray) -> np.ndarray:
        matrix = optimize.approx_fprime(position, lambda x: depth(x)[1], 1e-10)
        return np.nan_to_num(np.atleast_2d(matrix), posinf=0, neginf=0)

    with np.errstate(all="ignore"):
        best = optimize.minimize(
            depth,
            centre[climbers],
            method="trust-exact",
            jac=True,
            hess=curvature,
            options={"maxiter": 100, "gtol": 0.01, "max_trust_radius": np.inf},
        )
    return moved(best.x) if whole_depth(centre)[0] - best.fun > LONG_CLIMB else centre
