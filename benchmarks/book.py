"""Time what a reader waits for, and print the tables of docs/speed.md.

    python benchmarks/book.py [imports] [build] [first] [chapters]

Every measurement runs in a fresh process. Leave the machine otherwise idle.
"""

import argparse
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from timing import ROOT, measure

from glmlib.notebooks.lab import read_as_written

EXECUTE = """
import sys, nbformat, tools.chapter
print(tools.chapter.execute(nbformat.read(sys.argv[1], as_version=4), "."))
"""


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
    """Run each chapter with the usual compile cache, which pytest will have filled."""
    yield "| Chapter | Seconds | Peak GB |\n|---|--:|--:|"
    for path in sorted((ROOT / "chapters").glob("[0-9]*.ipynb")):
        with tempfile.TemporaryDirectory() as folder:
            seconds, peak = _run(read_as_written(path), Path(folder))
        yield f"| {path.stem} | {seconds:.0f} | {peak:.1f} |"


def first() -> Iterator[str]:
    """Run Chapter 4 as far as its first posterior, with nothing compiled yet."""
    notebook = read_as_written(ROOT / "chapters/04_logistic_regression.ipynb")
    samples = [
        "glmlib.sample(" in cell.source and cell.cell_type == "code"
        for cell in notebook.cells
    ]
    notebook.cells = notebook.cells[: samples.index(True) + 1]
    with tempfile.TemporaryDirectory() as folder:
        cold, warm = (_run(notebook, Path(folder), Path(folder))[0] for _ in range(2))
    yield f"The first posterior takes {cold:.0f} s, and {warm:.0f} s the next time."


def _run(
    notebook: NotebookNode, folder: Path, cache: Path | None = None
) -> tuple[float, float]:
    """Time a notebook from its kernel's start, as a student in JupyterLab waits."""
    nbformat.write(notebook, path := folder / "notebook.ipynb")
    _, peak, seconds = measure("-c", EXECUTE, path, cache=cache)
    return float(seconds.split()[-1]), peak


def main() -> None:
    """Run the parts named on the command line, or all of them."""
    parts = {part.__name__: part for part in (imports, build, first, chapters)}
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
