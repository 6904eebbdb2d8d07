"""Refuse the slips in a model that Bambi accepts in silence."""

import numbers
from typing import Any

import bambi as bmb
import numpy as np

from ..models.laws import are_whole
from ..models.readers.bambi_families import FAMILIES, Response


def has_text_response(model: bmb.Model) -> bool:
    return isinstance(model.response_term.success, str)


def refuse_silent_slips(model: bmb.Model) -> None:
    response, family = model.response_term, model.family.name
    if family in FAMILIES and FAMILIES[family][0].values not in ("grades", "kinds"):
        # Bambi would cut off a count's fraction, and stall where there is no density.
        outcome = Response(model)
        values = outcome.values / np.maximum(outcome.trials, 1)
        reason = FAMILIES[family][0].impossible(values)
        if outcome.has_trials and not are_whole(np.r_[outcome.values, outcome.trials]):
            reason = "The successes and trials must be whole numbers."
        if reason:
            raise ValueError(f"{response.name}: {reason}")
    if family in ("cumulative", "sratio") and not _has_an_order(model):
        raise ValueError(
            f"The response {response.name} has no stated order, so Bambi would rank it "
            f"alphabetically, as {response.levels}. Make it an ordered category, with "
            "pd.Categorical(values, categories=[lowest, ..., highest], ordered=True)."
        )
    for parameter in model.conditional_parameters.values():
        for name, term in parameter.common_terms.items():
            taken = [each.alias or label for label, each in model.parameters.items()]
            if (term.alias or name) in taken:
                raise ValueError(
                    f"The predictor {name} has the name of one of the {family} "
                    "family's parameters, which Bambi does not allow. Rename the "
                    "column."
                )
    if family == "bernoulli" and has_text_response(model) and not response.data.any():
        raise ValueError(
            f"The response {response.name} is never {response.success!r}. Check the "
            "spelling of the event."
        )
    for name, prior in priors_of(model):
        if _is_not_a_number(prior):
            raise ValueError(
                f"The prior for {name} is not a number, as Bambi's defaults are for a "
                "truncated Gaussian response. Give every term a prior of your own."
            )
        if _uses_sd(prior):
            raise ValueError(
                f"The prior for {name} has sd=, which PyMC ignores. Write sigma=."
            )


def _has_an_order(model: bmb.Model) -> bool:
    column = model.data.get(model.response_term.name)
    if column is None:  # an expression, such as C(grade, levels=...)
        return "levels" in model.response_term.name or _are_numbers(
            model.response_term.levels
        )
    return getattr(column.dtype, "ordered", False) or _are_numbers(
        column.dropna().unique()
    )


def _are_numbers(values: Any) -> bool:
    return all(isinstance(value, numbers.Real) for value in values)


def priors_of(model: bmb.Model) -> list[tuple[str, Any]]:
    owners = list(model.marginal_parameters.items())
    for parameter in model.conditional_parameters.values():
        owners.extend(parameter.terms.items())
    return [(name, owner.prior) for name, owner in owners]


def _is_not_a_number(prior: Any) -> bool:
    arguments = prior.args.values() if isinstance(prior, bmb.Prior) else []
    return any(
        isinstance(each, np.ndarray | float) and np.isnan(each).any()
        for each in arguments
    )


def _uses_sd(prior: Any) -> bool:
    return isinstance(prior, bmb.Prior) and (
        "sd" in prior.args or any(map(_uses_sd, prior.args.values()))
    )
