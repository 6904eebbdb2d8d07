"""Whatever a student brings, each function matches a clean fit or names the cause."""

import bambi as bmb
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import glmlib

pytestmark = pytest.mark.filterwarnings("error::glmlib.ModelWarning")
rng = np.random.default_rng(7)
CLEAN = pd.DataFrame({"x": rng.normal(size=90), "z": rng.normal(size=90)})
CLEAN["band"] = np.tile(["$0-$10^", "$10_$", "more"], 30)
CLEAN["time"], CLEAN["copies"] = rng.uniform(1, 5, 90), rng.integers(1, 4, 90)
CLEAN["event"] = rng.binomial(1, 1 / (1 + np.exp(-CLEAN.x)))
CLEAN["events"] = rng.poisson(CLEAN.time * np.exp(CLEAN.x / 2))


def drawn(ax):
    """Give every coordinate in a figure, and make sure that it can be rendered."""
    ax.figure.draw_without_rendering()
    parts = [line.get_xydata() for line in ax.lines]
    parts += [points.get_offsets() for points in ax.collections]
    parts += [path.vertices for each in ax.collections for path in each.get_paths()]
    parts += [bar.get_bbox() for bar in ax.patches if hasattr(bar, "get_bbox")]
    plt.close(ax.figure)
    return np.concatenate([np.asarray(part, dtype=float).ravel() for part in parts])


ANY_FIT = {
    "coefficients": lambda fit: glmlib.coefficients(fit).to_numpy(),
    "simulate": lambda fit: glmlib.simulate(fit, 3),
    "quantile_residuals": lambda fit: glmlib.quantile_residuals(fit).to_numpy(),
    "plot_residuals": lambda fit: drawn(glmlib.plot_residuals(fit)),
    "plot_rootogram": lambda fit: drawn(glmlib.plot_rootogram(fit)),
    "plot_coefficients": lambda fit: drawn(glmlib.plot_coefficients(fit)),
}
COUNTS = {"dispersion": glmlib.dispersion}
BY_NAME = {
    "predictions": lambda fit: glmlib.average_predictions(fit, {"x": [0, 1]}, "band"),
    "comparisons": lambda fit: glmlib.average_comparisons(fit, "band"),
    "slopes": lambda fit: glmlib.average_slopes(fit, "x"),
    "diagnose": lambda fit: glmlib.diagnose(fit).verdict == "ok",
    "plot_fit": lambda fit: drawn(glmlib.plot_fit(fit, "x", by="band")),
    "residuals by band": lambda fit: drawn(glmlib.plot_residuals(fit, "band")),
}
BINARY = {
    "plot_calibration": lambda fit: drawn(glmlib.plot_calibration(fit)),
    "boundary": lambda fit: drawn(glmlib.plot_decision_boundary(fit, "x", "z")),
}
EVERY = ANY_FIT | BY_NAME | BINARY


def logistic(data, **options):
    family = sm.families.Binomial()
    return smf.glm("event ~ x + z + band", data, family=family, **options).fit()


def rates(data):
    family, time = sm.families.Poisson(), data["time"].astype(float)
    return smf.glm("events ~ x + z + band", data, family=family, exposure=time).fit()


def with_gaps():
    """Put rows with a missing value among the clean ones."""
    extra = CLEAN.iloc[[3, 40, 77]].copy()
    extra.iloc[0, 0] = extra.iloc[1, 1] = extra.iloc[2, 2] = np.nan
    return pd.concat([CLEAN, extra]).sort_index(kind="stable")


UNTIDY = {
    "missing values and repeated labels": with_gaps,
    "missing values": lambda: with_gaps().reset_index(drop=True),
    "a shuffled index": lambda: with_gaps().set_axis(rng.permutation(93) * 2),
    "two index levels": lambda: with_gaps().set_index(["copies", "time"], drop=False),
    "nullable types": CLEAN.convert_dtypes,
}


def assert_same(functions, fit, clean_fit):
    for name, function in functions.items():
        found, expected = function(fit), function(clean_fit)
        np.testing.assert_allclose(found, expected, atol=1e-6, err_msg=name)


@pytest.mark.parametrize("kind", UNTIDY)
def test_untidy_data_give_the_clean_result(kind):
    data = UNTIDY[kind]()
    assert_same(EVERY, logistic(data), logistic(CLEAN))
    assert_same(ANY_FIT | COUNTS | BY_NAME, rates(data), rates(CLEAN))


def test_a_subset_is_the_filtered_data():
    keep = CLEAN.copies > 1
    clean_fit = logistic(CLEAN[keep].reset_index(drop=True))
    assert_same(EVERY, logistic(CLEAN, subset=keep), clean_fit)


