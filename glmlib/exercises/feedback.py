"""What a notebook says back to its reader: marks, disagreements and warnings."""

import textwrap
import tomllib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import numpy as np

from .answer_rules import agree, read_answer
from .choices import choice_verdict, is_quick_question
from .typed_answers import SAYS, mark_numbers, mark_text

KEYS = "answers"  # the name of a folder of keys, in this package or beside a notebook


def check(key: str, answer: Any) -> None:
    """Say whether the answer to an exercise or a quick question is right.

    A wrong answer to an exercise gets a hint. Each choice in a quick question gets the
    reason why it is right or wrong.

    Parameters
    ----------
    key : str
        The exercise's number, in quotes, such as ``"6.3"``, or the quick question's
        label.
    answer : number or str
        Your answer, or ``...`` if you have none yet. Give a number to at least three
        significant digits, and a choice as its letter in quotes.
    """
    entry = answer_key(key)
    if is_quick_question(key):
        print(textwrap.fill(f"Quick question: {choice_verdict(entry, answer)}", 88))
    else:
        print(f"Exercise {key}: {verdict(entry, answer)}")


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
    if not (comparable and agree(found, said, within)):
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


def answer_key(key: str, beside: Path = Path()) -> dict[str, Any]:
    """Look up the key of an exercise or of a quick question.

    Keys in the notebook's own folder, ``beside``, come before the installed ones.
    """
    if not isinstance(key, str):
        raise TypeError(f'Put the exercise\'s number in quotes: check("{key}", ...).')
    chapter = key.partition(".")[0]
    keys: dict[str, Any] = {}
    for folder in (files("glmlib.exercises"), beside):
        source = folder / KEYS / f"{chapter.zfill(2)}.toml"
        if chapter.isdigit() and source.is_file():
            try:
                keys |= tomllib.loads(source.read_text(encoding="utf-8-sig"))
            except tomllib.TOMLDecodeError as fault:
                raise ValueError(f"{source} is not valid TOML: {fault}") from None
    if key not in keys:
        others = f" This chapter marks {', '.join(keys)}." if keys else ""
        raise ValueError(f"There is no marked exercise {key!r}.{others}")
    return keys[key]


def verdict(entry: dict[str, Any], answer: Any) -> str:
    """Put into words how an answer compares with its key."""
    if answer is ... or answer is None:
        return SAYS["blank"]
    if isinstance(answer, str):
        return mark_text(entry, answer)
    try:
        given = read_answer(answer, word=isinstance(entry["value"], str))
    except ValueError as problem:
        return str(problem)
    if isinstance(given, str):
        return mark_text(entry, given)
    return mark_numbers(entry, [given])
