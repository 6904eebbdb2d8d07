"""`fit` finds the maximum or names the cause, and plain fits' faults are named too."""

import warnings

import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import optimize
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.miscmodels.tmodel import TLinearModel

import glmlib
from tests.models import worlds
from tests.models.worlds import LOG, F

pytestmark = pytest.mark.filterwarnings("error::glmlib.ModelWarning")
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)
BY_STATSMODELS = [name for name in worlds.WORLDS if "mixed" not in name]
ZIP, ZINB = sm.ZeroInflatedPoisson, sm.ZeroInflatedNegativeBinomialP


def world(name, seed=0, rows=300):
    rng = np.random.default_rng(seed)
    return worlds.simulate(name, rng, worlds.predictors(rng, rows))


def plain_fit(model, **options):
    with warnings.catch_warnings(action="ignore"):
        return model.fit(disp=0, **options)


@quick
@given(st.sampled_from([n for n in BY_STATSMODELS if n != "GEE"]), st.integers(0, 999))
def test_statsmodels_own_likelihood_is_no_higher_nearby(name, seed):
    fit = glmlib.fit(worlds.WORLDS[name][1](world(name, seed)))
    best, errors = np.ravel(fit.params, "F"), np.ravel(fit.bse, "F")
    options = {"scale": fit.scale} if isinstance(fit.model, sm.GLM) else {}
    top = fit.model.loglike(best, **options)
    for step in 0.01 * np.vstack([np.diag(errors), -np.diag(errors)]):
        assert fit.model.loglike(best + step, **options) < top


@pytest.mark.parametrize(
    "name", sorted({*BY_STATSMODELS} - {"binomial", "zero-inflated"})
)
@pytest.mark.parametrize("label", ["alpha", "scale"])
def test_a_predictors_name_changes_nothing(name, label):
    data = world(name)
    before = glmlib.fit(worlds.WORLDS[name][1](data))
    model = worlds.WORLDS[name][1](data)
    options = {"exposure": data.m} if name == "poisson" else {}
    for key in ("family", "groups", "fix_df", "distr"):
        options |= {key: vars(model)[key]} if key in vars(model) else {}
    renamed = data.rename(columns={"z": label})
    after = glmlib.fit(
        type(model).from_formula(f"y ~ x + {label} + g", data=renamed, **options)
    )
    table = glmlib.coefficients(after)
    assert table.index.is_unique
    np.testing.assert_allclose(table, glmlib.coefficients(before))
    np.testing.assert_allclose(
        glmlib.average_slopes(after, label), glmlib.average_slopes(before, "z")
    )
    assert list(glmlib.diagnose(after).verdict) == list(glmlib.diagnose(before).verdict)


@pytest.mark.parametrize("factor", [1, 1e3, 1e5])
def test_zero_inflated_errors_are_pscls_at_any_scale(factor):
    students = glmlib.load("biochemists").eval(f"m = mentor_articles * {factor}")
    model = ZIP.from_formula("articles ~ m", students)
    ours = glmlib.fit(model)
    theirs = plain_fit(model, start_params=ours.params)
    for fit in (ours, theirs):
        error = glmlib.coefficients(fit).std_error["m"] * factor
        assert error == pytest.approx(0.00209, abs=5e-6)


@pytest.mark.parametrize("build", [smf.ols, smf.poisson, smf.negativebinomial])
def test_raw_years_and_dollars_give_the_fit_of_standardised_ones(build):
    data = (
        world("negative binomial").eval("year = 2010 + 4 * x").eval("income = 9e4 * z")
    )
    raw = glmlib.fit(build("y ~ year + I(year**2) + income + I(income**2)", data))
    tidy = glmlib.fit(build("y ~ x + I(x**2) + z + I(z**2)", data))
    assert (raw.df_resid, raw.llf) == (tidy.df_resid, pytest.approx(tidy.llf))
    slopes = glmlib.average_slopes(raw, "year") * 4
    np.testing.assert_allclose(slopes, glmlib.average_slopes(tidy, "x"), rtol=1e-3)


@pytest.mark.parametrize("build", [smf.ols, smf.glm, smf.negativebinomial, smf.gee])
def test_a_sandwich_of_raw_years_keeps_its_digits_or_is_refused(build):
    data = world("negative binomial").eval("year = 2010 + 4 * x")
    extra = {"groups": "group"} if build == smf.gee else {}
    options = (
        {} if extra else {"cov_type": "cluster", "cov_kwds": {"groups": data.group}}
    )
    raw, tidy, cubic = (
        build(f"y ~ {terms}", data=data, **extra)
        for terms in (
            "year + I(year**2)",
            "x + I(x**2)",
            "year + I(year**2) + I(year**3)",
        )
    )
    ours, expected = glmlib.fit(raw, **options), glmlib.fit(tidy, **options)
    np.testing.assert_allclose(
        glmlib.average_predictions(ours), glmlib.average_predictions(expected), 1e-4
    )
    with pytest.raises(ValueError, match="too few digits"):
        glmlib.average_predictions(glmlib.fit(cubic))
    if build == smf.ols:
        with pytest.raises(ValueError, match=r"or use glmlib\.fit"):
            glmlib.average_predictions(raw.fit(**options))