def test_an_offset_is_an_exposure():
    data, family = with_gaps().reset_index(drop=True), sm.families.Poisson()
    model = smf.glm(
        "events ~ x + z + band", data, family=family, offset=np.log(data.time)
    )
    assert_same(ANY_FIT | COUNTS | BY_NAME, model.fit(), rates(CLEAN))


def test_frequency_weights_are_repeated_rows():
    repeated = logistic(CLEAN.loc[CLEAN.index.repeat(CLEAN.copies)])
    assert_same(ANY_FIT, logistic(CLEAN, freq_weights=CLEAN.copies), repeated)


@pytest.mark.parametrize("columns", [None, ["const", *"abcd"], ["const", 1, 2, 3, 4]])
def test_a_model_without_a_formula(columns):
    clean_fit = logistic(CLEAN)
    design = clean_fit.model.exog
    design = pd.DataFrame(design, columns=columns) if columns else design
    fit = sm.GLM(CLEAN.event.to_numpy() > 0, design, sm.families.Binomial()).fit()
    assert_same(ANY_FIT, fit, clean_fit)
    with pytest.raises(ValueError, match="fitted with a formula"):
        glmlib.plot_fit(fit, "x")


@pytest.mark.parametrize("formula", ["events ~ 0 + x + z", "events ~ 0 + band + x"])
def test_dispersion_counts_the_coefficients_of_a_model_with_no_intercept(formula):
    fit = smf.glm(formula, CLEAN, family=sm.families.Poisson()).fit()
    expected = fit.pearson_chi2 / (len(CLEAN) - len(fit.params))
    assert glmlib.dispersion(fit) == pytest.approx(expected)


def test_odd_column_names():
    name = "cost, $^ per $ (größe)"
    data = CLEAN.rename(columns={"x": name, "event": "did it?"})
    formula = f'Q("did it?") ~ Q("{name}") + z + band'
    fit = smf.glm(formula, data, family=sm.families.Binomial()).fit()
    clean_fit = logistic(CLEAN)
    for plot in (glmlib.plot_fit, glmlib.plot_residuals, glmlib.plot_decision_boundary):
        np.testing.assert_allclose(drawn(plot(fit, name)), drawn(plot(clean_fit, "x")))


@pytest.mark.parametrize("coding", [{0: False, 1: True}, {0: "no", 1: "yes"}])
@pytest.mark.parametrize("name", [name for name in EVERY if name != "diagnose"])
def test_an_event_that_statsmodels_chose_is_named(coding, name):
    fit = logistic(CLEAN.assign(event=CLEAN.event.map(coding)))
    with pytest.warns(glmlib.ModelWarning, match=f"event is {coding[0]}"):
        EVERY[name](fit)


def without_data():
    fit = logistic(CLEAN)
    fit.remove_data()
    return fit


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: logistic(CLEAN).model, r"Call its .fit\(\)"),
        (lambda: logistic(CLEAN).model.fit_regularized(alpha=0.1), "penalised"),
        (lambda: bmb.Model("x ~ z", CLEAN), "glmlib.sample|and then its posterior"),
        (without_data, "data were removed"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(make, cause):
    fit = make()
    for function in EVERY.values():
        with pytest.raises((TypeError, ValueError), match=cause):
            function(fit)


def test_a_variable_from_outside_the_data_is_named():
    outside = CLEAN.z.to_numpy()  # noqa: F841 (the formula uses it)
    fit = smf.ols("time ~ x + outside", CLEAN).fit()
    with pytest.raises(ValueError, match=r"must be a column of the data.*outside"):
        glmlib.plot_fit(fit, "x")


def test_a_posterior_of_untidy_data():
    data = with_gaps().set_axis(rng.permutation(93)).assign(event=lambda d: d.event > 0)
    model = bmb.Model("event ~ x + z + band", data, family="bernoulli", dropna=True)
    posterior = glmlib.sample(model)
    slope = glmlib.coefficients(posterior).loc["x"]
    assert abs(slope.estimate - logistic(CLEAN).params["x"]) < slope.std_error
    ax = glmlib.plot_posterior_curves(model, posterior, "x")
    np.testing.assert_allclose(ax.collections[0].get_offsets(), CLEAN[["x", "event"]])
    drawn(glmlib.plot_posterior_curves(model, posterior, "x", by="band"))
    drawn(glmlib.plot_coefficients({"Bayes": posterior, "ML": logistic(CLEAN)}))
    with pytest.raises(TypeError, match="Bambi model first"):
        glmlib.dispersion(posterior)
