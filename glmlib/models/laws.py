"""What a model says that each row's response should look like.

A law holds one distribution for each row. Discrete outcomes are counts, never
proportions or rates.
"""

from dataclasses import dataclass, fields, replace
from typing import Any, NoReturn, Self

import numpy as np
from scipy import special, stats

type Array = Any  # a NumPy array, or a number that stands for one
type Tails = tuple[Array, Array, Array]


class Law:
    """The distribution of each row's response."""

    mean: Array
    variance: Array
    discrete = False
    phi: Array = 1.0  # the dispersion parameter, if the variance includes one

    def tails(self, y: Array) -> Tails:
        """Give the chances of a response below y, equal to it and above it."""
        raise NotImplementedError

    def mass(self, y: Array) -> Array:
        """Give the chance of exactly y."""
        return self.tails(y)[1]

    def draw(self, rng: np.random.Generator, size: tuple[int, ...]) -> Array:
        """Simulate responses, with the rows along the last axis."""
        raise NotImplementedError

    def residual(self, y: Array) -> Array:
        """Give residuals of mean 0 and variance 1: Pearson's, for most laws."""
        return (y - self.mean) / np.sqrt(np.maximum(self.variance, 1e-300))

    def kurtosis(self) -> Array | None:
        """Give the excess kurtosis, if it has a closed form."""
        return None

    def take(self, rows: Array) -> Self:
        """Give the law of the rows at these positions."""

        def part(value: Any) -> Any:
            if isinstance(value, Law):
                return value.take(rows)
            if isinstance(value, tuple):
                return tuple(map(part, value))
            return (
                value[rows] if isinstance(value, np.ndarray) and value.ndim else value
            )

        law: Any = self
        return replace(law, **{f.name: part(getattr(law, f.name)) for f in fields(law)})


@dataclass
class Standard(Law):
    """A distribution that SciPy has. Freezing it would take a millisecond each time."""

    family: Any
    arguments: tuple[Array, ...]
    mean: Array
    variance: Array
    phi: Array = 1.0

    def __post_init__(self) -> None:
        self.discrete = isinstance(self.family, stats.rv_discrete)

    def tails(self, y: Array) -> Tails:
        at = self.mass(y)
        below = self.family.cdf(y - self.discrete, *self.arguments)
        above = 1 - below - at
        if (far := np.flatnonzero(above < 1e-4)).size:  # where subtraction loses digits
            y = np.broadcast_to(y, above.shape)
            above[far] = self.family.sf(y[far], *self.take(far).arguments)
        return below, at, above

    def mass(self, y: Array) -> Array:
        if self.discrete:
            return self.family.pmf(y, *self.arguments)
        return np.zeros(np.shape(self.mean))

    def draw(self, rng: np.random.Generator, size: tuple[int, ...]) -> Array:
        return self.family.rvs(*self.arguments, size=size, random_state=rng)

    def kurtosis(self) -> Array:
        return self.family.stats(*self.arguments, moments="k")


class Student(Standard):
    """Student's t, whose residuals are bounded because its fit discounts outliers."""

    def residual(self, y: Array) -> Array:
        nu, centre, scale = self.arguments
        z = (y - centre) / scale
        return z / (nu + z**2) * np.sqrt((nu + 1) * (nu + 3))


@dataclass
class MomentsOnly(Law):
    """A mean and a variance with no distribution behind them."""

    mean: Array
    variance: Array
    phi: Array = 1.0
    reason: str = ""

    def tails(self, y: Array) -> NoReturn:
        raise ValueError(self.reason)

    def draw(self, rng: np.random.Generator, size: tuple[int, ...]) -> NoReturn:
        raise ValueError(self.reason)


@dataclass
class Truncated(Law):
    """Counts that are seen only when they exceed a limit."""

    base: Standard
    limit: int

    def __post_init__(self) -> None:
        self.discrete, base = True, self.base
        self.kept = np.maximum(base.family.sf(self.limit, *base.arguments), 1e-300)
        first, second = base.mean, base.variance + base.mean**2
        for count in range(1, self.limit + 1):
            lost = base.mass(count)
            first, second = first - count * lost, second - count**2 * lost
        self.mean = first / self.kept
        self.variance = second / self.kept - self.mean**2

    def tails(self, y: Array) -> Tails:
        _, at, above = self.base.tails(y)
        at, above = at * (y > self.limit) / self.kept, np.minimum(above / self.kept, 1)
        return np.maximum(1 - at - above, 0), at, above

    def draw(self, rng: np.random.Generator, size: tuple[int, ...]) -> Array:
        tail = np.maximum(rng.random(size) * self.kept, 1e-15)
        counts = self.base.family.isf(tail, *self.base.arguments)
        return np.maximum(counts, self.limit + 1).astype(int)


