"""Refuse a master whose handout would hold something that looks like a solution.

Only ``assign`` asks, so that a master which is already handed out stays gradable.
"""

import re
from collections.abc import Iterator

from ...notebooks.solutions import STAFF_ONLY, Piece, heading
from ..master import Master

_WORDS = (
    r"(?:(?:worked|model|sample|suggested|correct|official|instructor'?s?'?) )?"
    r"(?:solutions?|answers?(?: key)?|key|rubrics?|mark(?:ing)? (?:scheme|guide))"
    r"(?: (?:to|for) (?:questions?|part|the|all|q?\d)\b[^\n:*]{0,60}| q?\d\w{0,3})?"
)
# A heading, a bold label, a fold, or a label with something after it.
LABEL = re.compile(
    rf"^[ >]{{0,5}}(?:#{{1,6}}[ \t]*[*_]{{0,3}}{_WORDS}[*_ ]*(?:[:.(]|$)"
    rf"|[*_]{{1,3}}{_WORDS}[:.]?[*_]|{_WORDS}:[ \t]*[^\s._])"
    rf"|<summary>(?:<\w+>)?{_WORDS}",
    re.IGNORECASE | re.MULTILINE,
)
COMMENT = re.compile(
    rf"#+ *{_WORDS} *(?::[ \t]*[^\s._]|$)", re.IGNORECASE | re.MULTILINE
)
# What nbgrader and Otter hide.
DELIMITER = re.compile(r"BEGIN[ _](?:SOLUTION|HIDDEN TESTS|MARK SCHEME)", re.IGNORECASE)


def refuse_leaks(master: Master) -> None:
    """Raise a ValueError that quotes the first sign of a solution in the handout."""
    for sign in _signs(master.pieces):
        raise ValueError(
            f"{master.path} has {sign!r}, which looks like a solution that students "
            "would see. Put each solution within its question, under '#### Solution'. "
            "If students are meant to see it, word it otherwise, as in 'Your answer'."
        )


def _signs(parts: list[Piece]) -> Iterator[str]:
    question_level = 0
    for part in parts:
        source, (level, title) = part.cell.source, heading(part.cell) or (7, "")
        if title == part.task:
            question_level = level
        # Solutions gathered at the end are hidden only until their first subheading.
        marker = part.cell.cell_type == "markdown" and STAFF_ONLY.match(source)
        if marker and (not part.hidden or level < question_level):
            yield source.splitlines()[0]
        if part.hidden or part.cell.cell_type == "raw":
            continue
        labelled = LABEL if part.cell.cell_type == "markdown" else COMMENT
        if found := DELIMITER.search(source) or labelled.search(source):
            yield source.splitlines()[source.count("\n", 0, found.start())].strip()
        tags = part.cell.metadata.get("tags", [])
        yield from (f"the tag {tag}" for tag in tags if "solution" in tag.lower())
