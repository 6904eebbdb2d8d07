"""Time what a reader waits for, and print the tables of docs/speed.md.

    python benchmarks/book.py [imports] [build] [chapters]

Every measurement runs in a fresh process. Leave the machine otherwise idle.
"""

import argparse
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

from timing import ROOT, measure


def imports() -> Iterator[str]:
    """Compare loading the smallest and the largest data set with importing pandas."""
    programs = ["import pandas"] + [
        f"import glmlib; glmlib.load({name!r})" for name in ("beetles", "rand_hie")
    ]
    timed = "import time; t = time.perf_counter(); {}; print(time.perf_counter() - t)"
    rounds = [
        [float(measure("-c", timed.format(program))[2]) for program in programs]
        for _ in range(11)
    ]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    yield "| Program | Seconds | Ratio |\n|---|--:|--:|"
    for program, seconds in zip(programs, medians, strict=True):
        yield f"| `{program}` | {seconds:.3f} | {seconds / medians[0]:.2f} |"


def build() -> Iterator[str]:
    """Build the site from nothing."""
    command = "from jupyter_book.cli.main import main; main()"
    with tempfile.TemporaryDirectory() as output:
        seconds, _, _ = measure("-c", command, "build", ".", "--path-output", output)
    yield f"The site builds in {seconds:.0f} s."


def chapters() -> Iterator[str]:
    """Run each chapter twice, in order, with a compile cache that starts empty."""
    yield "| Chapter | First run, s | Second run, s | Peak GB |\n|---|--:|--:|--:|"
    with tempfile.TemporaryDirectory() as folder:
        for path in sorted((ROOT / "chapters").glob("[0-9]*.ipynb")):
            cold, warm = (
                measure("-m", "jupyter", "execute", path, cache=Path(folder))
                for _ in range(2)
            )
            peak = max(cold[1], warm[1])
            yield f"| {path.stem} | {cold[0]:.0f} | {warm[0]:.0f} | {peak:.1f} |"


def main() -> None:
    """Run the parts named on the command line, or all of them."""
    parts = {part.__name__: part for part in (imports, build, chapters)}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", choices=list(parts))
    for name in parser.parse_args().parts or parts:
        for line in parts[name]():
            print(line, flush=True)
        print()


if __name__ == "__main__":
    main()
