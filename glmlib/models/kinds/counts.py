"""Count models beyond the GLM: negative binomial, zero-inflated, truncated, hurdle."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from scipy import special

from .. import laws
from ..families import NEGATIVE_BINOMIAL, POISSON, Family
from ..laws import Array, Law
from ..links import LOG
from ..newton import Likelihood, Predictor, Summit
from .base import Kind, NoMaximum, constant

type Scored = tuple[Array, list[Array]]

_LEAST_EXTRA_VARIANCE = 5e-4  # as a share of the Poisson's; any less is none
_LARGEST_ALPHA = 1e6


class NoOverdispersion(NoMaximum):
    """A negative binomial's likelihood is highest where it becomes the Poisson."""


class Count:
    """The Poisson, or with a ``power`` the count of variance mu + alpha * mu**power."""

    def __init__(self, model: Any) -> None:
        method = getattr(model, "loglike_method", None)
        self.power: Any = getattr(model, "parameterization", method and int(method[-1]))
        self.extra = int(self.power is not None)
        self.family = NEGATIVE_BINOMIAL if self.extra else POISSON

    def law(self, eta: Array, alpha: Array) -> laws.Standard:
        mu = np.exp(eta)
        if not self.extra:
            return laws.poisson(mu)
        return laws.negative_binomial(mu, mu ** (2 - self.power) / alpha)

    def kernel(self, y: Array) -> Any:
        """Make the function that gives the log chance of y, and its derivatives."""
        # The gamma functions are slow, and counts have few distinct values.
        which: Any
        values, which = np.unique(y, return_inverse=True)
        factorial = special.gammaln(values + 1)[which]
        if self.power != 2:
            values, which = y, ...

        def poisson(eta: Array) -> Scored:
            mu = np.exp(eta)
            return y * eta - mu - factorial, [y - mu]

        def negative_binomial(eta: Array, log_alpha: Array) -> Scored:
            mu, log_theta = np.exp(eta), -log_alpha[0]
            if self.power != 2:
                log_theta = log_theta + (2 - self.power) * eta
            theta = np.exp(log_theta)
            ratio = mu / theta
            shrink, miss = np.log1p(ratio), (y - mu) / (1 + ratio)
            rising, slope = (each[which] for each in _rising(values, theta))
            by_theta = theta * (slope - shrink) - miss
            height = rising - factorial + y * eta - (y + theta) * shrink
            return height, [miss + (2 - self.power) * by_theta, -by_theta]

        return negative_binomial if self.extra else poisson

    def above(self, limit: int, *linear: Array) -> Scored:
        """Give the log chance of a count above a limit, and its derivatives."""
        parts = [self.kernel(np.array([float(k)]))(*linear) for k in range(limit + 1)]
        kept = -np.expm1(parts[0][0]) - sum(np.exp(height) for height, _ in parts[1:])
        lost = sum(np.exp(height) * np.array(scores) for height, scores in parts)
        return np.log(kept), list(-lost / kept)


class Counts(Kind):
    """A model with a count part, whose alpha, if it has one, comes last."""

    link = LOG
    exact_derivatives = False

    def __init__(self, model: Any, count_model: Any, prefix: str = "") -> None:
        super().__init__(model)
        self.count = Count(count_model)
        self.family = Family(prefix + self.count.family.name, "counts")
        self.logged = (-1,) * self.count.extra

    def count_predictors(self, first: int = 0) -> list[Predictor]:
        alpha = Predictor(constant(len(self.y)), first + self.X.shape[1])
        return [Predictor(self.X, first, self.offset), alpha][: 1 + self.count.extra]

    def count_start(self) -> list[Array]:
        near = np.log(0.75 * self.y + 0.25 * (self.y.mean() or 1))
        if not self.count.extra:
            return [near]
        return [near, (2 - self.count.power) * near.mean() - 0.5]

    def law(self, params: Array, fit: Any) -> Law:
        return self.law_at(params, self.design, self.offset)

    def law_at(self, params: Array, design: Array, offset: Array) -> Law:
        raise NotImplementedError

    def means(self, variants: Array, design: Array, offset: Array) -> Array:
        return self.law_at(variants, design, offset).mean

    @cached_property
    def log_alpha_range(self) -> Array:
        typical = max(self.y @ self.y / max(self.y.sum(), 1), 1)
        ends = np.array([_LEAST_EXTRA_VARIANCE, _LARGEST_ALPHA * typical])
        return np.log(ends / typical ** (self.count.power - 1))

    def log_alpha(self, position: Array) -> float:
        return self.likelihood.basis[-1] @ position

    def at_edge(self, position: Array) -> bool:
        if not self.count.extra:
            return False
        least, most = self.log_alpha_range
        return not least < self.log_alpha(position) < most

    def explain(self, summit: Summit) -> NoReturn:
        if self.at_edge(summit.position) and self.log_alpha(summit.position) > 0:
            raise NoMaximum(
                "The likelihood rises for ever as alpha grows, because the small "
                "counts are so many and the tail so long. Try a zero-inflated model, "
                "or priors (Chapter 13)."
            )
        if self.at_edge(summit.position):
            raise NoOverdispersion(
                "These counts vary no more than Poisson counts would, so the best "
                "value of alpha is 0, where the negative binomial becomes the "
                "Poisson."
            )
        super().explain(summit)


