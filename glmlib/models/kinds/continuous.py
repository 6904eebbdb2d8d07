"""Continuous models beyond the GLM: beta and Student-t regression."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NoReturn

import numpy as np
from scipy import special

from .. import families, laws
from ..laws import Array, Law
from ..links import IDENTITY, Link
from ..newton import Likelihood, Predictor, Summit
from .base import Kind, NoMaximum, constant

_MOST_DEGREES = 1000  # of freedom; with more, Student's t is the normal


class Beta(Kind):
    family = families.BETA

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.link = Link.from_statsmodels(model.link)
        self.Z = np.asarray(model.exog_precision, dtype=float)

    @cached_property
    def likelihood(self) -> Likelihood:
        link, precision = self.model.link, self.model.link_precision
        log_y, log_rest = np.log(self.y), np.log1p(-self.y)

        def kernel(eta: Array, zeta: Array) -> tuple[Array, list[Array]]:
            mu, kappa = link.inverse(eta), precision.inverse(zeta)
            a, b = mu * kappa, (1 - mu) * kappa
            by_a, by_b = log_y - special.digamma(a), log_rest - special.digamma(b)
            by_kappa = mu * by_a + (1 - mu) * by_b + special.digamma(kappa)
            height = (a - 1) * log_y + (b - 1) * log_rest - special.betaln(a, b)
            return np.where(kappa > 0, height, -np.inf), [
                kappa * (by_a - by_b) * link.inverse_deriv(eta),
                by_kappa * precision.inverse_deriv(zeta),
            ]

        predictors = [Predictor(self.X), Predictor(self.Z, self.X.shape[1])]
        return Likelihood(predictors, kernel)

    def starts(self) -> Iterator[Array]:
        y, average = self.y, self.y.mean()
        kappa = np.array([max(average * (1 - average) / y.var() - 1, 1)])
        near = self.link.apply(0.9 * y + 0.1 * average)
        yield self.likelihood.nearest(near, self.model.link_precision(kappa))

    def expected_information(self, summit: Summit) -> Array:
        basis = self.likelihood.basis
        return (
            -basis.T
            @ self.model.hessian(basis @ summit.position, observed=False)
            @ basis
        )

    def law(self, params: Array, fit: Any) -> Law:
        kappa = self.model.link_precision.inverse(self.Z @ params[self.X.shape[1] :])
        return laws.beta(self.means(params, self.X, 0), kappa)


class StudentT(Kind):
    family, link = families.STUDENT, IDENTITY
    exact_derivatives = False

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.fixed = model.fix_df
        self.logged = (-1,) if self.fixed else (-2, -1)

    @cached_property
    def unit(self) -> float:
        """Measure the residuals, since the climb needs predictors with no units."""
        columns = self.X / np.maximum(np.linalg.norm(self.X, axis=0), 1e-300)
        misses = self.y - columns @ np.linalg.lstsq(columns, self.y)[0]
        return float(np.median(np.abs(misses - np.median(misses))) or misses.std() or 1)

    @cached_property
    def likelihood(self) -> Likelihood:
        y = self.y / self.unit

        def kernel(centre: Array, *logs: Array) -> tuple[Array, list[Array]]:
            nu, scale = self.fixed or np.exp(logs[0][0]), np.exp(logs[-1][0])
            z = (y - centre) / scale
            pull, spread = (nu + 1) * z / (nu + z**2), np.log1p(z**2 / nu)
            norm = special.betaln(nu / 2, 0.5) + np.log(nu) / 2 + np.log(scale)
            shift = special.digamma((nu + 1) / 2) - special.digamma(nu / 2)
            by_nu = [] if self.fixed else [(nu * (shift - spread) + pull * z - 1) / 2]
            return -(nu + 1) / 2 * spread - norm, [pull / scale, *by_nu, pull * z - 1]

        ones, size = constant(len(y)), self.X.shape[1]
        predictors = [Predictor(self.X / self.unit)]
        predictors += [] if self.fixed else [Predictor(ones, size)]
        scale = Predictor(ones, size + (not self.fixed), -np.log(self.unit))
        return Likelihood([*predictors, scale], kernel)

    def starts(self) -> Iterator[Array]:
        # Outliers can give the likelihood several peaks.
        for nu, scale in [(4, 1.5), (1, 0.3), (30, 5)]:
            logs = np.log([scale] if self.fixed else [nu, scale])
            yield self.likelihood.nearest(self.y / self.unit, *logs)

    def is_clear(self, summit: Summit) -> bool:
        return False

    def at_edge(self, position: Array) -> bool:
        log_nu = self.likelihood.basis[-2] @ position
        return not self.fixed and log_nu > np.log(_MOST_DEGREES)

    def explain(self, summit: Summit) -> NoReturn:
        if self.at_edge(summit.position):
            raise NoMaximum(
                "The residuals' tails are no heavier than a normal distribution's, "
                "so the best df is infinite. Use smf.ols, or choose one with "
                "fix_df=4."
            )
        raise NoMaximum(
            "The likelihood has no peak, as when many rows lie exactly on one line. "
            "Choose a larger df with fix_df=."
        )

    def law(self, params: Array, fit: Any) -> Law:
        nu = self.fixed or params[-2]
        return laws.student(self.linear(params, self.X), abs(params[-1]), nu)
