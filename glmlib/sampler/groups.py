"""Give the sampler coordinates in which a model with groups is nearly standard normal.

Bambi writes each group's effect as a standard normal offset times the groups' spread.
When the data pin the effects down, the offsets must shrink as the spread grows, and
the sampler crawls along that funnel or diverges. Here each parameter is measured from
its conditional mean, in conditional standard deviations, given the spreads and the
parameters before it. Both come from a normal approximation to the likelihood. The
change of variables is exact, so a poor approximation costs only speed.
"""

from collections.abc import Callable

import numba
import numpy as np

NO_SPREAD = -1
compiled = numba.njit(cache=True, fastmath={"reassoc", "contract"}, error_model="numpy")
# The last rows of a table of coordinates. The rows above hold a square matrix.
PLACE, SPREAD, START, END, PRECISION, PULL = range(-6, 0)


def find_spreads(point: dict[str, np.ndarray], offsets: list[str]) -> np.ndarray | None:
    """Give the place of each offset's log spread, going by the names Bambi gives.

    Other parameters get NO_SPREAD. The answer is None unless there are offsets, and
    each has a spread that is sampled on the log scale.
    """
    places, size = {}, 0
    for name, value in point.items():
        places[name] = size + np.arange(value.size).reshape(value.shape)
        size += value.size
    spread_of = np.full(size, NO_SPREAD)
    for name in places.keys() & offsets:
        spread = name.removesuffix("offset") + "sigma_log__"
        if spread not in places:
            return None
        spread_of[places[name]] = places[spread]
    return spread_of if (spread_of != NO_SPREAD).any() else None


def shared_by_groups(spread_of: np.ndarray) -> np.ndarray:
    """Give the places of the parameters that are neither offsets nor their spreads."""
    return np.setdiff1d(np.flatnonzero(spread_of == NO_SPREAD), spread_of)


def fit_coordinates(
    density: Callable, spread_of: np.ndarray, pilot: np.ndarray
) -> np.ndarray | None:
    """Make a table of coordinates from a few draws, or None if they are of no use."""
    size, is_offset = len(spread_of), spread_of != NO_SPREAD
    spreads, others = np.unique(spread_of[is_offset]), shared_by_groups(spread_of)
    log_scales = np.where(is_offset, pilot[:, spread_of], 0)
    effects, scale = pilot * np.exp(log_scales), np.exp(log_scales.mean(axis=0))
    steps = effects.std(axis=0) / scale / 1000
    precision, pull = _approximate(
        density, effects.mean(axis=0) / scale, steps, is_offset
    )
    precision, pull = precision / np.outer(scale, scale), pull / scale
    # A spread is its own coordinate.
    pull -= precision[:, spreads] @ effects.mean(axis=0)[spreads]
    precision[spreads], precision[:, spreads], pull[spreads] = 0, 0, 0
    precision[spreads, spreads] = 1
    if not (np.isfinite(precision).all() and np.isfinite(pull).all()):
        return None

    terms = [np.flatnonzero(spread_of == each) for each in spreads]
    blocks = [*spreads[:, None], *sorted(terms, key=len), *others[:, None]]
    order = np.concatenate(blocks)
    precision, pull = precision[np.ix_(order, order)], pull[order]
    table = np.zeros((size - PLACE, size))
    table[PLACE], table[SPREAD] = order, spread_of[order]
    end = size
    for block in reversed(blocks):  # each is integrated out of those before it
        start, prior = end - len(block), is_offset[block] / scale[block] ** 2
        values, vectors = np.linalg.eigh(precision[start:end, start:end])
        values = np.maximum(values, 0)
        if (values + prior == 0).any():
            return None
        links, pulls = (
            vectors.T @ precision[start:end, :start],
            pull[start:end] @ vectors,
        )
        table[start:end, :end] = np.column_stack([links, vectors.T])
        table[START, start:end], table[END, start:end] = start, end
        table[PRECISION, start:end], table[PULL, start:end] = values, pulls
        shares = links.T / (values + prior)
        precision[:start, :start] -= shares @ links
        pull[:start] -= shares @ pulls
        end = start
    return table


def start_among(table: np.ndarray | None, pilot: np.ndarray, seed: int) -> np.ndarray:
    """Choose a chain's first position: near the pilot's draws, or else the last."""
    if table is None:
        return pilot[-1]
    places = table[PLACE].astype(int)
    centre = np.where(np.isin(places, table[SPREAD]), pilot.mean(axis=0)[places], 0)
    return centre + np.random.default_rng(seed).uniform(-1, 1, len(places))


