"""The averages against closed forms, and their intervals against known truths."""

import glmm
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special

import glmlib
from tests.models import worlds
from tests.models.outside_fits import R, data_for
from tests.models.test_fitting import world
from tests.models.worlds import F

pytestmark = pytest.mark.filterwarnings("error::glmlib.ModelWarning")


def test_an_income_in_pesos_has_the_error_that_r_gives_in_other_units():
    voters = data_for("Chile").assign(income=lambda d: d.income * 1e5)
    fit = smf.logit("yes ~ income + I(income**2) + age + education", voters).fit(disp=0)
    error = glmlib.average_slopes(fit, "income").std_error.item()
    assert error * 1e5 == pytest.approx(R["Chile"]["slope"]["std_error"][0], rel=1e-3)


def test_one_row_is_statsmodels_own_prediction_with_its_exposure():
    data, new = world("poisson"), pd.DataFrame({"x": [1.5], "g": ["b"], "m": [40]})
    for given in ({"exposure": data.m}, {"offset": np.log(data.m / 1000)}):
        fit = smf.glm("y ~ x + g", data, family=F.Poisson(), **given).fit()
        exposure = 40 if "exposure" in given else 0.04
        theirs = fit.get_prediction(new, exposure=[exposure]).summary_frame()
        for ours in ({"data": new}, {"at": new.iloc[0].to_dict()}):
            np.testing.assert_allclose(
                glmlib.average_predictions(fit, **ours), theirs, 1e-5
            )


def test_grouped_trials_average_as_single_rows_do_in_any_subset():
    data = world("binomial").eval("failures = m - y").drop(columns="m")
    trials = data.y + data.failures
    single = data.loc[data.index.repeat(trials)]
    single = single.assign(y=1 * (single.groupby(level=0).cumcount() < single.y))
    grouped = smf.glm("y + failures ~ x * g", data, family=F.Binomial()).fit()
    ungrouped = smf.glm("y ~ x * g", single, family=F.Binomial()).fit()
    for rows in ("x == x", "x > 0"):
        ours = glmlib.average_comparisons(
            grouped, "g", "pairwise", data=data.query(rows)
        )
        theirs = glmlib.average_comparisons(
            ungrouped, "g", "pairwise", data=single.query(rows)
        )
        pd.testing.assert_frame_equal(ours, theirs, rtol=1e-5)
    assert list(ours.index) == ["b - a", "c - a", "c - b"]


def test_a_linear_models_averages_are_its_coefficients():
    fit = smf.ols("y ~ x + C(g, Treatment('b'))", world("linear")).fit()
    table = glmlib.coefficients(fit)
    np.testing.assert_allclose(glmlib.average_slopes(fit, "x"), table.loc[["x"]], 1e-5)
    np.testing.assert_allclose(glmlib.average_comparisons(fit, "x"), table.loc[["x"]])
    np.testing.assert_allclose(
        glmlib.average_comparisons(fit, "x", [1, 4]), 3 * table.loc[["x"]]
    )
    np.testing.assert_allclose(glmlib.average_comparisons(fit, "g"), table.iloc[1:3])


def test_groups_are_averaged_apart_and_a_spline_keeps_its_knots():
    data = world("poisson").sample(frac=1, random_state=0)
    fit = smf.glm("y ~ bs(x, df=5) + g", data, family=F.Poisson()).fit()
    by_level = glmlib.average_predictions(fit, by="g").estimate
    np.testing.assert_allclose(by_level, data.y.groupby(data.g).mean())
    low = data.query("x < 0")
    assert glmlib.average_predictions(fit, data=low).estimate.item() == pytest.approx(
        fit.fittedvalues[low.index].mean()
    )
    assert glmlib.average_slopes(fit, "x").lower.item() > 0


def test_many_rows_are_averaged_in_parts(monkeypatch):
    fit = glmlib.fit(smf.mnlogit("y ~ x + g", world("multinomial")))
    whole = glmlib.average_slopes(fit, "x", by="g")
    monkeypatch.setattr("glmlib.models.averages._VALUES_AT_ONCE", 5000)
    pd.testing.assert_frame_equal(glmlib.average_slopes(fit, "x", by="g"), whole)


DATA = world("poisson").assign(gappy=lambda d: d.x.where(d.x > 0))


def poisson(formula="y ~ x + g", **options):
    return smf.glm(formula, DATA, family=F.Poisson(), **options).fit()


def unknown_zeros():
    zeros = sm.add_constant(np.sqrt(DATA.z))
    data = world("zero-inflated")
    return glmlib.fit(
        sm.ZeroInflatedPoisson.from_formula("y ~ x", data, exog_infl=zeros)
    )


