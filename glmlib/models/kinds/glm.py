"""Generalized linear models, under any of statsmodels' names for them."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import optimize, special

from .. import families, laws
from ..laws import Array, Law, MomentsOnly, are_whole
from ..links import Link
from ..newton import Likelihood, Predictor
from ..tweedie import Tweedie, likeliest_phi
from .base import Kind

F = sm.families
_FAMILIES = {
    F.Gaussian: families.GAUSSIAN,
    F.Binomial: families.BINOMIAL,
    F.Poisson: families.POISSON,
    F.NegativeBinomial: families.NEGATIVE_BINOMIAL,
    F.Gamma: families.GAMMA,
    F.InverseGaussian: families.INVERSE_GAUSSIAN,
    F.Tweedie: families.TWEEDIE,
}
_TWEEDIE_AT = {0: F.Gaussian, 1: F.Poisson, 2: F.Gamma, 3: F.InverseGaussian}


class GLM(Kind):
    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.source = _statsmodels_family(model)
        self.power = getattr(self.source, "var_power", None)
        named: Any = _TWEEDIE_AT.get(self.power, type(self.source))  # type: ignore[arg-type]
        if named not in _FAMILIES:
            raise ValueError(f"The {named.__name__} family is not supported here.")
        self.family, self.link = (
            _FAMILIES[named],
            Link.from_statsmodels(self.source.link),
        )
        self.discrete = self.family.values in ("counts", "trials")
        if type(model) in (sm.WLS, sm.GEE) and model.weights is not None:
            self.weights = self.weights * model.weights
        for name in ("var_weights", "n_trials"):
            self.weights = self.weights * getattr(model, name, 1)
        self.copies = self.copies * getattr(model, "freq_weights", 1)
        # No single trial is a fraction, so these frequency weights count trials.
        if (
            self.family.values == "trials"
            and np.all(self.weights == 1)
            and np.any(self.y % 1)
        ):
            self.weights, self.copies = self.copies, self.weights

    @cached_property
    def likelihood(self) -> Likelihood:
        family, link, y = self.source, self.source.link, self.y
        weights = self.weights * self.copies / self.rough_phi
        lowest = -np.inf if self.family.values == "measurements" else 0
        highest = 1 if self.family.is_probability else np.inf

        def kernel(eta: Array) -> tuple[Array, list[Array]]:
            mu = link.inverse(eta)
            slope = np.nan_to_num(link.inverse_deriv(eta))
            inside = lowest <= mu.min() and mu.max() <= highest
            if self.family is families.GAMMA:  # statsmodels' deviance clips y / mu
                height = -weights @ (y / mu + np.log(mu))
            else:
                height = -family.deviance(y, mu, weights) / 2
            height = height if inside else -np.inf
            return height, [weights * (y - mu) * slope / self.variance(mu)]

        def curvature(_j: int, _k: int, eta: Array) -> Array:
            slope = np.nan_to_num(link.inverse_deriv(eta))
            return weights * slope**2 / self.variance(link.inverse(eta))

        has_units = self.link.name == "identity" or isinstance(link, F.links.Power)
        unbounded = lowest == 0 and not has_units
        return Likelihood(
            [Predictor(self.X, 0, self.offset)], kernel, curvature, unbounded
        )

    def at_edge(self, position: Array) -> bool:
        """Whether a mean has reached 0 or 1, under a link that allows it."""
        if not self.discrete or self.link.name not in ("identity", "sqrt", "log"):
            return False
        top = self.family.is_probability
        if self.link.name == "log" and not top:
            return False
        mu = self.link.invert(self.likelihood.linear(position)[0])
        at_zero = self.link.name != "log" and mu.min() < 1e-7 * mu.max()
        return bool(at_zero or (top and mu.max() > 1 - 1e-7))

    def variance(self, mu: Array) -> Array:
        return np.maximum(self.source.variance(mu), 1e-300)

    def starts(self) -> Iterator[Array]:
        average = np.average(self.y, weights=self.weights * self.copies)
        if self.family.values == "trials":
            near = (self.weights * self.y + 0.5) / (self.weights + 1)
        else:
            near = 0.9 * self.y + 0.1 * (average or 1)
        yield self.likelihood.nearest(self.link.apply(near))
        # Under some links the first start gives impossible means. A flat one cannot.
        flat = self.link.apply(np.array([average])) + self.offset - np.mean(self.offset)
        yield self.likelihood.nearest(flat)

    @cached_property
    def rough_phi(self) -> float:
        """Give the dispersion about a flat mean, which frees the heights of units."""
        if self.discrete:
            return 1.0
        average = np.array([self.y.mean()])
        spread = max(np.var(self.y), 1e-14 * average[0] ** 2) * self.weights.mean()
        return float(spread / self.variance(average)[0]) or 1.0

    def impossible(self) -> str | None:
        if np.any(self.weights <= 0) or np.any(self.copies < 0):
            return (
                "Some rows have no trials, or a weight that is not above 0. Drop them."
            )
        if self.family.values == "counts" and np.isfinite(
            self.design.sum() + np.sum(self.offset)
        ):
            return self.family.impossible(self.y, fractions=True)
        return super().impossible()

    def doubts(self) -> Iterator[str]:
        names = self.model.endog_names
        levels = names if isinstance(names, list) else [str(names)]
        matches = [re.fullmatch(r"(.+)\[(.*)\]", str(name)) for name in levels]
        if len(matches) > 1 and matches[0] and all(matches):
            response, first = matches[0].groups()
            if len({match[1] for match in matches if match}) == 1:
                yield (
                    f"The response is not numeric, so statsmodels models the chance "
                    f"that {response} is {first}, its first level. If you meant "
                    "another level, the signs are flipped. Recode the event as 1 and "
                    "the rest as 0."
                )
        if not are_whole(getattr(self.model, "freq_weights", self.copies)):
            yield (
                "The freq_weights are not whole numbers. They say how many "
                "observations each row stands for, so survey weights there make the "
                "standard errors wrong. Give survey weights as var_weights, with "
                "cov_type='HC0', or 'cluster' if groups were sampled."
            )

    def moments(self, params: Array, fit: Any) -> MomentsOnly:
        mu, phi = self.means(params, self.X, self.offset), float(fit.scale)
        size = self.weights if self.discrete else 1
        return MomentsOnly(
            mu * size,
            phi * self.variance(mu) / self.weights * size**2,
            phi,
            f"This is a quasi-likelihood fit (scale {phi:.3g}): it states a mean and a "
            "variance but no distribution. Use a fit with scale 1, or glmlib.diagnose.",
        )

    def law(self, params: Array, fit: Any) -> Law:
        moments, name, weights = (
            self.moments(params, fit),
            self.family.name,
            self.weights,
        )
        mean, phi = moments.mean, moments.phi
        if self.discrete:
            if phi != 1:
                return moments
            if not self.has_whole_counts:
                moments.reason = (
                    "The counts (the response, times any weights or trials) must be "
                    "whole numbers, and some are not. glmlib.diagnose can still "
                    "check the mean."
                )
                return moments
            if name == "binomial":
                return laws.binomial(mean / weights, weights)
            if name == "Poisson":
                return laws.poisson(mean)
            return laws.negative_binomial(mean, weights / self.source.alpha)
        if name == "Gaussian":
            return laws.normal(mean, phi, weights)
        # statsmodels' scale is Pearson's, which a long tail makes wildly inefficient.
        stated = isinstance(getattr(self.model, "scaletype", None), float)
        if name == "gamma":
            return laws.gamma(mean, phi if stated else self._gamma_phi(mean), weights)
        if name == "inverse Gaussian":
            deviance = self.source.deviance(self.y, mean, weights * self.copies)
            return laws.inverse_gaussian(
                mean, phi if stated else deviance / self.copies.sum(), weights
            )
        if self.power is None or not 1 < self.power < 2:
            moments.reason = (
                "Only a Tweedie power between 1 and 2 has a distribution here."
            )
            return moments
        law = Tweedie(mean, phi, weights, self.power)
        return (
            law
            if stated
            else Tweedie(
                mean, likeliest_phi(law, self.y, self.copies), weights, self.power
            )
        )

    @property
    def has_whole_counts(self) -> bool:
        trials = self.weights if self.family.values == "trials" else 1
        return are_whole(self.y * self.weights) and are_whole(trials)

    def _gamma_phi(self, mean: Array) -> float:
        ratio = self.y / mean
        misfit = self.copies * self.weights @ (ratio - 1 - np.log(ratio))
        weights, which = np.unique(self.weights, return_inverse=True)
        totals = np.bincount(which, self.copies) * weights

        def score(log_phi: float) -> float:
            shape = weights / np.exp(log_phi)
            return totals @ (np.log(shape) - special.digamma(shape)) - misfit

        guess = np.log(max(2 * misfit / self.copies.sum(), 1e-300))  # the mean deviance
        if guess < np.log(1e-8 * weights.min()):  # exact by now, and digamma is not
            return float(np.exp(guess))
        return float(np.exp(optimize.brentq(score, guess - 1, guess + 1)))


def _statsmodels_family(model: Any) -> Any:
    """Give a model's family, and never a binomial one that remembers its trials."""
    if isinstance(model, sm.Logit | sm.Probit):
        return F.Binomial(model.link)
    if isinstance(model, sm.GLM):
        binomial = type(model.family) is F.Binomial
        return (
            F.Binomial(model.family.link, check_link=False)
            if binomial
            else model.family
        )
    if isinstance(model, sm.NegativeBinomial):  # the geometric
        return F.NegativeBinomial(alpha=1)
    return F.Poisson() if isinstance(model, sm.Poisson) else F.Gaussian()
