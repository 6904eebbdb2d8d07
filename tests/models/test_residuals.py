"""Dispersion, simulation and quantile residuals, against R and known truths."""

from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import special, stats
from statsmodels.genmod import families

import glmlib
from tests.models.reference_fits import FITS, reference

pytestmark = pytest.mark.filterwarnings(
    "ignore::statsmodels.tools.sm_exceptions.SpecificationWarning"
)
quick = settings(max_examples=10, derandomize=True, deadline=None, database=None)

ROWS = 3000
_rng = np.random.default_rng(1)
X, T, N = _rng.uniform(-1, 1, ROWS), _rng.uniform(1, 6, ROWS), _rng.integers(1, 9, ROWS)
MU, P = np.exp(1 + X), special.expit(X)
# A Binomial object remembers the trials of its last model, so none is shared.
POISSON = families.Poisson()
GAMMA = families.Gamma(families.links.Log())

LAWS = {
    "normal": stats.norm(X, 2),
    "normal mean": stats.norm(X, 2 / np.sqrt(N)),
    "bernoulli": stats.bernoulli(P),
    "binomial": stats.binom(N, P),
    "poisson": stats.poisson(T * MU),
    "nb2": stats.nbinom(2, 2 / (2 + T * MU)),
    "nb1": stats.nbinom(T * MU / 2, 1 / 3),
    "gamma": stats.gamma(3, scale=MU / 3),
    "gamma mean": stats.gamma(3 * N, scale=MU / (3 * N)),
}
NB2 = families.NegativeBinomial(alpha=0.5)
# The true law, then how to build the right model: function, response and options.
MODELS = {
    "ols": ("normal", smf.ols, "y", {}),
    "wls": ("normal mean", smf.wls, "y", {"weights": N}),
    "gaussian": ("normal mean", smf.glm, "y", {"var_weights": N}),
    "logit": ("bernoulli", smf.logit, "y", {}),
    "probit": ("bernoulli", smf.probit, "y", {}),
    "two columns": (
        "binomial",
        smf.glm,
        "y + I(n - y)",
        {"family": families.Binomial()},
    ),
    "shares": (
        "binomial",
        smf.glm,
        "I(y / n)",
        {"family": families.Binomial(), "var_weights": N},
    ),
    "freq": (
        "binomial",
        smf.glm,
        "I(y / n)",
        {"family": families.Binomial(), "freq_weights": N},
    ),
    "exposure": ("poisson", smf.glm, "y", {"family": POISSON, "exposure": T}),
    "offset": ("poisson", smf.glm, "y", {"family": POISSON, "offset": np.log(T)}),
    "rates": ("poisson", smf.glm, "I(y / t)", {"family": POISSON, "var_weights": T}),
    "poisson": ("poisson", smf.poisson, "y", {"exposure": T}),
    "glm nb": ("nb2", smf.glm, "y", {"family": NB2, "exposure": T}),
    "nb2": ("nb2", smf.negativebinomial, "y", {"offset": np.log(T)}),
    "nb1": ("nb1", smf.negativebinomial, "y", {"exposure": T, "loglike_method": "nb1"}),
    "gamma": ("gamma", smf.glm, "y", {"family": GAMMA}),
    "gamma mean": ("gamma mean", smf.glm, "y", {"family": GAMMA, "var_weights": N}),
}


def data_from(law):
    return pd.DataFrame({"y": LAWS[law].rvs(random_state=2), "x": X, "t": T, "n": N})


@cache
def right_fit(name):
    law, build, response, options = MODELS[name]
    return build(f"{response} ~ x", data_from(law), **options).fit(disp=0)


def distance_from_normal(fit):
    return stats.kstest(glmlib.quantile_residuals(fit), "norm").statistic


@pytest.mark.parametrize(
    "fit_id", [name for name in FITS if not name.startswith(("rand", "iris", "wells"))]
)
def test_dispersion_matches_r(fit_id):
    record = reference(fit_id)
    expected = record.get("pearson_dispersion") or record["dispersion"]
    assert glmlib.dispersion(FITS[fit_id]()) == pytest.approx(expected, rel=1e-4)


@pytest.mark.parametrize("scale", [None, "X2"])
@pytest.mark.parametrize("weights", [None, "var_weights", "freq_weights"])
def test_binomial_dispersion_matches_r_however_it_is_written(weights, scale):
    beetles = glmlib.load("beetles")
    response = "I(killed / exposed)" if weights else "killed + I(exposed - killed)"
    options = {weights: beetles.exposed} if weights else {}
    model = smf.glm(
        f"{response} ~ log_dose", beetles, family=families.Binomial(), **options
    )
    assert glmlib.dispersion(model.fit(scale=scale)) == pytest.approx(
        reference("beetles_logit")["pearson_dispersion"], rel=1e-4
    )


@pytest.mark.parametrize("name", MODELS)
def test_simulation_has_the_true_mean_and_variance(name):
    law, draws = LAWS[MODELS[name][0]], glmlib.simulate(right_fit(name), 30)
    standardised = (draws - law.mean()) / law.std()
    assert draws.shape == (30, ROWS)
    for rows in (X < 0, X > 0, N < 3, N > 6, T < 2, T > 5):
        assert standardised[:, rows].mean() == pytest.approx(0, abs=0.1)
        assert standardised[:, rows].var() == pytest.approx(1, abs=0.12)


