"""`sample` gives Bambi's own posterior for each family and each way to wrap a response.

Each comparison compiles two models, so most are marked as exhaustive.
"""

import bambi as bmb
import numpy as np
import pandas as pd
import pytest
from bambi.defaults.families import BUILTIN_FAMILIES
from scipy import special

import glmlib
from glmlib.models.readers import read
from glmlib.models.readers.bambi_families import FAMILIES
from tests.sampler.test_sampling import assert_same_posterior

rng, ROWS = np.random.default_rng(0), 120
x = rng.normal(1, 1, ROWS)
mean, chance, kept = (
    np.exp(1 + 0.3 * x),
    special.expit(x / 2 - 0.5),
    rng.random(ROWS) < 0.7,
)
DATA = pd.DataFrame(
    {
        "x": x,
        "real": x / 2 + rng.standard_t(5, ROWS) / 2 + rng.exponential(0.5, ROWS),
        "angle": rng.vonmises(x / 4, 5),
        "amount": rng.gamma(4, mean / 4),
        "count": rng.poisson(mean * rng.gamma(3, 1 / 3, ROWS)),
        "share": rng.beta(8 * chance, 8 - 8 * chance),
        "yes": rng.binomial(1, chance),
        "k": rng.binomial(9, rng.beta(8 * chance, 8 - 8 * chance)),
        "m": 9,
        "w": rng.uniform(0.5, 2, ROWS),
        "s": rng.choice(["none", "right"], ROWS, p=[0.8, 0.2]),
        "grade": pd.cut(
            x + rng.logistic(size=ROWS),
            [-99, 0, 2, 99],
            labels=["low", "middling", "high"],
        ),
    }
).assign(
    cost=lambda d: d.amount * kept,
    visits=lambda d: d["count"] * kept,
    seen=lambda d: d["count"] + 1,
    hits=lambda d: d.k * kept,
    j=lambda d: d.m - d.k,
)
RESPONSES = {
    "real": "gaussian t laplace asymmetriclaplace exgaussian",
    "angle": "vonmises",
    "amount": "gamma exponential lognormal wald weibull",
    "cost": "hurdle_gamma hurdle_lognormal",
    "count": "poisson negativebinomial",
    "visits": "hurdle_poisson hurdle_negativebinomial zero_inflated_poisson "
    "zero_inflated_negativebinomial",
    "share": "beta",
    "yes": "bernoulli",
    "p(k, m)": "binomial beta_binomial",
    "p(hits, m)": "zero_inflated_binomial",
    "grade": "categorical cumulative sratio",
    "counts(k, j, yes)": "multinomial dirichlet_multinomial",
}
PLAIN = [
    (y, family) for y, families in RESPONSES.items() for family in families.split()
]
WRAPPED = [
    ("censored(amount, s)", "gamma"),
    ("truncated(seen, lb=1)", "poisson"),
    ("weighted(count, w)", "poisson"),
]
OTHER_WRAPPED = [
    ("censored(amount, s)", "weibull"),
    ("censored(count, s)", "poisson"),
    ("truncated(real, lb=-4)", "gaussian"),
    ("constrained(real, lb=-4, ub=9)", "gaussian"),
    ("weighted(share, w)", "beta"),
]


def model_of(response, family):
    link = "log" if family in ("gamma", "wald") else None
    priors = {"x": bmb.Prior("Normal", mu=0, sigma=1)}
    if family == "gaussian":
        priors |= {"Intercept": priors["x"], "sigma": bmb.Prior("HalfNormal", sigma=2)}
    return bmb.Model(f"{response} ~ x", DATA, family=family, link=link, priors=priors)


def test_every_family_is_listed():
    assert {family for _, family in PLAIN} == set(BUILTIN_FAMILIES)


@pytest.mark.parametrize(
    ("response", "family"),
    WRAPPED
    + [
        pytest.param(*each, marks=pytest.mark.exhaustive)
        for each in PLAIN + OTHER_WRAPPED
    ],
)
def test_the_posterior_is_bambis(response, family):
    model = model_of(response, family)
    if response.startswith("counts("):  # nutpie splits a dimension's name at its commas
        model.set_alias({response: "tally"})
    ours = glmlib.sample(model)
    theirs = model.fit(
        inference_method="nutpie",
        chains=4,
        random_seed=1,
        progressbar=False,
    )
    assert_same_posterior(ours, theirs)
    if (response, family) in PLAIN and family in FAMILIES:
        # At one draw, glmlib's law must give each row the density that PyMC gives it.
        draw = ours.isel(chain=[0], draw=[0], missing_dims="ignore")
        reading = read(model, draw)
        law, y = reading.law(), reading.observed.values
        below, at, _ = law.tails(y)
        step = 1e-6 * np.abs(y)
        with np.errstate(invalid="ignore"):
            density = (
                at
                if law.discrete
                else np.where(at, at, (law.tails(y + step)[0] - below) / step)
            )
        model.compute_log_likelihood(draw)
        (pointwise,) = draw["log_likelihood"].data_vars.values()
        np.testing.assert_allclose(np.log(density), pointwise[0, 0], atol=1e-3)


@pytest.mark.filterwarnings("ignore:invalid value")
def test_default_priors_that_are_not_numbers_are_named():
    with pytest.raises(ValueError, match="a prior of your own"):
        glmlib.sample(bmb.Model("truncated(real, lb=-4) ~ x", DATA))


@pytest.mark.parametrize("family", ["cumulative", "sratio"])
@pytest.mark.parametrize("order", [str, lambda grade: grade.cat.as_unordered()])
def test_grades_with_no_stated_order_are_refused(family, order):
    grades = DATA.grade.astype(str) if order is str else order(DATA.grade)
    model = bmb.Model("grade ~ x", DATA.assign(grade=grades), family=family)
    with pytest.raises(
        ValueError, match=r"no stated order.*\['high', 'low', 'middling'\]"
    ):
        glmlib.sample(model)