class NegativeBinomial(Counts):
    def __init__(self, model: Any) -> None:
        super().__init__(model, model)

    @cached_property
    def likelihood(self) -> Likelihood:
        return Likelihood(self.count_predictors(), self.count.kernel(self.y))

    def starts(self) -> Iterator[Array]:
        yield self.likelihood.nearest(*self.count_start())

    def law_at(self, params: Array, design: Array, offset: Array) -> Law:
        return self.count.law(self.linear(params, design) + offset, params[-1])

    means = Kind.means

    def expected_information(self, summit: Summit) -> Array:
        if self.count.power != 2:
            return summit.information
        eta, log_alpha = self.likelihood.linear(summit.position)
        design = self.likelihood.predictors[0].design
        information = np.diag(np.diag(summit.information))
        information[:-1, :-1] = design.T / (np.exp(-eta) + np.exp(log_alpha)) @ design
        return information


class Truncated(Counts):
    one_part = False

    def __init__(self, model: Any) -> None:
        super().__init__(model, model.model_main, "truncated ")

    @cached_property
    def likelihood(self) -> Likelihood:
        seen = self.count.kernel(self.y)

        def kernel(*linear: Array) -> Scored:
            return _less(
                seen(*linear), self.count.above(self.model.truncation, *linear)
            )

        return Likelihood(self.count_predictors(), kernel)

    def starts(self) -> Iterator[Array]:
        yield self.likelihood.nearest(*self.count_start())

    def law_at(self, params: Array, design: Array, offset: Array) -> Law:
        whole = self.count.law(self.linear(params, design) + offset, params[..., -1:])
        return laws.Truncated(whole, self.model.truncation)


class ZeroInflated(Counts):
    one_part = False

    def __init__(self, model: Any) -> None:
        super().__init__(model, model.model_main, "zero-inflated ")
        self.Z = np.asarray(model.exog_infl, dtype=float)
        self.logit = model.inflation == "logit"

    @cached_property
    def design(self) -> Array:
        return np.hstack([self.Z, self.X])

    @property
    def links(self) -> list[str]:
        return [self.model.inflation, "log"]

    def impossible(self) -> str | None:
        if self.y.min() > 0:
            return "The response is never 0, so there are no zeros to inflate."
        return super().impossible()

    @cached_property
    def likelihood(self) -> Likelihood:
        count, zeros = self.count.kernel(self.y), np.flatnonzero(self.y == 0)

        def kernel(zeta: Array, *linear: Array) -> Scored:
            height, scores = count(*linear)
            log_rest, by_rest = self._log_chance(-zeta)
            log_extra, by_extra = self._log_chance(zeta[zeros])
            height, by_zeta = height + log_rest, -by_rest
            either = np.logaddexp(log_extra, height[zeros])
            ordinary = np.exp(height[zeros] - either)  # that a zero is not an extra one
            by_zeta[zeros] = (
                np.exp(log_extra - either) * by_extra + ordinary * by_zeta[zeros]
            )
            height[zeros] = either
            for score in scores:
                score[zeros] *= ordinary
            return height, [by_zeta, *scores]

        return Likelihood(
            [Predictor(self.Z), *self.count_predictors(self.Z.shape[1])], kernel
        )

    def _log_chance(self, zeta: Array) -> tuple[Array, Array]:
        """Give the log of the link's inverse, and its derivative."""
        if self.logit:
            return special.log_expit(zeta), special.expit(-zeta)
        log_chance = special.log_ndtr(zeta)
        return log_chance, np.exp(-(zeta**2) / 2 - log_chance) / np.sqrt(2 * np.pi)

    def starts(self) -> Iterator[Array]:
        is_zero = self.y == 0
        near, *alpha = self.count_start()
        near = np.where(is_zero, near[~is_zero].mean() if self.y.any() else 0, near)
        pattern = (4 if self.logit else 2.5) * (is_zero - 0.5)
        for shift in (-0.5, -2.5, -4.5, 1):
            yield self.likelihood.nearest(pattern + shift, near, *alpha)

    def is_clear(self, summit: Summit) -> bool:
        return np.linalg.eigvalsh(summit.information)[0] > 5

    def chance_of_extra(self, zeta: Array) -> Array:
        return special.expit(zeta) if self.logit else special.ndtr(zeta)

    def explain(self, summit: Summit) -> NoReturn:
        extra = self.chance_of_extra(self.likelihood.linear(summit.position)[0])
        if extra.max() < 1e-5:
            raise NoMaximum(
                "There are no more zeros than the count part predicts, so the chance "
                "of an extra zero is estimated as 0. Fit the count model without "
                "inflation."
            )
        super().explain(summit)

    def law_at(self, params: Array, design: Array, offset: Array) -> Law:
        size = self.Z.shape[1]
        eta = self.linear(params[..., size:], design[:, size:]) + offset
        extra = self.chance_of_extra(self.linear(params, design[:, :size]))
        return laws.WithZeros(self.count.law(eta, params[..., -1:]), extra)