@pytest.mark.parametrize(
    ("make", "arguments", "cause"),
    [
        (poisson, {"variable": "X "}, "No column 'X '"),
        (poisson, {"variable": "z"}, "not a predictor"),
        (poisson, {"variable": "g", "values": ["a", "B"]}, "not seen g = 'B'"),
        (
            poisson,
            {"variable": "x", "values": ["low", "high"]},
            "must be finite numbers",
        ),
        (poisson, {"variable": "x", "values": [1]}, "at least two"),
        (poisson, {"variable": "x", "values": "pairwise"}, "List the values"),
        (poisson, {"variable": "x", "by": "grop"}, "Did you mean 'group'"),
        (poisson, {"variable": "x", "scale": "odds"}, "scale must be"),
        (poisson, {"variable": "x", "data": DATA[["x"]]}, r"lacks \['g'\]"),
        (poisson, {"variable": "x", "data": DATA.assign(x=DATA.gappy)}, "x is missing"),
        (poisson, {"variable": "x", "values": range(99), "by": "z"}, "the limit is"),
        (lambda: poisson("y ~ I(x - x.mean())"), {"variable": "x"}, r"center\(x\)"),
        (
            lambda: poisson("y ~ bs(x, df=4)"),
            {"variable": "x"},
            "range that was fitted",
        ),
        (
            lambda: poisson(exposure=DATA.m),
            {"variable": "x", "data": DATA[["x", "g"]]},
            r"lacks \['m'\]",
        ),
        (
            lambda: poisson(exposure=DATA.m * DATA.z),
            {"variable": "x", "data": DATA[["x", "g"]]},
            "Store it in a column",
        ),
        (unknown_zeros, {"variable": "x"}, "patsy.dmatrix"),
        (
            lambda: glmm.fit(DATA, "y ~ x + (1 | group)", "poisson"),
            {"variable": "x"},
            "does not keep its data",
        ),
        (
            lambda: glmm.fit(DATA, "y ~ x + (1 | group)", "poisson"),
            {"variable": "x", "data": DATA[::-1]},
            "in order",
        ),
    ],
)
def test_slips_are_named(make, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        glmlib.average_comparisons(make(), **arguments)


@pytest.mark.filterwarnings("ignore::glmm.DiagnosticWarning")
def test_a_mixed_fits_faults_are_named():
    data = world("logistic mixed")
    for rows, cause in [
        (data.assign(y=data.y * (data.g != "c")), "separation"),
        (data.astype({"g": pd.CategoricalDtype(list("qabc"))}), "unused category"),
    ]:
        with pytest.warns(glmlib.ModelWarning, match=cause):
            glmlib.coefficients(glmm.fit(rows, "y ~ g + (1 | group)", "binomial"))


def test_data_changed_since_the_fit_are_noticed():
    data = world("poisson")
    fit = smf.poisson("y ~ x", data).fit(disp=0)
    data["x"] /= 10
    with pytest.raises(ValueError, match="changed since"):
        glmlib.average_slopes(fit, "x")


# The true mean at x and z, in group a, of some simulated worlds.
TRUE_MEANS = {
    "logistic": lambda e, x: special.expit(e),
    "negative binomial": lambda e, x: np.exp(e + 1.5),
    "zero-inflated": lambda e, x: np.exp(e + 2) * special.expit(1 + x / 2),
    "hurdle": lambda e, x: (
        np.exp(e + 1.5) * np.expm1(-np.exp(e / 2)) / np.expm1(-np.exp(e + 1.5))
    ),
    "Tweedie": lambda e, x: np.exp(e + 1),
    "beta": lambda e, x: special.expit(e),
    "ordinal": lambda e, x: special.expit(e - 0.8),
}


@pytest.mark.parametrize("name", TRUE_MEANS)
def test_intervals_cover_the_truth(name):
    rng = np.random.default_rng(1)
    rows = worlds.predictors(rng, 200)
    low, high = (
        TRUE_MEANS[name](worlds.linear(rows.assign(x=x)), x).mean() for x in (0, 1)
    )
    covered = []
    for _ in range(150):
        fit = glmlib.fit(worlds.WORLDS[name][1](worlds.simulate(name, rng, rows)))
        ratio = glmlib.average_comparisons(fit, "x", [0, 1], "ratio").iloc[-1]
        covered.append(ratio.lower < high / low < ratio.upper)
    assert 0.9 <= np.mean(covered) < 0.995  # 95%, within three standard errors


def test_a_treatment_of_large_clusters_is_covered():
    rng, covered = np.random.default_rng(2), []
    clusters = pd.DataFrame({"cluster": range(30), "treated": np.arange(30) % 2})
    for _ in range(300):
        chance = special.expit(0.5 * clusters.treated + rng.normal(size=30))
        data = clusters.assign(yes=rng.binomial(300, chance)).eval("no = 300 - yes")
        fit = glmm.fit(data, "cbind(yes, no) ~ treated + (1 | cluster)", "binomial")
        effect = glmlib.coefficients(fit).loc["treated"]
        covered.append(effect.lower < 0.5 < effect.upper)
    assert 0.9 <= np.mean(covered) < 0.99
