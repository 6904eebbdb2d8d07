"""The library traps that chapter 11 teaches, each held to an independent value."""

import arviz as az
import numpy as np
import pytest
import statsmodels.formula.api as smf
from scipy import stats
from statsmodels.genmod import families

import glmlib
from tests.library_faults import until_mended
from tests.models.reference_fits import FITS, reference


def island_model(terms):
    islands = glmlib.load("galapagos")
    return smf.glm(f"species ~ {terms}", islands, family=families.Poisson())


def poisson_log_likelihood(fit):
    return stats.poisson.logpmf(fit.model.endog, fit.mu).sum()


def test_dropped_rows_make_noise_look_useful():
    wells = glmlib.load("wells")
    wells["noise"] = np.random.default_rng(1).normal(size=len(wells))
    wells.loc[:149, "noise"] = np.nan

    def fit(terms, data, **options):
        family = families.Binomial()
        return smf.glm(f"switched ~ {terms}", data, family=family, **options).fit()

    noisy = fit("distance + noise", wells)
    assert noisy.nobs == len(wells) - 150
    assert noisy.aic < fit("distance", wells).aic - 100
    same_rows = fit("distance", wells.dropna(), missing="raise")
    assert 0 <= same_rows.deviance - noisy.deviance < stats.chi2.ppf(0.999, 1)
    # The class of the error depends on which formula library is installed.
    with pytest.raises(Exception, match=r"missing values|null values"):
        fit("distance + noise", wells, missing="raise")


@pytest.mark.parametrize("model", [smf.ols, smf.glm])
def test_aic_matches_r_only_when_the_variance_is_counted(model):
    fit = model("price ~ sqft * type", glmlib.load("sacramento")).fit()
    from_r = reference("sacramento_ols")["aic"]
    assert -2 * fit.llf + 2 * (len(fit.params) + 1) == pytest.approx(from_r, abs=1e-4)
    with until_mended("Chapter 11"):
        assert fit.aic + 2 == pytest.approx(from_r, abs=1e-4)
        assert fit.info_criteria("aic", dk_params=1) == pytest.approx(from_r, abs=1e-4)


def test_a_negative_binomial_glm_does_not_count_its_shape():
    fit = FITS["turbines_negbin"]()
    from_r = reference("turbines_negbin")["aic"]
    assert fit.aic == pytest.approx(from_r - 2, abs=1e-4)


def test_the_jacobian_gives_the_lognormal_likelihood():
    insulation = glmlib.load("insulation")
    fit = smf.glm("np.log(gas) ~ temperature * period", insulation).fit()
    lognormal = stats.lognorm(np.sqrt(fit.deviance / fit.nobs), scale=np.exp(fit.mu))
    by_hand = -2 * lognormal.logpdf(insulation["gas"]).sum() + 2 * 4
    assert fit.aic + 2 * np.log(insulation["gas"]).sum() == pytest.approx(by_hand)


def test_quasi_poisson_aic_rewards_a_bad_fit_and_qaic_does_not():
    models = [island_model("1"), island_model("np.log(area)")]
    constant, area = (model.fit(scale="X2") for model in models)

    qaic = [model.fit().info_criteria("qaic", scale=area.scale) for model in models]
    by_hand = [
        -2 * poisson_log_likelihood(fit) / area.scale + 2 * len(fit.params)
        for fit in (constant, area)
    ]
    assert qaic == pytest.approx(by_hand)
    assert qaic[1] < qaic[0]
    with until_mended("Chapter 11"):
        assert constant.aic < area.aic
        assert area.aic == pytest.approx(by_hand[1])


def test_bic_llf_is_the_usual_bic_and_bic_deviance_is_not():
    fit, from_r = FITS["wells_logit"](), reference("wells_logit")
    log_n = np.log(from_r["n"])
    assert fit.bic_llf == pytest.approx(-2 * from_r["log_likelihood"] + 4 * log_n)
    assert fit.bic == fit.bic_llf
    by_hand = from_r["deviance"] - from_r["df_residual"] * log_n
    assert fit.bic_deviance == pytest.approx(by_hand)


def test_cox_snell_for_a_normal_glm_is_not_r_squared():
    fit = smf.glm("gas ~ temperature", glmlib.load("insulation")).fit()
    r_squared = np.corrcoef(fit.mu, fit.model.endog)[0, 1] ** 2
    assert 1 - fit.deviance / fit.null_deviance == pytest.approx(r_squared)
    with until_mended("Chapter 11"):
        assert fit.pseudo_rsquared("cs") != pytest.approx(r_squared, abs=0.01)
        with_one_scale = fit.family.loglike(
            fit.model.endog, fit.model.endog.mean(), scale=fit.scale
        )
        assert fit.llnull == pytest.approx(with_one_scale)


def test_compare_rounds_what_it_stores_unless_told_not_to():
    # A normal mean with a flat prior and known sd has closed-form LOO predictions.
    rng = np.random.default_rng(1)
    n = 400
    y = rng.normal(size=n)
    mean_of_others = (y.sum() - y) / (n - 1)
    loos, exact = {}, {}
    for name, sd in {"narrow": 1.0, "wide": 1.2}.items():
        mean = rng.normal(y.mean(), sd / np.sqrt(n), size=(4, 500))
        log_likelihood = stats.norm.logpdf(y, mean[..., None], sd)
        groups = {"posterior": {"mean": mean}, "log_likelihood": {"y": log_likelihood}}
        loos[name] = az.loo(az.from_dict(groups), pointwise=True)
        spread = sd * np.sqrt(n / (n - 1))
        exact[name] = stats.norm.logpdf(y, mean_of_others, spread).sum()

    unrounded = az.compare(loos, round_to="none")["elpd"]
    assert unrounded.to_dict() == pytest.approx(exact, abs=0.2)
    rounded = az.compare(loos)["elpd"]
    with until_mended("Chapter 11"):
        assert (rounded % 10 == 0).all()
        assert (rounded - unrounded).abs().max() > 1
