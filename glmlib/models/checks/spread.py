"""Check how the responses scatter about their means."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from .evidence import FITTED, MOST_LEVELS, Evidence, Finding, compare_groups

_SHAPE_LEVEL, _SMALLEST_SHAPE_GAP, _SMALLEST_TAIL_GAP = 0.005, 0.05, 0.5
_OVER_LEVEL, _UNDER_LEVEL, _SMALLEST_DISPERSION = 0.035, 0.002, 1.12
_SPARSE = 8  # the variance of a squared residual, which is 2 for a normal one
_SPREAD_LEVEL, _SMALLEST_SPREAD_RATIO = 0.005, 1.3
_ZERO_LEVEL, _SMALLEST_ZERO_GAP, _SMALLEST_RELATIVE_ZERO_GAP = 0.01, 0.01, 0.1

_WIDER = {
    "Poisson": "Use a negative binomial model, or robust standard errors (Chapter 7).",
    "binomial": 'Use a beta-binomial model, or scale="X2" (Chapter 5).',
    "negative binomial": (
        "Let smf.negativebinomial estimate alpha, if you have not. Then use robust "
        "standard errors, or try a hurdle model (Chapters 7 and 13)."
    ),
}
_OTHER_SHAPE = {
    "measurements": (
        "For long tails try a Student-t model (Chapter 2), and for a skewed positive "
        "response a gamma model (Chapter 14)."
    ),
    "amounts": (
        "Try another family or power. The mean can still be right, with robust "
        "standard errors (Chapter 14)."
    ),
    "shares": "Model the precision, or use a fractional logit (Chapter 15).",
    "grades": "Try another link, or a multinomial model (Chapter 16).",
}


def distribution(evidence: Evidence) -> Iterator[Finding]:
    """Compare the quantile residuals with the standard normal distribution."""
    from statsmodels.stats.diagnostic import normal_ad  # slow to import

    if evidence.binary or not evidence.has_distribution or evidence.count < 8:
        return
    scores, count = np.sort(np.clip(evidence.scores, -8, 8)), evidence.count
    # Fitting narrows the residuals, by an unknown amount if there are group effects.
    if evidence.reading.has_groups or not evidence.law.discrete:
        scores = (scores - scores.mean()) / (scores.std() or 1)
    else:
        scores *= np.sqrt(count / evidence.df)
    gap = np.abs(special.ndtr(scores) - (np.arange(count) + 0.5) / count).max()
    ends = np.quantile(scores, [0.01, 0.99]) - special.ndtri([0.01, 0.99])
    with np.errstate(all="ignore"):
        shape = float(normal_ad(scores)[1])
    p_value = min(shape, special.kolmogorov(gap * np.sqrt(count)))
    said = "The residuals have no clear fault in their shape"
    if p_value < _SHAPE_LEVEL:
        fault = {
            (-1, 1): "have longer tails",
            (1, -1): "have shorter tails",
            (1, 1): "are more skewed to the right",
            (-1, -1): "are more skewed to the left",
        }[1 if ends[0] > 0 else -1, 1 if ends[1] > 0 else -1]
        said = (
            f"The responses {fault} than the {evidence.reading.family.name} model "
            "allows"
        )
    large = gap > _SMALLEST_SHAPE_GAP or np.abs(ends).max() > _SMALLEST_TAIL_GAP
    advice = _OTHER_SHAPE.get(evidence.reading.family.values) or (
        "See first what the other checks say of the dispersion and the zeros. Then "
        "draw glmlib.plot_rootogram, to see which counts are missed (Chapter 10)."
    )
    if evidence.reading.family.name == "Student-t":
        advice = "Look for a missing predictor, or a scale with less skew (Chapter 10)."
    yield Finding(
        "distribution",
        p_value,
        p_value < _SHAPE_LEVEL,
        large,
        said,
        _in_view_of_errors(evidence, advice),
    )


def dispersion(evidence: Evidence) -> Iterator[Finding]:
    """Compare Pearson's statistic with a chi-square of the same mean and variance."""
    if not _has_counts(evidence):
        return
    squares = evidence.main.residual**2
    ratio, kurtosis = squares.sum() / evidence.df, evidence.law.kurtosis()
    variance = max(squares.var(), 2) if kurtosis is None else 2 + np.nanmean(kurtosis)
    df = 2 * evidence.df / variance
    if ratio > 1:
        p_value = special.chdtrc(df, ratio * df)
        clear, large = p_value < _OVER_LEVEL, ratio > _SMALLEST_DISPERSION
        advice = "Mend any trend or outlier first. " + _WIDER.get(
            evidence.reading.family.name,
            "Use the negative binomial version of this model, or robust errors "
            "(Chapter 13).",
        )
    else:
        p_value = special.chdtr(df, ratio * df)
        clear = p_value < _UNDER_LEVEL and not evidence.reading.has_groups
        large = ratio < 1 / _SMALLEST_DISPERSION**3
        advice = 'The intervals are too wide. Use scale="X2" (Chapter 7).'
    said = f"The variance is {ratio:.2f} times what the model says"
    if ratio < 1 and evidence.reading.has_groups:
        said, p_value = f"{said}. A value below 1 is usual with group effects.", np.nan
    elif ratio < 1 and large and not clear and variance > _SPARSE:
        said += ", but so many means are tiny that a low value is hard to judge"
    elif large and not clear:
        said += ", which chance can explain"
    yield Finding(
        "dispersion",
        min(2 * p_value, 1),
        clear,
        large,
        said,
        _in_view_of_errors(evidence, advice),
    )


