"""Fit a statsmodels model at its maximum, whatever the units of its predictors."""

from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import optimize
from statsmodels.regression import linear_model

from .kinds import kind_of
from .kinds.base import Kind
from .kinds.counts import Hurdle, NoOverdispersion, Truncated
from .kinds.glm import GLM
from .kinds.grouped import GEE, LinearMixed
from .laws import Array
from .newton import Summit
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
    if isinstance(kind, GEE | LinearMixed):
        result = _grouped_result(kind, summit, options)
    elif type(model) in (sm.GLM, sm.OLS, sm.WLS):
        assert isinstance(kind, GLM)
        result = _glm_result(kind, summit, options)
    else:
        result = _likelihood_result(kind, summit, options)
    _inside(result).fitted_by_glmlib = True
    return result


def _glm_result(kind: GLM, summit: Summit, options: dict[str, Any]) -> Any:
    model, basis = kind.model, kind.likelihood.basis
    params, size = basis @ summit.position, len(basis)
    # statsmodels' own count of the columns depends on their units.
    model.df_resid = np.sum(getattr(model, "freq_weights", np.ones(len(kind.y)))) - size
    mu = kind.means(params, kind.X, kind.offset)
    information = kind.likelihood.information(summit.position) * kind.rough_phi
    unscaled = basis @ np.linalg.inv(information) @ basis.T
    if type(model) is not sm.GLM:
        model.df_model, model.rank = float(size - model.k_constant), size
        model.normalized_cov_params = unscaled
        model.pinv_wexog = basis @ np.linalg.solve(information, (model.wexog @ basis).T)
        results = (
            linear_model.OLSResults
            if type(model) is sm.OLS
            else linear_model.RegressionResults
        )
        return linear_model.RegressionResultsWrapper(
            results(model, params, unscaled, **options)
        )
    model.df_model = size - 1
    if str(options.get("scale")).lower() == "x2" and np.any(model.n_trials != 1):
        squares = kind.weights * (kind.y - mu) ** 2 / kind.variance(mu)
        options = options | {"scale": kind.copies @ squares / model.df_resid}
    result = model.fit(start_params=params, maxiter=0, **options)
    result._results.normalized_cov_params = unscaled
    result._results.converged = True
    result.fit_history["iteration"] = summit.steps
    return result


def _likelihood_result(kind: Kind, summit: Summit, options: dict[str, Any]) -> Any:
    """Have statsmodels build its result around our maximum and our derivatives."""
    model, likelihood = kind.model, kind.likelihood
    params, slopes = kind.to_params(likelihood.basis @ summit.position)
    inverse = likelihood.triangle @ np.linalg.inv(slopes)
    slopes = slopes @ likelihood.basis
    covariance = slopes @ np.linalg.inv(kind.expected_information(summit)) @ slopes.T
    height = np.sum(likelihood.kernel(*likelihood.linear(summit.position))[0])

    report = {"fun": -height / len(kind.y), "nit": summit.steps}

    if isinstance(kind, Truncated) and hasattr(model, "exposure"):
        model.model_main.exposure = model.exposure  # statsmodels logs it twice
    if isinstance(kind, Hurdle):  # or its terms are called x1, x2 and so on
        model.model1.exog_names[:] = [
            name.removeprefix("zm_") for name in kind.names[: kind.split]
        ]
        model.model2.exog_names[:] = kind.names[kind.split :]
    # A sandwich is made from these two.
    exact = {
        "hessian": lambda _: -inverse.T @ summit.information @ inverse,
        "score_obs": lambda _: likelihood.row_scores(summit.position) @ inverse,
    }
    own = {name: vars(model)[name] for name in exact if name in vars(model)}
    vars(model).update(exact)
    try:
        result = model.fit(
            start_params=params,
            method="minimize",
            min_method=partial(_arrive, report),
            skip_hessian=True,
            disp=False,
            **options,
        )
    finally:
        for name in exact:
            del vars(model)[name]
        vars(model).update(own)
    _inside(result).normalized_cov_params = covariance
    if hasattr(result, "set_null_options"):  # summary() fits a null model
        result.set_null_options(attach_results=False, skip_hessian=True)
    if isinstance(kind, Hurdle):
        for part, rows in [
            ("zero", slice(kind.split)),
            ("count", slice(kind.split, None)),
        ]:
            getattr(
                result, f"results_{part}"
            )._results.normalized_cov_params = covariance[rows, rows]
    return result


def _arrive(report: dict[str, Any], _loss: Any, start: Array, **_: Any) -> Any:
    """Stand in for one of SciPy's minimisers, which would start at the answer."""
    return optimize.OptimizeResult(x=start, nfev=0, status=0, success=True, **report)


def _inside(result: Any) -> Any:
    """Give the result itself, without the wrapper that labels its arrays."""
    return getattr(result, "_results", result)


def _grouped_result(kind: GLM, summit: Summit, options: dict[str, Any]) -> Any:
    """Leave the fit to statsmodels, with settings that suit the data's units."""
    model, likelihood = kind.model, kind.likelihood
    if isinstance(kind, GEE):
        start = likelihood.basis @ summit.position
        # The rule for stopping is on the length of the score, which has units.
        spread = np.trace(
            likelihood.triangle.T @ summit.information @ likelihood.triangle
        )
        tolerance = 1e-7 * np.sqrt(spread) * kind.rough_phi
        result = model.fit(start_params=start, ctol=tolerance, maxiter=300, **options)
    else:
        result = model.fit(method=["bfgs", "powell"], **options)
    if result is None or not (
        result.converged and np.isfinite(result.bse[: kind.X.shape[1]]).all()
    ):
        raise ValueError(
            "The fit did not converge. Try a simpler structure within the groups, or "
            "glmm.fit (Chapter 17)."
        )
    return result


def _poisson_version(model: Any) -> Any:
    """Make the same model with a Poisson count."""
    data, limit = model.data, getattr(model, "truncation", None)
    settings = {} if limit is None else {"truncation": limit}
    for name, undo in [("offset", np.asarray), ("exposure", np.exp)]:
        if getattr(model, name, None) is not None:
            # A truncated model has dropped its low rows, and will drop them again.
            values = settings[name] = np.ones(len(data.endog))
            values[data.endog > (-1 if limit is None else limit)] = undo(
                getattr(model, name)
            )
    if hasattr(model, "exog_infl"):
        settings |= {
            "exog_infl": model.model_infl.data.orig_exog,
            "inflation": model.inflation,
        }
    if hasattr(model, "model1") and model.model1.k_extra:
        settings["zerodist"] = "negbin"
    poisson: Any = _POISSON_OF.get(type(model), sm.Poisson)
    simpler = poisson(data.orig_endog, data.orig_exog, **settings)
    for name in ("frame", "formula", "model_spec", "missing_row_idx"):
        if hasattr(data, name):
            setattr(simpler.data, name, getattr(data, name))
    if hasattr(model, "formula"):
        simpler.formula = model.formula
    return simpler