@dataclass
class WithZeros(Law):
    """A zero with some chance, and otherwise a draw from another law.

    That is zero inflation if the other law has zeros too, and a hurdle if it has none.
    """

    base: Law
    zero: Array

    def __post_init__(self) -> None:
        self.discrete = self.base.discrete
        self.mean = (1 - self.zero) * self.base.mean
        between = self.zero * self.base.mean**2
        self.variance = (1 - self.zero) * (self.base.variance + between)

    def tails(self, y: Array) -> Tails:
        below, at, above = ((1 - self.zero) * each for each in self.base.tails(y))
        return (
            below + self.zero * (y > 0),
            at + self.zero * (y == 0),
            above + self.zero * (y < 0),
        )

    def draw(self, rng: np.random.Generator, size: tuple[int, ...]) -> Array:
        return self.base.draw(rng, size) * (rng.random(size) >= self.zero)


@dataclass
class Categories(Law):
    """One of several categories, numbered from 0. ``mean`` has a column for each."""

    mean: Array

    def __post_init__(self) -> None:
        self.discrete = True

    def tails(self, y: Array) -> Tails:
        order = np.arange(self.mean.shape[-1]) - np.asarray(y)[..., None]
        below, at, above = (
            np.sum(self.mean, axis=-1, where=np.sign(order) == side)
            for side in (-1, 0, 1)
        )
        return below, at, above

    def draw(self, rng: np.random.Generator, size: tuple[int, ...]) -> Array:
        uniform, codes = rng.random(size), np.zeros(size, dtype=int)
        for edge in np.moveaxis(self.mean.cumsum(axis=-1), -1, 0)[:-1]:
            codes += uniform > edge
        return codes


def normal(mean: Array, phi: Array, weights: Array = 1) -> Standard:
    variance = phi / weights * np.ones_like(mean)
    return Standard(stats.norm, (mean, np.sqrt(variance)), mean, variance, phi)


def student(centre: Array, scale: Array, nu: Array) -> Student:
    variance = np.where(nu > 2, scale**2 * nu / np.maximum(nu - 2, 1e-9), np.inf)
    return Student(stats.t, (nu, centre, scale), centre, variance)


def lognormal(centre: Array, sigma: Array) -> Standard:
    mean = np.exp(centre + sigma**2 / 2)
    arguments = (sigma, 0, np.exp(centre))
    return Standard(stats.lognorm, arguments, mean, np.expm1(sigma**2) * mean**2)


def gamma(mean: Array, phi: Array, weights: Array = 1) -> Standard:
    shape = weights / phi
    return Standard(stats.gamma, (shape, 0, mean / shape), mean, mean**2 / shape, phi)


def inverse_gaussian(mean: Array, phi: Array, weights: Array = 1) -> Standard:
    shape = weights / phi
    arguments = (mean / shape, 0, shape)
    return Standard(stats.invgauss, arguments, mean, mean**3 / shape, phi)


def weibull(mean: Array, shape: Array) -> Standard:
    scale = mean / special.gamma(1 + 1 / shape)
    variance = scale**2 * special.gamma(1 + 2 / shape) - mean**2
    return Standard(stats.weibull_min, (shape, 0, scale), mean, variance)


def beta(mean: Array, kappa: Array) -> Standard:
    arguments = (mean * kappa, (1 - mean) * kappa)
    return Standard(stats.beta, arguments, mean, mean * (1 - mean) / (1 + kappa))


def binomial(chance: Array, trials: Array) -> Standard:
    mean = trials * chance
    return Standard(stats.binom, (whole(trials), chance), mean, mean * (1 - chance))


def beta_binomial(chance: Array, trials: Array, kappa: Array) -> Standard:
    mean, arguments = trials * chance, (whole(trials), *beta(chance, kappa).arguments)
    variance = mean * (1 - chance) * (kappa + trials) / (kappa + 1)
    return Standard(stats.betabinom, arguments, mean, variance)


def poisson(mean: Array) -> Standard:
    return Standard(stats.poisson, (mean,), mean, mean)


def negative_binomial(mean: Array, theta: Array) -> Standard:
    # A fit that has collapsed on to the Poisson can leave theta infinite or negative.
    theta = 1 / np.maximum(1 / theta, 1e-9 / np.maximum(mean, 1e-9))
    arguments = (theta, theta / (theta + mean))
    return Standard(stats.nbinom, arguments, mean, mean + mean**2 / theta)


def whole(values: Array) -> Array:
    """Round to integers, which undoes the error in a proportion times its trials."""
    return np.round(values).astype(int)


def are_whole(values: Array) -> bool:
    return bool(np.all(np.abs(values - np.round(values)) <= 1e-6 + 1e-14 * values))