@pytest.mark.parametrize("name", MODELS)
def test_the_true_model_has_normal_residuals(name):
    assert distance_from_normal(right_fit(name)) < 0.03


@pytest.mark.parametrize(
    ("law", "formula", "options"),
    [
        ("nb2", "y ~ x", {"family": POISSON, "exposure": T}),
        ("poisson", "y ~ x", {"family": POISSON}),
        ("poisson", "y ~ 1", {"family": POISSON, "exposure": T}),
        ("poisson", "y ~ x", {"family": NB2, "exposure": T}),
        ("gamma", "y ~ x", {}),
    ],
    ids=["overdispersed", "no exposure", "no term", "too wide", "constant variance"],
)
def test_a_wrong_model_does_not(law, formula, options):
    fit = smf.glm(formula, data_from(law), **options).fit()
    assert distance_from_normal(fit) > 0.08


def test_gaussian_residuals_are_the_scaled_ordinary_ones():
    fit = right_fit("ols")
    expected = fit.resid / np.sqrt(fit.scale)
    np.testing.assert_allclose(glmlib.quantile_residuals(fit), expected, atol=1e-9)


def test_far_outliers_are_finite_and_keep_their_sign():
    data = pd.DataFrame({"y": [0, 90_000] + [2000] * 200})
    residuals = glmlib.quantile_residuals(smf.glm("y ~ 1", data, family=POISSON).fit())
    assert np.isfinite(residuals).all()
    assert residuals[0] < -30 and residuals[1] > 30


@pytest.mark.parametrize("build", [smf.ols, smf.glm, smf.poisson])
def test_residuals_keep_the_index_of_shuffled_filtered_and_missing_rows(build):
    data = data_from("poisson").sample(200, random_state=0).query("t > 2")
    data.loc[data.index[::7], "x"] = np.nan
    fit = build("y ~ x", data).fit(disp=0)
    residuals, kept = glmlib.quantile_residuals(fit), data.dropna()
    assert residuals.index.equals(kept.index)
    assert residuals.corr(kept.y - fit.predict(kept)) > 0.9


def test_seeds_repeat_and_differ():
    fit = right_fit("poisson")
    for draw in (partial(glmlib.simulate, draws=1), glmlib.quantile_residuals):
        first, again, other = (draw(fit, seed=seed) for seed in (1, 1, 2))
        assert np.array_equal(first, again)
        assert not np.array_equal(first, other)


@quick
@given(st.integers(0, 10_000), st.sampled_from(["poisson", "gamma", "bernoulli"]))
def test_frequency_weights_equal_repeated_rows(seed, law):
    family = {"poisson": POISSON, "gamma": GAMMA, "bernoulli": families.Binomial()}[law]
    data = data_from(law).sample(40, random_state=seed)
    grouped = smf.glm("y ~ x", data, family=family, freq_weights=data.n).fit()
    ungrouped = smf.glm("y ~ x", data.loc[data.index.repeat(data.n)], family=family)
    for measure in (
        *[glmlib.dispersion] * (law != "bernoulli"),
        glmlib.quantile_residuals,
        lambda fit: glmlib.simulate(fit, 2),
    ):
        expected = measure(ungrouped.fit())
        np.testing.assert_allclose(measure(grouped), expected, rtol=1e-3, atol=1e-3)


@quick
@given(st.permutations(range(30)))
def test_row_order_is_irrelevant(order):
    data = data_from("gamma").head(30)
    first, second = (
        smf.glm("y ~ x", rows, family=GAMMA).fit() for rows in (data, data.iloc[order])
    )
    assert glmlib.dispersion(first) == pytest.approx(glmlib.dispersion(second))
    pd.testing.assert_series_equal(
        glmlib.quantile_residuals(first), glmlib.quantile_residuals(second).sort_index()
    )


@pytest.mark.filterwarnings("ignore:divide by zero")
def test_what_cannot_be_done_is_refused_with_its_cause():
    data = data_from("poisson").head(20)
    with pytest.raises(ValueError, match="quasi-likelihood"):
        glmlib.simulate(FITS["turbines_quasipoisson"](), 1)
    with pytest.raises(ValueError, match="whole numbers"):
        glmlib.simulate(smf.glm("t ~ x", data, family=POISSON).fit(), 1)
    with pytest.raises(ValueError, match="RLM fits are not supported"):
        glmlib.dispersion(smf.rlm("y ~ x", data).fit())
    with pytest.raises(ValueError, match="as many coefficients"):
        glmlib.dispersion(smf.ols("y ~ x", data.head(2)).fit())
    with pytest.raises(TypeError, match=r"\.fit\(\)"):
        glmlib.quantile_residuals(smf.ols("y ~ x", data))
    for draws, cause in [(0, "positive whole"), (10**9, "fewer draws")]:
        with pytest.raises(ValueError, match=cause):
            glmlib.simulate(right_fit("ols"), draws)
