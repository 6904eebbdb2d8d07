"""Chapter 19's smoothing loop gives mgcv's fit on other data."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import interpolate, linalg, optimize

from tests.chapters.tagged import tagged_code

OUTSIDE = Path(__file__).parents[1] / "models" / "outside"
MGCV = json.loads((OUTSIDE / "additive.json").read_text())
F = sm.families
CASES = {
    "Prestige": ("prestige", ["income", "education"], F.Gaussian()),
    "airquality": ("Ozone", ["Temp", "Wind"], F.Gamma(F.links.Log())),
    "Pima_tr": ("type", ["glu", "bmi"], F.Binomial()),
    "quakes": ("stations", ["mag", "depth"], F.NegativeBinomial(alpha=1)),
    "Seatbelts": ("DriversKilled", ["PetrolPrice"], F.Poisson()),
}


@pytest.fixture(scope="module")
def chapter():
    names = {
        "np": np, "sm": sm, "interpolate": interpolate, "linalg": linalg,
        "optimize": optimize,
    }  # fmt: skip
    for code in tagged_code("19_splines_and_trees", "smoothing"):
        exec(code, names)
    return names


def smoothed(chapter, name, units=1.0):
    response, predictors, family = CASES[name]
    data = pd.read_csv(OUTSIDE / f"{name}.csv").dropna()
    y = data[response] == "Yes" if name == "Pima_tr" else data[response]
    offset = np.log(data["kms"].to_numpy()) if "kms" in data else 0
    curves = [chapter["curve_of"](units * data[x]) for x in predictors]
    ones = np.ones((len(data), 1))
    X, beta, covariance, edf = chapter["fit_additive"](y, ones, curves, family, offset)
    std_errors = np.sqrt((X @ covariance * X).sum(axis=1))
    return (X @ beta + offset)[:40], std_errors[:40], edf.sum()


@pytest.mark.parametrize("name", CASES)
def test_the_fit_is_mgcvs(chapter, name):
    link, std_errors, edf = smoothed(chapter, name)
    mgcv = MGCV[name]
    assert np.abs((link - mgcv["link"]) / mgcv["std_error"]).max() < 0.2
    assert std_errors == pytest.approx(mgcv["std_error"], rel=0.06)
    assert edf == pytest.approx(mgcv["edf"], abs=0.4)


@pytest.mark.parametrize("units", [1e-6, 1e6])
def test_the_predictors_units_do_not_matter(chapter, units):
    link = smoothed(chapter, "Prestige", units)[0]
    assert link == pytest.approx(smoothed(chapter, "Prestige")[0], rel=1e-5)
