"""Fit a statsmodels model at its maximum, whatever the units of its predictors."""

from typing import Any

import numpy as np
import statsmodels.api as sm

from .kinds import kind_of
from .kinds.counts import NoOverdispersion
from .results import inside, result_at
from .warning import warn_of

_OPTIONS = ("cov_type", "cov_kwds", "use_t", "scale", "reml")
_POISSON_OF: dict[type, Any] = {
    sm.ZeroInflatedNegativeBinomialP: sm.ZeroInflatedPoisson,
    sm.TruncatedLFNegativeBinomialP: sm.TruncatedLFPoisson,
    sm.HurdleCountModel: sm.HurdleCountModel,
}


def fit(model: Any, **options: Any) -> Any:
    """Fit a statsmodels model by maximum likelihood, or say why it cannot be fitted.

    Use it in place of ``model.fit()``. It returns statsmodels' own result, with its
    ``summary``, ``predict`` and the rest, but it needs no starting values, no choice of
    optimiser and no rescaling of the predictors, and it never returns a failed fit.

    The standard errors are those of R's usual function. For negative binomial, probit
    and beta models that means the expected information, where ``model.fit()`` takes the
    observed, so the two can differ in a small sample. Both are valid.

    Parameters
    ----------
    model : statsmodels model
        Not yet fitted, such as ``smf.negativebinomial("y ~ x", data)``. It can be any
        model in the book's guide, or a hurdle or truncated count model.
    **options
        ``cov_type``, ``cov_kwds``, ``use_t``, ``scale`` or ``reml``, as for
        ``model.fit``. For quasi-likelihood, write ``scale="X2"``.

    Returns
    -------
    statsmodels result

    Warns
    -----
    ModelWarning
        If a negative binomial model finds no overdispersion. The result is then that
        of the matching Poisson model, and has no ``alpha``.

    Raises
    ------
    ValueError
        For separation, a singular design, a response that the family does not allow or
        that is not numeric, fractional ``freq_weights``, or a likelihood with no peak.
    """
    if not hasattr(model, "endog_names") or hasattr(model, "params"):
        advice = " For a Bambi model, use glmlib.sample." * hasattr(
            model, "response_term"
        )
        raise TypeError(
            "Expected a statsmodels model, before .fit(), not a "
            f"{type(model).__name__}.{advice}"
        )
    if unknown := [name for name in options if name not in _OPTIONS]:
        raise TypeError(
            f"glmlib.fit takes {', '.join(_OPTIONS)}, and needs no {unknown[0]}."
        )
    kind = kind_of(model)
    for doubt in kind.doubts():
        raise ValueError(doubt)
    try:
        summit = kind.maximum()
    except NoOverdispersion as reason:
        result = fit(_poisson_version(model), **options)
        warn_of([f"{reason} This is the Poisson fit."])
        return result
    result = result_at(kind, summit, options)
    inside(result).fitted_by_glmlib = True
    return result


def _poisson_version(model: Any) -> Any:
    """Make the same model with a Poisson count."""
    data, limit = model.data, getattr(model, "truncation", None)
    settings = {} if limit is None else {"truncation": limit}
    for name in ("offset", "exposure"):
        if (stored := getattr(model, name, None)) is not None:
            # A truncated model has dropped its low rows, and will drop them again.
            values = settings[name] = np.ones(len(data.endog))
            values[data.endog > (-1 if limit is None else limit)] = (
                np.exp(stored) if name == "exposure" else stored
            )
    if hasattr(model, "exog_infl"):
        settings |= {
            "exog_infl": model.model_infl.data.orig_exog,
            "inflation": model.inflation,
        }
    if hasattr(model, "model1") and model.model1.k_extra:
        settings["zerodist"] = "negbin"
    poisson = _POISSON_OF.get(type(model), sm.Poisson)
    simpler = poisson(data.orig_endog, data.orig_exog, **settings)
    for name in ("frame", "formula", "model_spec", "missing_row_idx"):
        if hasattr(data, name):
            setattr(simpler.data, name, getattr(data, name))
    if hasattr(model, "formula"):
        simpler.formula = model.formula
    return simpler
