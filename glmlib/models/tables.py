"""Lay out estimates, or a posterior's draws, as a table."""

import json
from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from .convergence import parameter_names
from .laws import Array
from .links import require_ratio_link
from .uncertainty import Draws, Estimates

# The attribute in which `sample` leaves what a table of ratios must know of the model.
RECORD = "glmlib_coefficients"


def wald_table(
    names: list[str], estimates: Array, errors: Array, level: float, df: Array
) -> pd.DataFrame:
    margin = special.stdtrit(df, (1 + level) / 2) * errors
    columns = Estimates(estimates, errors, estimates - margin, estimates + margin)
    return pd.DataFrame(columns._asdict(), index=names)


def record_of(model: Any) -> str:
    """Note which of a Bambi model's variables are coefficients, and their links."""
    parameters = model.conditional_parameters
    logged = "log " * ("lognormal" in model.family.name)
    return json.dumps(
        {
            "coefficients": [
                term.alias or term.name
                for each in parameters.values()
                for term in each.terms.values()
            ],
            "links": [model.family.link[name].name for name in parameters],
            "response": logged + model.response_term.name,
        }
    )


def posterior_table(
    posterior: Any, level: float, record: str | None = None
) -> pd.DataFrame:
    """Tabulate the parameters, or with a record only those that give ratios."""
    names = parameter_names(posterior)
    if record is not None:
        model = json.loads(record)
        for link in model["links"]:
            require_ratio_link(link, model["response"])
        names = [name for name in names if name in model["coefficients"]]
    columns = {}
    for name in names:
        variable = posterior["posterior"][name].transpose(..., "chain", "draw")
        labels = [variable[dimension].values for dimension in variable.dims[:-2]]
        for position in np.ndindex(variable.shape[:-2]):
            parts = [str(axis[i]) for axis, i in zip(labels, position, strict=True)]
            label = f"{name}[{', '.join(parts)}]" if parts else name
            columns[label] = variable.values[position].ravel()
    draws = np.column_stack(list(columns.values())).astype(float)
    return pd.DataFrame(
        Draws(len(draws)).summarise(draws, level)._asdict(), index=list(columns)
    )
