"""Read a mixed model that glmm fitted. Its means include the group effects."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import glmm
import numpy as np
import pandas as pd
from statsmodels.genmod.families import links

from .. import families, laws
from ..formulas import columns_in
from ..laws import Array, Law, MomentsOnly
from ..links import Link, require_ratio_link
from ..tables import wald_table
from ..uncertainty import DeltaMethod
from .base import OFFSET, Observed, Reading

_FAMILIES = {
    "gaussian": families.GAUSSIAN,
    "binomial": families.BINOMIAL,
    "poisson": families.POISSON,
    "negativebinomial": families.NEGATIVE_BINOMIAL,
    "gamma": families.GAMMA,
    "inversegaussian": families.INVERSE_GAUSSIAN,
}
_LINKS = {
    "identity": links.Identity,
    "log": links.Log,
    "logit": links.Logit,
    "probit": links.Probit,
    "cloglog": links.CLogLog,
    "inverse": links.InversePower,
    "inverse_squared": links.InverseSquared,
}
_INSIDE = r"(?:[^()]|\([^()]*\))*"  # text with at most one level of brackets
_GROUP_TERM = re.compile(rf"\+?\s*(?<!\w)\({_INSIDE}\|{_INSIDE}\)")
_OFFSET_TERM = re.compile(rf"\+?\s*\boffset\(({_INSIDE})\)")


class MixedReading(Reading):
    terms: str

    def __init__(self, fit: Any, data: pd.DataFrame | None) -> None:
        self.fit, self.data = fit, data
        self.family = _FAMILIES[fit.family]
        self.link = Link.from_statsmodels(_LINKS[fit.link]())
        self.left, _, self.terms = fit.formula.partition("~")
        self.response = re.sub(r"cbind\((.*?),.*", r"\1", self.left).strip()
        self.offset = 0.0 if fit.offset is None else np.asarray(fit.offset)
        self.has_groups = bool(fit.ranef_blocks)
        fixed = _OFFSET_TERM.sub("", _GROUP_TERM.sub("", self.terms))
        self.fixed = fixed.strip(" +") or "1"
        self.offset_terms = _OFFSET_TERM.findall(self.terms)

    @cached_property
    def observed(self) -> Observed:
        ones = np.ones(self.fit.nobs)
        weights = ones if self.fit.weights is None else np.asarray(self.fit.weights)
        size = weights if self.family.values == "trials" else 1.0
        return Observed(self.fit.y * size, size, weights, ones, self._index)

    @property
    def _index(self) -> pd.Index:
        return pd.RangeIndex(self.fit.nobs) if self.data is None else self.frame.index

    @cached_property
    def frame(self) -> pd.DataFrame:
        if self.data is None:
            raise ValueError(
                "A glmm fit does not keep its data. Pass the DataFrame that you fitted "
                "as data=."
            )
        frame = self.data.dropna(subset=columns_in(self.fit.formula, self.data.columns))
        if len(frame) != self.fit.nobs:
            raise ValueError(
                f"For a glmm fit, data must be the {self.fit.nobs:,} rows that were "
                f"fitted, and these are {len(frame):,}. Use at= or by= for other rows."
            )
        return frame

    @property
    def exposures(self) -> list[str]:  # type: ignore[override]
        return columns_in(" + ".join(self.offset_terms), self.frame.columns)

    @cached_property
    def design(self) -> Array:
        if not np.isfinite(self.fit.beta).all():
            raise ValueError(" ".join(self.problems()))
        design = self.design_at(self.frame)
        linear = design @ self.fit.beta + self.offset + self._group_effects(self.frame)
        if not np.allclose(
            self.link.invert(linear), self.fit.fitted, rtol=1e-4, atol=1e-9
        ):
            raise ValueError(
                "data must be the rows that glmm fitted, unchanged and in order."
            )
        return design

    @property
    def coefficient_count(self) -> int:
        return len(self.fit.beta)

    def design_at(self, rows: pd.DataFrame) -> Array:
        return self._columns(self.fixed, rows)[self.fit.names].to_numpy()

    def _columns(self, terms: str, rows: pd.DataFrame) -> pd.DataFrame:
        # glmm codes a factor from the rows that it is given, so show it every level.
        names = columns_in(terms, rows.columns)
        levels = [
            self.frame[names].drop_duplicates(n) for n in names if self.is_factor(n)
        ]
        padded = pd.concat([*levels, rows[names]], ignore_index=True).assign(_=0.0)
        design, labels = glmm.model_matrix(padded, f"~ {terms}")
        return pd.DataFrame(design[len(padded) - len(rows) :], columns=labels)

    def _group_effects(self, rows: pd.DataFrame) -> Array:
        total = np.zeros(len(rows))
        for block in self.fit.ranef_blocks:
            first, *others = (_as_glmm_text(rows[n]) for n in block["group"].split(":"))
            labels = first.str.cat(others, sep=":") if others else first
            which = pd.Index(block["levels"]).get_indexer(labels)
            if which.min() < 0:
                raise ValueError(f"The model has not seen that {block['group']}.")
            slopes = [term for term in block["terms"] if term != "(Intercept)"]
            columns = self._columns(" + ".join(["1", *slopes]), rows)[block["terms"]]
            total += np.sum(columns.to_numpy() * block["values"][which], axis=1)
        return total

    def rows(self, data: pd.DataFrame | None) -> pd.DataFrame:
        return self.fitted_rows

    def predict(self, rows: pd.DataFrame, curve: bool = False) -> Array:
        linear = self.uncertainty.variants @ self.design_at(rows).T
        if curve:
            return linear
        offset = rows[OFFSET].to_numpy()
        if self.offset_terms:
            offset = (
                self._columns(" + ".join(["0", *self.offset_terms]), rows)
                .sum(axis=1)
                .to_numpy()
            )
        return self.link.invert(linear + offset + self._group_effects(rows))

    def law(self) -> Law:
        mean, spread, weights = (
            self.fit.fitted,
            self.fit.dispersion,
            self.observed.weights,
        )
        match self.fit.family:
            case "binomial":
                return laws.binomial(mean, weights)
            case "gaussian":
                return laws.normal(mean, spread, weights)
            case "gamma":
                return laws.gamma(mean, spread, weights)
            case "inversegaussian":
                return laws.inverse_gaussian(mean, spread, weights)
        poisson = self.fit.family == "poisson"
        law = laws.poisson(mean) if poisson else laws.negative_binomial(mean, spread)
        if np.any(weights != 1) or not laws.are_whole(self.fit.y):
            reason = "Weighted or fractional counts have no distribution."
            return MomentsOnly(mean, law.variance / weights, 1.0, reason)
        return law

    @cached_property
    def uncertainty(self) -> DeltaMethod:
        return DeltaMethod(self.fit.beta, self.fit.vcov)

    def table(self, level: float, ratios: bool) -> pd.DataFrame:
        if ratios:
            require_ratio_link(self.fit.link, self.response)
        names = [name.replace("(Intercept)", "Intercept") for name in self.fit.names]
        df = np.nan_to_num(self.fit.coef_df, nan=np.inf, posinf=np.inf)
        return wald_table(names, self.fit.beta, self.fit.se, level, df)

    def problems(self) -> Iterator[str]:
        fit = self.fit
        if np.any(fit.aliased):
            names = ", ".join(np.array(fit.names)[fit.aliased])
            yield (
                f"The design is singular: the data cannot tell the effect of {names} "
                "from the others. Drop a redundant predictor or an unused category."
            )
        elif not (fit.converged and np.isfinite(fit.se).all()):
            severe = [
                note["message"] for note in fit.warnings if note["tier"] == "severe"
            ]
            yield " ".join(severe) or "The fit did not converge. Try a simpler model."


def _as_glmm_text(column: pd.Series) -> pd.Series:
    """Spell a group's values as glmm does: 3.0 as 3, and True as TRUE."""
    if column.dtype.kind == "b":
        return column.astype(str).str.upper()
    text = column.astype(str)
    return text.str.removesuffix(".0") if column.dtype.kind == "f" else text
