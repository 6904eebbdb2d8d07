"""What a notebook says back to its reader: marks, disagreements and warnings."""

import textwrap
import tomllib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from typing import Any

import numpy as np


def check(key: str, answer: Any) -> None:
    """Say whether the answer to an exercise is right, and give a hint if it is not.

    Parameters
    ----------
    key : str
        The exercise's number, in quotes, such as ``"6.3"``.
    answer : number or str
        Your answer, or ``...`` if you have none yet. Give a number to at least three
        significant digits.
    """
    print(f"Exercise {key}: {verdict(answer_key(key), answer)}")


def expect(value: Any, stated: Any, within: float) -> None:
    """Print a note if a result differs from what the text says about it.

    The chapters use this to hold their prose to results that vary from run to run.

    Parameters
    ----------
    value : number or array-like
        What this run gave.
    stated : number or array-like
        What the text says, in the same shape. One number stands for all the values.
    within : float
        The largest difference that counts as agreement.
    """
    found, said = np.asarray(value, dtype=float), np.asarray(stated, dtype=float)
    comparable = found.size > 0 and (said.ndim == 0 or said.shape == found.shape)
    if not (comparable and _agree(found, said, within)):
        shown = np.array2string(found, formatter={"float_kind": "{:.4g}".format})
        print(
            f"This run gave {shown} where the text says {stated}. That is to be "
            "expected if you have changed the model or the data."
        )


@contextmanager
def show_warnings() -> Iterator[None]:
    """Print each distinct warning of a ``with`` block once, without its file path.

    Examples
    --------
    >>> with glmlib.show_warnings():
    ...     table = glmlib.coefficients(separated_fit)
    """
    with warnings.catch_warnings(record=True) as caught:
        # Python's default filters still hide the notices meant for library authors.
        for category in (UserWarning, RuntimeWarning):
            warnings.simplefilter("always", category)
        try:
            yield
        finally:
            lines = [f"{each.category.__name__}: {each.message}" for each in caught]
            for line in dict.fromkeys(lines):
                print(textwrap.fill(line, width=88, subsequent_indent="  "))


def _agree(found: Any, stated: Any, within: float) -> bool:
    # The slack lets 1.05 be within 0.05 of 1, which in floating point it is not.
    return bool(np.all(np.abs(found - stated) <= within * (1 + 1e-9)))


def answer_key(key: str) -> dict[str, Any]:
    """Look up an exercise's ``value``, ``within``, ``hint`` and ``mistakes``."""
    if not isinstance(key, str):
        raise TypeError(f'Put the exercise\'s number in quotes: check("{key}", ...).')
    chapter = key.partition(".")[0]
    source = files("glmlib") / "answers" / f"{chapter.zfill(2)}.toml"
    known = chapter.isdigit() and source.is_file()
    keys = tomllib.loads(source.read_text(encoding="utf-8")) if known else {}
    if key not in keys:
        others = f" This chapter marks {', '.join(keys)}." if keys else ""
        raise ValueError(f"There is no marked exercise {key!r}.{others}")
    return keys[key]


def verdict(entry: dict[str, Any], answer: Any) -> str:
    """Put into words how an answer compares with its key."""
    if answer is ... or answer is None:
        return "not answered yet."
    try:
        given = read_answer(answer, word=isinstance(entry["value"], str))
    except ValueError as problem:
        return str(problem)
    if is_right(entry, given):
        return "right."
    return f"not yet. {known_mistake(entry, given) or entry['hint']}"


def read_answer(answer: Any, word: bool) -> str | float:
    """Reduce an answer to one word or number, or raise a ValueError that says why."""
    try:
        single = np.asarray(answer).item()
        return str(single).strip().casefold() if word else float(single)
    except Exception:  # the answer can be any object at all
        wanted = "word" if word else "number"
        raise ValueError(
            f"the answer should be one {wanted}, but it is a {_describe(answer)}."
        ) from None


def is_right(entry: dict[str, Any], given: str | float) -> bool:
    """Say whether a word or number matches an entry's value."""
    if isinstance(entry["value"], str) or isinstance(given, str):
        return given == str(entry["value"]).casefold()
    return _agree(given, entry["value"], entry["within"])


def known_mistake(entry: dict[str, Any], given: str | float) -> str | None:
    """Give the hint for the first of an entry's known mistakes that matches."""
    mistakes = entry.get("mistakes", [])
    return next((m["hint"] for m in mistakes if is_right(entry | m, given)), None)


def _describe(answer: Any) -> str:
    shape = getattr(answer, "shape", None)
    return type(answer).__name__ + (f" of shape {shape}" if shape else "")