def spread(evidence: Evidence) -> Iterator[Finding]:
    """Ask whether the residuals are wider in some rows than others, as Levene did."""
    if evidence.binary or evidence.reading.categories or evidence.clusters is not None:
        return
    residual = evidence.scores if evidence.has_distribution else evidence.main.residual
    sizes = np.abs(residual) if evidence.has_distribution else residual**2
    results = []
    for name in [FITTED, *evidence.columns]:
        bins = evidence.bins(name, 3)
        counts = np.bincount(bins)
        if 1 < len(counts) <= MOST_LEVELS and counts.min() >= 5:
            results.append((compare_groups(sizes, bins)[0], name))
    if not results:
        return
    p_value, name = min(
        results, key=lambda each: each[0] * (1 - 1e-6 * (each[1] == FITTED))
    )
    p_value, bins = min(p_value * len(results), 1), evidence.bins(name, 3)
    widths = np.sqrt(np.bincount(bins, residual**2) / np.bincount(bins))
    ratio = widths.max() / max(widths.min(), 1e-12)
    said = "The residuals are about equally wide throughout"
    if p_value < _SPREAD_LEVEL:
        wide, narrow = (
            evidence.describe_bin(name, bins == i)
            for i in (widths.argmax(), widths.argmin())
        )
        said = (
            f"The residuals' standard deviation is {ratio:.1f} times as large where "
            f"{wide} as where {narrow}"
        )
    chapter = {
        "measurements": "1 and 14",
        "amounts": "10 and 14",
        "shares": "10 and 15",
        "trials": "5 and 10",
    }
    advice = (
        "Use robust standard errors, with cov_type='HC0', or a family whose variance "
        "follows the mean differently (Chapters "
        f"{chapter.get(evidence.reading.family.values, '7 and 10')})."
    )
    advice = _in_view_of_errors(evidence, advice)
    if evidence.reading.family.name == "beta":  # robust errors leave its bias
        advice = (
            "Give the precision a formula of its own, since a wrong spread can bias a "
            "beta regression's coefficients (Chapter 15)."
        )
    yield Finding(
        "spread",
        p_value,
        p_value < _SPREAD_LEVEL,
        ratio > _SMALLEST_SPREAD_RATIO,
        said,
        advice,
    )


def zeros(evidence: Evidence) -> Iterator[Finding]:
    """Compare the number of zeros with a binomial of the same mean and variance."""
    family = evidence.reading.family
    if not (_has_counts(evidence) or (family.has_zeros and evidence.has_distribution)):
        return
    chances = evidence.law.mass(np.zeros(evidence.count))
    seen, expected = np.sum(evidence.y == 0), chances.sum()
    if not seen and not expected:
        return
    chance = np.clip(chances @ chances / max(expected, 1e-300), 1e-12, 1 - 1e-12)
    trials = max(expected / chance, seen + 1e-9)
    if seen > expected:
        p_value = special.betainc(seen, trials - seen + 1, chance)
        advice = (
            "If there is a separate source of zeros, use a zero-inflated or hurdle "
            "model (Chapter 13)."
        )
        if family.name == "Poisson":
            advice = f"Try a negative binomial model first (Chapter 7). {advice}"
    else:
        p_value = special.betaincc(seen + 1, trials - seen, chance)
        advice = (
            "Use a hurdle model, or a truncated one if zeros cannot be recorded "
            "(Chapter 13)."
        )
    if family.values == "amounts":
        advice = "Try another Tweedie power, or a hurdle model (Chapter 14)."
    gap, p_value = abs(seen - expected), min(2 * p_value, 1)
    if evidence.reading.has_groups:  # shrunken effects expect somewhat too few zeros
        gap /= 3
    large = gap > max(
        _SMALLEST_ZERO_GAP * evidence.count,
        _SMALLEST_RELATIVE_ZERO_GAP * min(expected, evidence.count - expected),
    )
    said = (
        f"The data have {seen:,} zero{'s' * int(seen != 1)}, and the model expects "
        f"{expected:,.{int(expected < 10)}f}"
    )
    yield Finding(
        "zeros",
        p_value,
        p_value < _ZERO_LEVEL,
        large,
        said,
        _in_view_of_errors(evidence, advice),
    )


def _has_counts(evidence: Evidence) -> bool:
    return evidence.law.discrete and not (
        evidence.binary or evidence.reading.categories
    )


def _in_view_of_errors(evidence: Evidence, advice: str) -> str:
    if not evidence.reading.robust:
        return advice
    return (
        "This fit's robust standard errors already allow for this. It matters only if "
        "you predict single outcomes, which needs a better family (Chapter 10)."
    )
