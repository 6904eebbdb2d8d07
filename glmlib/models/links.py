"""A link function, in one form for every library."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import special

from .laws import Array


@dataclass(frozen=True)
class Link:
    name: str
    apply: Callable[[Array], Array]
    invert: Callable[[Array], Array]

    @classmethod
    def from_statsmodels(cls, link: Any) -> "Link":
        return cls(type(link).__name__.lower(), link, link.inverse)

    @property
    def never_reaches_zero(self) -> bool:
        """Whether a mean of 0 needs an infinite coefficient."""
        with np.errstate(all="ignore"):
            return bool(0 <= self.invert(np.array([-1e9]))[0] < 1e-6)

    def slope(self, mean: Array) -> Array:
        """Give the change in the mean for a unit on the link scale, to a few digits."""
        if self.name == "identity":
            return np.ones_like(mean)
        with np.errstate(all="ignore"):
            linear = self.apply(mean)
            step = 1e-5 * (1 if self.never_reaches_zero else np.abs(linear))
            change = self.invert(linear + step) - self.invert(linear - step)
            return np.nan_to_num(change / (2 * step), posinf=0, neginf=0)


_TINY = np.finfo(float).eps
IDENTITY = Link("identity", lambda mean: mean, lambda linear: linear)
LOG = Link("log", lambda mean: np.log(np.maximum(mean, 1e-300)), np.exp)
LOGIT = Link(
    "logit", lambda mean: special.logit(np.clip(mean, 1e-300, 1 - _TINY)), special.expit
)


def require_ratio_link(link: str, response: str) -> None:
    """Refuse to exponentiate coefficients that are not the logarithms of ratios."""
    if link in ("log", "logit", "cloglog", "softmax"):
        return
    if link != "identity":
        raise ValueError(
            f"Under the {link} link, the exponential of a coefficient is not a ratio "
            "of anything. glmlib.average_comparisons(..., scale='ratio') gives one."
        )
    if not re.search(r"(?i)(?<![a-z])(log(?!10|2)|ln)", response):
        raise ValueError(
            f"Under the identity link a coefficient is a difference in {response}, and "
            "its exponential is not a ratio. If the response is a natural logarithm, "
            "write it as np.log(...) in the formula, or begin its name with log_."
        )