def as_parameters(table: np.ndarray, draws: np.ndarray) -> np.ndarray:
    """Convert draws whose last axis holds the coordinates."""
    draws, size = np.ascontiguousarray(draws), table.shape[1]
    parameters, work = np.empty_like(draws), np.empty((4, size))
    for index in np.ndindex(draws.shape[:-1]):
        to_parameters(table, draws[index], parameters[index], work)
    return parameters


def _approximate(
    density: Callable, centre: np.ndarray, steps: np.ndarray, is_offset: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Give a normal's precision, and precision times mean, less the offsets' prior."""

    def gradient(position: np.ndarray) -> np.ndarray:
        return density(position)[0][1:] + is_offset * position

    rows = [
        gradient(centre - step) - gradient(centre + step) for step in np.diag(steps)
    ]
    precision = np.array(rows) / (2 * steps[:, None])
    precision = (precision + precision.T) / 2
    return precision, gradient(centre) + precision @ centre


@compiled
def to_parameters(
    table: np.ndarray, coordinates: np.ndarray, parameters: np.ndarray, work: np.ndarray
) -> float:
    """Fill in the parameters, and give the log of the Jacobian.

    ``work`` has four rows, which keep what `pull_back` needs.
    """
    effects, means, precisions, priors = work[0], work[1], work[2], work[3]
    size, log_jacobian, scale = len(coordinates), 0.0, 1.0
    for i in range(size):
        effects[i] = 0
    for j in range(size):
        row, spread = table[j], int(table[SPREAD, j])
        start, end = int(table[START, j]), int(table[END, j])
        if j == start:
            scale = 1.0 if spread == NO_SPREAD else np.exp(-parameters[spread])
        priors[j] = 0.0 if spread == NO_SPREAD else scale * scale
        precisions[j] = table[PRECISION, j] + priors[j]
        means[j] = (table[PULL, j] - _dot(row, effects, 0, start)) / precisions[j]
        deviation = 1 / np.sqrt(precisions[j])
        _add(effects, means[j] + deviation * coordinates[j], row, start, end)
        log_jacobian += np.log(deviation * scale)
        if j == end - 1:
            for i in range(start, end):
                parameters[int(table[PLACE, i])] = effects[i] * scale
    return log_jacobian


@compiled
def pull_back(
    table: np.ndarray,
    coordinates: np.ndarray,
    by_parameter: np.ndarray,
    gradient: np.ndarray,
    work: np.ndarray,
) -> None:
    """Fill in the coordinates' gradient, Jacobian included, from the parameters'."""
    effects, means, precisions, priors = work[0], work[1], work[2], work[3]
    for j in range(len(coordinates)):  # the effects give way to their gradient
        slope, spread = by_parameter[int(table[PLACE, j])], int(table[SPREAD, j])
        if spread != NO_SPREAD:
            slope *= np.sqrt(priors[j])
            by_parameter[spread] -= slope * effects[j] + 1
        effects[j] = slope
    for j in range(len(coordinates) - 1, -1, -1):
        row, spread = table[j], int(table[SPREAD, j])
        start, end = int(table[START, j]), int(table[END, j])
        slope, deviation = _dot(row, effects, start, end), 1 / np.sqrt(precisions[j])
        gradient[j] = slope * deviation
        _add(effects, -slope / precisions[j], row, 0, start)
        if spread != NO_SPREAD:
            moved = slope * (2 * means[j] + deviation * coordinates[j])
            by_parameter[spread] += (moved + 1) * priors[j] / precisions[j]
    for j in range(len(coordinates)):  # the spreads come first
        if table[SPREAD, j] != NO_SPREAD:
            break
        gradient[j] = by_parameter[int(table[PLACE, j])]


# Unsigned indices let these two loops use vector instructions.
@numba.njit(inline="always")
def _dot(a: np.ndarray, b: np.ndarray, start: int, end: int) -> float:
    total = 0.0
    for i in range(np.uintp(start), np.uintp(end)):
        total += a[i] * b[i]
    return total


@numba.njit(inline="always")
def _add(a: np.ndarray, factor: float, b: np.ndarray, start: int, end: int) -> None:
    for i in range(np.uintp(start), np.uintp(end)):
        a[i] += factor * b[i]
