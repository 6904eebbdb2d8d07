"""Read a Bambi model and its posterior. Its means include the group effects."""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from ..convergence import parameter_names, posterior_problems
from ..formulas import columns_in
from ..laws import Array, Law, Truncated
from ..links import Link
from ..tables import posterior_table, record_of
from ..uncertainty import Draws
from .bambi_families import FAMILIES, Response
from .base import Observed, Reading

_MOST_DRAWS_FOR_MANY_ROWS = 1000


class PosteriorReading(Reading):
    terms: str

    def __init__(self, model: Any, posterior: Any) -> None:
        self.model, self.posterior = model, posterior
        self.parent = model.family.likelihood.parent
        self.main = model.parameters[self.parent]
        link = model.family.link[self.parent]
        self.link = Link(link.name, link.link, link.linkinv)
        self.outcome = Response(model)
        self.response = re.sub(
            r"^(p|prop|weighted|censored|truncated)\((.*?),.*",
            r"\2",
            model.response_term.name,
        )
        formulas = [model.formula.main, *model.formula.additionals]
        self.terms = " + ".join(formula.partition("~")[2] for formula in formulas)
        self.offset = sum(
            np.ravel(term.data) for term in self.main.offset_terms.values()
        )
        self.has_groups = bool(self.main.group_specific_terms)
        if self.family_is_known and self.family.values in ("grades", "kinds"):
            self.categories = list(model.response_term.levels)
        self._require_own_posterior()

    def _require_own_posterior(self) -> None:
        needed = [
            parameter.alias or name
            for name, parameter in self.model.marginal_parameters.items()
            if hasattr(parameter.prior, "args")  # and not a fixed number
        ]
        for parameter in self.model.conditional_parameters.values():
            terms = parameter.common_terms | parameter.group_specific_terms
            needed += [term.alias or term.name for term in terms.values()]
        if absent := [
            name for name in needed if name not in self.posterior["posterior"]
        ]:
            raise ValueError(
                f"This posterior is of another model: it lacks {absent[0]}."
            )

    @property
    def family_is_known(self) -> bool:
        return self.model.family.name in FAMILIES

    @property
    def family(self) -> Any:  # type: ignore[override]
        if not self.family_is_known:
            raise ValueError(
                f"The {self.model.family.name} family is not supported here. Use the "
                "model's predict method, and ArviZ."
            )
        return FAMILIES[self.model.family.name][0]

    @property
    def one_part(self) -> bool:  # type: ignore[override]
        other = (
            self.categories
            or "psi" in self.model.parameters
            or self.outcome.limit is not None
        )
        return not (other or self.family.name == "lognormal")

    @cached_property
    def exposures(self) -> list[str]:  # type: ignore[override]
        offsets = [
            n
            for each in self.model.conditional_parameters.values()
            for n in each.offset_terms
        ]
        return columns_in(" + ".join(offsets), self.frame.columns)

    @cached_property
    def observed(self) -> Observed:
        outcome = self.outcome
        weights = outcome.trials * outcome.weights
        return Observed(
            outcome.values, outcome.trials, weights, outcome.weights, self.frame.index
        )

    @cached_property
    def frame(self) -> pd.DataFrame:
        data = self.model.data
        if len(data) != len(self.outcome.values):  # Bambi's dropna=True
            data = data.dropna(
                subset=list(self.main.design.model.var_names & set(data))
            )
        return data

    @cached_property
    def design(self) -> Array:
        return self._design(len(self.frame), None)

    def design_at(self, rows: pd.DataFrame) -> Array:
        return self._design(len(rows), rows)

    def _design(self, count: int, rows: pd.DataFrame | None) -> Array:
        columns = [np.empty((count, 0))]
        for name, parameter in self.model.conditional_parameters.items():
            if name in (self.parent, "psi") and (common := parameter.design.common):
                common = common if rows is None else common.evaluate_new_data(rows)
                columns += [
                    common[t] for t in common.terms if not t.startswith("offset(")
                ]
        return np.column_stack(columns).astype(float)

    @cached_property
    def _all_draws(self) -> xr.Dataset:
        """Give the parameters' draws, as one chain."""
        draws = self.posterior["posterior"].to_dataset()[
            parameter_names(self.posterior)
        ]
        chain, draw = np.divmod(
            np.arange(draws.sizes["chain"] * draws.sizes["draw"]), draws.sizes["draw"]
        )
        merged = draws.drop_vars(["chain", "draw"], errors="ignore").isel(
            chain=xr.DataArray(chain, dims="merged"),
            draw=xr.DataArray(draw, dims="merged"),
        )
        return merged.rename(merged="draw")

    @cached_property
    def _draws(self) -> xr.Dataset:
        count = self._all_draws.sizes["draw"]
        step = -(-count // _MOST_DRAWS_FOR_MANY_ROWS) if len(self.frame) > 2000 else 1
        return self._all_draws.isel(draw=slice(None, None, step))

    @cached_property
    def uncertainty(self) -> Draws:
        return Draws(self._draws.sizes["draw"])

    def _values(
        self, draws: xr.Dataset, rows: pd.DataFrame | None, groups: bool = True
    ) -> dict[str, Array]:
        """Give each parameter of the likelihood, for each draw and row."""
        draws = draws.assign_coords(draw=np.arange(draws.sizes["draw"])).expand_dims(
            chain=[0]
        )
        tree = xr.DataTree.from_dict({"posterior": draws})
        self.model.predict(tree, data=rows, include_group_specific=groups)
        values = {}
        for name, parameter in self.model.parameters.items():
            if (label := parameter.alias or name) in tree["posterior"]:
                found = (
                    tree["posterior"][label]
                    .transpose("chain", "draw", ...)
                    .to_numpy()[0]
                )
                values[name] = found[:, None] if found.ndim == 1 else found
            else:  # fixed at a number
                values[name] = np.array([[parameter.prior]])
        return values

    def _law(self, values: dict[str, Array], trials: Array) -> Law:
        self.family  # noqa: B018 (refuses an unknown one)
        law: Any = FAMILIES[self.model.family.name][1](
            **values, **self.outcome.trials_argument(trials)
        )
        return law if self.outcome.limit is None else Truncated(law, self.outcome.limit)

    def law(self) -> Law:
        self.outcome.require_complete()
        centre = self._all_draws.mean("draw", keepdims=True)
        values = {name: each[0] for name, each in self._values(centre, None).items()}
        rows = len(self.frame)
        values = {
            n: np.broadcast_to(v, (rows, *v.shape[1:]))
            for n, v in values.items()
            if n != "threshold"
        }
        return self._law(values, self.outcome.trials)

    def replicates(self, draws: int, rng: np.random.Generator) -> Array:
        """Simulate each data set from its own draw of the parameters."""
        self.outcome.require_complete()
        rows, count = self.observed.rows(), self._all_draws.sizes["draw"]
        chosen = self._all_draws.isel(
            draw=rng.choice(count, draws, replace=draws > count)
        )
        values = {
            name: each[:, rows] if each.shape[1] > 1 else each
            for name, each in self._values(chosen, None).items()
            if name != "threshold"
        }
        return self._law(values, self.outcome.trials[rows]).draw(
            rng, (draws, len(rows))
        )

    def predict(self, rows: pd.DataFrame, curve: bool = False) -> Array:
        self.outcome.require_mean()
        values = self._values(self._draws, rows, groups=not curve)
        values.pop("threshold", None)
        if curve:
            common = self.main.design.common
            offsets = [
                np.ravel(common.evaluate_new_data(rows)[n])
                for n in self.main.offset_terms
            ]
            if self.one_part:
                with np.errstate(divide="ignore"):
                    return self.link.apply(values[self.parent]) - sum(offsets)
            values[self.parent] = values[self.parent] * np.exp(-sum(offsets))
        mean = values[self.parent] if self.one_part else self._law(values, 1).mean
        return self.scale.apply(mean) if curve else mean

    def table(self, level: float, ratios: bool) -> pd.DataFrame:
        return posterior_table(
            self.posterior, level, record_of(self.model) if ratios else None
        )

    def problems(self) -> Iterator[str]:
        return posterior_problems(self.posterior, parameter_names(self.posterior))
