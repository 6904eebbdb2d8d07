"""The Tweedie law with a power between 1 and 2: a Poisson number of gamma amounts."""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy import optimize, special

from .laws import Array, Law, Tails

_MOST_ROWS_FOR_PHI = 5000  # these fix it within about 2%, and the series is slow


@dataclass
class Tweedie(Law):
    mean: Array
    phi: Array = field()
    weights: Array
    power: float

    def __post_init__(self) -> None:
        power, phi = self.power, self.phi / self.weights
        self.variance = phi * self.mean**power
        self.rate = self.mean ** (2 - power) / (phi * (2 - power))
        self.shape = (2 - power) / (power - 1)
        self.scale = phi * (power - 1) * self.mean ** (power - 1)

    def tails(self, y: Array) -> Tails:
        y = np.broadcast_to(y, self.rate.shape)
        zero, high, near = np.exp(-self.rate), y > self.mean, np.zeros(len(y))
        for rows, count, log_chance in self._series(y):
            shape, z, upper = count * self.shape, y[rows] / self.scale[rows], high[rows]
            share = np.empty(len(rows))
            share[upper] = special.gammaincc(shape[upper], z[upper])
            share[~upper] = special.gammainc(shape[~upper], z[~upper])
            near[rows] += np.exp(log_chance) * share
        at = zero * (y == 0)
        below = np.where(high, 1 - near, near + zero * (y > 0))
        return below, at, np.where(high, near, 1 - below - at)

    def log_density(self, y: Array) -> Array:
        total = np.where(y == 0, -self.rate, -np.inf)
        for rows, count, log_chance in self._series(y):
            shape, z = count * self.shape, y[rows] / self.scale[rows]
            gamma = shape * np.log(z) - z - special.gammaln(shape) - np.log(y[rows])
            total[rows] = np.logaddexp(total[rows], log_chance + gamma)
        return total

    def draw(self, rng: np.random.Generator, size: tuple[int, ...]) -> Array:
        return rng.gamma(rng.poisson(self.rate, size) * self.shape, self.scale)

    def _series(self, y: Array) -> Iterator[tuple[Array, Array, Array]]:
        """Run through the numbers of amounts that could add up to each positive y.

        Where there are many, the terms change so smoothly that a few stand for all.
        """
        rows = np.flatnonzero(y > 0)
        likeliest = self.rate * (y / self.mean) ** (2 - self.power)
        reach = 7 * np.sqrt(likeliest) + 7
        stride = np.maximum(np.floor(np.sqrt(likeliest / (1 + self.shape)) / 2), 1)
        count = np.maximum(np.floor(likeliest - reach), 1)
        while rows.size:
            now, rate = count[rows], self.rate[rows]
            log_chance = now * np.log(rate) - rate - special.gammaln(now + 1)
            yield rows, now, log_chance + np.log(stride[rows])
            count += stride
            rows = rows[count[rows] <= (likeliest + reach)[rows]]


def likeliest_phi(guess: Tweedie, y: Array, copies: Array) -> float:
    """Estimate the dispersion by maximum likelihood, with the means held."""
    rows = np.lexsort((y, guess.mean))[:: -(-len(y) // _MOST_ROWS_FOR_PHI)]
    law, y, copies = guess.take(rows), y[rows], copies[rows]

    def loss(log_phi: float) -> float:
        trial = Tweedie(law.mean, np.exp(log_phi), law.weights, law.power)
        return -copies @ trial.log_density(y)

    bounds = np.log(guess.phi) + np.array([-7, 3])
    return float(np.exp(optimize.minimize_scalar(loss, bounds=bounds).x))
