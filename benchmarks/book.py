"""Time what a reader waits for, and print the tables of docs/speed.md.

    python benchmarks/book.py [imports] [build] [chapters]

Every measurement runs in a fresh process. Leave the machine otherwise idle.
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent


def measure(*arguments: str | Path) -> tuple[float, float, str]:
    """Run Python, and give the seconds, peak gigabytes with children, and output."""
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, *arguments], cwd=ROOT, stdout=log, stderr=log
        )
        status = None
        while status is None:
            with suppress(psutil.Error):  # a child can end between the two calls
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            with suppress(psutil.TimeoutExpired):
                status = process.wait(timeout=0.2)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    if status:
        raise SystemExit(f"{arguments} failed:\n{output}")
    return seconds, peak / 1e9, output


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
    """Rerun each chapter, with the compile cache as it stands."""
    yield "| Chapter | Seconds | Peak GB |\n|---|--:|--:|"
    for path in sorted((ROOT / "chapters").glob("[0-9]*.ipynb")):
        seconds, gigabytes, _ = measure("-m", "jupyter", "execute", path)
        yield f"| {path.stem} | {seconds:.0f} | {gigabytes:.1f} |"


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
