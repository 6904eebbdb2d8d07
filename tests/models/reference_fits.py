"""Models that R has fitted, written again for statsmodels on the book's data.

``FITS[id]()`` returns a fresh statsmodels result and ``reference(id)`` what R found.
``reference_terms(id, field)`` gives R's values under statsmodels' names for the terms.
"""

import json
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import optimize, special
from statsmodels.genmod import families
from statsmodels.tools.sm_exceptions import DomainWarning

import glmlib

REFERENCE_FILE = Path(__file__).with_name("r_reference.json")

# R's name for a term, or for one side of an interaction, and its name here.
TERM_NAMES = {
    "(Intercept)": "Intercept",
    "typeCondo": "type[T.condo]",
    "typeMulti_Family": "type[T.multi_family]",
    "speciesChinstrap": "species[T.Chinstrap]",
    "speciesGentoo": "species[T.Gentoo]",
    "sexmale": "sex[T.male]",
    "dist": "distance",
    "Sepal.Length": "sepal_length",
    "log(arsenic)": "np.log(arsenic)",
    "logdose": "log_dose",
    "Temperature": "temperature",
    "NV": "neovasculation",
    "PI": "pulsatility",
    "EH": "endometrium_height",
    "I(conc100^2)": "I(conc100 ** 2)",
    "smoke": "smoker",
    "I(decade^2)": "I(decade ** 2)",
    "idp": "deductible_plan",
    "xage": "age",
    "disea": "chronic_diseases",
    "physlm": "physical_limitation",
    "log(conc)": "np.log(concentration)",
    "lottwo": "lot[T.two]",
    "year": "I(year - 2000)",
}


def references():
    """Return R's record of every fit, by id."""
    models = json.loads(REFERENCE_FILE.read_text(encoding="utf-8"))["models"]
    return {model["id"]: model for model in models}


def reference(fit_id):
    """Return R's record of one fit, with R's names for the terms."""
    return references()[fit_id]


def reference_terms(fit_id, field="coefficients"):
    """Return one of R's per-term fields as a Series with statsmodels' term names."""
    return pd.Series(reference(fit_id)[field]).rename(
        lambda term: ":".join(TERM_NAMES.get(part, part) for part in term.split(":"))
    )


def _glm(formula, data, family, scale=None, **model_options):
    model = smf.glm(formula, data, family=family, missing="raise", **model_options)
    # The default stopping rule, on the deviance, settles only half of the digits.
    return model.fit(scale=scale, tol=1e-11, tol_criterion="params", maxiter=500)


def _negative_binomial(formula, data):
    """Fit a GLM at the maximum-likelihood theta, then held fixed as in glm.nb."""

    def fit_at(theta):
        return _glm(formula, data, families.NegativeBinomial(alpha=1 / theta))

    def profile_score(theta):
        fit = fit_at(theta)
        y, mu = fit.model.endog, fit.mu
        digammas = special.digamma(y + theta) - special.digamma(theta)
        return np.sum(digammas - np.log1p(mu / theta) + (mu - y) / (mu + theta))

    return fit_at(optimize.brentq(profile_score, 0.3, 5))


def _sacramento():
    return smf.ols("price ~ sqft * type", glmlib.load("sacramento")).fit()


def _penguins():
    formula = "body_mass_g ~ flipper_length_mm + species * sex"
    return smf.ols(formula, glmlib.load("penguins").dropna()).fit()


def _iris():
    iris = glmlib.load("iris").query("species != 'virginica'")
    iris = iris.assign(versicolor=(iris["species"] == "versicolor").astype(int))
    return _glm("versicolor ~ sepal_length", iris, families.Binomial())


def _wells():
    wells = glmlib.load("wells").eval("dist100 = distance / 100")
    formula = "switched ~ dist100 + np.log(arsenic) + education"
    return _glm(formula, wells, families.Binomial())


def _beetles(link):
    formula = "killed + I(exposed - killed) ~ log_dose"
    return _glm(formula, glmlib.load("beetles"), families.Binomial(link()))


def _challenger():
    formula = "damaged + I(rings - damaged) ~ temperature"
    return _glm(formula, glmlib.load("challenger"), families.Binomial())


def _nitrofen():
    fleas = glmlib.load("nitrofen").eval("conc100 = concentration / 100")
    return _glm("offspring ~ conc100 + I(conc100**2)", fleas, families.Poisson())


def _british_doctors():
    doctors = glmlib.load("british_doctors").eval("decade = (age - 60) / 10")
    formula = "deaths ~ smoker * decade + I(decade**2)"
    return _glm(formula, doctors, families.Poisson(), exposure=doctors["person_years"])


def _rand_hie():
    people = glmlib.load("rand_hie").eval("coins100 = coinsurance / 100")
    formula = (
        "visits ~ coins100 + deductible_plan + age + female"
        " + chronic_diseases + physical_limitation"
    )
    return _negative_binomial(formula, people)


def _clotting():
    formula = "time ~ np.log(concentration) * lot"
    # The inverse link could give a negative mean, and statsmodels always says so.
    with warnings.catch_warnings(action="ignore", category=DomainWarning):
        return _glm(formula, glmlib.load("clotting"), families.Gamma())


def _turbines_log_gaussian():
    return smf.ols("np.log(total) ~ I(year - 2000)", glmlib.load("turbines")).fit()


def _turbines_poisson(scale=None):
    turbines = glmlib.load("turbines")
    return _glm("total ~ I(year - 2000)", turbines, families.Poisson(), scale)


def _turbines_negbin():
    return _negative_binomial("total ~ I(year - 2000)", glmlib.load("turbines"))


def _annual_turbines():
    built = glmlib.load("turbines").set_index("year")["built"]
    return built.reindex(range(2001, 2021), fill_value=0).reset_index()


def _turbines_annual_poisson():
    return _glm("built ~ I(year - 2000)", _annual_turbines(), families.Poisson())


def _turbines_annual_negbin():
    return _negative_binomial("built ~ I(year - 2000)", _annual_turbines())


FITS = {
    "sacramento_ols": _sacramento,
    "penguins_ols": _penguins,
    "iris_logit": _iris,
    "wells_logit": _wells,
    "beetles_logit": partial(_beetles, families.links.Logit),
    "beetles_probit": partial(_beetles, families.links.Probit),
    "beetles_cloglog": partial(_beetles, families.links.CLogLog),
    "challenger_logit": _challenger,
    "nitrofen_poisson": _nitrofen,
    "british_doctors_poisson": _british_doctors,
    "rand_hie_negbin": _rand_hie,
    "clotting_gamma": _clotting,
    "turbines_log_gaussian": _turbines_log_gaussian,
    "turbines_poisson": _turbines_poisson,
    "turbines_quasipoisson": partial(_turbines_poisson, scale="X2"),
    "turbines_negbin": _turbines_negbin,
    "turbines_annual_poisson": _turbines_annual_poisson,
    "turbines_annual_negbin": _turbines_annual_negbin,
}