class Hurdle(Counts):
    """One count model decides whether there is a zero, and another gives the rest."""

    one_part = False

    def __init__(self, model: Any) -> None:
        super().__init__(model, model.model2.model_main, "hurdle ")
        self.gate = Count(model.model1.model_main)
        self.split = self.X.shape[1] + self.gate.extra
        self.logged += (self.split - 1,) * self.gate.extra

    @property
    def names(self) -> list[str]:
        terms = list(
            getattr(self.model.data.orig_exog, "columns", self.model.model2.exog_names)
        )
        terms = list(map(str, terms[: self.X.shape[1]]))
        gate = [f"zm_{name}" for name in terms + ["alpha"] * self.gate.extra]
        return gate + terms + ["alpha"] * self.count.extra

    @property
    def coefficients(self) -> Array:
        return np.add.outer([0, self.split], np.arange(self.X.shape[1])).ravel()

    @cached_property
    def likelihood(self) -> Likelihood:
        positive, parts = self.y > 0, 1 + self.gate.extra
        seen, zero = self.count.kernel(self.y), self.gate.kernel(np.zeros(1))

        def kernel(*linear: Array) -> Scored:
            gate, count = linear[:parts], linear[parts:]
            shut, passed = zero(*gate), self.gate.above(0, *gate)
            height, scores = _less(seen(*count), self.count.above(0, *count))
            return np.where(positive, passed[0] + height, shut[0]), [
                *np.where(positive, passed[1], shut[1]),
                *np.where(positive, scores, 0),
            ]

        gate = [Predictor(self.X), Predictor(constant(len(self.y)), self.split - 1)]
        return Likelihood(gate[:parts] + self.count_predictors(self.split), kernel)

    def starts(self) -> Iterator[Array]:
        gate = [np.where(self.y > 0, 0.5, -1.5), 0][: 1 + self.gate.extra]
        yield self.likelihood.nearest(*gate, *self.count_start())

    def law_at(self, params: Array, design: Array, offset: Array) -> Law:
        gate, count = params[..., : self.split], params[..., self.split :]
        zero = self.gate.law(self.linear(gate, design), gate[..., -1:]).mass(0)
        whole = self.count.law(self.linear(count, design), count[..., -1:])
        return laws.WithZeros(laws.Truncated(whole, 0), zero)


def _rising(y: Array, theta: Array) -> tuple[Array, Array]:
    """Give log[Gamma(y + theta) / (Gamma(theta) theta**y)], and the digammas' gap."""
    if np.min(theta) < 1000:
        ratio = special.gammaln(y + theta) - special.gammaln(theta) - y * np.log(theta)
        return ratio, special.digamma(y + theta) - special.digamma(theta)
    # Near the Poisson those differences lose digits, and Stirling's series does not.
    growth, gap = np.log1p(y / theta), y / theta / (y + theta)
    ratio = (y + theta - 0.5) * growth - y - gap / 12
    return ratio, growth + gap / 2 + gap * (1 / theta + 1 / (y + theta)) / 12


def _less(first: Scored, second: Scored) -> Scored:
    """Divide one chance by another."""
    pairs = zip(first[1], second[1], strict=True)
    return first[0] - second[0], [one - other for one, other in pairs]
