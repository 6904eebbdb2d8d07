"""Every kind of model gives R's answers, on data that no chapter analyses."""

import pickle
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

import glmlib
from glmlib.models.readers import read
from tests.models.outside_fits import CASES, R, data_for

pytestmark = [
    pytest.mark.filterwarnings("error"),
    pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.DomainWarning"),
]
NUMBERS = ["estimate", "std_error"]


@cache
def fitted(name):
    return CASES[name].fit(data_for(name))


def assert_as_in_r(table, theirs, within=0.002):
    """R orders its rows differently, so each is matched by its estimate."""
    for estimate, error in zip(theirs["estimate"], theirs["std_error"], strict=True):
        ours = table.iloc[np.abs(table.estimate - estimate).to_numpy().argmin()]
        assert ours.estimate == pytest.approx(estimate, abs=within * error)
        assert ours.std_error == pytest.approx(error, rel=within)


@pytest.mark.parametrize("name", CASES)
def test_the_fit_is_rs(name):
    fit, _ = fitted(name)
    table = glmlib.coefficients(fit)
    assert_as_in_r(table, R[name])
    if "loglik" in R[name]:
        loglik = fit.loglik if hasattr(fit, "loglik") else fit.llf
        assert loglik == pytest.approx(R[name]["loglik"], abs=1e-3)
    if "alpha" in R[name]:
        assert list(table.loc["alpha", NUMBERS]) == pytest.approx(
            R[name]["alpha"], 2e-3
        )


@pytest.mark.parametrize("name", CASES)
def test_the_averages_are_rs(name):
    (fit, extra), case, theirs = fitted(name), CASES[name], R[name]
    predicted = glmlib.average_predictions(fit, **extra)
    if "prediction" in theirs:
        assert_as_in_r(predicted, theirs["prediction"], 0.005)
    else:  # glmmTMB's own mean, or for a linear model that of the response
        mean = theirs.get("mean") or fit.model.endog.mean()
        assert predicted.estimate.item() == pytest.approx(mean, rel=1e-3)
    for scale in ("difference", "ratio") if case.factor else ():
        table = glmlib.average_comparisons(fit, case.factor, scale=scale, **extra)
        assert len(table) == len(theirs[scale]["estimate"])
        assert_as_in_r(table, theirs[scale], 0.005)
    if case.slope:
        table = glmlib.average_slopes(fit, case.slope, **extra)
        assert_as_in_r(table, theirs["slope"], 0.005)


@pytest.mark.parametrize("name", CASES)
def test_it_can_be_checked_and_drawn(name):
    (fit, extra), case = fitted(name), CASES[name]
    checks = glmlib.diagnose(fit, **extra)
    assert checks.verdict["estimates"] == "ok"
    assert list(checks.advice.str.contains("Chapter")) == list(checks.verdict == "look")
    figure = glmlib.plot_diagnostics(fit, **extra)
    titles = [ax.get_title("left") + ax.get_title() for ax in figure.axes]
    assert ("Influence: look" in titles) == (checks.verdict["influence"] == "look")
    for x in filter(None, [case.factor, case.slope]):
        ax = glmlib.plot_fit(fit, x, **extra)
        assert np.isfinite(ax.lines[0].get_ydata()).all()
    plt.close("all")


@pytest.mark.parametrize(
    "name", [n for n in CASES if n not in ("Orthodont", "bacteria", "Owls")]
)
def test_the_result_is_statsmodels_own(name):
    fit, _ = fitted(name)
    table = glmlib.coefficients(fit)
    size = len(table) - (name == "WVS")  # its last cut point is stored as a log gap
    for theirs, column in [(fit.params, "estimate"), (fit.bse, "std_error")]:
        np.testing.assert_allclose(np.ravel(theirs, "F")[:size], table[column][:size])
    assert "coef" in str(fit.summary()).lower()
    if name not in (
        "Animals",
        "Prestige",
        "WVS",
    ):  # statsmodels can save no fit of these kinds
        np.testing.assert_array_equal(pickle.loads(pickle.dumps(fit)).bse, fit.bse)


def test_a_gamma_fit_is_simulated_with_the_likeliest_shape():
    fit, _ = fitted("airquality")
    ratios = glmlib.simulate(fit, 2000) / fit.mu
    assert 1 / ratios.var() == pytest.approx(R["airquality"]["shape"], rel=0.01)
    assert 1 / read(fit).law().phi == pytest.approx(R["airquality"]["shape"], rel=1e-5)


def test_the_tweedie_law_is_rs():
    fit, _ = fitted("Affairs tweedie")
    law, theirs = read(fit).law(), R["Affairs tweedie"]
    assert law.phi == pytest.approx(theirs["phi"], rel=1e-4)
    above = law.tails(fit.model.endog)[2]
    np.testing.assert_allclose(1 - above[439:470], theirs["cdf"], atol=1e-4)


def results(case, data, variable):
    fit, extra = case.fit(data)
    slopes = glmlib.average_slopes(fit, variable, **extra)
    checks = glmlib.diagnose(fit, **extra)
    return slopes.to_numpy(), glmlib.average_predictions(fit, **extra), checks


WITH_A_SLOPE = [name for name, case in CASES.items() if case.slope]


@pytest.mark.parametrize("factor", [1e6, 1e-6])
@pytest.mark.parametrize("name", WITH_A_SLOPE)
def test_a_predictors_units_change_only_its_own_slope(name, factor):
    case, data = CASES[name], data_for(name)
    slopes, means, checks = results(case, data, case.slope)
    rescaled = data.assign(**{case.slope: data[case.slope] * factor})
    new_slopes, new_means, new_checks = results(case, rescaled, case.slope)
    np.testing.assert_allclose(new_slopes * factor, slopes, rtol=2e-3)
    np.testing.assert_allclose(new_means, means, rtol=1e-4)
    assert new_checks.verdict.equals(checks.verdict)


@pytest.mark.parametrize("name", WITH_A_SLOPE)
def test_the_order_of_the_rows_changes_nothing(name):
    case, data = CASES[name], data_for(name)
    slopes, means, checks = results(case, data, case.slope)
    shuffled = results(case, data.sample(frac=1, random_state=0), case.slope)
    np.testing.assert_allclose(shuffled[0], slopes, rtol=1e-3)
    np.testing.assert_allclose(shuffled[1], means, rtol=1e-4)
    pd.testing.assert_frame_equal(shuffled[2], checks)
