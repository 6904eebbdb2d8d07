"""statsmodels' models of grouped rows, which it fits by routes of its own."""

from typing import Any

import numpy as np

from .. import laws
from ..laws import Array, Law
from .glm import GLM


class Grouped(GLM):
    """Its likelihood is that of independent rows, which is enough to show faults."""


class GEE(Grouped):
    def law(self, params: Array, fit: Any) -> Law:
        moments = self.moments(params, fit)
        moments.reason = (
            "A GEE states a mean and a variance but no distribution. glmlib.diagnose "
            "checks its mean. To simulate, fit a mixed model (Chapter 17)."
        )
        return moments


class LinearMixed(Grouped):
    @property
    def names(self) -> list[str]:
        # The other params look like variances, but are ratios of variances.
        return super().names[: self.X.shape[1]]

    def law(self, params: Array, fit: Any) -> Law:
        return laws.normal(np.asarray(fit.fittedvalues), fit.scale)

    def moments(self, params: Array, fit: Any) -> Any:
        return self.law(params, fit)
