"""The guide's calls run, and the troubleshooting page quotes real messages."""

import io
import re
import traceback
import warnings
from contextlib import redirect_stdout
from functools import cache
from pathlib import Path

import arviz as az
import bambi as bmb
import glmm
import glum
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import patsy
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.othermod.betareg import BetaModel

import glmlib
from glmlib.book.pages.guide import read_routes, script
from tests.book.searching import search

APPENDICES = Path(__file__).parents[2] / "chapters" / "appendices"
GUIDE = (APPENDICES / "guide.md").read_text(encoding="utf-8")
ROUTES = read_routes(GUIDE)
CALLS = [call for route in ROUTES for call in route.calls]
EVERY_MODEL = re.findall(r"(?m)^glmlib\.\w+\(.*?\)(?= |$)", GUIDE)
TROUBLESHOOTING = (APPENDICES / "troubleshooting.md").read_text(encoding="utf-8")
MESSAGES = re.findall(r"(?m)^### `(.+?)`", TROUBLESHOOTING)


@pytest.fixture(scope="module")
def names():
    """What the pages' code may refer to. Every response rises with x."""
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    latent = x + rng.logistic(size=300)
    grade = pd.cut(latent, [-np.inf, -1, 1, np.inf], labels=["low", "mid", "high"])
    amount = np.exp(0.5 * x) * rng.gamma(3, size=300)
    k = rng.poisson(amount) * (rng.random(300) < 0.8)
    columns = {
        "x": x, "y": latent, "yes": (latent > 0) * 1, "k": k, "m": k.max() + 1,
        "t": 2.0, "amount": amount, "cost": amount * (k > 0),
        "share": amount / (3 + amount), "grade": grade, "kind": grade,
        "code": grade.codes, "group": np.arange(300) % 60,
        "time": np.exp(-x) * rng.exponential(size=300),
        "event": rng.binomial(1, 0.8, 300),
    }  # fmt: skip
    d = pd.DataFrame(columns)
    draws = {"posterior": {"b": rng.normal(size=(4, 200))}}
    return {
        "az": az, "bmb": bmb, "glmlib": glmlib, "np": np, "pd": pd, "sm": sm,
        "smf": smf, "F": sm.families, "BetaModel": BetaModel, "d": d,
        "glmm": glmm, "glum": glum, "patsy": patsy,
        "gappy": d.assign(x=d.x.where(d.x < 2)),
        "draws": az.from_dict(draws | {"observed_data": {"y": x}}),
        "stuck": az.from_dict(
            {
                "posterior": {"b": draws["posterior"]["b"] + np.arange(4)[:, None]},
                "sample_stats": {"diverging": np.ones((4, 200), dtype=bool)},
            }
        ),
    }  # fmt: skip


def test_every_response_has_code_and_all_the_code_is_offered():
    assert all(route.calls for route in ROUTES if route.response)
    assert len(CALLS) == len(re.findall(r"`[\w.]+\(.*? ~ .*?\)`", GUIDE))


@pytest.mark.filterwarnings("ignore:The intercept is omitted")
@pytest.mark.parametrize("call", CALLS)
def test_the_code_that_the_guide_offers_works(call, names, monkeypatch):
    """It runs with nothing imported beforehand. A Bambi model is only built."""
    monkeypatch.setattr(pd, "read_csv", lambda _: names["d"].copy())
    made = {}
    exec(script(call, GUIDE).partition("posterior =")[0], made)
    if model := made.get("model"):
        model.build()
        assert model.backend.model.observed_RVs
    elif call.startswith(("glmlib", "glmm")):
        results = []
        for number, line in enumerate(EVERY_MODEL):
            needs_data = call.startswith("glmm") and number
            results.append(eval(line[:-1] + ", data=d)" if needs_data else line, made))
        plt.close("all")
        assert results[4].lower.iloc[-1] > 0  # the comparison, for the highest category
    else:
        assert np.asarray(made["fit"].conf_int())[0, 0] > 0


