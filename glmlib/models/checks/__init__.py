"""Check a fit against its data, and say in plain words what to do about any fault."""

import re
import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..readers import Fit, read
from ..residuals import Seed
from . import mean, rows, spread
from .evidence import Evidence, Finding

# In the order in which faults should be mended, since each can set off the later ones.
_CHECKS = (
    mean.trends,
    mean.proportional_odds,
    rows.outliers,
    rows.influence,
    spread.dispersion,
    spread.spread,
    spread.zeros,
    spread.distribution,
    mean.dependence,
)
_COLUMNS = ["verdict", "evidence", "advice"]


class Diagnosis(pd.DataFrame):
    """A DataFrame that shows its sentences whole, where pandas would cut them short."""

    @property
    def _constructor(self) -> type["Diagnosis"]:
        return Diagnosis

    def _repr_html_(self) -> str | None:
        with pd.option_context(
            "display.max_colwidth", None, "display.html.use_mathjax", False
        ):
            page = super()._repr_html_()
        left = 'style="text-align: left; white-space: normal"'
        return page and re.sub("<(td|th)>", rf"<\1 {left}>", page)

    def __repr__(self) -> str:
        if list(self.columns) != _COLUMNS:
            return super().__repr__()
        if self.empty:  # as when a reader keeps the rows that say "look"
            return "No checks to show."
        return "\n".join(
            textwrap.fill(
                f"{verdict:4}  {check}. {evidence} {advice}",
                88,
                subsequent_indent=" " * 6,
            )
            for check, verdict, evidence, advice in self.itertuples()
        )


def diagnose(
    fit: Fit,
    *,
    along: str | Sequence[str] = (),
    posterior: Any = None,
    data: pd.DataFrame | None = None,
    seed: Seed = 0,
) -> pd.DataFrame:
    """Check a fitted model against its data.

    The checks are for estimates that cannot be trusted, a trend in the residuals along
    each predictor and the fitted mean, outliers, influence, dispersion, uneven spread,
    the number of zeros, the shape of the distribution, and dependence. Those that have
    no meaning for the model are left out. Mend faults from the top down.

    A check says ``"look"`` only if a fault is both too clear for chance and large
    enough to matter. Each test is strict, so that at most one right model in ten gets
    any alarm. ``"ok"`` means that no fault was found, which with few rows says little.
    No check can see a variable that you do not name, or tell whether an effect is a
    cause.

    Parameters
    ----------
    fit : statsmodels result, glmm fit or bambi.Model
    along : str or list of str, optional
        Other columns of the data to check against: a predictor that was left out, the
        time, or a group such as the school. A group must be text or a category.
    posterior : xarray.DataTree, optional
        Needed with a Bambi model, which is then checked at its posterior mean.
    data : pandas.DataFrame, optional
        Needed with a glmm fit: the data that it was fitted to.
    seed : int, numpy.random.Generator or None
        Seeds the quantile residuals of a discrete response.

    Returns
    -------
    pandas.DataFrame
        A row for each check, with the columns ``verdict`` (``"ok"`` or ``"look"``),
        ``evidence`` and ``advice``.
    """
    findings = examine(fit, along, posterior, data, seed)[1]
    table = [
        ("look", _in_words(each), each.advice)
        if each.is_fault
        else ("ok", _in_words(each), "")
        for each in findings
    ]
    return Diagnosis(
        table, pd.Index([each.check for each in findings], name="check"), _COLUMNS
    )


def examine(
    fit: Fit,
    along: str | Sequence[str],
    posterior: Any,
    data: pd.DataFrame | None,
    seed: Seed,
) -> tuple[Evidence, list[Finding]]:
    if data is not None and not hasattr(fit, "ranef_blocks"):
        raise ValueError(
            "A model is checked on the rows that it was fitted to. Leave out data=."
        )
    reading = read(fit, posterior, data)
    evidence = Evidence(reading, [along] if isinstance(along, str) else along, seed)
    if not np.isfinite(evidence.law.mean).all():
        raise ValueError(
            " ".join(["This fit has no finite means to check.", *reading.problems()])
        )
    problems = " ".join(reading.problems())
    first = Finding(
        "estimates",
        np.nan,
        bool(problems),
        True,
        problems or "The fitting succeeded.",
        "Mend this first, since the other checks depend on it (Chapter 8).",
    )
    return evidence, [
        first,
        *(finding for check in _CHECKS for finding in check(evidence)),
    ]


def _in_words(finding: Finding) -> str:
    said, p_value = finding.evidence.removesuffix("."), finding.p_value
    if not finding.clear or np.isnan(p_value):
        return f"{said}."
    chance = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    return f"{said} ({chance})." + " That is too small to matter." * (not finding.large)
