"""Coefficient tables are right, warn of faulty fits and are silent on healthy ones."""

import warnings

import arviz as az
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.othermod.betareg import BetaModel

import glmlib
from glmlib import load
from tests.models.reference_fits import FITS, reference, reference_terms

pytestmark = pytest.mark.filterwarnings("error::glmlib.ModelWarning")
POISSON = sm.families.Poisson()


def logistic(formula, data, link=sm.families.links.Logit, **options):
    return smf.glm(formula, data, family=sm.families.Binomial(link())).fit(**options)


def iris():
    return load("iris").assign(setosa=lambda d: (d.species == "setosa") * 1)


def wells(**columns):
    return load("wells").head(400).assign(**columns)


def counts(y):
    return pd.DataFrame({"y": y, "g": list("aabbcc")})


def rare_events():
    rng = np.random.default_rng(0)
    x = rng.normal(size=5000)
    y = rng.binomial(1, special.expit(x - 7))
    return logistic("y ~ x", pd.DataFrame({"x": x, "y": y}))


def ordered():
    people = load("rand_hie").dropna().head(500)
    health = people.health.cat.as_ordered()
    return OrderedModel(health, people[["age"]], distr="logit").fit(method="bfgs")


def inflated():
    rng = np.random.default_rng(0)
    visits = rng.negative_binomial(3, 0.3, 500) * rng.binomial(1, 0.7, 500)
    return pd.DataFrame({"visits": visits, "age": rng.normal(size=500)})


def quietly(make):
    with warnings.catch_warnings(action="ignore"):
        return make()


ENDOMETRIAL = "high_grade ~ neovasculation + pulsatility + endometrium_height"
FAULTY = {
    "complete": (lambda: logistic("setosa ~ petal_length", iris()), "Separation"),
    "quasi": (lambda: logistic(ENDOMETRIAL, load("endometrial")), "neovasculation are"),
    "logit": (lambda: smf.logit(ENDOMETRIAL, load("endometrial")).fit(), "Separation"),
    "cloglog": (
        lambda: logistic(ENDOMETRIAL, load("endometrial"), sm.families.links.CLogLog),
        "Separation",
    ),
    "zero level": (
        lambda: smf.glm("y ~ g", counts([3, 5, 0, 0, 2, 1]), family=POISSON).fit(),
        r"Separation.* for g\[T.b\] are",
    ),
    "singular": (
        lambda: logistic("switched ~ arsenic + distance + I(distance / 100)", wells()),
        r"singular.* of distance, I\(distance / 100\)\.",
    ),
    "unused category": (
        lambda: smf.ols("sepal_length ~ species", iris().query("setosa == 0")).fit(),
        "singular",
    ),
    "stopped": (lambda: logistic("switched ~ arsenic", wells(), maxiter=1), "converge"),
    "stopped logit": (
        lambda: smf.logit("switched ~ arsenic", wells()).fit(maxiter=1),
        "converge",
    ),
    "text": (
        lambda: logistic(
            "y ~ arsenic", wells(y=lambda d: d.switched.map({0: "no", 1: "yes"}))
        ),
        "y is no",
    ),
    "boolean": (
        lambda: logistic("y ~ arsenic", wells(y=lambda d: d.switched == 1)),
        "y is False",
    ),
    "category": (lambda: logistic("sex ~ body_mass_g", load("penguins")), "is female"),
    "bins": (
        lambda: logistic("y ~ arsenic", wells(y=lambda d: pd.cut(d.education, 2))),
        "not numeric",
    ),
    "1 and 2": (lambda: logistic("I(switched + 1) ~ arsenic", wells()), "outside 0"),
}
HEALTHY = {
    "menarche": lambda: logistic("reached + I(girls-reached) ~ age", load("menarche")),
    "saturated": lambda: smf.glm(
        "y ~ g", counts([3, 5, 1, 2, 9, 4])[::2], family=POISSON
    ).fit(),
    "rare events": rare_events,
    "nearly separated": lambda: logistic(
        "I(1 * (species == 'virginica')) ~ petal_length + petal_width", iris()
    ),
    "raw years": lambda: smf.glm(
        "total ~ year + I(year**2)", load("turbines"), family=POISSON
    ).fit(),
    "gee": lambda: smf.gee(
        "deaths ~ year", "corps", load("horse_kicks"), family=POISSON
    ).fit(),
    "robust": lambda: logistic("switched ~ arsenic", wells(), cov_type="HC0"),
    "robust ols": lambda: FITS["sacramento_ols"]().get_robustcov_results("HC3"),
    "ordered": ordered,
    "mixed": lambda: smf.mixedlm(
        "sepal_length ~ sepal_width", iris(), groups="species"
    ).fit(),
    "arrays": lambda: sm.OLS(np.arange(9.0) ** 2, np.vander(np.arange(9), 2)).fit(),
}