MISTAKES = {
    "No module named": '__import__("glm_lib")',
    "This run gave … where the text says": "glmlib.expect(2.0, 1.0, within=0.1)",
    "betareg.py…AssertionError": 'BetaModel.from_formula("yes ~ x", d)',
    "name '…' is not defined": 'smf.ols("y ~ Arsenic", d)',
    "invalid syntax": 'smf.ols("y ~ floor area", d)',
    "Cannot perform 'xor'": 'smf.ols("y ~ I(x^2)", d)',
    "factor contains missing values": 'smf.ols("y ~ x", gappy, missing="raise")',
    "incomplete rows": 'bmb.Model("y ~ x", gappy)',
    "predict requires that you use a DataFrame": (
        'smf.ols("y ~ kind", d).fit().predict(pd.DataFrame({"kind": ["new"]}))'
    ),
    "operands could not be broadcast together": (
        'smf.glm("k ~ x", d.head(9), family=F.Poisson(), exposure=d.t).fit()'
    ),
    "missing 1 required positional argument: 'y'": (
        'smf.glm("k ~ x", d, family=F.Poisson).fit()'
    ),
    "'str' object has no attribute 'link'": 'smf.glm("k ~ x", d, family="poisson")',
    "Use an instance of a link class instead": "F.Gamma(F.links.Log)",
    "NaN, inf or invalid value detected": (
        'smf.glm("k ~ x", d, family=F.Poisson(), exposure=d.cost).fit()'
    ),
    "SVD did not converge": 'smf.glm("y ~ np.log(cost) + x", d).fit()',
    "endog has evaluated to an array with multiple columns": 'smf.logit("kind ~ x", d)',
    "endog must be in the unit interval": 'smf.logit("k ~ x", d)',
    "The design matrix is rank-deficient": 'smf.ols("y ~ x + I(2 * x)", d).fit()',
    "Perfect separation or prediction detected": (
        'smf.glm("yes ~ y", d[d.y.abs() > 1], family=F.Binomial()).fit()'
    ),
    "Maximum Likelihood optimization failed to converge": (
        'smf.negativebinomial("k ~ x", d).fit(maxiter=1)'
    ),
    "overflow encountered in exp": 'smf.negativebinomial("k ~ I(5000 * x)", d).fit()',
    "does not respect the domain": 'smf.glm("amount ~ x", d, family=F.Gamma())',
    "alpha not set": "F.NegativeBinomial()",
    "unknown kwargs ['weights']": 'smf.glm("y ~ x", d, weights=d.t)',
    "is not a valid built-in family name": 'bmb.Model("k ~ x", d, family="nb")',
    "Unused name(s) in": 'bmb.Model("y ~ x", d, priors={"z": bmb.Prior("Flat")})',
    "cannot contain '/'": 'bmb.Model("y ~ I(x / 2)", d).build()',
    "Model is not built yet": 'bmb.Model("y ~ x", d).prior_predictive()',
    "setting an array element with a sequence": (
        'bmb.Model("yes ~ bs(x, df=4)", d, family="bernoulli")'
    ),
    "no probability at any starting point": (
        'glmlib.sample(bmb.Model("k ~ offset(np.log(0 * t))", d, family="poisson"))'
    ),
    "is outside the range of the … family": (
        'glmlib.sample(bmb.Model("cost ~ x", d, family="gamma", link="log"))'
    ),
    "boolean value of NA is ambiguous": 'smf.ols("y ~ x", gappy.convert_dtypes())',
    "Separation: some outcomes are predicted perfectly": (
        'glmlib.fit(smf.logit("yes ~ y", d))'
    ),
    "This is the Poisson fit": 'glmlib.fit(smf.negativebinomial("code ~ x", d))',
    "There are no more zeros than the count part predicts": (
        'glmlib.fit(sm.ZeroInflatedPoisson.from_formula("yes ~ x", d))'
    ),
    "The response is not numeric": (
        'glmlib.fit(smf.glm("I(y > 0) ~ x", d, family=F.Binomial()))'
    ),
    "is not a ratio": 'glmlib.coefficients(smf.ols("y ~ x", d).fit(), True)',
    "The formula no longer gives the values that were fitted": (
        'glmlib.average_slopes(smf.ols("y ~ I(x - x.mean())", d).fit(), "x")'
    ),
    "A column of exog_infl is not a column of the data": (
        "glmlib.average_slopes(glmlib.fit(sm.ZeroInflatedPoisson.from_formula("
        '"k ~ x", d, exog_infl=sm.add_constant(np.sin(d.x)))), "x")'
    ),
    "A glmm fit does not keep its data": (
        'glmlib.diagnose(glmm.fit(d, "y ~ x + (1 | group)"))'
    ),
    "The freq_weights are not whole numbers": (
        'glmlib.fit(smf.glm("y ~ x", d, freq_weights=d.amount))'
    ),
    "has no stated order": (
        'glmlib.sample(bmb.Model("grade ~ x", d.astype({"grade": str}), "cumulative"))'
    ),
    "This notebook needs glmlib's 'later' extra": 'glmlib.require("absent")',
    "The chains disagree": "glmlib.coefficients(stuck)",
    "of the draws diverged": "glmlib.coefficients(stuck)",
    "IRLS failed to converge": (
        'glum.GeneralizedLinearRegressor(family="poisson", max_iter=1)'
        '.fit(d[["x"]], d.k)'
    ),
    "module 'arviz' has no attribute": "az.plot_posterior",
    "unexpected keyword argument 'hdi_prob'": "az.summary(draws, hdi_prob=0.95)",
    "have no active aesthetic mapped to them": "az.plot_trace(draws, figsize=(3, 3))",
    "log likelihood not found": "az.loo(draws)",
    "Could not find node at posterior_predictive": "az.plot_ppc_dist(draws)",
    "'NoneType' object has no attribute 'posterior'": (
        '(m := bmb.Model("y ~ x", d)).predict(glmlib.sample(m)).posterior'
    ),
}


@pytest.fixture(scope="module")
def printed(names):
    """Make a mistake, once, and give all that the reader would see."""

    @cache
    def make(message):
        code = compile(MISTAKES[message], "mistake", "eval")
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            try:
                with redirect_stdout(io.StringIO()) as output:
                    eval(code, names)
                lines = [output.getvalue()]
            except Exception as error:
                frames = traceback.extract_tb(error.__traceback__)
                lines = [f"File {each.filename}:{each.lineno}" for each in frames]
                lines.append(f"{type(error).__name__}: {error}")
        return "\n".join([*(str(each.message) for each in caught), *lines])

    return make


@pytest.mark.parametrize("message", MESSAGES)
def test_a_mistake_gives_the_message_on_the_troubleshooting_page(message, printed):
    pattern = ".+".join(map(re.escape, message.split("…")))
    assert re.search(pattern, printed(message), re.DOTALL)


def test_a_pasted_message_leads_to_its_entry(printed, page, address):
    page.goto(f"{address}/search.html")
    for message in MESSAGES:
        # One mistake can give two messages, such as a warning and then an error.
        found = search(page, printed(message))[:2]
        quoted = [x for x in MESSAGES if x.split("…")[0] in printed(message)]
        titles = [title for _, title in found[: len(quoted)]]
        assert any(title.startswith(message) for title in titles), (message, found)
