"""Have statsmodels build its own result around a maximum that glmlib has found.

statsmodels works on the orthonormal columns, and the result is then turned back. A
sandwich computed on raw columns, such as a year and its square, loses all its digits.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
import statsmodels.api as sm
from scipy import optimize
from statsmodels.discrete.discrete_model import DiscreteModel

from .kinds.base import Kind
from .kinds.counts import Hurdle, Truncated
from .kinds.glm import GLM
from .kinds.grouped import GEE, LinearMixed
from .laws import Array
from .newton import Summit

type Options = dict[str, Any]

_COVARIANCES = (
    "normalized_cov_params",
    "cov_params_default",
    "cov_robust",
    "cov_naive",
    "cov_robust_bc",
)
_NOT_CONVERGED = (
    "The fit did not converge. Try a simpler structure within the groups, or glmm.fit "
    "(Chapter 17)."
)


def result_at(kind: Kind, summit: Summit, options: Options) -> Any:
    if isinstance(kind, LinearMixed):
        return _linear_mixed(kind.model, options)
    if isinstance(kind, GEE):
        return _gee(kind, summit, options)
    if isinstance(kind, GLM) and not isinstance(kind.model, DiscreteModel):
        build = _glm if type(kind.model) is sm.GLM else _least_squares
        return build(kind, summit, options)
    return _by_likelihood(kind, summit, options)


def inside(result: Any) -> Any:
    """Give the result itself, without the wrapper that labels its arrays."""
    return getattr(result, "_results", result)


def _least_squares(kind: GLM, summit: Summit, options: Options) -> Any:
    model, basis = kind.model, kind.likelihood.basis
    with _lent(model, exog=kind.X @ basis, wexog=model.wexog @ basis):
        result = model.fit(**options)
    model.pinv_wexog = basis @ model.pinv_wexog
    model.normalized_cov_params = basis @ model.normalized_cov_params @ basis.T
    triangle = np.linalg.qr(model.wexog, mode="r")
    model.wexog_singular_values = np.linalg.svdvals(triangle)
    inside(result)._wexog_singular_values = model.wexog_singular_values
    return _turned_back(result, basis @ inside(result).params, basis)


def _glm(kind: GLM, summit: Summit, options: Options) -> Any:
    model, basis = kind.model, kind.likelihood.basis
    # statsmodels' own count of the columns depends on their units.
    model.df_resid += model.df_model + 1 - len(basis)
    model.df_model = len(basis) - 1
    params = basis @ summit.position
    if str(options.get("scale")).lower() == "x2" and np.any(model.n_trials != 1):
        mu = kind.means(params, kind.X, kind.offset)  # its own ignores the trials
        squares = kind.weights * (kind.y - mu) ** 2 / kind.variance(mu)
        options = options | {"scale": kind.copies @ squares / model.df_resid}
    with _lent(model, exog=kind.likelihood.predictors[0].design):
        result = model.fit(start_params=summit.position, maxiter=0, **options)
    information = kind.likelihood.information(summit.position) * kind.rough_phi
    inside(result).normalized_cov_params = np.linalg.inv(information)
    inside(result).converged, result.fit_history["iteration"] = True, summit.steps
    return _turned_back(result, params, basis)


def _gee(kind: GEE, summit: Summit, options: Options) -> Any:
    model, basis = kind.model, kind.likelihood.basis
    design = kind.likelihood.predictors[0].design
    # It stops by the length of the score, which depends on the response's units.
    tolerance = 1e-7 * np.sqrt(np.trace(summit.information)) * kind.rough_phi
    with _lent(model, exog=design, exog_li=model.cluster_list(design)):
        result = model.fit(
            start_params=summit.position, ctol=tolerance, maxiter=300, **options
        )
    if result is None or not result.converged:
        raise ValueError(_NOT_CONVERGED)
    return _turned_back(result, basis @ inside(result).params, basis)


def _linear_mixed(model: Any, options: Options) -> Any:
    result = model.fit(method=["bfgs", "powell"], **options)
    if not (result.converged and np.isfinite(result.bse_fe).all()):
        raise ValueError(_NOT_CONVERGED)
    return result


def _by_likelihood(kind: Kind, summit: Summit, options: Options) -> Any:
    model, likelihood = kind.model, kind.likelihood
    params, slopes = kind.to_params(likelihood.basis @ summit.position)
    if isinstance(model, DiscreteModel):  # its count of columns depends on their units
        sets, columns = getattr(model, "J", 2) - 1, kind.X.shape[1]
        model.df_model = sets * (columns - 1.0)
        model.df_resid = len(kind.y) - sets * columns
    if isinstance(kind, Truncated) and hasattr(model, "exposure"):
        model.model_main.exposure = model.exposure  # statsmodels logs it twice
    if isinstance(kind, Hurdle):  # or its terms are called x1, x2 and so on
        gate, count = kind.names[: kind.split], kind.names[kind.split :]
        model.model1.exog_names[:] = [name.removeprefix("zm_") for name in gate]
        model.model2.exog_names[:] = count
    with _lent(
        model,  # a sandwich is made from these two
        hessian=lambda _: -summit.information,
        score_obs=lambda _: likelihood.row_scores(summit.position),
    ):
        result = model.fit(
            start_params=params,
            method="minimize",
            min_method=partial(_arrive, summit.steps),
            skip_hessian=True,
            disp=False,
            **options,
        )
    core = inside(result)
    core.normalized_cov_params = np.linalg.inv(kind.expected_information(summit))
    _turned_back(result, core.params, slopes @ likelihood.basis)
    if isinstance(kind, Hurdle):
        parts, positions = (
            (result.results_zero, result.results_count),
            np.arange(len(params)),
        )
        for part, rows in zip(parts, np.split(positions, [kind.split]), strict=True):
            inside(part).normalized_cov_params = core.normalized_cov_params[
                np.ix_(rows, rows)
            ]
    if hasattr(result, "set_null_options"):  # summary() fits a null model
        result.set_null_options(attach_results=False, skip_hessian=True)
    return result


def _arrive(steps: int, _loss: Any, start: Array, **_: Any) -> Any:
    """Stand in for one of SciPy's minimisers, which would start at the answer."""
    return optimize.OptimizeResult(
        x=start, fun=np.nan, nit=steps, nfev=0, status=0, success=True
    )


def _turned_back(result: Any, params: Array, slopes: Array) -> Any:
    core = inside(result)
    core.params = params
    for name in _COVARIANCES:
        if (covariance := vars(core).get(name)) is not None:
            setattr(core, name, slopes @ covariance @ slopes.T)
    getattr(core, "_cache", {}).clear()
    return result


@contextmanager
def _lent(model: Any, **attributes: Any) -> Iterator[None]:
    own = {name: vars(model)[name] for name in attributes if name in vars(model)}
    vars(model).update(attributes)
    try:
        yield
    finally:
        for name in attributes:
            del vars(model)[name]
        vars(model).update(own)
