"""Real posteriors: how they are drawn, and how they are plotted."""

import logging
import warnings

import arviz as az
import bambi as bmb
import numpy as np
import pandas as pd
import pymc as pm
import pytensor
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
import xarray as xr
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from pytensor.raise_op import Assert
from scipy import stats

import glmlib
from glmlib import load

pytestmark = pytest.mark.filterwarnings("error::glmlib.ModelWarning")


@pytest.fixture(autouse=True)
def log_as_in_a_notebook(caplog):
    for library in ("bambi", "pymc"):
        caplog.set_level(logging.INFO, library)


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def doctors():
    data = load("british_doctors").eval("decade = (age - 60) / 10")
    formula = "deaths ~ decade + smoker + offset(np.log(person_years))"
    model = bmb.Model(formula, data, family="poisson")
    return model, glmlib.sample(model, cores=1)


def draws_of(posterior, *names):
    return [posterior["posterior"][name].values.reshape(-1, 1) for name in names]


def test_a_pymc_model_quietly_gives_the_conjugate_answer(capfd, caplog):
    with pm.Model() as model:
        pm.Binomial("y", n=20, p=pm.Beta("p", 2, 2), observed=6)
    row = glmlib.coefficients(glmlib.sample(model, cores=1)).loc["p"]
    law = stats.beta(8, 16)
    expected = [law.median(), law.std(), *law.interval(0.95)]
    np.testing.assert_allclose(row, expected, atol=0.03)
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")


def test_a_term_with_a_comma_quietly_gives_least_squares(capfd, caplog):
    data = load("insulation").astype({"period": "category"})
    formula = "gas ~ C(period, Treatment('before'))"
    table = glmlib.coefficients(glmlib.sample(bmb.Model(formula, data), cores=1))
    fit = smf.ols(formula, data).fit()
    np.testing.assert_allclose(table.estimate.drop("sigma"), fit.params, atol=0.04)
    np.testing.assert_allclose(table.std_error.drop("sigma"), fit.bse, rtol=0.15)
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")


def test_a_posterior_with_an_offset_agrees_with_maximum_likelihood(doctors, ax):
    model, posterior = doctors
    data = model.data
    fit = smf.poisson("deaths ~ decade + smoker", data, exposure=data.person_years)
    fits = {"likelihood": fit.fit(disp=0), "Bayes": posterior}
    glmlib.plot_coefficients(fits, ax=ax)
    np.testing.assert_allclose(
        ax.lines[1].get_xdata(), ax.lines[0].get_xdata(), atol=0.03
    )


def assert_same_posterior(ours, theirs):
    """The same groups, labels and order, and the same means up to Monte Carlo error."""
    assert set(ours.children) == set(theirs.children)
    xr.testing.assert_equal(ours["observed_data"], theirs["observed_data"])
    ours, theirs = ours["posterior"].to_dataset(), theirs["posterior"].to_dataset()
    assert list(ours) == list(theirs)
    assert ours.coords.equals(theirs.coords)
    assert ours.attrs.keys() == theirs.attrs.keys()
    for name, draws in ours.items():
        assert draws.dims == theirs[name].dims
        gap = (draws - theirs[name]).mean(["chain", "draw"])
        assert (abs(gap) <= 0.2 * draws.std(["chain", "draw"])).all()


@pytest.mark.parametrize(
    ("formula", "family"),
    [
        (["species ~ bill_depth_mm + sex"], "categorical"),
        (["bill_depth_mm ~ species + (1|year)", "sigma ~ sex"], "gaussian"),
    ],
)
def test_the_posterior_is_the_one_that_bambi_gives(formula, family):
    data = load("penguins").dropna().iloc[::6].astype({"year": "category"})
    spread = bmb.Prior("LogNormal", mu=-1, sigma=0.3)
    priors = {"group_specific": bmb.Prior("Normal", mu=0, sigma=spread)}
    model = bmb.Model(bmb.Formula(*formula), data, family=family, priors=priors)
    if family == "gaussian":
        model.set_alias({"mu": {"Intercept": "a", "species": "b"}})
    ours = glmlib.sample(model)
    theirs = model.fit(
        inference_method="nutpie", chains=4, random_seed=1, progressbar=False
    )
    assert_same_posterior(ours, theirs)


