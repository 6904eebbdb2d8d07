"""Models whose response is a category: multinomial and ordinal regression."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy import special

from .. import families
from ..laws import Array, Categories, Law
from ..links import LOGIT, Link
from ..newton import Likelihood, Predictor
from .base import Kind


class Categorical(Kind):
    one_part = False
    categories: list[Any]

    def law(self, params: Array, fit: Any) -> Law:
        return Categories(self.means(params, self.X, self.offset))

    def impossible(self) -> str | None:
        counts = np.bincount(self.model.endog, minlength=len(self.categories))
        if len(counts) < 2:
            return "The response has only one category."
        if counts.min() == 0:
            return (
                f"The response is never {self.categories[counts.argmin()]!r}. Drop "
                "that category, as with .cat.remove_unused_categories()."
            )
        return super().impossible()


class Multinomial(Categorical):
    family, link = families.MULTINOMIAL, LOGIT

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.categories = list(model._ynames_map.values())

    @property
    def names(self) -> list[str]:
        terms = self.model.exog_names
        return [f"{term}[{kind}]" for kind in self.categories[1:] for term in terms]

    @property
    def coefficients(self) -> Array:
        return np.arange(len(self.names))

    @cached_property
    def likelihood(self) -> Likelihood:
        rows, size = self.X.shape
        chosen = np.arange(len(self.categories))[:, None] == self.y
        chances: list[Array] = []  # at the point that was last surveyed

        def kernel(*linear: Array) -> tuple[Array, list[Array]]:
            logs = special.log_softmax([np.zeros(rows), *linear], axis=0)
            chances[:] = np.exp(logs[1:])
            return logs[chosen], list(chosen[1:] - chances)

        def curvature(j: int, k: int, *linear: Array) -> Array:
            if j == 0:
                kernel(*linear)
            return chances[j] * ((j == k) - chances[k])

        firsts = range(0, len(self.names), size)
        return Likelihood([Predictor(self.X, i) for i in firsts], kernel, curvature)

    def starts(self) -> Iterator[Array]:
        yield np.zeros(len(self.names))

    def means(self, variants: Array, design: Array, offset: Array) -> Array:
        slopes = variants.reshape(*variants.shape[:-1], -1, design.shape[1])
        linear = np.insert(design @ slopes.swapaxes(-1, -2), 0, 0, axis=-1)
        return special.softmax(linear, axis=-1)


class Ordinal(Categorical):
    """statsmodels keeps the first cut point, then the log of each gap to the next."""

    family = families.ORDINAL
    exact_derivatives = False

    def __init__(self, model: Any) -> None:
        super().__init__(model)
        self.categories, self.size = list(model.labels), self.X.shape[1]
        latent = model.distr
        name = {"logistic": "logit", "norm": "probit", "gumbel_l": "cloglog"}
        self.link = Link(name.get(latent.name, latent.name), latent.ppf, latent.cdf)

    @cached_property
    def likelihood(self) -> Likelihood:
        latent, codes = self.model.distr, self.model.endog
        cuts = np.eye(len(self.categories) - 1)
        lowest, highest = codes == 0, codes == len(cuts)

        def kernel(upper: Array, lower: Array) -> tuple[Array, list[Array]]:
            # Of the two tails, the smaller keeps its digits.
            left = np.where(highest, 1, latent.cdf(upper)) - ~lowest * latent.cdf(lower)
            if (far := np.flatnonzero(~lowest & (lower > 4))).size:
                left[far] = latent.sf(lower[far]) - ~highest[far] * latent.sf(
                    upper[far]
                )
            return np.log(left), [
                ~highest * latent.pdf(upper) / left,
                -1 * ~lowest * latent.pdf(lower) / left,
            ]

        # The distances from each row to the cut points on either side of its grade.
        sides = [np.minimum(codes, len(cuts) - 1), np.maximum(codes - 1, 0)]
        return Likelihood(
            [
                Predictor(np.hstack([-self.X, cuts[side]]), 0, -self.offset)
                for side in sides
            ],
            kernel,
        )

    def starts(self) -> Iterator[Array]:
        shares = np.bincount(self.model.endog).cumsum()[:-1] / len(self.y)
        cuts = self.link.apply(shares) + np.mean(self.offset)
        yield self.likelihood.triangle @ np.r_[np.zeros(self.size), cuts]

    def to_raw(self, params: Array) -> Array:
        raw = params.copy()
        raw[..., self.size + 1 :] = np.exp(raw[..., self.size + 1 :])
        raw[..., self.size :] = raw[..., self.size :].cumsum(axis=-1)
        return raw

    def to_params(self, raw: Array) -> tuple[Array, Array]:
        gaps, later = np.diff(raw[self.size :]), np.arange(self.size + 1, len(raw))
        slopes = np.eye(len(raw))
        slopes[later, later], slopes[later, later - 1] = 1 / gaps, -1 / gaps
        return np.r_[raw[: self.size + 1], np.log(gaps)], slopes

    def reported(self, params: Array, covariance: Array) -> tuple[Array, Array]:
        raw = self.to_raw(params)
        slopes = np.linalg.inv(self.to_params(raw)[1])
        return raw, slopes @ covariance @ slopes.T

    def means(self, variants: Array, design: Array, offset: Array) -> Array:
        cuts = self.to_raw(variants)[..., None, self.size :]
        below = self.link.invert(
            cuts - (self.linear(variants, design) + offset)[..., None]
        )
        return np.diff(below, prepend=0, append=1)