@pytest.mark.parametrize("options", [{}, {"cov_type": "HC1"}])
@pytest.mark.parametrize("name", ["linear", "logistic", "gamma", "GEE"])
def test_a_result_does_all_that_statsmodels_own_does(name, options):
    data, options = world(name), {} if name == "GEE" else options
    ours = glmlib.fit(worlds.WORLDS[name][1](data), **options)
    theirs = worlds.WORLDS[name][1](data).fit(**options)
    uses = [
        lambda fit: fit.get_prediction(data.head()).summary_frame(),
        lambda fit: fit.resid_pearson,
        lambda fit: fit.t_test("x = z").pvalue,
    ]
    if name == "GEE":
        uses += [lambda fit: fit.standard_errors("naive"), lambda fit: fit.qic(1)]
    else:
        uses += [lambda fit: fit.aic, lambda fit: fit.get_influence().cooks_distance[0]]
    if name == "linear":
        uses += [
            lambda fit: [fit.condition_number, fit.fvalue, *fit.HC1_se, *fit.HC3_se]
        ]
    for use in uses:
        np.testing.assert_allclose(use(ours), use(theirs), rtol=1e-3, atol=1e-4)


@quick
@given(
    st.integers(0, 9999),
    st.sampled_from([0.05, 3, 1e5]),
    st.sampled_from([0.3, 30, 1e9]),
)
def test_the_negative_binomial_is_at_the_peak_of_its_profile(seed, mean, theta):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=400)})
    data["y"] = worlds.negbin(rng, mean * np.exp(data.x / 2), theta)
    with warnings.catch_warnings(action="ignore"):
        fit = glmlib.fit(smf.negativebinomial("y ~ x", data))

        def loss(log_alpha):
            family = F.NegativeBinomial(alpha=np.exp(log_alpha))
            return -sm.GLM(data.y, fit.model.exog, family).fit().llf

        best = optimize.minimize_scalar(loss, bounds=(-np.log(mean) - 5, 6))
    assert fit.llf > -best.fun - 1e-3


@pytest.mark.parametrize(
    ("wider", "poisson", "options"),
    [
        (sm.NegativeBinomial, sm.Poisson, {"exposure": "m"}),
        (sm.TruncatedLFNegativeBinomialP, sm.TruncatedLFPoisson, {"exposure": "m"}),
        (ZINB, ZIP, {}),
        (sm.HurdleCountModel, sm.HurdleCountModel, {}),
    ],
)
def test_counts_with_no_overdispersion_give_the_poisson_fit(wider, poisson, options):
    data = world("binomial").assign(m=lambda d: d.m + 10)
    data["y"] = np.random.default_rng(0).binomial(data.m, 0.5)
    data.loc[::9, "y"] *= wider is sm.NegativeBinomial
    data.loc[3, "x"] = 0 if wider is ZINB else np.nan
    options = {name: data[column] for name, column in options.items()}
    extra = {"dist": "negbin"} if wider is poisson else {}
    with pytest.warns(
        glmlib.ModelWarning, match="no more than Poisson.* is the Poisson fit"
    ):
        fit = glmlib.fit(wider.from_formula("y ~ x", data, **options, **extra))
    expected = glmlib.fit(poisson.from_formula("y ~ x", data, **options))
    for table in (glmlib.coefficients, lambda each: glmlib.average_slopes(each, "x")):
        pd.testing.assert_frame_equal(table(fit), table(expected))


def separated_zeros():
    data = world("zero-inflated")
    data.loc[data.g == "c", "y"] = data.y.clip(1)
    return ZIP.from_formula(
        "y ~ x", data, exog_infl=patsy.dmatrix("g", data, return_type="dataframe")
    )


def one_kind_apart():
    data = world("multinomial")
    return smf.mnlogit("y ~ g", data.assign(y=data.y.where(data.g != "b", 1)))


