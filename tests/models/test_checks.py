"""`diagnose` is quiet about right or nearly right models, and names real faults.

benchmarks/diagnosis.py runs the same simulations at a size that measures the rates.
"""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import special
from statsmodels.miscmodels.ordinal_model import OrderedModel

import glmlib
from tests.models import worlds
from tests.models.worlds import GALLERY, LOG, WORLDS, F


def faults(fit, **options):
    return list(glmlib.diagnose(fit, **options).query("verdict == 'look'").index)


@pytest.mark.filterwarnings(
    "ignore::glmlib.ModelWarning", "ignore::glmm.DiagnosticWarning"
)
@pytest.mark.parametrize(("rows", "repeats"), [(50, 15), (400, 10), (5000, 2)])
def test_few_right_models_raise_any_alarm(rows, repeats):
    rng, alarms = np.random.default_rng(rows), []
    for world in list(WORLDS) * repeats:
        try:
            fit, extra = worlds.right_fit(world, rng, rows)
        except ValueError as reason:
            assert "Separation" in str(reason)
        else:
            alarms.append(bool(faults(fit, **extra)))
    assert np.mean(alarms) <= 0.1


@pytest.mark.parametrize("fault", GALLERY)
def test_each_fault_of_the_gallery_is_named(fault):
    rng, repeats = np.random.default_rng(0), 150 if fault == "missing term" else 20
    found = [
        GALLERY[fault] in faults(worlds.gallery_fit(fault, rng)) for _ in range(repeats)
    ]
    assert np.mean(found) >= 0.8


def test_a_column_that_was_left_out_is_found_when_it_is_named():
    rng = np.random.default_rng(0)
    assert "trend: other" in faults(
        worlds.gallery_fit("missing term", rng), along="other"
    )
    data = worlds.simulate("GEE", rng, worlds.predictors(rng, 400)).astype(
        {"group": str}
    )
    fit = glmlib.fit(smf.negativebinomial(worlds.FORMULA, data))
    assert "dependence" not in faults(fit)
    assert "dependence" in faults(fit, along="group")


def test_many_rows_do_not_condemn_a_useful_model():
    rng = np.random.default_rng(0)
    data = pd.DataFrame({"x": rng.normal(size=200_000)})
    data["y"] = worlds.negbin(rng, np.exp(1 + 0.3 * data.x + 0.015 * data.x**2), 60)
    checks = glmlib.diagnose(glmlib.fit(smf.poisson("y ~ x", data)))
    assert set(checks.verdict) == {"ok"}
    for check in ("trend: x", "dispersion"):
        assert checks.evidence[check].endswith(
            "(p < 0.001). That is too small to matter."
        )


def test_faults_of_other_families_are_named():
    rng = np.random.default_rng(0)
    d = worlds.predictors(rng, 600)
    b = 1 * (d.g == "b")
    grades = (d.x * 1.2 + rng.logistic(size=600) > 0) * (1 + rng.binomial(1, 0.5, 600))
    for check, y, build in [
        ("spread", rng.normal(d.x, np.exp(d.x / 3)), smf.ols),
        ("distribution", d.x + rng.exponential(size=600), smf.ols),
        ("trend: g", rng.normal(d.x * (1 + b)), smf.ols),
        ("trend: x", rng.binomial(1, special.expit(d.x**2 - 1)), smf.logit),
        (
            "trend: x",
            np.argmax(rng.gumbel(np.outer([0, 1, -1], d.x**2 - 1)), axis=0),
            smf.mnlogit,
        ),
        ("proportional odds", grades, OrderedModel.from_formula),
        ("zeros", worlds.positive(rng, np.exp(d.x / 2)), smf.poisson),
        (
            "outliers",
            np.where(d.index == 7, 40, rng.gamma(4, 0.25, 600)),
            lambda *a: smf.glm(*a, family=F.Gamma(LOG)),
        ),
    ]:
        assert check in faults(glmlib.fit(build("y ~ x + g", d.assign(y=y))))


def test_influence_is_cooks_distance_and_names_the_row():
    students = glmlib.load("biochemists").rename(index="s{}".format)
    fit = smf.glm(
        "articles ~ female + mentor_articles", students, family=F.Poisson()
    ).fit()
    distances = pd.Series(fit.get_influence().cooks_distance[0], students.index)
    said = glmlib.diagnose(fit).evidence["influence"]
    assert f"row {distances.idxmax()} " in said
    assert f"about {np.sqrt(3 * distances.max()):.1f} standard errors" in said


def test_the_table_shows_its_sentences_whole_and_as_text():
    data = worlds.predictors(np.random.default_rng(0), 99).rename(
        columns={"x": "<b>$x"}
    )
    checks = glmlib.diagnose(smf.ols("z ~ Q('<b>$x')", data).fit())
    advice = checks.advice["distribution"]
    assert advice in checks._repr_html_()
    assert advice in " ".join(repr(checks.loc[["distribution"]]).split())
    assert "<b>" not in checks._repr_html_()


def test_a_low_dispersion_among_tiny_means_is_not_put_down_to_chance():
    # No refitted simulation of these snails, in 500, had a dispersion so low.
    formula = "deaths + I(snails - deaths) ~ species + humidity + np.log2(weeks)"
    snails = glmlib.load("snails")
    fit = glmlib.fit(smf.glm(f"{formula} + temperature", snails, family=F.Binomial()))
    checks = glmlib.diagnose(fit)
    assert "hard to judge" in checks.loc["dispersion", "evidence"]
    assert repr(checks[checks["verdict"] == "look"]) == "No checks to show."
