"""Read and mark a practice answer, by the rules in ``typed_answers.toml``.

The site's ``answers.js`` has the same functions, and a test holds the two together.
Homework is graded by ``answer_rules`` alone.
"""

import math
import re
import tomllib
import unicodedata
from importlib.resources import files
from typing import Any

from .answer_rules import agree

RULES = tomllib.loads(
    (files("glmlib.exercises") / "typed_answers.toml").read_text(encoding="utf-8")
)
SAYS: dict[str, str] = RULES["says"]


def mark_text(entry: dict[str, Any], typed: str) -> str:
    """Give the verdict on a word, or on a number as people write one."""
    if not typed.strip(" \t\n"):
        return SAYS["blank"]
    if isinstance(entry["value"], str):
        return _mark_word(entry, typed)
    numbers = _readings(typed, in_percent=entry.get("kind") == "percentage")
    return mark_numbers(entry, numbers) if numbers else SAYS["unreadable"]


def mark_numbers(entry: dict[str, Any], numbers: list[float]) -> str:
    """Give the best verdict that any reading of an answer earns."""
    value, mistakes = entry["value"], entry.get("mistakes", [])
    possible = [x for x in numbers if entry.get("kind") != "proportion" or 0 <= x <= 1]
    if any(agree(x, value, entry["within"]) for x in possible):
        return SAYS["right"]
    known = [mistake["value"] for mistake in mistakes]
    if any(_is_rounding(x, value, 2) and x not in known for x in possible):
        return SAYS["close"]
    for fits in (_is_near, _is_rounded):
        for mistake in mistakes:
            if any(fits(x, entry | mistake) for x in numbers):
                return _not_yet(mistake)
    return _not_yet(entry) if possible else SAYS["impossible"]


def _mark_word(entry: dict[str, Any], typed: str) -> str:
    def spelling(word: str) -> str:
        return _rewrite(_tidy(word), RULES["word"])

    given = spelling(typed)
    if given == spelling(entry["value"]):
        return SAYS["right"]
    known = (m for m in entry.get("mistakes", []) if given == spelling(m["value"]))
    return _not_yet(next(known, entry))


def _readings(typed: str, in_percent: bool) -> list[float]:
    parts = re.match(RULES["form"], _rewrite(_tidy(typed), RULES["number"]))
    if not parts:
        return []
    sign, top, exponent, bottom, percent = parts.groups("")
    scale = 100 if percent and not in_percent else 1
    return [
        float(sign + above + exponent) / float(below) / scale
        for above in _plain_digits(top)
        for below in _plain_digits(bottom or "1")
        if float(below)
    ]


def _plain_digits(digits: str) -> list[str]:
    fitting = (each for each in RULES["notations"] if re.match(each["digits"], digits))
    return [_rewrite(digits, each["to_plain"]) for each in fitting]


def _tidy(typed: str) -> str:
    text = unicodedata.normalize("NFKC", _rewrite(typed, RULES["raw"]))
    return _rewrite(text.lower(), RULES["tidy"])


def _rewrite(text: str, steps: list[list[str]]) -> str:
    for pattern, replacement in steps:
        text = re.sub(pattern, replacement.replace("$", "\\"), text)
    return text


def _is_rounded(given: float, mistake: dict[str, Any]) -> bool:
    return any(_is_rounding(given, mistake["value"], digits) for digits in (2, 3))


def _is_near(given: float, mistake: dict[str, Any]) -> bool:
    # A small mistake borrows a large answer's tolerance, which may reach past zero.
    same_side = given * mistake["value"] > 0 or mistake["value"] == 0
    return same_side and agree(given, mistake["value"], mistake["within"])


def _is_rounding(given: float, value: float, digits: int) -> bool:
    if not value or given != float(f"{given:.{digits}g}"):
        return False
    last_place = 10.0 ** (math.floor(math.log10(abs(value))) - digits + 1)
    return agree(given, value, last_place / 2)


def _not_yet(entry: dict[str, Any]) -> str:
    return f"{SAYS['wrong']} {entry['hint']}"
