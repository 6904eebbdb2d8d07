"""Measure how often `glmlib.diagnose` raises a false alarm, and finds a real fault.

    python -m benchmarks.diagnosis

The simulated worlds are those of the tests.
"""

import contextlib
import io
import warnings
from importlib import import_module

import numpy as np

import glmlib

REPEATS = {50: 500, 400: 500, 5000: 100}
worlds = import_module("tests.models.worlds")  # not typed, like the other tests


def alarm_rate(world: str, rows: int) -> float:
    """Give the share of right models with any alarm, among those with estimates."""
    rng, alarms = np.random.default_rng([rows, 1]), []
    for _ in range(REPEATS[rows]):
        try:
            with contextlib.redirect_stdout(io.StringIO()):  # TLinearModel prints
                fit, extra = worlds.right_fit(world, rng, rows)
        except ValueError:  # separation, in a small sample
            continue
        alarms.append((glmlib.diagnose(fit, **extra).verdict == "look").any())
    return float(np.mean(alarms))


def main() -> None:
    """Print the two tables."""
    warnings.simplefilter("ignore")
    print("| Right model |", " | ".join(f"{rows:,} rows" for rows in REPEATS), "|")
    print("|---|--:|--:|--:|")
    for world in worlds.WORLDS:
        rates = " | ".join(f"{alarm_rate(world, rows):.0%}" for rows in REPEATS)
        print(f"| {world} | {rates} |", flush=True)
    print("\n| Fault | Check that names it | Found |\n|---|---|--:|")
    for fault, check in worlds.GALLERY.items():
        rng = np.random.default_rng(2)
        fits = (worlds.gallery_fit(fault, rng) for _ in range(500))
        found = [glmlib.diagnose(fit).verdict[check] == "look" for fit in fits]
        print(f"| {fault} | {check} | {np.mean(found):.0%} |")


if __name__ == "__main__":
    main()