def test_a_pymc_posterior_is_the_one_that_pymc_gives():
    with pm.Model(coords={"side": ["left", "middle", "right"]}) as model:
        counts = pm.Data("counts", [3, 9, 5], dims="side")
        shares = pm.Dirichlet("shares", np.ones(3), dims="side")
        pm.Deterministic("largest", shares.max())
        pm.Deterministic("total", counts.sum())
        pm.Multinomial("y", n=17, p=shares, observed=counts, dims="side")
    theirs = pm.sample(model=model, chains=4, random_seed=1, progressbar=False)
    assert_same_posterior(glmlib.sample(model), theirs)


def test_an_unscaled_predictor_strands_no_chain():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"income": rng.lognormal(10.5, 0.6, 300)})
    data["y"] = rng.poisson(np.exp(1 + data.income / 200_000))
    posterior = glmlib.sample(bmb.Model("y ~ income", data, family="poisson"))
    table = glmlib.coefficients(posterior)
    fit = smf.glm("y ~ income", data, family=sm.families.Poisson()).fit()
    assert (abs(table.estimate - fit.params) < 0.2 * fit.bse).all()


def test_overrides_reach_the_sampler(doctors):
    model, usual = doctors
    with pytest.warns(glmlib.ModelWarning):
        short = glmlib.sample(model, draws=50, chains=2, nuts={"max_treedepth": 1})
    assert short["posterior"]["decade"].shape == (2, 50)
    assert short["sample_stats"]["depth"].max() == 1
    careful = glmlib.sample(model, target_accept=0.99, progressbar=True)
    assert careful["sample_stats"]["mean_tree_accept"].mean() > 0.97
    for seed, same in [(glmlib.sampler.sampling.SEED, True), (1, False)]:
        again = glmlib.sample(model, random_seed=seed, cores=2)
        assert again["posterior"].equals(usual["posterior"]) == same
    with pytest.raises(ValueError, match="target_accept must be between"):
        glmlib.sample(model, target_accept=95)
    assert "mu" in glmlib.sample(model, include_response_params=True)["posterior"]


def test_posterior_curves_are_rates_and_leave_the_posterior_alone(doctors, ax):
    model, posterior = doctors
    before = posterior.copy(deep=True)
    options = {"at": {"smoker": 1}, "per": 1000, "curves": 5, "ax": ax}
    assert glmlib.plot_posterior_curves(model, posterior, "decade", **options) is ax
    *curves, median = ax.lines
    a, b, c = draws_of(posterior, "Intercept", "decade", "smoker")
    rates = 1000 * np.exp(a + b * median.get_xdata() + c)
    np.testing.assert_allclose(median.get_ydata(), np.median(rates, axis=0), rtol=0.02)
    assert len(curves) == 5
    assert all(np.isclose(rates, c.get_ydata()).all(axis=1).any() for c in curves)
    observed = model.data.query("smoker == 1").eval("1000 * deaths / person_years")
    np.testing.assert_allclose(ax.collections[0].get_offsets()[:, 1], observed)
    assert posterior.identical(before)


def yes_or_no(formula, **options):
    data = pd.DataFrame({"x": [-3.0, -1, 1, 3], "y": ["no", "no", "yes", "yes"]})
    data = data.astype({"y": "category"})
    return bmb.Model(formula, data, family="bernoulli", **options)


def steep_draws(diverging=False):
    rng = np.random.default_rng(0)
    draws = {"Intercept": rng.normal(-30, 1, (4, 250)), "x": np.full((4, 250), 30.0)}
    statistics = {"diverging": np.full((4, 250), diverging)}
    return az.from_dict({"posterior": draws, "sample_stats": statistics})


def test_boundary_survives_probabilities_that_round_to_one(ax):
    model = yes_or_no("y['yes'] ~ x", center_predictors=False)
    model.build()
    with warnings.catch_warnings(action="error", category=RuntimeWarning):
        glmlib.plot_decision_boundary(model, "x", posterior=steep_draws(), ax=ax)
    line = next(each for each in ax.collections if isinstance(each, ContourSet))
    np.testing.assert_allclose(line.get_paths()[0].vertices[:, 0], 1, atol=0.01)
    assert ax.lines[0].get_ydata()[-1] == pytest.approx(1)


def test_sample_warns_of_divergences(monkeypatch):
    monkeypatch.setattr(bmb.Model, "fit", lambda *_, **__: steep_draws(diverging=True))
    with pytest.warns(glmlib.ModelWarning, match="1000 of the draws diverged"):
        glmlib.sample(yes_or_no("y['yes'] ~ x"), inference_method="pymc")


