"""The statsmodels traps that chapter 12 teaches, each held to a closed form."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit
from statsmodels.genmod import families

import glmlib
from tests.library_faults import until_mended


@pytest.fixture(scope="module")
def doctors():
    return glmlib.load("british_doctors")


@pytest.fixture(scope="module")
def rate_fit(doctors):
    return smf.glm(
        "deaths ~ smoker + age",
        doctors,
        family=families.Poisson(),
        exposure=doctors["person_years"],
    ).fit()


@pytest.fixture(scope="module")
def wells():
    return glmlib.load("wells")


def logistic(formula, data):
    return smf.glm(formula, data, family=families.Binomial()).fit()


def margin(fit, term, **options):
    return fit.get_margeff(**options).summary_frame().loc[term]


def slope_from_data(fit, data, name, step=1e-4):
    below, above = (data.assign(**{name: data[name] + h}) for h in (-step, step))
    return (fit.predict(above) - fit.predict(below)).mean() / (2 * step)


def test_predict_gives_rates_unless_it_is_given_the_exposure(doctors, rate_fit):
    years = doctors["person_years"]
    counts = rate_fit.predict(doctors, exposure=years)
    assert counts.sum() == pytest.approx(doctors["deaths"].sum())
    np.testing.assert_allclose(rate_fit.predict(doctors), counts / years)
    np.testing.assert_allclose(
        rate_fit.get_prediction(doctors).predicted, counts / years
    )


def test_get_margeff_averages_rates_and_ignores_the_exposure(doctors, rate_fit):
    years, beta = doctors["person_years"], rate_fit.params["age"]
    slopes = beta * np.exp(rate_fit.model.exog @ rate_fit.params)
    reported = margin(rate_fit, "age")["dy/dx"]
    # The fitted counts add up to the observed ones, which gives the right slope.
    right = beta * doctors["deaths"].sum() / years.sum()
    assert np.average(slopes, weights=years) == pytest.approx(right)
    with until_mended("Chapter 12"):
        assert reported == pytest.approx(slopes.mean())
        assert reported > 2 * right


def test_the_average_slope_and_its_error_follow_the_delta_method(wells):
    fit = logistic("switched ~ arsenic + distance", wells)
    beta, weights = fit.params["arsenic"], fit.mu * (1 - fit.mu)
    gradient = beta * (weights * (1 - 2 * fit.mu)) @ fit.model.exog / len(wells)
    gradient[1] += weights.mean()
    reported = margin(fit, "arsenic")
    assert reported["dy/dx"] == pytest.approx(beta * weights.mean())
    assert slope_from_data(fit, wells, "arsenic") == pytest.approx(reported["dy/dx"])
    variance = gradient @ fit.cov_params() @ gradient
    assert reported["Std. Err."] == pytest.approx(np.sqrt(variance))


def test_the_slope_at_the_mean_is_not_the_average_slope():
    iris = glmlib.load("iris").query("species != 'setosa'")
    iris = iris.assign(virginica=(iris["species"] == "virginica").astype(int))
    fit = logistic("virginica ~ petal_width", iris)
    central = expit(fit.params @ [1, iris["petal_width"].mean()])
    at_mean = margin(fit, "petal_width", at="mean")["dy/dx"]
    assert at_mean == pytest.approx(fit.params["petal_width"] * central * (1 - central))
    assert at_mean > 3 * margin(fit, "petal_width")["dy/dx"]


def test_get_margeff_ignores_a_predictors_other_columns(wells):
    fit = logistic("switched ~ arsenic + I(arsenic**2)", wells)
    _, linear, square = fit.params
    weights = fit.mu * (1 - fit.mu)
    right = np.mean((linear + 2 * square * wells["arsenic"]) * weights)
    assert slope_from_data(fit, wells, "arsenic") == pytest.approx(right)
    reported = margin(fit, "arsenic")["dy/dx"]
    with until_mended("Chapter 12"):
        assert reported == pytest.approx(linear * weights.mean())
        assert reported > 1.3 * right