@pytest.mark.parametrize("fit_id", [name for name in FITS if "rand" not in name])
def test_tables_match_r_without_a_warning(fit_id):
    fit = FITS[fit_id]()
    table = glmlib.coefficients(fit, level=0.9)
    estimate = reference_terms(fit_id)[table.index]
    error = reference_terms(fit_id, "standard_errors")[table.index]
    law = stats.t(reference(fit_id)["df_residual"]) if fit.use_t else stats.norm
    margin = law.ppf(0.95) * error
    expected = np.column_stack([estimate, error, estimate - margin, estimate + margin])
    assert list(table) == ["estimate", "std_error", "lower", "upper"]
    np.testing.assert_allclose(table, expected, rtol=1e-3)


@pytest.mark.parametrize("name", FAULTY)
def test_a_faulty_fit_warns_at_the_callers_line(name):
    make, cause = FAULTY[name]
    fit = quietly(make)
    with pytest.warns(glmlib.ModelWarning) as caught:
        glmlib.coefficients(fit)
    assert pd.Series([str(each.message) for each in caught]).str.contains(cause).any()
    assert {each.filename for each in caught} == {__file__}


@pytest.mark.parametrize("name", HEALTHY)
def test_a_healthy_fit_does_not_warn(name):
    fit = quietly(HEALTHY[name])
    expected = getattr(fit, "fe_params", fit.params)
    if name == "ordered":
        cuts = fit.model.transform_threshold_params(fit.params.to_numpy())[1:-1]
        expected = [fit.params["age"], *cuts]
    np.testing.assert_allclose(glmlib.coefficients(fit).estimate, expected)


def test_a_rate_ratio_has_its_textbook_interval():
    fit = smf.poisson("y ~ g", counts([4, 6, 10, 20, 1, 1])).fit(disp=0)
    error = np.sqrt(1 / 10 + 1 / 30)
    expected = [3, *(3 * np.exp(np.array([-1.96, 1.96]) * error))]
    row = glmlib.coefficients(fit, exponentiate=True).loc["g[T.b]"]
    np.testing.assert_allclose(row, expected, rtol=1e-4)


@pytest.mark.parametrize(
    ("make", "kept"),
    [
        (
            lambda: smf.negativebinomial(
                "articles ~ female", load("biochemists")
            ).fit(),
            ["Intercept", "female"],
        ),
        (ordered, ["age"]),
        (
            lambda: smf.mixedlm(
                "np.log(sepal_length) ~ sepal_width", iris(), groups="species"
            ).fit(),
            ["Intercept", "sepal_width"],
        ),
        (
            lambda: sm.ZeroInflatedNegativeBinomialP.from_formula(
                "visits ~ age", inflated()
            ).fit(method="nm", maxiter=2000),
            ["inflate_const", "Intercept", "age"],
        ),
        (
            lambda: sm.HurdleCountModel.from_formula(
                "articles ~ female", load("biochemists")
            ).fit(),
            ["zm_Intercept", "zm_female", "Intercept", "female"],
        ),
        (
            lambda: BetaModel.from_formula(
                "I(arsenic / 10) ~ education",
                wells(),
                exog_precision_formula="~ switched",
            ).fit(),
            ["Intercept", "education"],
        ),
    ],
    ids=["alpha", "cut points", "group variance", "inflated", "hurdle", "precision"],
)
def test_ratios_leave_out_what_is_not_a_coefficient(make, kept):
    assert list(glmlib.coefficients(quietly(make), exponentiate=True).index) == kept


def test_a_penalised_fit_is_refused():
    with pytest.raises(ValueError, match="no standard errors"):
        glmlib.coefficients(smf.ols("arsenic ~ distance", wells()).fit_regularized())


def posterior(diverging=0, interface="bambi", **changes):
    rng = np.random.default_rng(0)
    draws = {
        "x": rng.normal(1, 0.5, (4, 2000)),
        "g": rng.normal([0, 2], 0.1, (4, 2000, 2)),
        "sigma": rng.gamma(9, size=(4, 2000)),
        "alpha": rng.gamma(9, size=(4, 2000)),
        "mu": rng.normal(size=(4, 2000, 3)),
    } | changes
    diverged = np.arange(8000).reshape(4, 2000) < diverging
    tree = az.from_dict(
        {"posterior": draws, "sample_stats": {"diverging": diverged}},
        dims={"g": ["g_dim"], "mu": ["__obs__"]},
        coords={"g_dim": ["b", "c"]},
    )
    tree["posterior"].attrs["modeling_interface"] = interface
    return tree


