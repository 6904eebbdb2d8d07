"""Pin the calls that Chapter 10 teaches to values that are computed by hand."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import special, stats

import glmlib
from tests.library_faults import until_mended

ISLAND_FORMULA = "species ~ np.log(area) + np.log(adjacent_area)"
LOG = sm.families.links.Log


def leverages(design, weights):
    orthonormal, _ = np.linalg.qr(np.sqrt(weights)[:, None] * design)
    return (orthonormal**2).sum(axis=1)


def beetle_fit(link):
    beetles = glmlib.load("beetles")
    formula = "killed + I(exposed - killed) ~ log_dose"
    fit = smf.glm(formula, beetles, family=sm.families.Binomial(link)).fit(tol=1e-12)
    return fit, beetles["killed"].to_numpy(), beetles["exposed"].to_numpy()


@pytest.mark.parametrize(
    ("family", "weight", "canonical"),
    [
        (sm.families.Poisson(), lambda mu: mu, True),
        (
            sm.families.NegativeBinomial(alpha=0.4),
            lambda mu: mu / (1 + 0.4 * mu),
            False,
        ),
        (sm.families.Gamma(LOG()), np.ones_like, False),
    ],
    ids=["poisson", "negative binomial", "gamma"],
)
def test_influence_needs_the_expected_information(family, weight, canonical):
    fit = smf.glm(ISLAND_FORMULA, glmlib.load("galapagos"), family=family).fit(
        tol=1e-12
    )
    by_hand = leverages(fit.model.exog, weight(fit.mu))
    cook = fit.resid_pearson**2 * by_hand / (3 * fit.scale * (1 - by_hand) ** 2)

    influence = fit.get_influence(observed=False)
    assert_allclose(influence.hat_matrix_diag, by_hand, rtol=1e-6)
    assert_allclose(influence.cooks_distance[0], cook, rtol=1e-6)
    default = fit.get_influence().hat_matrix_diag
    with until_mended("Chapter 10"):
        assert np.allclose(default, by_hand, rtol=0.05) == canonical


def test_probit_leverage_counts_the_trials():
    fit, _, trials = beetle_fit(sm.families.links.Probit())
    slope = stats.norm.pdf(stats.norm.ppf(fit.mu))
    by_hand = leverages(fit.model.exog, trials * slope**2 / (fit.mu * (1 - fit.mu)))
    assert_allclose(
        fit.get_influence(observed=False).hat_matrix_diag, by_hand, rtol=1e-6
    )
    with until_mended("Chapter 10"):
        assert not np.allclose(fit.get_influence().hat_matrix_diag, by_hand, rtol=0.01)


def test_two_column_binomial_residuals():
    fit, killed, trials = beetle_fit(sm.families.links.Logit())
    miss, variance = killed / trials - fit.mu, fit.mu * (1 - fit.mu)
    saturated = stats.binom.logpmf(killed, trials, killed / trials)
    deviances = 2 * (saturated - stats.binom.logpmf(killed, trials, fit.mu))

    assert_allclose(fit.resid_pearson, miss / np.sqrt(variance / trials))
    assert_allclose(fit.resid_deviance, np.sign(miss) * np.sqrt(deviances))
    with until_mended("Chapter 10"):
        assert_allclose(fit.resid_response / trials, miss)
        assert_allclose(fit.resid_working / trials**2, miss / variance)


def test_binary_deviance_depends_only_on_the_fitted_probabilities():
    wells = glmlib.load("wells")
    fit = smf.glm("switched ~ arsenic", wells, family=sm.families.Binomial()).fit()
    entropy = special.entr(fit.mu) + special.entr(1 - fit.mu)
    assert fit.deviance == pytest.approx(2 * entropy.sum())
