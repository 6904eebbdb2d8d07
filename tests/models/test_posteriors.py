"""A Bambi model with its posterior is checked and averaged as its fit would be."""

from functools import cache

import bambi as bmb
import matplotlib.pyplot as plt
import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import glmlib
from tests.models import worlds

pytestmark = pytest.mark.filterwarnings("error::glmlib.ModelWarning")
TERMS = "~ x + z + g"
# For each simulated world, Bambi's formulas and family.
MODELS = {
    "binomial": ([f"p(y, m) {TERMS}"], "binomial"),
    "poisson": ([f"y {TERMS} + offset(np.log(m))"], "poisson"),
    "truncated": ([f"truncated(y, lb=1) {TERMS}"], "poisson"),
    "zero-inflated": ([f"y {TERMS}", "psi ~ x"], "zero_inflated_poisson"),
    "hurdle": ([f"y {TERMS}", f"psi {TERMS}"], "hurdle_poisson"),
    "ordinal": ([f"y {TERMS}"], "cumulative"),
    "multinomial": ([f"y {TERMS}"], "categorical"),
    "poisson mixed": ([f"y {TERMS} + (1 | group)"], "poisson"),
}


@cache
def both_ways(world):
    rng = np.random.default_rng(3)
    data = worlds.simulate(world, rng, worlds.predictors(rng, 300))
    fit = worlds.WORLDS[world][1](data)
    extra = {"data": data} if "mixed" in world else {}
    formulas, family = MODELS[world]
    if family in ("cumulative", "categorical"):
        data = data.assign(y=data.y.astype("category").cat.as_ordered())
    model = bmb.Model(
        bmb.Formula(*formulas), data.astype({"g": "category"}), family=family
    )
    # The groups' standard deviation mixes slowly.
    posterior = glmlib.sample(model, draws=3000 if extra else 1000)
    return (fit if extra else glmlib.fit(fit)), extra, model, posterior


@pytest.mark.parametrize("world", MODELS)
def test_averages_agree_with_maximum_likelihood(world):
    fit, extra, model, posterior = both_ways(world)
    for average, arguments in [
        (glmlib.average_predictions, {"at": {"x": [0, 1]}, "by": "g"}),
        (glmlib.average_comparisons, {"variable": "g", "scale": "ratio"}),
        (glmlib.average_slopes, {"variable": "x"}),
    ]:
        classical = average(fit, **arguments, **extra)
        bayes = average(model, **arguments, posterior=posterior)
        gaps = (bayes.estimate.to_numpy() - classical.estimate) / classical.std_error
        assert gaps.abs().max() < 0.6
        if not extra:  # a posterior is about these groups, and a fit about any
            np.testing.assert_allclose(bayes.std_error, classical.std_error, rtol=0.25)


@pytest.mark.parametrize("world", MODELS)
def test_checks_agree_with_maximum_likelihood(world):
    fit, extra, model, posterior = both_ways(world)
    verdicts = glmlib.diagnose(model, posterior=posterior).verdict
    assert verdicts.equals(glmlib.diagnose(fit, **extra).verdict)
    ours = glmlib.simulate(model, 300, posterior=posterior)
    theirs = glmlib.simulate(fit, 300)
    assert ours.shape == theirs.shape
    assert [ours.mean(), ours.std()] == pytest.approx(
        [theirs.mean(), theirs.std()], 0.06
    )
    if world != "multinomial":
        residuals = glmlib.quantile_residuals(model, posterior=posterior)
        assert residuals.corr(glmlib.quantile_residuals(fit)) > 0.98
    curve = glmlib.plot_fit(model, "x", posterior=posterior).lines[0].get_ydata()
    classical = glmlib.plot_fit(fit, "x", **extra).lines[0].get_ydata()
    np.testing.assert_allclose(curve[50:150], classical[50:150], rtol=0.08)
    glmlib.plot_diagnostics(model, posterior=posterior)
    plt.close("all")


@pytest.fixture(scope="module")
def students():
    return glmlib.load("biochemists").rename(columns={"prestige": "psi"})


def test_a_predictor_named_like_a_parameter_is_still_a_coefficient(students):
    data = students.assign(psi=np.log1p(students.mentor_articles))
    model = bmb.Model("articles ~ psi + female", data, family="poisson")
    posterior = glmlib.sample(model)
    ratios = glmlib.coefficients(posterior, exponentiate=True)
    fit = smf.poisson("articles ~ psi + female", data).fit(disp=0)
    np.testing.assert_allclose(
        ratios.estimate[fit.params.index], np.exp(fit.params), 0.01
    )
    posterior.attrs.clear()  # as from Bambi's own fit
    assert ratios.equals(glmlib.coefficients(model, True, posterior=posterior))


def test_a_name_that_bambi_cannot_take_is_refused(students):
    data = students.rename(columns={"psi": "alpha"})
    with pytest.raises(ValueError, match=r"predictor alpha .* Rename"):
        glmlib.sample(bmb.Model("articles ~ alpha", data, family="negativebinomial"))


def test_a_probit_posterior_gives_no_ratios(students):
    model = bmb.Model("married ~ female", students, family="bernoulli", link="probit")
    with pytest.raises(ValueError, match="probit link"):
        glmlib.coefficients(glmlib.sample(model), exponentiate=True)


def test_a_gamma_model_weighted_through_its_shape_is_drawn_and_checked():
    rng = np.random.default_rng(0)
    data = worlds.predictors(rng, 200).assign(log_m=lambda d: np.log(d.m))
    data["y"] = rng.gamma(2 * data.m, np.exp(data.x / 2) / (2 * data.m))
    formula = bmb.Formula("y ~ x", "alpha ~ 1 + offset(log_m)")
    model = bmb.Model(formula, data, family="gamma", link={"mu": "log", "alpha": "log"})
    posterior = glmlib.sample(model)
    x, y = glmlib.plot_posterior_curves(model, posterior, "x").lines[-1].get_data()
    family = sm.families.Gamma(sm.families.links.Log())
    fit = smf.glm("y ~ x", data, family=family, var_weights=data.m).fit()
    np.testing.assert_allclose(y, fit.predict({"x": x}), rtol=0.01)
    residuals = glmlib.quantile_residuals(model, posterior=posterior)
    np.testing.assert_allclose(residuals, glmlib.quantile_residuals(fit), atol=0.05)
    plt.close("all")
