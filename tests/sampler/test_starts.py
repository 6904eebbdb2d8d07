"""Where chains begin, tried on predictors of sizes from 0.001 to 100,000."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glmlib.sampler.starts import FURTHEST_FALL, LONG_CLIMB, starts


def poisson_density(X, y):
    def density(beta):
        with np.errstate(all="ignore"):
            eta = X @ beta
            values = np.append(y @ eta - np.exp(eta).sum(), (y - np.exp(eta)) @ X)
        if not np.isfinite(values).all():
            values[0] = -np.inf
        return (values,)

    return density


@settings(derandomize=True, deadline=None, max_examples=100)
@given(
    powers=st.lists(st.integers(-3, 5), max_size=5),
    intercept=st.integers(-1, 14),
    seed=st.integers(0, 1000),
)
def test_a_start_is_never_far_below_the_truth(powers, intercept, seed):
    rng = np.random.default_rng(seed)
    units = 10.0 ** np.array([0, *powers])
    X = np.column_stack([np.ones(100), rng.normal(size=(100, len(powers)))]) * units
    truth = np.append(intercept, rng.normal(0, 0.5, len(powers))) / units
    density = poisson_density(X, rng.poisson(np.exp(X @ truth)))
    start = starts(density, np.zeros(len(units)), np.arange(len(units)))(seed)
    assert density(start)[0][0] >= density(truth)[0][0] - LONG_CLIMB - FURTHEST_FALL


@pytest.mark.parametrize("climbers", [[], [0]])
def test_starts_differ_and_stay_by_a_centre_that_is_good_enough(climbers):
    density = poisson_density(np.ones((3, 1)), np.array([20, 25, 30]))
    start = starts(density, np.zeros(1), np.array(climbers))
    drawn = {start(seed)[0] for seed in range(20)}
    assert len(drawn) == 20
    assert max(map(abs, drawn)) <= 1
