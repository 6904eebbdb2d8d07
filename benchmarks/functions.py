"""Time each glmlib function that takes a fit, at 100, 10,000 and a million rows.

    python benchmarks/functions.py

Time is the best of three calls, with figures rendered. Memory is the most that NumPy
and Python allocate during one call. The last column sets the million-row time beside
that of the statsmodels fit which the function is given.
"""

import time
import tracemalloc
from collections.abc import Callable
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from matplotlib.axes import Axes

import glmlib

SIZES = (100, 10_000, 1_000_000)


def calls(rows: int) -> dict[str, Callable[[], Any]]:
    """Fit two models to simulated data, and give a call of each function on them."""
    rng = np.random.default_rng(rows)
    data = pd.DataFrame(rng.normal(size=(rows, 3)), columns=["x", "z", "w"])
    data["count"] = rng.poisson(np.exp(1 + data.x / 3))
    data["event"] = rng.binomial(1, 1 / (1 + np.exp(-data.x - data.z)))

    def fit(response: str, family: Any) -> Any:
        return smf.glm(f"{response} ~ x + z + w", data, family=family()).fit()

    counts, binary = (
        fit("count", sm.families.Poisson),
        fit("event", sm.families.Binomial),
    )
    return {
        "statsmodels' own fit": lambda: fit("count", sm.families.Poisson),
        "`coefficients`": lambda: glmlib.coefficients(binary),
        "`dispersion`": lambda: glmlib.dispersion(counts),
        "`simulate`, 10 draws": lambda: glmlib.simulate(counts, 10),
        "`quantile_residuals`": lambda: glmlib.quantile_residuals(counts),
        "`plot_fit`": lambda: glmlib.plot_fit(counts, "x"),
        "`plot_coefficients`": lambda: glmlib.plot_coefficients(counts),
        "`plot_residuals`": lambda: glmlib.plot_residuals(counts),
        "`plot_residuals`, Q-Q": lambda: glmlib.plot_residuals(counts, kind="qq"),
        "`plot_rootogram`": lambda: glmlib.plot_rootogram(counts),
        "`plot_calibration`": lambda: glmlib.plot_calibration(binary),
        "`plot_decision_boundary`": lambda: glmlib.plot_decision_boundary(
            binary, "x", "z"
        ),
    }


def seconds(call: Callable[[], Any]) -> float:
    """Time one call, to the finished picture if it draws one."""
    start = time.perf_counter()
    if isinstance(result := call(), Axes):
        result.figure.canvas.draw()
        plt.close("all")
    return time.perf_counter() - start


def megabytes(call: Callable[[], Any]) -> float:
    """Give the peak of what one call allocates."""
    tracemalloc.start()
    seconds(call)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    """Print the table."""
    plt.switch_backend("agg")
    glmlib.use_style()
    costs: dict[str, list[tuple[float, float]]] = {}
    for rows in SIZES:
        for name, call in calls(rows).items():
            best = min(seconds(call) for _ in range(3))
            costs.setdefault(name, []).append((best, megabytes(call)))
    sizes = " | ".join(f"{rows:,} rows" for rows in SIZES)
    print(f"| Call | {sizes} | Against the fit |\n|---|--:|--:|--:|--:|")
    fitting = next(iter(costs.values()))[-1][0]
    for name, row in costs.items():
        cells = " | ".join(f"{1000 * s:,.1f} ms, {mb:,.1f} MB" for s, mb in row)
        print(f"| {name} | {cells} | {row[-1][0] / fitting:.2f} |")


if __name__ == "__main__":
    main()
