"""What the kinds of statsmodels model have in common."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from ..families import Family
from ..laws import Array, Law
from ..links import Link
from ..newton import Likelihood, Summit


class NoMaximum(ValueError):
    """A model has no maximum-likelihood estimate, for the reason given."""


class Kind:
    """A statsmodels model, fitted or not.

    Its ``params`` are in statsmodels' order. The likelihood is climbed in ``raw``
    parameters, which differ where a parameter has a limited range.
    """

    family: Family
    link: Link
    one_part = True
    categories: list[Any] | None = None
    logged: tuple[int, ...] = ()  # the positions of parameters that must be positive
    # Whether statsmodels' own derivatives are exact, whatever the units.
    exact_derivatives = True

    def __init__(self, model: Any) -> None:
        self.model = model
        self.y = np.asarray(model.endog, dtype=float)
        self.X = np.empty((len(self.y), 0)) if model.exog is None else model.exog
        self.X = np.asarray(self.X, dtype=float)
        # statsmodels stores an exposure as its logarithm, which is to say as an offset.
        offsets = [getattr(model, name, None) for name in ("offset", "exposure")]
        self.offset = sum(np.asarray(part) for part in offsets if part is not None)
        self.weights = self.copies = np.ones(len(self.y))

    @property
    def design(self) -> Array:
        """Give the columns on which the mean depends, in the order of the params."""
        return self.X

    @property
    def names(self) -> list[str]:
        return list(map(str, self.model.exog_names))

    @property
    def coefficients(self) -> Array:
        """Give the positions of the params that are coefficients of the mean."""
        return np.arange(self.design.shape[1])

    @property
    def links(self) -> list[str]:
        """Name the link of each part."""
        return [self.link.name]

    @cached_property
    def likelihood(self) -> Likelihood:
        raise NotImplementedError

    def starts(self) -> Iterator[Array]:
        """Offer positions from which to climb, the most promising first."""
        raise NotImplementedError

    def law(self, params: Array, fit: Any) -> Law:
        raise NotImplementedError

    def moments(self, params: Array, fit: Any) -> Law:
        return self.law(params, fit)

    def linear(self, variants: Array, design: Array) -> Array:
        return variants[..., : design.shape[1]] @ design.T

    def means(self, variants: Array, design: Array, offset: Array) -> Array:
        """Give the mean of each row of a design under each set of params."""
        with np.errstate(over="ignore"):
            return self.link.invert(self.linear(variants, design) + offset)

    def to_params(self, raw: Array) -> tuple[Array, Array]:
        """Give the params, and their derivatives with respect to the raw ones."""
        params, slopes, logged = raw.copy(), np.ones(len(raw)), list(self.logged)
        params[logged] = slopes[logged] = np.exp(raw[logged])
        return params, np.diag(slopes)

    def to_raw(self, params: Array) -> Array:
        raw, logged = params.copy(), list(self.logged)
        raw[logged] = np.log(np.maximum(np.abs(params[logged]), 1e-300))
        return raw

    def reported(self, params: Array, covariance: Array) -> tuple[Array, Array]:
        """Give the params and their covariance as a table should show them."""
        return params, covariance

    def expected_information(self, summit: Summit) -> Array:
        """Give the information from which R's usual function takes its errors."""
        return summit.information

    def impossible(self) -> str | None:
        """Say why these data cannot be fitted, if they cannot."""
        if not np.isfinite(self.design.sum()):
            bad = self.coefficients[: self.design.shape[1]][
                ~np.isfinite(self.design.sum(0))
            ]
            return (
                f"{', '.join(self.names[i] for i in bad)} is missing or infinite in "
                "some rows, as the logarithm of 0 is. Drop or mend them."
            )
        if not np.isfinite(np.sum(self.offset)):
            return "Every exposure must be above 0, and every offset finite."
        return self.family.impossible(self.y)

    def doubts(self) -> Iterator[str]:
        """Describe slips in the model that statsmodels accepts in silence."""
        yield from ()

    def at_edge(self, position: Array) -> bool:
        """Whether a climb has reached the edge of what the model allows."""
        return False

    @np.errstate(all="ignore")
    def maximum(self, *first: Array) -> Summit:
        """Climb to the maximum, first from these params, or raise `NoMaximum`."""
        if reason := self.impossible():
            raise NoMaximum(reason)
        likelihood = self.likelihood
        if likelihood.aliased.size:
            raise NoMaximum(
                "The design is singular: the data cannot tell apart the effects of "
                f"{self.terms_in(likelihood.aliased)}. Drop a redundant predictor or "
                "an unused category."
            )
        for params in first:
            summit = likelihood.climb(self.position(params), self.at_edge)
            if summit.is_maximum:
                return summit
        summits = []
        for start in self.starts():
            summits.append(likelihood.climb(start, self.at_edge))
            if summits[-1].is_maximum and self.is_clear(summits[-1]):
                break
        ended = [
            each for each in summits if each.converged or self.at_edge(each.position)
        ]
        best = max(
            ended or summits, key=lambda each: each.height + 1e-6 * each.is_maximum
        )
        return best if best.is_maximum else self.explain(best)

    def is_clear(self, summit: Summit) -> bool:
        """Whether a peak is so sharp that there is no need to look for a higher one."""
        return True

    def explain(self, summit: Summit) -> NoReturn:
        if summit.onward is None:
            raise NoMaximum(
                "The fit did not converge, because the likelihood has no peak. It may "
                "be highest where some means reach the edge of their range: try the "
                "family's usual link, or a simpler model."
            )
        terms = self.terms_in((self.likelihood.basis @ summit.onward)[:, None], 1e-3)
        raise NoMaximum(
            "Separation: some outcomes are predicted perfectly, so the estimates for "
            f"{terms} are infinite, and any numbers shown only mark where the fitting "
            "stopped. Merge rare categories, or use priors or a penalty (Chapter 5)."
        )

    def position(self, params: Array) -> Array:
        return self.likelihood.triangle @ self.to_raw(params)

    def terms_in(self, directions: Array, least: float | None = None) -> str:
        sizes = np.abs(directions).max(axis=1) * (
            self.likelihood.lengths if least else 1
        )
        involved = np.flatnonzero(sizes > (least or 1e-6) * sizes.max())
        return ", ".join(self.names[i] for i in involved)


def constant(rows: int) -> Array:
    """Give the design of a parameter that is the same in every row."""
    return np.ones((rows, 1))
