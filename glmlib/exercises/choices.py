"""Mark a quick question, whose key has the ``right`` letter and ``why`` for each."""

import re
from typing import Any

LABEL = r"\d+\.[a-z][a-z0-9-]*"  # an exercise has a digit after the point
BLANK = "?"


def is_quick_question(label: str) -> bool:
    """Tell a label such as "4.odds-ratio" from an exercise's number."""
    return re.fullmatch(LABEL, label) is not None


def choice_verdict(entry: dict[str, Any], answer: Any) -> str:
    """Say whether a letter is the right one, and why."""
    letter = str(answer).strip("(). ").casefold()
    if answer is ... or answer is None or letter in ("", BLANK):
        return "not answered yet."
    if letter not in entry["why"]:
        letters = ", ".join(f'"{each}"' for each in entry["why"])
        return f"the answer should be one of {letters}."
    mark = "right" if letter == entry["right"] else "not yet"
    return f"{mark}. {reason(entry, letter)}"


def reason(entry: dict[str, Any], letter: str) -> str:
    """Give a choice's explanation, as plain text on one line."""
    return " ".join(entry["why"][letter].split())
