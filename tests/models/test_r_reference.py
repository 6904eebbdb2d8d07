"""statsmodels, on the book's data, gives the numbers that R gives on the originals."""

from functools import cache

import pytest

from tests.models.reference_fits import FITS, reference, reference_terms, references

pytestmark = pytest.mark.filterwarnings("error")


def is_glm(fit):
    return hasattr(fit, "family")


def log_likelihood(fit):
    if is_glm(fit) and type(fit.family).__name__ == "Gamma":
        # R evaluates it at deviance / n, statsmodels at the Pearson dispersion.
        return fit.model.loglike(fit.params, scale=fit.deviance / fit.nobs)
    return fit.llf


# A field of R's record, and how to read the same quantity from a statsmodels result.
PER_TERM = {
    "coefficients": lambda fit: fit.params,
    "standard_errors": lambda fit: fit.bse,
    "standard_errors_hc3": lambda fit: fit.HC3_se,
}
PER_FIT = {
    "n": lambda fit: fit.nobs,
    "df_residual": lambda fit: fit.df_resid,
    "log_likelihood": log_likelihood,
    "deviance": lambda fit: fit.deviance if is_glm(fit) else fit.ssr,
    "dispersion": lambda fit: fit.scale,
    "pearson_dispersion": lambda fit: fit.pearson_chi2 / fit.df_resid,
    "r_squared": lambda fit: fit.rsquared,
    "theta": lambda fit: 1 / fit.family.alpha,
}


@cache
def fitted(fit_id):
    return FITS[fit_id]()


def cases(fields):
    return [(i, field) for i in FITS for field in fields if field in reference(i)]


@pytest.mark.parametrize(("fit_id", "field"), cases(PER_TERM))
def test_terms_match_r(fit_id, field):
    found = PER_TERM[field](fitted(fit_id)).to_dict()
    expected = reference_terms(fit_id, field).to_dict()
    assert found == pytest.approx(expected, rel=reference(fit_id)["suggested_rtol"])


@pytest.mark.parametrize(("fit_id", "field"), cases(PER_FIT))
def test_statistics_match_r(fit_id, field):
    record = reference(fit_id)
    found = PER_FIT[field](fitted(fit_id))
    assert found == pytest.approx(record[field], rel=record["suggested_rtol"])


def test_only_fits_that_statsmodels_does_not_provide_are_left_out():
    assert set(references()) - set(FITS) == {"hills_student_t", "endometrial_firth"}
