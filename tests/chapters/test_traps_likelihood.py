"""The statsmodels traps that chapter 9 teaches, each held to an independent value."""

import warnings
from contextlib import nullcontext

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.genmod import families
from statsmodels.tools.sm_exceptions import ValueWarning

import glmlib
from tests.library_faults import until_mended
from tests.models.reference_fits import reference

R = reference("challenger_logit")
R_ERRORS = np.array(list(R["standard_errors"].values()))
COUNTS = "damaged + I(rings - damaged) ~ temperature"
SHARES = "I(damaged / rings) ~ temperature"
RINGS = np.full(23, 6)


def ring_model(formula=COUNTS, link=None, **options):
    family = families.Binomial(link)
    return smf.glm(formula, glmlib.load("challenger"), family=family, **options)


def test_two_columns_give_the_binomial_aic():
    fit = ring_model().fit()
    damaged = glmlib.load("challenger")["damaged"]
    by_hand = 4 - 2 * stats.binom.logpmf(damaged, 6, fit.mu).sum()
    assert fit.aic == pytest.approx(by_hand)
    assert fit.aic == pytest.approx(R["aic"])


@pytest.mark.parametrize("argument", ["var_weights", "freq_weights"])
def test_weighted_proportions_give_the_right_errors_and_the_wrong_aic(argument):
    fit = ring_model(SHARES, **{argument: RINGS}).fit()
    np.testing.assert_allclose(fit.bse, R_ERRORS, rtol=1e-5)
    assert fit.deviance == pytest.approx(R["deviance"])
    with until_mended("Chapter 9"):
        assert fit.aic > R["aic"] + 10


def test_only_variance_weights_give_the_dispersion_of_proportions():
    right = ring_model(SHARES, var_weights=RINGS).fit()
    wrong = ring_model(SHARES, freq_weights=RINGS).fit()
    assert (right.df_resid, wrong.df_resid) == (R["df_residual"], 138 - 2)
    assert right.pearson_chi2 / 21 == pytest.approx(R["pearson_dispersion"])
    assert wrong.pearson_chi2 == pytest.approx(right.pearson_chi2)


def test_frequency_weights_stand_for_repeated_rows():
    deaths = glmlib.load("horse_kicks")["deaths"]
    tally = deaths.value_counts().reset_index()
    fit = smf.glm(
        "deaths ~ 1", tally, family=families.Poisson(), freq_weights=tally["count"]
    ).fit()
    assert fit.df_resid == len(deaths) - 1
    assert fit.pearson_chi2 / 279 == pytest.approx(deaths.var() / deaths.mean())
    assert fit.llf == pytest.approx(stats.poisson.logpmf(deaths, deaths.mean()).sum())


def test_plain_weights_are_ignored():
    with until_mended("Chapter 9"):
        with pytest.warns(ValueWarning, match="weights"):
            fit = ring_model(SHARES, weights=RINGS).fit()
        np.testing.assert_allclose(fit.bse, R_ERRORS * np.sqrt(6), rtol=1e-5)


def test_a_separated_fit_claims_to_converge_and_moves_with_the_tolerance():
    formula = "high_grade ~ neovasculation + pulsatility + endometrium_height"
    model = smf.glm(formula, glmlib.load("endometrial"), family=families.Binomial())
    with warnings.catch_warnings(record=True, action="always") as said:
        loose, tight = model.fit(tol=1e-4), model.fit(tol=1e-8)
    # Each step adds 1 to the coefficient and divides the deviance still to lose by e.
    moved = tight.params - loose.params
    assert moved["neovasculation"] == pytest.approx(np.log(1e4), abs=1)
    np.testing.assert_allclose(moved.drop("neovasculation"), 0, atol=1e-4)
    with pytest.warns(UserWarning, match="Separation"):
        glmlib.coefficients(tight)
    with until_mended("Chapter 9"):
        assert loose.converged and tight.converged and not said


def test_running_out_of_steps_is_silent():
    with warnings.catch_warnings(record=True, action="always") as said:
        fit = ring_model().fit(maxiter=2)
    assert not fit.converged
    assert abs(fit.params["temperature"] - R["coefficients"]["Temperature"]) > 0.01
    with until_mended("Chapter 9"):
        assert said == []


def test_irls_uses_expected_information_and_newton_observed():
    model = ring_model(link=families.links.Probit())
    fit = model.fit(tol=1e-11, tol_criterion="params")
    X, y = model.exog, model.endog
    eta = X @ fit.params.to_numpy()
    mu, density = stats.norm.cdf(eta), stats.norm.pdf(eta)
    up, down = density / mu, density / (1 - mu)
    weights = {
        "IRLS": 6 * up * down,
        "newton": 6 * (y * up * (up + eta) + (1 - y) * down * (down - eta)),
    }
    errors = {"IRLS": fit.bse, "newton": model.fit(method="newton").bse}
    for method, weight in weights.items():
        by_hand = np.sqrt(np.diag(np.linalg.inv((X.T * weight) @ X)))
        np.testing.assert_allclose(errors[method], by_hand, rtol=1e-5)


@pytest.mark.parametrize("cov_type", ["HC0", "HC1", "HC3"])
def test_every_sandwich_of_a_glm_is_hc0(cov_type):
    fit = ring_model().fit(cov_type=cov_type, tol=1e-11, tol_criterion="params")
    X, y, mu = fit.model.exog, fit.model.endog, fit.mu
    bread = np.linalg.inv((X.T * 6 * mu * (1 - mu)) @ X)
    meat = (X.T * (6 * (y - mu)) ** 2) @ X
    by_hand = np.sqrt(np.diag(bread @ meat @ bread))
    with nullcontext() if cov_type == "HC0" else until_mended("Chapter 9"):
        np.testing.assert_allclose(fit.bse, by_hand, rtol=1e-6)
