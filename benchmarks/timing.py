"""Time a fresh Python process, for the other scripts here."""

import os
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent


def measure(
    *arguments: str | Path, cache: Path | None = None
) -> tuple[float, float, str]:
    """Run Python, and give the seconds, peak gigabytes with children, and output.

    ``cache`` is a folder to hold compiled code, in place of the usual ones.
    """
    variables = {}
    if cache:
        variables["PYTENSOR_FLAGS"] = f"base_compiledir='{cache.as_posix()}'"
        variables["NUMBA_CACHE_DIR"] = str(cache / "numba_own")
    with tempfile.TemporaryFile("w+", encoding="utf-8") as log:
        start, peak, last = time.perf_counter(), 0, 0
        process = psutil.Popen(
            [sys.executable, *arguments],
            cwd=ROOT,
            env=os.environ | variables,
            stdout=log,
            stderr=log,
        )
        status = None
        while status is None:
            with suppress(psutil.Error):  # a child can end between the two calls
                family = [process, *process.children(recursive=True)]
                now = sum(each.memory_info().rss for each in family)
                # A child counts its parent's memory again for the moment after a fork.
                peak, last = max(peak, min(now, last)), now
            with suppress(psutil.TimeoutExpired):
                status = process.wait(timeout=0.2)
        seconds = time.perf_counter() - start
        log.seek(0)
        output = log.read()
    if status:
        raise SystemExit(f"{arguments} failed:\n{output}")
    return seconds, peak / 1e9, output
