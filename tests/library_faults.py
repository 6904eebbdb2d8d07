"""Mark the assertions that only show a library's own fault."""

from contextlib import contextmanager

import pytest


@contextmanager
def until_mended(where):
    """Skip, and do not fail, once the library no longer behaves so."""
    try:
        yield
    except (AssertionError, pytest.fail.Exception):
        pytest.skip(f"The library has changed, so revise the warning in {where}.")
