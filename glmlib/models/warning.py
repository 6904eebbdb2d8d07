"""The warning that glmlib gives about a fit."""

import warnings
from collections.abc import Iterable
from pathlib import Path


class ModelWarning(UserWarning):
    """A fit has a fault that makes its numbers unsafe to report."""


def warn_of(problems: Iterable[str]) -> None:
    """Issue a warning for each problem, pointing at the caller's own line."""
    for problem in problems:
        warnings.warn(
            problem, ModelWarning, skip_file_prefixes=(str(Path(__file__).parents[1]),)
        )
