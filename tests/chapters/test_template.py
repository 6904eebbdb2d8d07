"""Chapter 8's template gives the right answer on other people's tables."""

import bambi as bmb
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import glmlib
from tests.chapters.tagged import tagged_code
from tests.models.outside_fits import R, data_for
from tests.models.test_against_r import assert_as_in_r

CELLS = tagged_code("08_glm_workflow", "template")


def run(data, kind, response, numbers, factors=(), exposure=None, compare=None, last=5):
    """Run the template with our own first cell. The last predictor is the focus."""
    predictors = [*numbers, *factors]
    names = {
        "bmb": bmb, "glmlib": glmlib, "np": np, "pd": pd, "sm": sm, "smf": smf,
        "data": data, "KIND": kind, "RESPONSE": response, "NUMBERS": list(numbers),
        "FACTORS": list(factors), "EXPOSURE": exposure, "TERMS": " + ".join(predictors),
        "FOCUS": predictors[-1], "COMPARE": compare or [0, 1],
    }  # fmt: skip
    for cell in CELLS[1:last]:
        exec(cell, names)
    return names


def assert_both_ways_agree(names):
    gap = glmlib.average_comparisons(names["fit"], names["FOCUS"], names["COMPARE"])
    bayes = names["bayes_gap"]
    assert abs(bayes.estimate.item() - gap.estimate.item()) < gap.std_error.item() / 2


def test_one_exposure_serves_both_libraries():
    months = data_for("Seatbelts").eval("PetrolPrice = 100 * PetrolPrice")
    numbers = ["year", "petrolprice", "law"]
    names = run(months, "count", "driverskilled", numbers, exposure="kms")
    gap = glmlib.average_comparisons(names["fit"], "law")
    assert_as_in_r(gap, R["Seatbelts"]["difference"], 0.005)
    assert_both_ways_agree(names)
    intercepts = [
        glmlib.coefficients(names[each]).loc["Intercept"]
        for each in ("fit", "posterior")
    ]
    assert (
        abs(intercepts[0].estimate - intercepts[1].estimate)
        < intercepts[0].std_error / 2
    )


def test_counts_with_no_overdispersion_give_the_poisson_fit():
    underdispersed = data_for("warpbreaks").assign(breaks=np.resize([4, 5, 6], 54))
    with pytest.warns(glmlib.ModelWarning, match="This is the Poisson fit"):
        fit = run(underdispersed, "count", "breaks", [], ["wool"], None, ["a", "b"], 4)[
            "fit"
        ]
    assert list(fit.params) == pytest.approx([np.log(5), 0], abs=1e-6)


def test_a_positive_response_with_gaps_in_nullable_columns():
    days = data_for("airquality").convert_dtypes()
    names = run(days, "positive", "ozone", ["temp", "wind"], compare=[5, 10])
    assert_as_in_r(glmlib.coefficients(names["fit"]), R["airquality"])
    assert_both_ways_agree(names)


def test_a_binary_response_in_an_untidy_table():
    clean = data_for("Chile").convert_dtypes()
    untidy = clean.rename(columns={"yes": " Yes"}).reindex(range(-2, len(clean) + 1))
    untidy.loc[-1] = untidy.loc[0].mask(untidy.columns == "age")
    untidy.loc[5:50, "sex"] = untidy.sex.str.lower() + " "
    names = run(untidy, "binary", "yes", ["age"], ["sex"], compare=["f", "m"])
    expected = smf.logit("yes ~ age + sex", data_for("Chile")).fit(disp=0)
    np.testing.assert_allclose(names["fit"].params, expected.params)
    assert_both_ways_agree(names)


def test_names_with_spaces_and_symbols_are_made_fit_for_a_formula():
    days = data_for("airquality")
    days = days.rename(columns={"Ozone": "Ozone (ppb)", "Wind": "Wind.speed"})
    numbers = ["temp", "wind_speed"]
    fit = run(days, "positive", "ozone_ppb", numbers, last=3)["fit"]
    table = glmlib.coefficients(fit).rename(index={"wind_speed": "wind"})
    assert_as_in_r(table, R["airquality"])


def test_faults_in_a_table_are_named():
    days = data_for("airquality")
    with pytest.raises(ValueError, match="No column sun"):
        run(days, "positive", "ozone", ["sun"])
    with pytest.raises(ValueError, match="wind should hold numbers, but has '7,4'"):
        run(
            days.assign(Wind=days.Wind.astype(str).str.replace(".", ",")),
            "positive",
            "ozone",
            ["wind"],
        )
    with pytest.raises(ValueError, match="outside 0 to 1"):
        run(days, "binary", "ozone", ["wind"])
