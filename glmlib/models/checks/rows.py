"""Check single rows: those that are surprising, and those that move the estimates."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from ..laws import Array
from ..residuals import normal_scores
from .evidence import Evidence, Finding, Outcome, number

_OUTLIER_LEVEL, _SMALLEST_SHARE_OF_SQUARES = 0.005, 0.02
_INFLUENCE_LEVEL, SMALLEST_SHIFT = 0.01, 1.0


def outliers(evidence: Evidence) -> Iterator[Finding]:
    """Ask whether the most surprising row is too surprising for this many rows."""
    if evidence.reading.family.values == "kinds":
        return
    outcome = evidence.main
    surprise = _surprise(evidence, outcome)
    row = _largest(surprise + 1e-9 * np.abs(outcome.residual), evidence)
    far = _tail(evidence, surprise) < _OUTLIER_LEVEL / 2 / evidence.count
    p_value = min(2 * evidence.count * _tail(evidence, surprise[row]), 1)
    squares = np.maximum(outcome.residual**2, surprise**2)
    said = "No row is further out than chance would explain"
    if far.any():
        said = (
            f"Row {evidence.label(row)} has a response of {number(evidence.y[row])} "
            f"where the model expects {number(outcome.mean[row])}"
        )
        if evidence.reading.categories:
            said = (
                f"Row {evidence.label(row)} has a grade that the model all but rules "
                "out"
            )
        if (others := far.sum() - 1) > 0:
            said += f", and {others:,} more {'is' if others == 1 else 'are'} far out"
    yield Finding(
        "outliers",
        p_value,
        bool(far.any()),
        squares[far].sum() > _SMALLEST_SHARE_OF_SQUARES * squares.sum(),
        said,
        "Check the record for an error. If it is right, keep it, and try a family with "
        "longer tails (Chapter 10).",
    )


def influence(evidence: Evidence) -> Iterator[Finding]:
    """Ask whether one row moves the estimates far, and further than chance would."""
    outcome, (leverage, shift) = max(
        ((each, shifts(evidence, each)) for each in influenced(evidence)),
        key=lambda pair: pair[1][1].max(),
    )
    row = _largest(shift, evidence)
    surprise = _surprise(evidence, outcome)[row]
    if leverage[row] > 0.5:  # it has pulled the fit to itself, and hidden its residual
        surprise = max(surprise, abs(outcome.residual[row]) / evidence.width)
    odds = np.maximum(leverage / (1 - leverage), 1e-300)
    needed = surprise / np.sqrt(1 - leverage[row]) * np.sqrt(odds[row] / odds)
    p_value = min(
        2 * len(influenced(evidence)) * _tail(evidence, needed[needed < 40]).sum(), 1
    )
    clear, large = p_value < _INFLUENCE_LEVEL, shift[row] > SMALLEST_SHIFT
    said = (
        f"Leaving out one row moves no estimate by more than about {shift[row]:.1f} "
        "standard errors"
    )
    if large:
        said = (
            f"Leaving out row {evidence.label(row)} moves an estimate by up to about "
            f"{shift[row]:.1f} standard errors"
        )
        said += "" if clear else ", which chance can explain"
    yield Finding(
        "influence",
        p_value if large else np.nan,
        clear and large,
        large,
        said,
        "Check the record, and whether a predictor needs a logarithm. Report the fit "
        "with and without the row (Chapter 10).",
    )


def influenced(evidence: Evidence) -> list[Outcome]:
    """Give the outcomes that have coefficients of their own."""
    return (
        evidence.outcomes
        if evidence.reading.family.values == "kinds"
        else [evidence.main]
    )


def shifts(evidence: Evidence, outcome: Outcome) -> tuple[Array, Array]:
    """Give the leverages, and the square root of p times Cook's distance."""
    leverage = np.einsum("ij,ij->i", outcome.span, outcome.span)
    leverage[leverage > 1 - 1e-8] = 0  # a row with its own coefficient moves no other
    residual = outcome.residual
    if evidence.reading.robust or not evidence.law.discrete:
        residual = residual / (np.sqrt(residual @ residual / evidence.df) or 1)
    return leverage, np.abs(residual) * np.sqrt(leverage) / (1 - leverage)


def _surprise(evidence: Evidence, outcome: Outcome) -> Array:
    """Give the normal quantile of the chance of a response at least so far out."""
    if not evidence.has_distribution:
        size = np.abs(outcome.residual) / max(outcome.residual.std(), 1)
        return np.minimum(size, np.sqrt(1.3 * size))  # as if the tails were exponential
    below, _, above = evidence.tails
    # Counting the outcome's own chance on the far side never overstates the surprise.
    scores = normal_scores(evidence.tails, below < above) * np.where(
        below < above, -1, 1
    )
    scores = np.maximum(scores, 0)
    if evidence.law.discrete or evidence.reading.has_groups:
        return scores / evidence.width
    # An outlier widens the fitted spread, so measure each row against the others.
    others = np.maximum(scores @ scores - scores**2, 1e-300) / (evidence.df - 1)
    return scores / np.sqrt(others)


def _tail(evidence: Evidence, surprise: Array) -> Array:
    if evidence.law.discrete or evidence.df > 1000:
        return special.ndtr(-surprise)
    return special.stdtr(evidence.df - 1, -surprise)


def _largest(values: Array, evidence: Evidence) -> int:
    """Find the largest value, and among equals the same row in any order."""
    tied = np.flatnonzero(~(values < np.nanmax(values) * (1 - 1e-12)))
    return int(min(tied[:1000], key=evidence.label))
