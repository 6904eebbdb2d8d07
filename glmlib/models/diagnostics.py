"""Compare a fit's data with what the fit says that the data should look like."""

import numpy as np
import pandas as pd
from scipy import stats

from .outcomes import DISCRETE_FAMILIES, Fit, outcomes
from .problems import checked_outcomes

type Seed = int | np.random.Generator | None

MOST_SIMULATED_VALUES = 500_000_000  # 4 GB of 8-byte numbers


def dispersion(fit: Fit) -> float:
    """Estimate the dispersion: Pearson's chi-square over its degrees of freedom.

    A Poisson, grouped binomial or negative binomial model that describes its data
    gives a value near 1. For a Gaussian or gamma fit the value estimates the
    dispersion parameter. For a 0/1 response it says nothing about fit.

    Parameters
    ----------
    fit : statsmodels result
        A Gaussian, binomial, Poisson, negative binomial or gamma fit. Its exposure,
        trials and weights are taken into account.

    Returns
    -------
    float
    """
    rows = outcomes(fit)
    # Not df_model, which in a GLM assumes that there is an intercept.
    coefficient_count = np.linalg.matrix_rank(fit.model.exog)
    degrees_of_freedom = rows.copies.sum() - coefficient_count
    if degrees_of_freedom <= 0:
        raise ValueError(
            "The model has as many coefficients as observations, so nothing is left "
            "from which to estimate the dispersion."
        )
    squares = (rows.observed - rows.mean) ** 2 / rows.unit_variance
    return float(rows.copies @ squares / degrees_of_freedom)


def simulate(fit: Fit, draws: int, seed: Seed = 0) -> np.ndarray:
    """Simulate new responses for the rows of a fit, at its estimated parameters.

    Parameters
    ----------
    fit : statsmodels result
        A Gaussian, binomial, Poisson, negative binomial or gamma fit. Its exposure,
        trials and weights are taken into account.
    draws : int
        How many data sets to simulate, up to 500 million values in all.
    seed : int, numpy.random.Generator or None
        The same seed gives the same data sets.

    Returns
    -------
    numpy.ndarray
        One row for each data set and one column for each observation. Discrete
        responses come back as counts, even if they were fitted as proportions or
        rates. A row with frequency weight 3 gives three columns.
    """
    if not isinstance(draws, int | np.integer) or draws < 1:
        raise ValueError(f"draws must be a positive whole number, not {draws!r}.")
    rows = checked_outcomes(fit)
    size = (int(draws), round(rows.copies.sum()))
    if size[0] * size[1] > MOST_SIMULATED_VALUES:
        raise ValueError(
            f"{size[0]:,} draws of {size[1]:,} observations pass the limit of "
            f"{MOST_SIMULATED_VALUES:,} values. Ask for fewer draws at a time."
        )
    return rows.distribution().rvs(size, random_state=np.random.default_rng(seed))


def quantile_residuals(fit: Fit, seed: Seed = 0) -> pd.Series:
    """Compute residuals that are close to standard normal when the model is right.

    Each is the normal quantile of the probability that the fit gives to an outcome
    below the observed one. A discrete outcome covers a range of such probabilities,
    and one is drawn from that range (Dunn and Smyth, 1996).

    Parameters
    ----------
    fit : statsmodels result
        A Gaussian, binomial, Poisson, negative binomial or gamma fit. Its exposure,
        trials and weights are taken into account.
    seed : int, numpy.random.Generator or None
        The same seed gives the same residuals.

    Returns
    -------
    pandas.Series
        Indexed like the rows that were fitted. A row with frequency weight 3 appears
        three times. Residuals beyond 37.5 in size are given as 37.5.
    """
    rows = checked_outcomes(fit)
    positions, law = rows.rows(), rows.distribution()
    observed, mass = rows.observed[positions], 0.0
    if rows.family in DISCRETE_FAMILIES:
        observed = np.round(observed)
        mass = law.pmf(observed)
    # A spawned stream cannot echo the one that simulated the data from the same seed.
    share = np.random.default_rng(seed).spawn(1)[0].random(len(observed))
    just_below = observed - 1 if rows.family in DISCRETE_FAMILIES else observed
    below = law.cdf(just_below) + share * mass
    above = law.sf(observed) + (1 - share) * mass
    # Working from the nearer tail keeps a far outlier from rounding to probability 1.
    size = stats.norm.isf(np.maximum(np.minimum(below, above), np.finfo(float).tiny))
    return pd.Series(
        np.where(below < above, -size, size),
        index=rows.index[positions],
        name="quantile_residual",
    )
