"""What the plots draw equals what is computed without them."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from scipy import special, stats

import glmlib
from glmlib import load
from tests.models.reference_fits import FITS, reference_terms

pytestmark = pytest.mark.filterwarnings("error")
POISSON = sm.families.Poisson()


@pytest.fixture
def ax():
    return Figure().subplots()


@pytest.fixture(scope="module")
def wells():
    return smf.logit("switched ~ distance + arsenic", load("wells")).fit(disp=0)


def band_edges(collection):
    corners = pd.DataFrame(collection.get_paths()[0].vertices)
    return corners.groupby(0)[1].agg(["min", "max"]).to_numpy()


def test_curve_band_and_points_of_a_grouped_binomial(ax):
    fit, beetles = FITS["beetles_logit"](), load("beetles")
    assert glmlib.plot_fit(fit, "log_dose", level=0.9, ax=ax) is ax
    x, y = ax.lines[0].get_data()
    design = np.column_stack([np.ones_like(x), x])
    eta = design @ reference_terms("beetles_logit").to_numpy()
    error = np.sqrt(np.diag(design @ fit.cov_params().to_numpy() @ design.T))
    edges = eta[:, None] + np.outer(error, stats.norm.interval(0.9))
    points, band = ax.collections
    np.testing.assert_allclose(y, special.expit(eta), atol=1e-4)
    np.testing.assert_allclose(band_edges(band), special.expit(edges), atol=1e-4)
    shares = beetles.killed / beetles.exposed
    np.testing.assert_allclose(points.get_offsets()[:, 1], shares)


def test_least_squares_band_uses_t_and_skips_missing_rows(ax):
    data = load("penguins").head(20).sample(frac=1, random_state=0)
    fit = smf.ols("body_mass_g ~ bill_length_mm", data).fit()
    glmlib.plot_fit(fit, "bill_length_mm", ax=ax)
    new = pd.DataFrame({"bill_length_mm": ax.lines[0].get_xdata()})
    points, band = ax.collections
    np.testing.assert_allclose(band_edges(band), fit.get_prediction(new).conf_int())
    expected = data[["bill_length_mm", "body_mass_g"]].dropna()
    np.testing.assert_allclose(points.get_offsets(), expected)


def test_link_scale_is_straight_and_leaves_out_infinite_points(ax):
    fit, beetles = FITS["beetles_cloglog"](), load("beetles").query("killed < exposed")
    glmlib.plot_fit(fit, "log_dose", scale="link", ax=ax)
    x, y = ax.lines[0].get_data()
    np.testing.assert_allclose(y, fit.params.iloc[0] + fit.params.iloc[1] * x)
    expected = np.log(-np.log(1 - beetles.killed / beetles.exposed))
    np.testing.assert_allclose(ax.collections[0].get_offsets()[:, 1], expected)


@pytest.mark.parametrize("argument", ["exposure", "offset"])
@pytest.mark.parametrize("build", [smf.glm, smf.poisson])
def test_exposure_is_shown_as_rates_for_each_0_1_group(ax, build, argument):
    data = load("british_doctors")
    years = data.person_years
    options = {argument: years if argument == "exposure" else np.log(years)}
    options |= {"family": POISSON} if build is smf.glm else {}
    fit = build("deaths ~ age + smoker", data, **options).fit(disp=0)
    glmlib.plot_fit(fit, "age", by="smoker", per=1000, ax=ax)
    for smoker in (0, 1):
        x, y = ax.lines[smoker].get_data()
        a, b, c = fit.params
        np.testing.assert_allclose(y, 1000 * np.exp(a + b * x + c * smoker))
        rates = (1000 * data.deaths / years)[data.smoker == smoker]
        np.testing.assert_allclose(
            ax.collections[2 * smoker].get_offsets()[:, 1], rates
        )
    assert "per 1,000 units" in ax.get_ylabel()


def test_categories_get_a_curve_each_and_other_predictors_are_held(ax):
    fit = FITS["penguins_ols"]()
    glmlib.plot_fit(fit, "flipper_length_mm", by="species", at={"sex": "female"}, ax=ax)
    assert [line.get_label() for line in ax.lines] == ["Adelie", "Chinstrap", "Gentoo"]
    for line in ax.lines:
        x, y = line.get_data()
        new = {"flipper_length_mm": x, "species": line.get_label(), "sex": "female"}
        np.testing.assert_allclose(y, fit.predict(pd.DataFrame(new)))


@pytest.mark.parametrize("y", ["arsenic", None])
def test_boundary_lies_where_the_algebra_puts_it(ax, wells, y):
    options = {"threshold": 0.6, "at": None if y else {"arsenic": 2}, "ax": ax}
    assert glmlib.plot_decision_boundary(wells, "distance", y, **options) is ax
    line = next(each for each in ax.collections if isinstance(each, ContourSet))
    distance, arsenic = line.get_paths()[0].vertices.T
    a, b, c = wells.params
    eta = a + b * distance + c * (arsenic if y else 2)
    np.testing.assert_allclose(eta, special.logit(0.6))


def test_a_factor_on_the_axis_gets_statsmodels_intervals(ax):
    fit = FITS["penguins_ols"]()
    glmlib.plot_fit(fit, "species", at={"sex": "male", "flipper_length_mm": 200}, ax=ax)
    species = [label.get_text() for label in ax.get_xticklabels()]
    new = pd.DataFrame({"species": species, "sex": "male", "flipper_length_mm": 200})
    ends = np.array(ax.collections[1].get_segments())[:, :, 1]
    np.testing.assert_allclose(ends, fit.get_prediction(new).conf_int())


def test_held_values_are_stated_and_pick_the_points(ax):
    fit, birds = FITS["penguins_ols"](), load("penguins").dropna()
    glmlib.plot_fit(fit, "flipper_length_mm", at={"sex": "female"}, ax=ax)
    women = birds.query("sex == 'female'")[["flipper_length_mm", "body_mass_g"]]
    np.testing.assert_allclose(ax.collections[0].get_offsets(), women)
    assert "species = Adelie, sex = female" in ax.texts[0].get_text()


def test_a_rootogram_of_large_counts_is_binned(ax):
    counts = pd.DataFrame({"y": np.random.default_rng(0).poisson(5000, 300)})
    glmlib.plot_rootogram(smf.poisson("y ~ 1", counts).fit(disp=0), ax=ax)
    middles, expected = ax.lines[0].get_data()
    width = middles[1] - middles[0]
    tops = middles + (width - 1) / 2
    totals = 300 * stats.poisson.cdf(tops, counts.y.mean())
    np.testing.assert_allclose(np.cumsum(expected**2), totals, atol=1e-4)
    assert sum(bar.get_height() ** 2 for bar in ax.patches) == pytest.approx(
        sum(counts.y <= tops[-1])
    )


def test_coefficient_plot_states_its_level_and_warns_of_different_rows(ax, wells):
    glmlib.plot_coefficients(wells, level=0.995, ax=ax)
    assert "99.5% interval" in ax.get_xlabel()
    fewer = smf.logit("switched ~ distance", load("wells").head(900)).fit(disp=0)
    with pytest.warns(glmlib.ModelWarning, match="3,020 for all, 900 for some"):
        glmlib.plot_coefficients({"all": wells, "some": fewer}, ax=ax)


def test_residual_plots_draw_the_quantile_residuals():
    fit = FITS["nitrofen_poisson"]()
    residuals = glmlib.quantile_residuals(fit, seed=3)
    for options, expected in [
        ({}, (fit.mu, residuals)),
        ({"x": "brood1"}, (load("nitrofen").brood1, residuals)),
        ({"kind": "qq"}, stats.probplot(residuals, fit=False)),
    ]:
        ax = Figure().subplots()
        assert glmlib.plot_residuals(fit, seed=3, ax=ax, **options) is ax
        np.testing.assert_allclose(ax.collections[0].get_offsets().T, expected)


def test_residuals_by_category_show_each_mean(ax):
    data = load("penguins")
    fit = smf.ols("body_mass_g ~ sex", data).fit()
    glmlib.plot_residuals(fit, "species", ax=ax)
    means = (fit.resid / np.sqrt(fit.scale)).groupby(data.species).mean()
    np.testing.assert_allclose(ax.lines[0].get_ydata(), means)


def test_rootogram_hangs_the_observed_from_the_expected(ax):
    kicks = load("horse_kicks")
    fit = smf.poisson("deaths ~ 1", kicks).fit(disp=0)
    assert glmlib.plot_rootogram(fit, max_count=4, ax=ax) is ax
    expected = len(kicks) * stats.poisson.pmf(range(5), kicks.deaths.mean())
    bottoms, heights = np.array([(b.get_y(), b.get_height()) for b in ax.patches]).T
    np.testing.assert_allclose(heights**2, np.bincount(kicks.deaths))
    np.testing.assert_allclose((bottoms + heights) ** 2, expected)
    assert ax.get_ylim()[0] < bottoms.min()


def test_calibration_shows_shares_with_wilson_intervals(ax):
    observed, predicted = [1, 0, 0, 0, 1, 1, 1, 0], [0.2] * 4 + [0.6, 0.7, 0.8, 0.9]
    assert glmlib.plot_calibration(observed, predicted, bins=2, ax=ax) is ax
    np.testing.assert_allclose(ax.lines[0].get_xydata(), [[0.2, 0.25], [0.75, 0.75]])
    wilson = stats.binomtest(1, 4).proportion_ci(method="wilson")
    np.testing.assert_allclose(ax.collections[0].get_segments()[0][:, 1], wilson)


def test_calibration_of_a_grouped_fit_counts_its_trials(ax):
    fit, beetles = FITS["beetles_logit"](), load("beetles")
    glmlib.plot_calibration(fit, ax=ax)
    shares = beetles.killed / beetles.exposed
    np.testing.assert_allclose(ax.lines[0].get_data(), [fit.mu, shares])


def test_coefficient_plot_draws_ratios_without_the_intercept(ax, wells):
    assert glmlib.plot_coefficients(wells, exponentiate=True, ax=ax) is ax
    ends = np.array(ax.collections[0].get_segments())[:, :, 0]
    np.testing.assert_allclose(ax.lines[0].get_xdata(), np.exp(wells.params[1:]))
    np.testing.assert_allclose(ends, np.exp(wells.conf_int()[1:]))
    assert ax.get_xscale() == "log"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"x": "size"}, "No column 'size'"),
        ({"x": "beds"}, "not a predictor"),
        ({"x": "sqft", "at": {"sqft": 1}}, "varies here"),
        ({"x": "sqft", "by": "sqft"}, "the limit is 12"),
        ({"x": "sqft", "at": {"type": "castle"}}, "values of type"),
        ({"x": "sqft", "per": 10}, "exposure"),
        ({"x": "sqft", "scale": "log"}, "scale must be"),
        ({"x": "sqft", "level": 95}, "between 0 and 1"),
    ],
)
def test_slips_in_plot_fit_are_named(ax, options, cause):
    with pytest.raises(ValueError, match=cause):
        glmlib.plot_fit(FITS["sacramento_ols"](), ax=ax, **options)


def test_unsuitable_models_are_refused_with_the_cause(ax):
    fit, data = FITS["sacramento_ols"](), load("wells")
    with pytest.raises(TypeError, match=r"\.fit\(\)"):
        glmlib.plot_fit(fit.model, "sqft", ax=ax)
    with pytest.raises(ValueError, match="formula"):
        glmlib.plot_fit(sm.OLS(data.arsenic, data.distance).fit(), "distance", ax=ax)
    shifted = smf.logit("switched ~ distance", data, offset=data.arsenic).fit(disp=0)
    with pytest.raises(ValueError, match="offset but no log link"):
        glmlib.plot_fit(shifted, "distance", ax=ax)
    with pytest.raises(ValueError, match="0/1 response"):
        glmlib.plot_decision_boundary(fit, "sqft", ax=ax)
    with pytest.raises(ValueError, match="needs counts"):
        glmlib.plot_rootogram(fit, ax=ax)
    with pytest.raises(ValueError, match="needs a binomial"):
        glmlib.plot_calibration(fit, ax=ax)
    with pytest.raises(ValueError, match="different indexes"):
        glmlib.plot_calibration(data.switched, data.switched[::-1], ax=ax)
    with pytest.raises(ValueError, match="Choose terms"):
        glmlib.plot_coefficients(fit, terms=["size"], ax=ax)