@pytest.mark.parametrize(("response", "logged"), [("y", True), ("y['yes']", False)])
@pytest.mark.parametrize("overrides", [{}, {"omit_offsets": False}])
def test_the_event_is_logged_only_if_bambi_chose_it(
    caplog, response, logged, overrides
):
    glmlib.sample(yes_or_no(f"{response} ~ x"), **overrides)
    assert caplog.text.count("Modeling the probability that y==") == logged


def test_silent_slips_are_refused():
    with pytest.raises(ValueError, match="never 'Yes'"):
        glmlib.sample(yes_or_no("y['Yes'] ~ x"))
    with pytest.raises(ValueError, match="prior for x has sd="):
        glmlib.sample(yes_or_no("y ~ x", priors={"x": bmb.Prior("Normal", mu=0, sd=9)}))
    hills = load("hills")[["time", "climb"]]
    spread = {"sigma": bmb.Prior("HalfNormal", sd=9)}
    with pytest.raises(ValueError, match="prior for sigma has sd="):
        glmlib.sample(bmb.Model("time ~ climb", hills, priors=spread))
    with pytest.raises(ValueError, match="not a whole number"):
        glmlib.sample(bmb.Model("time ~ climb", hills, family="poisson"))
    with pytest.raises(TypeError, match="Bambi or PyMC"):
        glmlib.sample(smf.ols("time ~ climb", hills))


def test_posterior_plots_name_what_they_lack(doctors, ax):
    model, posterior = doctors
    with pytest.raises(TypeError, match="then its posterior"):
        glmlib.plot_decision_boundary(model, "decade", ax=ax)
    inflated = bmb.Model("deaths ~ decade", model.data, family="zero_inflated_poisson")
    with pytest.raises(ValueError, match="another model: it lacks psi"):
        glmlib.plot_posterior_curves(inflated, posterior, "decade", ax=ax)


def test_many_parameters_on_few_rows_give_the_conjugate_posterior():
    observed = np.random.default_rng(0).normal(size=120)
    with pm.Model() as model:
        pm.Normal("y", pm.Normal("means", shape=120), observed=observed)
    draws = glmlib.sample(model)["posterior"]["means"]
    np.testing.assert_allclose(draws.mean(["chain", "draw"]), observed / 2, atol=0.07)


def test_a_density_that_raises_marks_a_divergence_and_nothing_worse(capfd):
    with pm.Model() as model:
        x = pm.Normal("x")
        pm.Potential("wall", Assert("Out of range.")(0 * x + 1, x > -1))
    with pytest.warns(glmlib.ModelWarning):
        posterior = glmlib.sample(model)
    draws = posterior["posterior"]["x"]
    assert posterior["sample_stats"]["diverging"].any()
    assert draws.min() > -1
    assert draws.mean() == pytest.approx(stats.truncnorm(-1, np.inf).mean(), abs=0.15)
    assert capfd.readouterr() == ("", "")


def test_single_precision_gives_the_conjugate_answer():
    with pytensor.config.change_flags(floatX="float32"):
        with pm.Model() as model:
            pm.Normal("y", pm.Normal("mean"), observed=np.float32([2]))
        draws = glmlib.sample(model)["posterior"]["mean"]
    assert [draws.mean(), draws.var()] == pytest.approx([1, 0.5], abs=0.08)


def test_impossible_data_are_refused():
    data = pd.DataFrame({"y": [1, -2, 3]})
    with pytest.raises(ValueError, match="negative in some rows"):
        glmlib.sample(bmb.Model("y ~ 1", data, family="poisson"))
    with pm.Model() as model:
        pm.Poisson("y", pm.Exponential("mean", 1), observed=data.y)
    with pytest.raises(ValueError, match="no probability at any starting point"):
        glmlib.sample(model)


def test_chains_start_near_a_posterior_that_is_far_from_zero():
    homes = load("sacramento")[["price", "sqft", "beds"]]
    formula = "price ~ sqft + I(sqft**2) + beds"
    model = bmb.Model(formula, homes, family="gamma", link="log")
    table = glmlib.coefficients(glmlib.sample(model, tune=100)).drop("alpha")
    family = sm.families.Gamma(sm.families.links.Log())
    fit = smf.glm(formula, homes, family=family).fit()
    assert (abs(table.estimate.to_numpy() - fit.params) < 0.2 * fit.bse).all()
