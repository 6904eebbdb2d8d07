"""Compare glmlib.sample with plain Bambi, and with nutpie at its best public settings.

    python benchmarks/fits.py [--methods glmlib nutpie plain]

No chapter fits these models. The measure is the smallest bulk effective sample size
per wall second, from building the model to holding its posterior. Each method fits them
in order in a fresh process: *cold* with an empty compile cache, then *warm* in another
process with the cache that this left. Leave the machine otherwise idle.
"""

import argparse
import json
import os
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from timing import ROOT, measure

import glmlib

PLAIN = {"chains": 4, "random_seed": 1, "progressbar": False}
TUNED = {"inference_method": "nutpie", "tune": 500, "cores": os.cpu_count()}
METHODS: dict[str, dict[str, Any]] = {
    "glmlib": {},
    "nutpie": PLAIN | TUNED | {"nuts": {"adaptation": "low_rank"}},
    "plain": PLAIN,
}
OUTSIDE = ROOT / "tests/models/outside"
MODELS = [
    ("concrete", "t", "strength ~ cement + water + np.log(age)"),
    ("whickham", "binomial", "p(dead, dead + alive) ~ smoker + age_group"),
    ("sacramento", "gamma", "price ~ beds + baths + type"),
    ("biochemists", "negativebinomial", "articles ~ female + prestige"),
    ("Pima_tr", "bernoulli", "type ~ glu + bmi"),
    ("simulated", "poisson", "y ~ x"),
    ("salamanders", "poisson", "count ~ mined + (1|site)"),
    ("five groups", "poisson", "y ~ x + (1|group)"),
    ("dietox", "gaussian", "Weight ~ Time + (Time|Pig)"),
    ("ohio", "bernoulli", "resp ~ age + smoke + (1|id)"),
]


def data_of(name: str) -> pd.DataFrame:
    if (path := OUTSIDE / f"{name}.csv").exists():
        return pd.read_csv(path)
    if name not in ("simulated", "five groups"):
        return glmlib.load(name)
    rng, rows = np.random.default_rng(7), 20_000 if name == "simulated" else 200
    x, group = rng.normal(size=rows), rng.integers(5, size=rows)
    y = rng.poisson(np.exp(1 + 0.3 * x + rng.normal(0, 0.5, 5)[group]))
    return pd.DataFrame({"x": x, "group": group.astype(str), "y": y})


def fit_all(method: str, path: Path) -> None:
    """Fit every model by one method, and save the measurements."""
    import arviz as az
    import bambi as bmb

    def flatten(values: Any) -> list[float]:
        names = sorted(values.data_vars)
        return [float(value) for name in names for value in values[name].values.flat]

    rows = []
    for name, family, formula in MODELS:
        data, link = data_of(name), "log" if family == "gamma" else None
        start = time.perf_counter()
        model = bmb.Model(formula, data, family=family, link=link)
        if method == "glmlib":
            result = glmlib.sample(model)  # its imports and its checks are timed too
        else:
            settings = dict(METHODS[method])
            if name == "ohio":  # with 540 parameters, low-rank adaptation fails to mix
                settings.pop("nuts", None)
            result = model.fit(**settings)
        seconds, draws = time.perf_counter() - start, result["posterior"].to_dataset()
        rows.append(
            {
                "seconds": seconds,
                "size": np.nanmin(flatten(az.ess(draws, method="bulk"))),
                "means": flatten(draws.mean(["chain", "draw"])),
                "errors": flatten(az.mcse(draws, method="mean")),
            }
        )
    path.write_text(json.dumps(rows), encoding="utf-8")


def run(method: str) -> dict[str, pd.DataFrame]:
    """Time a method cold and then warm."""
    with tempfile.TemporaryDirectory() as folder:
        path, results = Path(folder, "rows.json"), {}
        for state in ("cold", "warm"):
            measure(__file__, "--fit", method, path, cache=Path(folder))
            results[state] = pd.read_json(path)
    return results


def report(results: dict[str, dict[str, pd.DataFrame]]) -> str:
    """Set each other method beside glmlib."""
    ours = results.pop("glmlib")
    table = pd.DataFrame({"Data": [each[0] for each in MODELS]})
    table["Family"] = [each[1] + (", groups" * ("|" in each[2])) for each in MODELS]
    table["Cold, s"], table["Warm, s"] = ours["cold"].seconds, ours["warm"].seconds
    table["Effective draws"] = ours["warm"]["size"].map("{:,.0f}".format)
    means, gaps = ["**Geometric mean**", "", "", "", ""], [0.0]
    for method, states in results.items():
        for state, theirs in states.items():
            speeds = [each["size"] / each.seconds for each in (ours[state], theirs)]
            table[f"Against {method}, {state}"] = ratios = speeds[0] / speeds[1]
            means.append(f"**{np.exp(np.log(ratios).mean()):.1f}**")
        trusted = states["warm"]["size"] >= 400  # or its errors are themselves wrong
        a, b = (
            x.loc[trusted, ["means", "errors"]] for x in (ours["warm"], states["warm"])
        )
        for (mean, error), (other, its_error) in zip(a.values, b.values, strict=True):
            gaps += list(abs(np.subtract(mean, other)) / np.hypot(error, its_error))
    rule = ["---"] * 2 + ["--:"] * (table.shape[1] - 2)
    rows = [table.columns, rule, *table.round(1).astype(str).values, means]
    return (
        "".join(f"| {' | '.join(row)} |\n" for row in rows)
        + f"\nOf {len(gaps) - 1:,} gaps between converged posterior means, the "
        f"widest is {max(gaps):.1f} Monte Carlo errors."
    )


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=METHODS)
    parser.add_argument("--fit", nargs=2, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.fit:
        fit_all(options.fit[0], Path(options.fit[1]))
    else:
        methods = dict.fromkeys(["glmlib", *options.methods])
        print(report({method: run(method) for method in methods}))


if __name__ == "__main__":
    main()
