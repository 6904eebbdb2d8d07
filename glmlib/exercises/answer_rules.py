"""Compare an answer with a key: a ``value``, ``within`` and known ``mistakes``."""

from typing import Any

import numpy as np


def agree(found: Any, stated: Any, within: float) -> bool:
    """Say whether numbers are all within a tolerance of the stated ones."""
    # The slack lets 1.05 be within 0.05 of 1, which in floating point it is not.
    return bool(np.all(np.abs(found - stated) <= within * (1 + 1e-9)))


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
    return agree(given, entry["value"], entry["within"])


def known_mistake(entry: dict[str, Any], given: str | float) -> str | None:
    """Give the hint for the first of an entry's known mistakes that matches."""
    mistakes = entry.get("mistakes", [])
    return next((m["hint"] for m in mistakes if is_right(entry | m, given)), None)


def _describe(answer: Any) -> str:
    shape = getattr(answer, "shape", None)
    return type(answer).__name__ + (f" of shape {shape}" if shape else "")
