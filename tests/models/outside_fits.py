"""The models of outside/fits.R, written as a reader of the book would write them."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import glmm
import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.miscmodels.tmodel import TLinearModel
from statsmodels.othermod.betareg import BetaModel

import glmlib

FOLDER = Path(__file__).with_name("outside")
R = json.loads((FOLDER / "fits.json").read_text(encoding="utf-8"))["fits"]
F, LOG = sm.families, sm.families.links.Log()
POVERTY = pd.CategoricalDtype(["Too Little", "About Right", "Too Much"], ordered=True)
DERIVED = {
    "Chile": {"yes": lambda d: 1 * (d.vote == "Y"), "income": lambda d: d.income / 1e5},
    "Pima_tr": {"yes": lambda d: 1 * (d.type == "Yes")},
    "Seatbelts": {"year": lambda d: 1969 + np.arange(192) / 12},
    "Prestige": {"share": lambda d: d.prestige / 100},
    "WVS": {"poverty": lambda d: d.poverty.astype(POVERTY)},
    "Womenlf": {"code": lambda d: d.partic.astype("category").cat.codes},
    "bacteria": {"found": lambda d: 1 * (d.y == "y")},
}


@dataclass
class Case:
    """A model, the factor to compare, and the numeric predictor to differentiate."""

    build: Callable
    factor: str | None = None
    slope: str | None = None
    options: dict = field(default_factory=dict)

    def fit(self, data):
        """Give the fit, and the arguments that must go with it."""
        model = self.build(data)
        if isinstance(model, glmm.Fit):
            return model, {"data": data}
        return glmlib.fit(model, **self.options), {}


def data_for(name):
    stem = name.split()[0]
    return pd.read_csv(FOLDER / f"{stem}.csv").assign(**DERIVED.get(stem, {}))


def glm(formula, family, *link):
    return lambda d: smf.glm(formula, d, family=family(*link))


def zeros(terms, d):
    return patsy.dmatrix(terms, d, return_type="dataframe")


CASES = {
    "swiss": Case(
        lambda d: smf.ols("Fertility ~ Education + I(Education**2) + Catholic", d),
        slope="Education",
    ),
    "mtcars": Case(lambda d: smf.wls("mpg ~ wt * am", d, weights=d.cyl), "am", "wt"),
    "Chile": Case(
        lambda d: smf.logit("yes ~ income + I(income**2) + age + education", d),
        "education",
        "income",
    ),
    "birthwt": Case(
        glm("low ~ C(race) + smoke * lwt", F.Binomial, F.links.CLogLog()), "race", "lwt"
    ),
    "Pima_tr": Case(
        lambda d: smf.probit("yes ~ glu + bmi + np.log(ped)", d), slope="ped"
    ),
    "esoph": Case(
        glm("ncases + ncontrols ~ agegp + alcgp", F.Binomial),
        "alcgp",
        options={"scale": "X2"},
    ),
    "warpbreaks": Case(
        lambda d: smf.poisson("breaks ~ wool * tension", d),
        "tension",
        options={"cov_type": "HC0"},
    ),
    "Insurance": Case(
        lambda d: smf.glm(
            "Claims ~ Group + Age", d, family=F.Poisson(), exposure=d.Holders
        ),
        "Group",
    ),
    "InsectSprays": Case(glm("count ~ spray", F.Poisson, F.links.Sqrt()), "spray"),
    "quakes": Case(
        lambda d: smf.negativebinomial("stations ~ mag + depth", d), slope="mag"
    ),
    "Ornstein": Case(
        lambda d: smf.negativebinomial("interlocks ~ np.log(assets) + nation", d),
        "nation",
    ),
    "Seatbelts": Case(
        lambda d: smf.negativebinomial(
            "DriversKilled ~ year + law + PetrolPrice", d, exposure=d.kms
        ),
        "law",
    ),
    "airquality": Case(glm("Ozone ~ Temp + Wind", F.Gamma, LOG), slope="Wind"),
    "Cars93": Case(glm("Price ~ np.log(Horsepower) + Origin", F.Gamma), "Origin"),
    "trees": Case(
        glm("Volume ~ np.log(Girth) + np.log(Height)", F.InverseGaussian, LOG),
        slope="Girth",
    ),
    "Affairs tweedie": Case(
        glm("affairs ~ yearsmarried + rating + gender", F.Tweedie, LOG, 1.4),
        "gender",
        "rating",
    ),
    "Affairs hurdle": Case(
        lambda d: sm.HurdleCountModel.from_formula(
            "affairs ~ yearsmarried + rating", d, dist="negbin"
        ),
        slope="rating",
    ),
    "RecreationDemand": Case(
        lambda d: sm.ZeroInflatedNegativeBinomialP.from_formula(
            "trips ~ quality + ski + np.log(costS)",
            d,
            exog_infl=sm.add_constant(d[["quality", "income"]]),
        ),
        "ski",
        "income",
    ),
    "DoctorVisits": Case(
        lambda d: sm.ZeroInflatedPoisson.from_formula(
            "visits ~ illness + income",
            d,
            exog_infl=zeros("illness + gender", d),
            inflation="probit",
        ),
        "gender",
        "illness",
    ),
    "medpar": Case(
        lambda d: sm.TruncatedLFNegativeBinomialP.from_formula(
            "los ~ hmo + died + C(type)", d
        )
    ),
    "medpar exposure": Case(
        lambda d: sm.TruncatedLFPoisson.from_formula(
            "los ~ hmo + died", d, exposure=d.type + 1
        )
    ),
    "Animals": Case(
        lambda d: TLinearModel.from_formula("np.log(brain) ~ np.log(body)", d, fix_df=4)
    ),
    "Prestige": Case(
        lambda d: BetaModel.from_formula(
            "share ~ np.log(income) + education", d, exog_precision_formula="education"
        ),
        slope="education",
    ),
    "WVS": Case(
        lambda d: OrderedModel.from_formula(
            "poverty ~ age + gender + country", d, distr="logit"
        ),
        "gender",
        "age",
    ),
    "Womenlf": Case(
        lambda d: smf.mnlogit("code ~ hincome + children", d), "children", "hincome"
    ),
    "ohio": Case(
        lambda d: smf.gee(
            "resp ~ age + smoke",
            "id",
            d,
            family=F.Binomial(),
            cov_struct=sm.cov_struct.Exchangeable(),
        ),
        "smoke",
        "age",
    ),
    "dietox": Case(lambda d: smf.mixedlm("Weight ~ Time + Cu", d, groups="Pig")),
    "Orthodont": Case(
        lambda d: glmm.fit(d, "distance ~ age + Sex + (1 + age | Subject)"),
        "Sex",
        "age",
    ),
    "bacteria": Case(
        lambda d: glmm.fit(d, "found ~ trt + week + (1 | ID)", "binomial", nagq=25),
        "trt",
        "week",
    ),
    "Owls": Case(
        lambda d: glmm.fit(
            d,
            "SiblingNegotiation ~ FoodTreatment + ArrivalTime + offset(log(BroodSize))"
            " + (1 | Nest)",
            "negativebinomial",
        )
    ),
}