FAULTY = {
    r"Separation.* for inflate_g\[T.c\] are": separated_zeros,
    r"Separation.*g\[T.b\]": one_kind_apart,
    "Separation.* for x": lambda: OrderedModel.from_formula(
        "y ~ x", world("ordinal").assign(y=lambda d: np.digitize(d.x, [0, 1]))
    ),
    "no more zeros": lambda: ZIP.from_formula("y ~ x", world("logistic")),
    "never 0": lambda: ZIP.from_formula("y ~ x", world("truncated")),
    "above 0.*Tweedie": lambda: smf.glm("y ~ x", world("Tweedie"), family=F.Gamma(LOG)),
    "not a whole number": lambda: smf.negativebinomial("z ~ x", world("gamma")),
    "survey weights": lambda: smf.glm(
        "y ~ x", d := world("logistic"), family=F.Binomial(), freq_weights=d.z
    ),
    "not numeric": lambda: smf.glm(
        "I(y > 0) ~ x", world("linear"), family=F.Binomial()
    ),
    "singular.*x, I": lambda: smf.glm(
        "y ~ x + I(2 * x)", world("poisson"), family=F.Poisson()
    ),
    "no heavier": lambda: TLinearModel.from_formula(
        "y ~ x", world("beta").assign(y=np.resize(np.arange(7.0), 300))
    ),
}


@pytest.mark.parametrize("cause", FAULTY)
def test_a_model_with_no_estimate_is_refused_and_its_plain_fit_is_warned_of(cause):
    with pytest.raises(ValueError, match=cause):
        glmlib.fit(FAULTY[cause]())
    with pytest.warns(glmlib.ModelWarning, match=cause):
        glmlib.coefficients(plain_fit(FAULTY[cause]()))


def test_plain_fits_with_wrong_numbers_are_warned_of():
    counts, shares = world("negative binomial"), world("binomial")
    nan = plain_fit(smf.poisson("y ~ x", counts))
    nan._results.params = np.array([np.nan, 1])
    blind = plain_fit(smf.poisson("y ~ x", counts))
    blind._results.normalized_cov_params = np.full((2, 2), np.nan)
    two_columns = smf.glm("y + I(m - y) ~ x", shares, family=F.Binomial())
    for fit, cause in [
        (nan, "estimates of this fit are not numbers"),
        (blind, "standard errors of this fit are not numbers"),
        (plain_fit(two_columns, scale="X2"), "ignores the trials"),
        (
            plain_fit(smf.glm("I(y / m) ~ x", shares, family=F.Binomial())),
            "whole counts",
        ),
        (
            plain_fit(
                sm.TruncatedLFPoisson.from_formula(
                    "y ~ x", world("truncated"), exposure=counts.m
                )
            ),
            "did not converge",
        ),
    ]:
        with pytest.warns(glmlib.ModelWarning, match=cause):
            glmlib.coefficients(fit)


@pytest.mark.parametrize("name", ["linear", "logistic", "negative binomial", "beta"])
def test_clustered_errors_are_statsmodels_own(name):
    data = world(name)
    options = {"cov_type": "cluster", "cov_kwds": {"groups": data.group}}
    ours = glmlib.fit(worlds.WORLDS[name][1](data), **options)
    start = {} if name == "linear" else {"start_params": ours.params.to_numpy()}
    theirs = plain_fit(worlds.WORLDS[name][1](data), **options, **start)
    np.testing.assert_allclose(
        glmlib.coefficients(ours).iloc[:, 2:], theirs.conf_int(), rtol=1e-4
    )


@pytest.mark.filterwarnings("ignore::statsmodels.tools.sm_exceptions.DomainWarning")
def test_links_that_give_no_ratios_are_refused():
    for fit in [
        smf.probit("y ~ x", world("logistic")),
        smf.glm("y ~ g", world("gamma"), family=F.Gamma()),
        OrderedModel.from_formula("y ~ x", world("ordinal")),
        smf.ols("y ~ x", world("gamma")),
        smf.ols("np.log10(y) ~ x", world("gamma")),
    ]:
        with pytest.raises(ValueError, match="not a ratio"):
            glmlib.coefficients(glmlib.fit(fit), exponentiate=True)


def test_other_slips_are_named():
    data = world("poisson")
    with (
        pytest.raises(ValueError, match=r"np.log\(y\) is missing or infinite"),
        np.errstate(all="ignore"),
    ):
        glmlib.fit(smf.poisson("m ~ np.log(y)", data, check_rank=False))
    with pytest.raises(TypeError, match=r"before \.fit"):
        glmlib.fit(smf.ols("y ~ x", data).fit())
    with pytest.raises(TypeError, match="needs no maxiter"):
        glmlib.fit(smf.poisson("y ~ x", data), maxiter=9)
    with pytest.raises(ValueError, match="0/1 response"):
        glmlib.dispersion(glmlib.fit(smf.logit("y ~ x", world("logistic"))))
