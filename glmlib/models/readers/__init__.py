"""One reader for each library. Each is imported only when its library is in use."""

from typing import Any

import pandas as pd

from ..warning import warn_of
from .base import Reading

type Fit = Any  # the libraries' results share no typed interface


def read(fit: Fit, posterior: Any = None, data: pd.DataFrame | None = None) -> Reading:
    """Read a statsmodels result, a glmm fit, or a Bambi model with its posterior.

    ``data`` is for a glmm fit, which does not keep its own.
    """
    if hasattr(fit, "response_term") or posterior is not None:
        if not (hasattr(fit, "response_term") and is_posterior(posterior)):
            raise TypeError(
                "Expected a Bambi model, and then its posterior, as in (model, "
                "posterior=posterior). glmlib.sample(model) gives the posterior."
            )
        from .posterior import PosteriorReading

        return PosteriorReading(fit, posterior)
    if hasattr(fit, "ranef_blocks"):
        from .mixed import MixedReading

        return MixedReading(fit, data)
    require_result(fit)
    from .result import ResultReading

    return ResultReading(fit)


def read_checked(
    fit: Fit, posterior: Any = None, data: pd.DataFrame | None = None
) -> Reading:
    """Read a fit whose estimates are to be reported, with a warning for each fault."""
    reading = read(fit, posterior, data)
    warn_of(reading.problems())
    return reading


def is_posterior(thing: Any) -> bool:
    return "posterior" in getattr(thing, "children", {})


def require_result(fit: Fit) -> None:
    """Refuse anything but a fitted statsmodels model."""
    if not (hasattr(fit, "params") and hasattr(fit, "model")):
        advice = ""
        if hasattr(fit, "exog"):
            advice = " Call its .fit() method first, or pass it to glmlib.fit."
        elif is_posterior(fit):
            advice = " Give its Bambi model first, as in (model, posterior=posterior)."
        raise TypeError(f"Expected a fitted model, not a {type(fit).__name__}.{advice}")
    if fit.model.endog is None:
        raise ValueError("This fit's data were removed, as by remove_data. Refit it.")
    if not hasattr(type(getattr(fit, "_results", fit)), "bse"):
        raise ValueError(
            "A penalised fit has no standard errors or degrees of freedom. Use its "
            "params and predict."
        )
