"""The coordinates for grouped models: exact whatever they fit, and good by default."""

import arviz as az
import bambi as bmb
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize, stats

import glmlib
from glmlib.sampler import groups

pytestmark = pytest.mark.filterwarnings("error::glmlib.ModelWarning")


def crossed_poisson(sizes, rng):
    """A density laid out as Bambi's is: an intercept, then a spread and its offsets."""
    point = {"Intercept": np.zeros(())}
    for term, size in enumerate(sizes):
        point |= {f"{term}_sigma_log__": np.zeros(()), f"{term}_offset": np.zeros(size)}
    spread_of = groups.find_spreads(point, [f"{t}_offset" for t in range(len(sizes))])
    is_offset = spread_of != groups.NO_SPREAD
    X = np.zeros((40, len(spread_of)))
    X[:, 0] = 1
    for spread in np.unique(spread_of[is_offset]):
        X[np.arange(40), rng.choice(np.flatnonzero(spread_of == spread), 40)] = 1
    y = rng.poisson(3, 40)

    def density(x):
        scale = np.where(is_offset, np.exp(x[spread_of]), 1)
        eta = X @ (x * scale)
        gradient = (y - np.exp(eta)) @ X * scale
        np.add.at(gradient, spread_of[is_offset], (gradient * x)[is_offset])
        return (np.append(y @ eta - np.exp(eta).sum() - x @ x / 2, gradient - x),)

    return density, spread_of


@settings(derandomize=True, deadline=None, max_examples=25)
@given(st.lists(st.integers(1, 6), min_size=1, max_size=3), st.integers(0, 1000))
def test_the_jacobian_and_gradient_are_those_of_finite_differences(sizes, seed):
    rng = np.random.default_rng(seed)
    density, spread_of = crossed_poisson(sizes, rng)
    size = len(spread_of)
    table = groups.fit_coordinates(density, spread_of, rng.normal(0, 0.3, (20, size)))
    parameters, work = np.empty(size), np.empty((4, size))

    def height(at):
        log_jacobian = groups.to_parameters(table, at, parameters, work)
        return density(parameters)[0][0] + log_jacobian

    at, gradient = rng.normal(0, 0.5, size), np.empty(size)
    expected = optimize.approx_fprime(at, height)
    jacobian = optimize.approx_fprime(at, lambda x: groups.as_parameters(table, x))
    log_jacobian = groups.to_parameters(table, at, parameters, work)
    groups.pull_back(table, at, density(parameters)[0][1:], gradient, work)
    assert log_jacobian == pytest.approx(np.linalg.slogdet(jacobian)[1], abs=1e-4)
    np.testing.assert_allclose(gradient, expected, atol=1e-3, rtol=1e-4)


def test_the_spread_of_five_groups_has_the_posterior_that_quadrature_gives():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"g": np.repeat(list("abcde"), 30)})
    data["y"] = np.repeat(rng.normal(0, 1, 5), 30) + rng.normal(size=150)
    priors = {
        "Intercept": bmb.Prior("Normal", mu=0, sigma=5),
        "1|g": bmb.Prior("Normal", mu=0, sigma=bmb.Prior("HalfNormal", sigma=3)),
        "sigma": 1,
    }
    posterior = glmlib.sample(bmb.Model("y ~ 1 + (1|g)", data, priors=priors))
    grid, means = np.linspace(0.005, 15, 1500), data.groupby("g").y.mean()
    weights = stats.halfnorm.pdf(grid, scale=3) * [
        stats.multivariate_normal(cov=25 + (tau**2 + 1 / 30) * np.eye(5)).pdf(means)
        for tau in grid
    ]
    draws = np.sort(posterior["posterior"]["1|g_sigma"].to_numpy().ravel())
    chances = np.interp(draws, grid, np.cumsum(weights) / weights.sum())
    assert stats.kstest(chances, "uniform").statistic < 0.04


@pytest.mark.parametrize(("level", "spread"), [(1, 0.5), (1, 0), (11, 0.5)])
def test_counts_in_five_groups_converge_by_default(level, spread):
    rng = np.random.default_rng(1)
    data = pd.DataFrame({"g": np.repeat(list("abcde"), 40)})
    data["x"] = rng.normal(50_000, 10_000, 200)
    effects = np.repeat(rng.normal(0, spread, 5), 40)
    data["y"] = rng.poisson(np.exp(level + effects + (data.x - 50_000) / 40_000))
    posterior = glmlib.sample(bmb.Model("y ~ x + (1|g)", data, family="poisson"))
    assert min(each.min() for each in az.ess(posterior).data_vars.values()) > 1500
    slope = posterior["posterior"]["x"]
    assert abs(slope.mean() - 1 / 40_000) < 3 * slope.std()
