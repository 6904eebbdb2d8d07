"""Read a fitted statsmodels model."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm

from ..kinds import kind_of
from ..kinds.base import NoMaximum
from ..kinds.counts import ZeroInflated
from ..kinds.glm import GLM
from ..kinds.grouped import Grouped, LinearMixed
from ..laws import Array, Law
from ..links import require_ratio_link
from ..tables import wald_table
from ..uncertainty import DeltaMethod
from .base import OFFSET, Observed, Reading, matching_column
from .designs import ZeroPart, evaluate

_ADVICE = (
    "glmlib.fit(model) finds the maximum whatever the units, or says why there is none."
)


class ResultReading(Reading):
    def __init__(self, fit: Any) -> None:
        self.fit, self.model = fit, fit.model
        self.kind = kind = kind_of(fit.model)
        self.family, self.link, self.offset = kind.family, kind.link, kind.offset
        self.one_part, self.categories = kind.one_part, kind.categories
        self.params = np.ravel(fit.params, order="F")[: len(kind.names)].astype(float)
        names = self.model.endog_names
        self.response = str(names[0] if isinstance(names, list) else names)
        self.has_groups = isinstance(kind, LinearMixed)
        self.robust = getattr(fit, "cov_type", "nonrobust") not in (
            "nonrobust",
            "naive",
        )
        groups = (getattr(fit, "cov_kwds", None) or {}).get("groups")
        groups = self.model.groups if type(self.model) is sm.GEE else groups
        if groups is not None:
            self.clusters = pd.factorize(np.reshape(groups, (len(kind.y), -1))[:, 0])[0]

    @cached_property
    def terms(self) -> str | None:  # type: ignore[override]
        formula = getattr(self.model, "formula", None)
        if not isinstance(formula, str):
            return None
        return formula.partition("~")[2] + (
            self.zero_part.terms if self.zero_part else ""
        )

    @cached_property
    def zero_part(self) -> ZeroPart | None:
        if isinstance(self.kind, ZeroInflated):
            return ZeroPart(self.model, self.frame)
        return None

    @cached_property
    def exposure(self) -> tuple[str, bool] | None:
        """Find the column from which the offset was made, and whether it was logged."""
        if self.terms is None or np.ndim(self.offset) == 0:
            return None
        for logged, times_any in [(True, False), (False, False), (True, True)]:
            values = np.exp(self.offset) if logged else self.offset
            if (name := matching_column(self.frame, values, times_any)) is not None:
                return name, logged
        return None

    @property
    def exposures(self) -> list[str]:  # type: ignore[override]
        return [self.exposure[0]] if self.exposure else []

    @cached_property
    def _kept(self) -> Array:
        """Mark the complete rows that a truncated model did not drop."""
        complete = self.model.data.endog
        limit = getattr(self.model, "truncation", None)
        return np.ones(len(complete), dtype=bool) if limit is None else complete > limit

    @cached_property
    def observed(self) -> Observed:
        kind, labels = self.kind, self.model.data.row_labels
        if reason := kind.impossible():
            raise ValueError(reason)
        size = kind.weights if self.family.values in ("counts", "trials") else 1.0
        index = pd.RangeIndex(len(self._kept)) if labels is None else labels
        weights = kind.weights * kind.copies
        return Observed(kind.y * size, size, weights, kind.copies, index[self._kept])

    @cached_property
    def frame(self) -> pd.DataFrame:
        data = self.model.data
        if getattr(data, "frame", None) is None:
            names = [self.kind.names[i] for i in self.kind.coefficients]
            return pd.DataFrame(dict(zip(names, self.design.T, strict=False)))
        frame, dropped = pd.DataFrame(data.frame), getattr(data, "missing_row_idx", [])
        if len(frame) != len(self._kept) + len(dropped):
            raise ValueError(
                "The data have gained or lost rows since the fit. Refit it."
            )
        rows = np.delete(np.arange(len(frame)), dropped)[self._kept]
        return frame if len(rows) == len(frame) else frame.iloc[rows]

    @property
    def design(self) -> Array:
        return self.kind.design

    @property
    def coefficient_count(self) -> int:
        return len(self.kind.coefficients)

    def design_at(self, rows: pd.DataFrame) -> Array:
        main = evaluate(self.model.data.model_spec, rows)
        return (
            np.hstack([self.zero_part.at(rows, main), main]) if self.zero_part else main
        )

    def law(self) -> Law:
        return self.kind.law(self.params, self.fit)

    def moments(self) -> Law:
        return self.kind.moments(self.params, self.fit)

    def carried(self, data: pd.DataFrame | None) -> dict[str, Array]:
        columns = super().carried(data)
        if data is not None and not self.exposure:
            same = np.ptp(self.offset) == 0
            columns[OFFSET] = (
                np.max(self.offset) if same else self.carry(self.offset, data)
            )
            if columns[OFFSET] is None:
                raise ValueError(
                    "The exposure or offset is not a column of the fitted data, so its "
                    "values for other rows are unknown. Store it in a column, and "
                    "refit."
                )
        return columns

    def predict(self, rows: pd.DataFrame, curve: bool = False) -> Array:
        variants, design = self.uncertainty.variants, self.design_at(rows)
        if not curve:
            return self.kind.means(variants, design, self._offset_at(rows))
        if self.one_part:
            return self.kind.linear(variants, design)
        return self.scale.apply(self.kind.means(variants, design, 0))

    def _offset_at(self, rows: pd.DataFrame) -> Array:
        if self.exposure is None:
            return rows[OFFSET].to_numpy()
        name, logged = self.exposure
        values, first = (
            rows[name].to_numpy(dtype=float),
            float(self.frame[name].iloc[0]),
        )
        if logged and values.min() <= 0:
            raise ValueError(f"{name} is the exposure, so it must be above 0.")
        return np.log(values / first) + self.offset[0] if logged else values

    @cached_property
    def covariance(self) -> Array:
        """Give statsmodels' covariance, unless it rests on inexact derivatives."""
        size, kind = len(self.params), self.kind
        try:
            theirs = np.asarray(self.fit.cov_params())[:size, :size]
        except ValueError:  # it could not invert its Hessian
            theirs = np.full((size, size), np.nan)
        if kind.exact_derivatives or self._is_settled or self._fault:
            return theirs
        information = kind.likelihood.information(kind.position(self.params))
        slopes = kind.to_params(kind.to_raw(self.params))[1] @ kind.likelihood.basis
        ours = slopes @ np.linalg.inv(information) @ slopes.T
        if not self.robust:
            return ours
        swap = ours @ self.model.hessian(self.params)  # replaces the sandwich's bread
        return swap @ theirs @ swap.T

    @property
    def df(self) -> float:
        use_t = getattr(self.fit, "use_t", False)
        return (
            getattr(self.fit, "df_resid_inference", self.fit.df_resid)
            if use_t
            else np.inf
        )

    @cached_property
    def uncertainty(self) -> DeltaMethod:
        columns = self.kind.X / np.maximum(np.linalg.norm(self.kind.X, axis=0), 1e-300)
        sizes = np.linalg.eigvalsh(columns.T @ columns) if columns.size else [1]
        # A sandwich that statsmodels made from the raw columns loses twice the digits.
        fragile = self.robust and not self._is_settled
        if sizes[0] < (1e-8 if fragile else 3e-15) * sizes[-1] and not self._fault:
            raise ValueError(
                "Some columns are so nearly alike, as a year and its powers are, "
                "that the covariance of the estimates has too few digits for this. "
                "Centre them, as "
                "in I((year - 2000)**2)" + ", or use glmlib.fit" * fragile + "."
            )
        return DeltaMethod(self.params, self.covariance, self.df)

    def table(self, level: float, ratios: bool) -> pd.DataFrame:
        kind, names = self.kind, self.kind.names
        if ratios:
            for link in kind.links:
                require_ratio_link(link, self.response)
        terms = {names[i] for i in kind.coefficients}
        for i in set(range(len(names))) - set(kind.coefficients):
            names[i] += " (not a coefficient)" * (names[i] in terms)
        estimates, covariance = kind.reported(self.params, self.covariance)
        with np.errstate(invalid="ignore"):
            table = wald_table(
                names, estimates, np.sqrt(np.diag(covariance)), level, self.df
            )
        return table.iloc[kind.coefficients] if ratios else table

    def response_problems(self) -> Iterator[str]:
        return self.kind.doubts()

    def problems(self) -> Iterator[str]:
        yield from self.response_problems()
        if self._fault:
            yield self._fault
        elif not np.all(np.diag(self.covariance) >= 0):
            yield f"Some standard errors of this fit are not numbers. {_ADVICE}"
        elif isinstance(self.kind, GLM) and self.kind.discrete:
            yield from self._variance_problems(self.kind)

    def _variance_problems(self, kind: GLM) -> Iterator[str]:
        if self.fit.scale == 1 and not (self.robust or kind.has_whole_counts):
            yield (
                f"The response is not made of whole counts, so the {self.family.name} "
                "variance does not apply and the standard errors are wrong. Model the "
                "counts with their exposure or trials, or fit with cov_type='HC0'."
            )
        estimated = (
            getattr(self.model, "scaletype", None) == "x2" and self.fit.scale != 1
        )
        if estimated and np.any(getattr(self.model, "n_trials", 1) != 1):
            yield (
                "With a two-column response, statsmodels' scale='X2' ignores the "
                "trials, so the standard errors are wrong. Use glmlib.fit(model, "
                "scale='X2')."
            )

    @property
    def _is_settled(self) -> bool:
        """Whether the fit is known to be at its maximum, or is not meant to be."""
        marks = ("fitted_by_glmlib", "results_constrained", "trimmed")
        return any(hasattr(self.fit, mark) for mark in marks)

    @cached_property
    def _fault(self) -> str | None:
        """Climb on from the estimates, to see whether they are a maximum."""
        if self._is_settled:
            return None
        kind, finite = self.kind, np.isfinite(self.params).all()
        try:
            summit = kind.maximum(*[self.params] * int(finite))
        except NoMaximum as reason:
            return str(reason)
        if not finite:
            return f"Some estimates of this fit are not numbers. {_ADVICE}"
        report = getattr(self.fit, "mle_retvals", None) or {}
        claimed = np.all(getattr(self.fit, "converged", report.get("converged", True)))
        miss = kind.position(self.params) - summit.position
        gap = miss @ summit.information @ miss  # in squared standard errors
        if claimed if isinstance(kind, Grouped) else gap < (0.01 if claimed else 1e-4):
            return None
        return f"The fit did not converge, so these are not the estimates. {_ADVICE}"
