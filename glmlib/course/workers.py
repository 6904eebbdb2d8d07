"""Share a job for each student between this process and the other cores."""

import gc
import sys
from collections.abc import Callable, Mapping
from concurrent.futures import Executor, Future
from importlib import import_module

from loky import cpu_count, get_reusable_executor
from threadpoolctl import threadpool_limits
from tqdm import tqdm

SECONDS_WORTH_A_WORKER = 4  # each must first import the libraries
USUAL_SECONDS = 0.06  # for one student's key, before a master has been timed


def start_workers(students: int) -> None:
    """Let the workers import the libraries while this process does the same."""
    _skip_unused_grammar()
    if pool := _pool(students * USUAL_SECONDS):
        pool.submit(int)  # they start at the first job


def for_each_student[T](
    jobs: Mapping[str, Callable[[], T]], seconds_each: float, what: str
) -> dict[str, T]:
    """Do each id's job. Workers begin at one end, and this process at the other."""
    seconds = seconds_each * len(jobs)
    pool, done = _pool(seconds), {}
    futures = {who: pool.submit(job) if pool else Future() for who, job in jobs.items()}
    quiet = True if seconds < 1 else None  # None: only on a terminal
    bar = tqdm(desc=what, total=len(jobs), unit="student", disable=quiet)
    for future in futures.values():
        future.add_done_callback(lambda _: bar.update())
    gc.freeze()
    try:
        with bar, threadpool_limits(1):  # threads only slow down fits of this size
            for who, future in reversed(futures.items()):
                done[who] = jobs[who]() if future.cancel() else future.result()
    finally:  # or Ctrl+C would wait for the whole class
        for future in futures.values():
            future.cancel()
    return {who: done[who] for who in jobs}


def _pool(seconds: float) -> Executor | None:
    workers = min(cpu_count() - 1, int(seconds / SECONDS_WORTH_A_WORKER))
    return get_reusable_executor(workers, initializer=_get_ready) if workers else None


def _get_ready() -> None:
    _skip_unused_grammar()
    import_module(".grading.class_keys", __package__)
    threadpool_limits(1)
    gc.freeze()  # the libraries' objects need never be searched for garbage


def _skip_unused_grammar() -> None:
    """nbformat's validator takes a second to load this, and does as well without."""
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