def test_posterior_table_matches_the_law_of_its_draws():
    table = glmlib.coefficients(posterior())
    assert list(table.index) == ["x", "g[b]", "g[c]", "sigma", "alpha"]
    np.testing.assert_allclose(table.loc["x"], [1, 0.5, 0.02, 1.98], atol=0.04)
    assert table.estimate["g[c]"] == pytest.approx(2, abs=0.01)


def test_posterior_ratios_are_lognormal_and_leave_out_spread():
    with pytest.warns(glmlib.ModelWarning, match="sigma, alpha, threshold left out"):
        table = glmlib.coefficients(
            posterior(threshold=NOISE[..., None]), exponentiate=True, level=0.8
        )
    law = stats.lognorm(0.5, scale=np.e)
    assert list(table.index) == ["x", "g[b]", "g[c]"]
    expected = [law.median(), *law.interval(0.8)]
    np.testing.assert_allclose(table.loc["x"], expected, rtol=0.04)


NOISE = np.random.default_rng(1).normal(size=(4, 2000))
ONE_NAN = np.where(NOISE[0, 0] == NOISE, np.nan, NOISE)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"x": NOISE + np.arange(4)[:, None]}, "chains disagree.* for x"),
        ({"x": NOISE[:, :40].repeat(50, axis=1)}, "Too few effective draws.* for x"),
        ({"diverging": 7}, "7 of the draws diverged"),
        ({"x": ONE_NAN + np.arange(4)[:, None]}, "chains disagree.* for x"),
        ({"x": ONE_NAN}, "draws of x are not numbers"),
        ({"x": NOISE + np.arange(4)[:, None] > 1}, "chains disagree.* for x"),
    ],
)
def test_bad_draws_warn(changes, cause):
    with pytest.warns(glmlib.ModelWarning) as caught:
        glmlib.coefficients(posterior(**changes))
    assert pd.Series([str(each.message) for each in caught]).str.contains(cause).any()


@pytest.mark.filterwarnings("error")
def test_a_constant_in_the_posterior_is_no_fault():
    g = np.stack([np.zeros_like(NOISE), NOISE], axis=-1)
    table = glmlib.coefficients(posterior(x=np.ones_like(NOISE), g=g))
    assert list(table.std_error[["x", "g[b]"]]) == [0, 0]


def test_terms_are_chosen_in_order_and_slips_are_named():
    table = glmlib.coefficients(posterior(), terms=["sigma", "x"])
    assert list(table.index) == ["sigma", "x"]
    with pytest.raises(ValueError, match="No term 'z'"):
        glmlib.coefficients(posterior(), terms=["z"])
    with pytest.raises(ValueError, match="between 0 and 1"):
        glmlib.coefficients(posterior(), level=95)
    with pytest.raises(ValueError, match="not from Bambi"):
        glmlib.coefficients(posterior(interface="pymc"), exponentiate=True)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_a_runaway_fit_that_claims_to_have_converged_is_reported():
    flights = glmlib.load("challenger").eval("warmth = (temperature - 70) / 10")
    fit = smf.glm(
        "damaged + I(rings - damaged) ~ warmth", flights, family=sm.families.Binomial()
    ).fit(start_params=[3, 0])
    assert fit.converged
    with pytest.warns(glmlib.ModelWarning) as caught:
        glmlib.coefficients(fit)
    assert any("did not converge" in str(each.message) for each in caught)


# R's values, from pscl::zeroinfl with vcov and with sandwich::sandwich.
@pytest.mark.parametrize(
    ("cov_type", "r_errors"),
    [
        ("nonrobust", [0.19817, 0.037757, 0.048853, 0.05656, 0.002195]),
        ("HC0", [0.24264, 0.052602, 0.063701, 0.07015, 0.0036973]),
    ],
)
def test_zero_inflated_poisson_errors_match_r(cov_type, r_errors):
    students = load("biochemists")
    fit = sm.ZeroInflatedPoisson.from_formula(
        "articles ~ female + mentor_articles",
        students,
        exog_infl=sm.add_constant(students[["mentor_articles"]]),
    ).fit(maxiter=1000, gtol=1e-7, disp=0, cov_type=cov_type)
    table = glmlib.coefficients(fit)
    np.testing.assert_allclose(table.std_error, r_errors, rtol=5e-3)
    np.testing.assert_allclose(table.upper - table.lower, 3.92 * table.std_error, 1e-4)
