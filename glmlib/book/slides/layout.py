"""Share passages of Markdown out among slides, in the form that pandoc reads."""

import math
import re
from dataclasses import dataclass

from .sentences import length

# What a slide holds in the PowerPoint that pandoc makes. The HTML holds as much.
LINES, LINE_LENGTH = 10, 60
TALL_MATHS = re.compile(r"\\(d?frac|sum|int|prod|binom)")


@dataclass
class Passage:
    """Markdown that stays together on one slide, and the speaker's notes on it."""

    text: str
    notes: str = ""


def height(markdown: str) -> float:
    """Estimate the lines that some Markdown fills."""
    total = 0.0
    for index, part in enumerate(markdown.split("$$")):
        if index % 2:
            total += sum(2 if TALL_MATHS.search(x) else 1.2 for x in part.split(r"\\"))
        else:
            lines = filter(None, part.split("\n"))
            total += sum(math.ceil(length(line) / LINE_LENGTH) + 0.15 for line in lines)
    return total


def bullet(text: str) -> str:
    return f"- {' '.join(text.split())}"


def slide(title: str, body: str, notes: str = "") -> str:
    return f"## {title}\n\n{body}" + (f"\n\n::: notes\n{notes}\n:::" if notes else "")


def slides(title: str, passages: list[Passage], head: str = "") -> list[str]:
    """Fill as few slides as will do, evenly. ``head`` makes them a table's rows."""
    groups = _fill(passages, LINES)
    for lines in range(LINES - 1, 0, -1):
        if len(tighter := _fill(passages, lines)) == len(groups):
            groups = tighter
    return [
        slide(
            f"{title} ({number} of {len(groups)})" if len(groups) > 1 else title,
            head + ("\n" if head else "\n\n").join(each.text for each in group),
            "\n\n".join(dict.fromkeys(each.notes for each in group if each.notes)),
        )
        for number, group in enumerate(groups, 1)
    ]


def _fill(passages: list[Passage], lines: int) -> list[list[Passage]]:
    groups: list[list[Passage]] = []
    for passage in passages:
        if groups and sum(height(x.text) for x in [*groups[-1], passage]) <= lines:
            groups[-1].append(passage)
        else:
            groups.append([passage])
    return groups
