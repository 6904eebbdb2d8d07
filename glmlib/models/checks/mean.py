"""Check the mean: trends in the residuals, proportional odds, and dependence."""

from collections.abc import Iterator

import numpy as np
from scipy import sparse, special

from ..laws import Array
from .evidence import (
    FITTED,
    MOST_LEVELS,
    Evidence,
    Finding,
    Outcome,
    compare_groups,
    number,
    orthonormal,
    shares_below,
)

_TREND_LEVEL = 0.02  # shared among the predictors
_SMALLEST_TREND = 0.1  # the typical miss, in standard deviations of the response
_SMALLEST_RELATIVE_TREND = 0.15  # or on the log or logit scale, for rare events
_ODDS_LEVEL, _SMALLEST_ODDS_GAP = 0.02, 0.2
_DEPENDENCE_LEVEL, _SMALLEST_AUTOCORRELATION, _SMALLEST_GROUP_SHARE = 0.005, 0.15, 0.01


def trends(evidence: Evidence) -> Iterator[Finding]:
    """Ask along each column whether added terms would improve the fit."""
    names = [*evidence.columns, FITTED]
    tests = {}
    for name in names:
        tests[name] = [
            (*_added_terms(evidence, outcome, terms), outcome)
            for outcome in evidence.outcomes
            for terms in _candidates(evidence, outcome, name)
        ]
        tests[name] = [each for each in tests[name] if each[0] is not None]
    level = _TREND_LEVEL / max(sum(map(bool, tests.values())), 1)
    for name, results in tests.items():
        check = f"trend: {name}"
        if not results:
            if name not in evidence.along:
                said = "The model is free to fit each of its values, so it cannot miss."
                yield Finding(check, np.nan, False, False, said, "")
            continue
        p_value, large, outcome = min(results, key=lambda each: each[0] or 0)
        p_value = min((p_value or 0) * len(results), 1)
        said = "The residuals show no clear trend"
        if p_value < level:
            said = _worst_bin(evidence, outcome, name)
        yield Finding(
            check, p_value, p_value < level, large, said, _advice(evidence, name)
        )


def _candidates(evidence: Evidence, outcome: Outcome, name: str) -> Iterator[Array]:
    """Give sets of terms that would mend a wrong shape along a column."""
    if evidence.is_factor(name):
        values, codes = evidence.ranked(name)
        if len(values) <= MOST_LEVELS:
            levels = np.eye(len(values))[codes]
            yield levels
            if name not in evidence.along:
                linear = evidence.linear(outcome)
                yield np.hstack([levels, levels * (linear - linear.mean())[:, None]])
        return
    if name in evidence.columns:
        values, codes = evidence.ranked(name)
        x = values.astype(float)[codes]
    else:
        x = evidence.linear(outcome).astype(np.float32).astype(float)
        codes = (
            evidence.ranked(name)[1]
            if outcome is evidence.main
            else np.unique(x, return_inverse=True)[1]
        )
    # A square is the likeliest cure. It is capped, so that one row cannot ask for it.
    capped = np.clip(x, *np.quantile(x, [0.025, 0.975]))
    square = (capped - capped.mean()) ** 2
    yield (
        np.column_stack([x - x.mean(), square])
        if name in evidence.along
        else square[:, None]
    )
    rank = 2 * shares_below(codes) - 1
    yield np.column_stack([rank, rank**2, rank**2 * rank])


def _added_terms(
    evidence: Evidence, outcome: Outcome, terms: Array
) -> tuple[float | None, bool]:
    """Give the p-value of a score test, and whether the terms would change much.

    The test must pass with the usual variance and with a sandwich, so that neither a
    wrong variance nor a few rows can raise the alarm.
    """
    terms = terms * outcome.reach[:, None]
    lengths = np.linalg.norm(terms, axis=0)
    terms -= outcome.span @ (outcome.span.T @ terms)
    added = orthonormal(terms, lengths, least=1e-4)
    size = added.shape[1]
    if not size or (df := evidence.df - size) < 1:
        return None, False
    score = added.T @ outcome.residual
    left, gain = outcome.residual - added @ score, score @ score
    spread = left @ left / df
    if evidence.law.discrete:
        spread = max(spread, 1)
    p_value = special.fdtrc(size, df, gain / size / max(spread, 1e-300))

    parts = added * left[:, None]
    if evidence.clusters is not None:
        rows = np.arange(evidence.count)
        parts = (
            sparse.csr_array((np.ones(evidence.count), (evidence.clusters, rows)))
            @ parts
        )
    if (df := len(parts) - size) < 1:
        return None, False
    robust = score @ np.linalg.pinv(parts.T @ parts) @ score * df / len(parts)
    p_value = max(p_value, special.fdtrc(size, df, robust / size))

    large = gain / evidence.count > _SMALLEST_TREND**2
    if evidence.reading.scale.never_reaches_zero:
        large |= gain / (outcome.reach @ outcome.reach) > _SMALLEST_RELATIVE_TREND**2
    return p_value, bool(large)


