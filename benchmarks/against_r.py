"""Time `fit`, `diagnose` and `average_comparisons` beside R, on the same data.

    python benchmarks/against_r.py [--rscript PATH]

R is optional, and needs MASS, pscl, DHARMa and marginaleffects. Each time is the best
of several calls on one thread, and a fit's includes reading its formula. The last table
gives what `diagnose` costs as the rows grow, each size in a fresh process.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import patsy
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special
from threadpoolctl import threadpool_limits
from timing import measure

import glmlib

REPEATS = {1000: 15, 100_000: 2}
TERMS = "age + income + score + treated + region"
IN_R = ("glm.nb", "zeroinfl", "zeroinfl", "DHARMa", *["marginaleffects"] * 2)


def simulated(rows: int) -> pd.DataFrame:
    """Make counts with eight coefficients, and a version with extra zeros."""
    rng = np.random.default_rng(rows)
    data = pd.DataFrame(
        {
            "age": rng.uniform(18, 80, rows),
            "income": rng.lognormal(3.5, 0.5, rows),
            "score": rng.normal(size=rows),
            "treated": rng.integers(0, 2, rows),
            "region": pd.Categorical(rng.choice(list("nesw"), rows)),
        }
    )
    mean = np.exp(0.5 + data.age / 80 + data.score / 4 - data.treated / 3)
    data["count"] = rng.poisson(mean * rng.gamma(3, 1 / 3, rows))
    data["visits"] = data["count"] * rng.binomial(1, special.expit(data.age / 50))
    return data


def calls(data: pd.DataFrame) -> dict[str, Callable[[], Any]]:
    """Give each job, under the name that R's side gives it."""

    def negative_binomial() -> Any:
        return glmlib.fit(smf.negativebinomial(f"count ~ {TERMS}", data))

    def inflated(kind: Any) -> Any:
        zeros = patsy.dmatrix("age + treated", data)
        return glmlib.fit(kind.from_formula(f"visits ~ {TERMS}", data, exog_infl=zeros))

    fit = negative_binomial()
    return {
        "negative binomial": negative_binomial,
        "zero-inflated Poisson": lambda: inflated(sm.ZeroInflatedPoisson),
        "zero-inflated negative binomial": lambda: inflated(
            sm.ZeroInflatedNegativeBinomialP
        ),
        "checks": lambda: glmlib.diagnose(fit),
        "comparison of two values": lambda: glmlib.average_comparisons(fit, "treated"),
        "comparison of four levels": lambda: glmlib.average_comparisons(fit, "region"),
    }


def times_in_r(rscript: str, data: pd.DataFrame, repeats: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        data.to_csv(path := Path(folder) / "data.csv", index=False)
        printed = subprocess.check_output(
            [rscript, Path(__file__).with_suffix(".R"), path, str(repeats)],
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
            text=True,
        )
    lines = (line.split("\t") for line in printed.splitlines() if "\t" in line)
    return {name: float(seconds) for name, seconds in lines}


def main() -> None:
    """Print the tables."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rscript", default=shutil.which("Rscript"))
    parser.add_argument("--diagnose", type=int, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    threadpool_limits(1)
    if arguments.diagnose:
        print(timeit.timeit(calls(simulated(arguments.diagnose))["checks"], number=1))
        return
    print("| Job | Rows | glmlib, ms | In R | R, ms | Times as fast |")
    print("|---|--:|--:|---|--:|--:|")
    for rows, repeats in REPEATS.items():
        data = simulated(rows)
        theirs = (
            times_in_r(arguments.rscript, data, repeats) if arguments.rscript else {}
        )
        for (name, call), rival in zip(calls(data).items(), IN_R, strict=True):
            ours = min(timeit.repeat(call, number=1, repeat=repeats))
            other = theirs.get(name, np.nan)
            print(
                f"| {name} | {rows:,} | {1000 * ours:,.1f} | {rival} | "
                f"{1000 * other:,.0f} | {other / ours:.1f} |"
            )
    print(
        "\n| Rows | `diagnose`, s | Peak GB, with the data and the fit |\n|--:|--:|--:|"
    )
    for rows in (10_000, 100_000, 1_000_000):
        _, peak, seconds = measure(__file__, "--diagnose", str(rows))
        print(f"| {rows:,} | {float(seconds):.2f} | {peak:.2f} |")


if __name__ == "__main__":
    main()
