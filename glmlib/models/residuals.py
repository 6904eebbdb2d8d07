"""Compare a fit's data with what the fit says that the data should look like."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import special

from .laws import Array, Law, Tails
from .readers import Fit, Reading, read
from .warning import warn_of

type Seed = int | np.random.Generator | None

MOST_SIMULATED_VALUES = 500_000_000  # 4 GB of 8-byte numbers


def dispersion(fit: Fit, *, posterior: Any = None) -> float:
    """Estimate the dispersion: Pearson's chi-square over its degrees of freedom.

    A count, grouped binomial or beta model that describes its data gives a value near
    1, or a little less if it has group effects. For a Gaussian, gamma, inverse Gaussian
    or Tweedie fit the value estimates the dispersion parameter.

    Parameters
    ----------
    fit : statsmodels result, glmm fit or bambi.Model
        Its exposure, trials and weights are taken into account.
    posterior : xarray.DataTree, optional
        Needed with a Bambi model, which is then taken at its posterior mean.

    Returns
    -------
    float

    Raises
    ------
    ValueError
        For a 0/1 response, a category or a Student-t fit, where it has no meaning.
    """
    reading = read(fit, posterior)
    observed = reading.observed
    if is_binary(reading):
        raise ValueError(
            "A 0/1 response cannot be overdispersed, since its mean fixes its "
            "variance, so its dispersion says nothing about fit. Use glmlib.diagnose."
        )
    if reading.categories or reading.family.name == "Student-t":
        raise ValueError(
            f"A {reading.family.name} fit has no dispersion. Use glmlib.diagnose."
        )
    degrees_of_freedom = observed.copies.sum() - reading.coefficient_count
    if degrees_of_freedom <= 0:
        raise ValueError(
            "The model has as many coefficients as observations, so nothing is left "
            "from which to estimate the dispersion."
        )
    law = reading.moments()
    squares = law.phi * law.residual(observed.values) ** 2
    return float(observed.copies @ squares / degrees_of_freedom)


def simulate(
    fit: Fit, draws: int, seed: Seed = 0, *, posterior: Any = None
) -> np.ndarray:
    """Simulate new responses for the rows of a fit.

    A fit is taken at its estimates, and at the maximum-likelihood dispersion if it is a
    gamma, inverse Gaussian or Tweedie GLM. With a posterior, each data set has its own
    draw of the parameters. Groups keep the effects that were estimated for them.

    Parameters
    ----------
    fit : statsmodels result, glmm fit or bambi.Model
        Its exposure, trials and weights are taken into account.
    draws : int
        How many data sets to simulate, up to 500 million values in all.
    seed : int, numpy.random.Generator or None
        The same seed gives the same data sets.
    posterior : xarray.DataTree, optional
        Needed with a Bambi model.

    Returns
    -------
    numpy.ndarray
        One row for each data set and one column for each observation. Discrete
        responses come back as counts, even if they were fitted as proportions or
        rates, and categories as their positions, from 0. A row with frequency weight 3
        gives three columns.
    """
    if not isinstance(draws, int | np.integer) or draws < 1:
        raise ValueError(f"draws must be a positive whole number, not {draws!r}.")
    reading = read_outcomes(fit, posterior)
    count = round(reading.observed.copies.sum())
    if draws * count > MOST_SIMULATED_VALUES:
        raise ValueError(
            f"{draws:,} draws of {count:,} observations pass the limit of "
            f"{MOST_SIMULATED_VALUES:,} values. Ask for fewer draws at a time."
        )
    return reading.replicates(int(draws), np.random.default_rng(seed))


def quantile_residuals(fit: Fit, seed: Seed = 0, *, posterior: Any = None) -> pd.Series:
    """Compute residuals that are close to standard normal when the model is right.

    Each is the normal quantile of the probability that the fit gives to an outcome
    below the observed one. A discrete outcome covers a range of such probabilities,
    and one is drawn from that range (Dunn and Smyth, 1996). Group effects are held at
    their estimates, which makes the residuals of small groups a little too narrow.

    Parameters
    ----------
    fit : statsmodels result, glmm fit or bambi.Model
        Its exposure, trials and weights are taken into account.
    seed : int, numpy.random.Generator or None
        The same seed gives the same residuals.
    posterior : xarray.DataTree, optional
        Needed with a Bambi model, which is then taken at its posterior mean.

    Returns
    -------
    pandas.Series
        Indexed like the rows that were fitted. A row with frequency weight 3 appears
        three times. Residuals beyond 37.5 in size are given as 37.5.
    """
    return residuals_of(read_outcomes(fit, posterior), seed)


def residuals_of(reading: Reading, seed: Seed) -> pd.Series:
    if reading.family.values == "kinds":
        raise ValueError(
            "Categories with no order have no quantiles. Use glmlib.diagnose or "
            "glmlib.plot_diagnostics."
        )
    positions = reading.observed.rows()
    law, observed = observations(reading, positions)
    scores = normal_scores(law.tails(observed), random_shares(len(positions), seed))
    return pd.Series(
        scores, index=reading.observed.index[positions], name="quantile_residual"
    )


def observations(reading: Reading, positions: Array) -> tuple[Law, Array]:
    """Give the law and the outcome of the rows at these positions."""
    observed = reading.observed.values[positions]
    law = reading.law().take(positions)
    return law, np.round(observed) if law.discrete else observed


def random_shares(count: int, seed: Seed) -> Array:
    # A spawned stream cannot echo the one that simulated the data from the same seed.
    return np.random.default_rng(seed).spawn(1)[0].random(count)


def normal_scores(tails: Tails, share: Array) -> Array:
    below, at, above = tails
    below, above = below + share * at, above + (1 - share) * at
    # Working from the nearer tail keeps a far outlier from rounding to probability 1.
    size = -special.ndtri(np.maximum(np.minimum(below, above), np.finfo(float).tiny))
    return np.where(below < above, -size, size)


def read_outcomes(
    fit: Fit, posterior: Any, data: pd.DataFrame | None = None
) -> Reading:
    """Read a fit, with a warning if its 1s may stand for the wrong event."""
    reading = read(fit, posterior, data)
    warn_of(reading.response_problems())
    return reading


def is_binary(reading: Reading) -> bool:
    observed = reading.observed
    single = reading.family.values == "trials" and np.all(observed.size == 1)
    return bool(single and np.isin(observed.values, (0, 1)).all())
