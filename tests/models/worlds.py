"""Data simulated from known truths, each with the model that is right for it."""

import glmm
import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.miscmodels.tmodel import TLinearModel
from statsmodels.othermod.betareg import BetaModel

import glmlib

F, LOG = sm.families, sm.families.links.Log()
FORMULA = "y ~ x + z + g"


def predictors(rng, rows):
    return pd.DataFrame(
        {
            "x": rng.normal(size=rows),
            "z": rng.lognormal(0, 0.5, rows),
            "g": rng.permutation(np.resize(["a", "b", "c"], rows)),
            "m": rng.integers(2, 12, rows),
            "group": np.arange(rows) // 5,
        }
    )


def linear(d):
    return (0.5 * d.x - 0.3 * d.z + 0.4 * (d.g == "b")).to_numpy()


def shared(rng, d):
    return rng.normal(0, 0.7, d.group.max() + 1)[d.group]


def negbin(rng, mean, theta=2):
    return rng.poisson(mean * rng.gamma(theta, 1 / theta, len(mean)))


def positive(rng, mean):
    return stats.poisson.ppf(rng.uniform(np.exp(-mean), 1), mean).clip(1)


def tweedie(rng, mean):
    return rng.gamma(rng.poisson(np.sqrt(mean)), np.sqrt(mean))


def glm(family, *link, formula=FORMULA):
    return lambda d: smf.glm(formula, d, family=family(*link))


def of(kind, **options):
    return lambda d: kind.from_formula(FORMULA, d, **options)


def mixed(family):
    return lambda d: glmm.fit(d, f"{FORMULA} + (1 | group)", family)


# How to draw the response from the linear predictor, and the right model.
WORLDS = {
    "linear": (lambda r, e, d: r.normal(e), of(sm.OLS)),
    "student": (
        lambda r, e, d: e + r.standard_t(4, len(e)),
        of(TLinearModel, fix_df=4),
    ),
    "logistic": (lambda r, e, d: r.binomial(1, special.expit(e)), glm(F.Binomial)),
    "binomial": (
        lambda r, e, d: r.binomial(d.m, special.expit(e)),
        glm(F.Binomial, formula="y + I(m - y) ~ x + z + g"),
    ),
    "poisson": (
        lambda r, e, d: r.poisson(d.m * np.exp(e)),
        lambda d: smf.poisson(FORMULA, d, exposure=d.m),
    ),
    "sparse poisson": (lambda r, e, d: r.poisson(np.exp(e - 0.7)), glm(F.Poisson)),
    "negative binomial": (
        lambda r, e, d: negbin(r, np.exp(e + 1.5)),
        of(sm.NegativeBinomial),
    ),
    "zero-inflated": (
        lambda r, e, d: (
            r.poisson(np.exp(e + 2)) * r.binomial(1, special.expit(1 + d.x / 2))
        ),
        lambda d: sm.ZeroInflatedPoisson.from_formula(
            FORMULA, d, exog_infl=patsy.dmatrix("x", d)
        ),
    ),
    "hurdle": (
        lambda r, e, d: positive(r, np.exp(e + 1.5)) * (r.poisson(np.exp(e / 2)) > 0),
        of(sm.HurdleCountModel),
    ),
    "truncated": (
        lambda r, e, d: positive(r, np.exp(e + 1)),
        of(sm.TruncatedLFPoisson),
    ),
    "gamma": (lambda r, e, d: r.gamma(2, np.exp(e) / 2), glm(F.Gamma, LOG)),
    "inverse Gaussian": (
        lambda r, e, d: r.wald(np.exp(e), 4),
        glm(F.InverseGaussian, LOG),
    ),
    "Tweedie": (lambda r, e, d: tweedie(r, np.exp(e + 1)), glm(F.Tweedie, LOG, 1.5)),
    "beta": (
        lambda r, e, d: r.beta(9 * special.expit(e), 9 * special.expit(-e)),
        of(BetaModel),
    ),
    "ordinal": (
        lambda r, e, d: np.digitize(e + r.logistic(size=len(e)), [-1.2, -0.2, 0.8]),
        of(OrderedModel, distr="logit"),
    ),
    "multinomial": (
        lambda r, e, d: np.argmax(r.gumbel(np.outer([0, 1, -0.5], e)), axis=0),
        of(sm.MNLogit),
    ),
    "GEE": (
        lambda r, e, d: r.poisson(np.exp(e + 1 + shared(r, d))),
        lambda d: smf.gee(FORMULA, "group", d, family=F.Poisson()),
    ),
    "linear mixed": (lambda r, e, d: r.normal(e + shared(r, d)), mixed("gaussian")),
    "logistic mixed": (
        lambda r, e, d: r.binomial(1, special.expit(e + shared(r, d))),
        mixed("binomial"),
    ),
    "poisson mixed": (
        lambda r, e, d: r.poisson(np.exp(e + 1 + shared(r, d))),
        mixed("poisson"),
    ),
}


def simulate(world, rng, d):
    return d.assign(y=WORLDS[world][0](rng, linear(d), d))


def right_fit(world, rng, rows):
    """Give the right model's fit to new data, and the arguments that go with it."""
    data = simulate(world, rng, predictors(rng, rows))
    model = WORLDS[world][1](data)
    if isinstance(model, glmm.Fit):
        return model, {"data": data}
    return glmlib.fit(model), {}


def gallery_fit(fault, rng, days=400):
    """Fit Poisson counts in one of the faulty worlds of Chapter 10's gallery."""
    x = np.linspace(0, 1, days)
    mean, other = np.exp(1 + 1.2 * x), x - 0.5 + rng.normal(0, 0.5, days)
    if fault == "dependence":
        noise = rng.normal(size=days)
        for day in range(1, days):
            noise[day] = 0.7 * noise[day - 1] + np.sqrt(0.51) * noise[day]
        y = stats.poisson.ppf(special.ndtr(noise), mean)
    else:
        y = {
            "missing term": lambda: rng.poisson(mean * np.exp(0.4 * other)),
            "wrong link": lambda: rng.poisson(0.5 + 14 * x),
            "overdispersion": lambda: negbin(rng, mean, 3),
            "excess zeros": lambda: rng.poisson(mean) * (rng.random(days) > 0.15),
            "outlier": lambda: np.where(x == 0, 50, rng.poisson(mean)),
        }[fault]()
    data = pd.DataFrame({"y": y, "x": x, "other": other})
    return glmlib.fit(smf.glm("y ~ x", data, family=F.Poisson()))


# Each fault, and the check that should name it.
GALLERY = {
    "missing term": "dispersion",
    "wrong link": "trend: x",
    "overdispersion": "dispersion",
    "excess zeros": "zeros",
    "dependence": "dependence",
    "outlier": "influence",
}
