"""Bambi's families and ways of writing a response, in glmlib's terms."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .. import families, laws
from ..families import Family
from ..laws import Array, Categories, Law, Truncated, WithZeros

# Bambi's alpha is a shape, and its psi is the chance of not being an extra zero.
FAMILIES: dict[str, tuple[Family, Callable[..., Law]]] = {
    "gaussian": (families.GAUSSIAN, lambda mu, sigma: laws.normal(mu, sigma**2)),
    "t": (families.STUDENT, lambda mu, sigma, nu: laws.student(mu, sigma, nu)),
    "bernoulli": (families.BINOMIAL, lambda p: laws.binomial(p, 1)),
    "binomial": (families.BINOMIAL, lambda p, n: laws.binomial(p, n)),
    "beta_binomial": (
        Family("beta-binomial", "trials"),
        lambda mu, kappa, n: laws.beta_binomial(mu, n, kappa),
    ),
    "poisson": (families.POISSON, lambda mu: laws.poisson(mu)),
    "negativebinomial": (
        families.NEGATIVE_BINOMIAL,
        lambda mu, alpha: laws.negative_binomial(mu, alpha),
    ),
    "gamma": (families.GAMMA, lambda mu, alpha: laws.gamma(mu, 1 / alpha)),
    "exponential": (
        Family("exponential", "amounts", True),
        lambda mu: laws.gamma(mu, 1),
    ),
    "weibull": (
        Family("Weibull", "amounts"),
        lambda mu, alpha: laws.weibull(mu, alpha),
    ),
    "lognormal": (
        Family("lognormal", "amounts"),
        lambda mu, sigma: laws.lognormal(mu, sigma),
    ),
    "wald": (
        families.INVERSE_GAUSSIAN,
        lambda mu, lam: laws.inverse_gaussian(mu, 1 / lam),
    ),
    "beta": (families.BETA, lambda mu, kappa: laws.beta(mu, kappa)),
    "categorical": (families.MULTINOMIAL, lambda p: Categories(p)),
    "cumulative": (families.ORDINAL, lambda p: Categories(p)),
    "sratio": (Family("stopping-ratio", "grades"), lambda p: Categories(p)),
}


def _add_two_parts(kind: str, name: str) -> None:
    family, base = FAMILIES[name]

    def law(psi: Array, **values: Array) -> Law:
        rest: Any = base(**values)
        cut = kind == "hurdle" and rest.discrete
        return WithZeros(Truncated(rest, 0) if cut else rest, 1 - psi)

    label = f"{kind.replace('_', '-')} {family.name}"
    FAMILIES[f"{kind}_{name}"] = Family(label, family.values, has_zeros=True), law


for _name in ("poisson", "negativebinomial", "binomial"):
    _add_two_parts("zero_inflated", _name)
for _name in ("poisson", "negativebinomial", "gamma", "lognormal"):
    _add_two_parts("hurdle", _name)


class Response:
    """A Bambi response, with its trials, weights or limits set apart."""

    def __init__(self, model: Any) -> None:
        term, name = model.response_term, model.family.name
        table = np.asarray(term.data, dtype=float).reshape(len(term.data), -1)
        ones = np.ones(len(table))
        self.has_trials = name.endswith("binomial") and "negative" not in name
        self.values = table[:, 0]
        self.trials = table[:, 1] if self.has_trials else ones
        self.weights = table[:, 1] if term.is_weighted else ones
        self.censored = term.is_censored
        self.bounded = term.is_truncated or term.is_constrained
        # The largest count that cannot be seen, if that is all there is to the bounds.
        self.limit = None
        if self.bounded and name in ("poisson", "negativebinomial"):
            lower, upper = table[:, 1], table[:, 2]
            if np.isinf(upper).all() and lower.min() == lower.max() > 0:
                self.limit = int(np.ceil(lower[0])) - 1

    def trials_argument(self, trials: Array) -> dict[str, Array]:
        return {"n": trials} if self.has_trials else {}

    def require_mean(self) -> None:
        if self.bounded and self.limit is None:
            raise ValueError(
                "Of truncated responses, only counts with one lower bound are "
                "supported here. Use the model's predict method, and ArviZ."
            )

    def require_complete(self) -> None:
        self.require_mean()
        if self.censored:
            raise ValueError(
                "A censored row has no observed outcome to compare with the model. "
                "Compare predicted and observed survival curves instead. The "
                "averages still work."
            )