def _worst_bin(evidence: Evidence, outcome: Outcome, name: str) -> str:
    if evidence.is_factor(name) and name not in evidence.along:
        return (
            f"The other predictors' effects seem to differ between the values of {name}"
        )
    bins = evidence.bins(name, 8)
    worst = np.abs(
        np.bincount(bins, outcome.residual) / np.sqrt(np.bincount(bins))
    ).argmax()
    rows = bins == worst
    seen, expected = (
        each[rows].sum() / evidence.size[rows].sum()
        for each in (outcome.observed, outcome.mean)
    )
    digits = 3 if number(seen) != number(expected) else 6
    return (
        f"Where {evidence.describe_bin(name, rows)}, {outcome.label} is "
        f"{number(seen, digits)} and the model expects {number(expected, digits)}"
    )


def _advice(evidence: Evidence, name: str) -> str:
    if name in evidence.along:
        return (
            f"Consider adding {name} to the model, if the question allows it (Chapter "
            "10)."
        )
    if name not in evidence.columns:
        return (
            "Mend any trend along a predictor first. If this one remains, try another "
            "link, or an interaction (Chapter 10)."
        )
    if name in evidence.reading.exposures:
        return (
            f"The mean may not be proportional to {name}. Add its logarithm as a "
            "predictor (Chapter 6)."
        )
    if evidence.is_factor(name):
        return f"Try an interaction of {name} with another predictor (Chapter 12)."
    return (
        f"Let {name} bend: try its logarithm, its square or a spline (Chapters 10 and "
        "19)."
    )


def proportional_odds(evidence: Evidence) -> Iterator[Finding]:
    """Compare the slopes that each cut between grades would choose, as Brant did."""
    design = evidence.reading.design[evidence.positions]
    if (
        evidence.reading.family.name != "ordinal"
        or len(evidence.outcomes) < 2
        or not design.size
    ):
        return
    standard = orthonormal(design - design.mean(axis=0)) * np.sqrt(evidence.count)
    standard = np.column_stack([np.ones(evidence.count), standard])
    weighted = [standard * each.reach[:, None] for each in evidence.outcomes]
    inverses = [np.linalg.pinv(each.T @ each)[1:] for each in weighted]
    shifts = [
        inverse @ (columns.T @ outcome.residual)
        for inverse, columns, outcome in zip(
            inverses, weighted, evidence.outcomes, strict=True
        )
    ]

    def covariance(j: int, k: int) -> Array:
        lower, higher = (
            evidence.outcomes[min(j, k)].mean,
            evidence.outcomes[max(j, k)].mean,
        )
        return (
            inverses[j]
            @ (standard.T * (higher * (1 - lower)))
            @ standard
            @ inverses[k].T
        )

    cuts = range(len(shifts))
    steps = np.kron(np.diff(np.eye(len(cuts)), axis=0), np.eye(len(shifts[0])))
    gaps = steps @ np.concatenate(shifts)
    spread = (
        steps @ np.block([[covariance(j, k) for k in cuts] for j in cuts]) @ steps.T
    )
    p_value = special.chdtrc(
        len(gaps), gaps @ np.linalg.pinv(spread, hermitian=True) @ gaps
    )
    largest = max(np.linalg.norm(one - other) for one in shifts for other in shifts)
    clear = p_value < _ODDS_LEVEL
    yield Finding(
        "proportional odds",
        p_value,
        clear,
        largest > _SMALLEST_ODDS_GAP,
        f"The predictors' effects {'' if clear else 'do not clearly '}differ from one "
        "cut between grades to another",
        "Fit a logistic model at each cut to see which effects differ, or use a "
        "multinomial model (Chapter 16).",
    )


def dependence(evidence: Evidence) -> Iterator[Finding]:
    """Look for alike residuals in neighbours along a column, or in a named group."""
    if evidence.clusters is not None:
        return
    residual, results = np.clip(evidence.main.residual, -4, 4), []
    for name in evidence.columns:
        values, codes = evidence.ranked(name)
        if evidence.is_factor(name):
            if name in evidence.along:
                p_value, share = compare_groups(residual, codes)
                said = (
                    f"Rows with the same {name} have a residual correlation of "
                    f"{max(share, 0):.2f}"
                )
                results.append((p_value, share > _SMALLEST_GROUP_SHARE, said))
        elif len(values) >= 20:
            # Tied rows are pooled, so that their order in the table cannot matter.
            pooled = np.bincount(codes, residual - residual.mean()) / np.sqrt(
                np.bincount(codes)
            )
            correlation = float(pooled[1:] @ pooled[:-1] / (pooled @ pooled or 1))
            said = (
                f"Neighbours along {name} have a residual correlation of "
                f"{round(correlation, 2) + 0.0:.2f}"
            )
            p_value = special.ndtr(-correlation * np.sqrt(len(pooled)))
            results.append((p_value, correlation > _SMALLEST_AUTOCORRELATION, said))
    if results:
        level = _DEPENDENCE_LEVEL / len(results)
        p_value, large, said = min(
            results, key=lambda each: (not (each[1] and each[0] < level), each[0])
        )
        if not p_value < level:
            groups = [f"each {n}" for n in evidence.along if evidence.is_factor(n)]
            where = " or ".join(groups) or "neighbouring rows"
            said = f"The residuals are not clearly alike in {where}"
        yield Finding(
            "dependence",
            min(p_value * len(results), 1),
            p_value < level,
            large,
            said,
            "Mend any trend first. If rows close in time or in one group are still "
            "alike, use clustered errors, a GEE or group effects (Chapter 17).",
        )
