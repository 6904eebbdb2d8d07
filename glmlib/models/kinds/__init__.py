"""One class for each kind of statsmodels model: its likelihood, mean and law."""

from typing import Any

import statsmodels.api as sm
from statsmodels.discrete.discrete_model import NegativeBinomialP
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.miscmodels.tmodel import TLinearModel
from statsmodels.othermod.betareg import BetaModel

from .base import Kind
from .categories import Multinomial, Ordinal
from .continuous import Beta, StudentT
from .counts import Hurdle, NegativeBinomial, Truncated, ZeroInflated
from .glm import GLM
from .grouped import GEE, LinearMixed

# Exact classes: a subclass, such as a penalised GLM, is another model.
_KINDS: dict[type, type[Kind]] = {
    **dict.fromkeys([sm.GLM, sm.OLS, sm.WLS, sm.Logit, sm.Probit, sm.Poisson], GLM),
    sm.NegativeBinomial: NegativeBinomial,
    NegativeBinomialP: NegativeBinomial,
    sm.ZeroInflatedPoisson: ZeroInflated,
    sm.ZeroInflatedNegativeBinomialP: ZeroInflated,
    sm.TruncatedLFPoisson: Truncated,
    sm.TruncatedLFNegativeBinomialP: Truncated,
    sm.HurdleCountModel: Hurdle,
    BetaModel: Beta,
    TLinearModel: StudentT,
    OrderedModel: Ordinal,
    sm.MNLogit: Multinomial,
    sm.GEE: GEE,
    sm.MixedLM: LinearMixed,
}


def is_covered(model: Any) -> bool:
    return type(model) in _KINDS


def kind_of(model: Any) -> Kind:
    """Describe a statsmodels model, and refuse one that is not covered."""
    if not is_covered(model):
        raise ValueError(
            f"{type(model).__name__} fits are not supported here. The book's one-page "
            "guide lists the models that are."
        )
    if getattr(model, "loglike_method", None) == "geometric":
        return GLM(model)
    return _KINDS[type(model)](model)
