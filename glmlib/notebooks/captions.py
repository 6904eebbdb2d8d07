"""Figures' captions, which open with ``**Figure 4.2.**``, and references to them."""

import re
from collections.abc import Iterator

# A writer may put a word after the point, for `renumber_figures` to replace.
NUMBER = r"\d+\.\w+"
CAPTION = re.compile(rf"^\*\*Figure ({NUMBER})\.\*\*", re.MULTILINE)
MENTION = re.compile(
    rf"\bFigure\s+{NUMBER}|\bFigures\s+{NUMBER}(?:(?:,|,?\s+and|\s+to)\s+{NUMBER})*"
)


def mentions(text: str, chapter: str) -> Iterator[re.Match[str]]:
    """Find the numbers of a chapter's own figures, in captions and references."""
    for mention in MENTION.finditer(text):
        for number in re.compile(NUMBER).finditer(text, *mention.span()):
            if number[0].startswith(f"{chapter}."):
                yield number


def renumber_figures(text: str, chapter: str) -> str:
    """Number the captions in order, and have each reference follow its figure."""
    old = CAPTION.findall(text)
    new = {number: f"{chapter}.{count}" for count, number in enumerate(old, start=1)}
    for number in old:
        if old.count(number) > 1 or not number.startswith(f"{chapter}."):
            raise ValueError(
                f"Give the caption of Figure {number} a name of its own, such as "
                f"Figure {chapter}.new, and use that name in the references to it."
            )
    if old == list(new.values()):
        return text
    for match in reversed(list(mentions(text, chapter))):
        if match[0] not in new:  # its number may be about to pass to another figure
            raise ValueError(f"The text refers to Figure {match[0]}, with no caption.")
        text = text[: match.start()] + new[match[0]] + text[match.end() :]
    return text
