"""Take whole sentences from a paragraph of Markdown."""

import re
from itertools import accumulate

# A full stop inside maths, code, bold type or brackets ends nothing.
ENCLOSED = r"(?<!\\)\$[^$]+\$|`[^`]+`|\*\*.+?\*\*|\([^()]*\)"
PIECE = re.compile(rf"{ENCLOSED}|\b(?:e\.g|i\.e|et al|vs|St|Dr)\.|\S", re.DOTALL)
ENDING = re.compile(r"""[.?!]["*)]*\Z""")
RUNS_ON = re.compile(r'("|(?<=\.)\.) [a-z]')  # after a quotation or an ellipsis
LABEL = re.compile(r"\s*\*\*[^*]+\.\*\*")  # a bold heading for the next sentence
POINTS_BACK = re.compile(
    r"(This|That|These|Those|Such|It|Its|They|Their|Both|Each|Then|So|But|And|Hence)\b"
)


def sentences(paragraph: str) -> list[str]:
    """Split a paragraph, leaving its maths and emphasis whole."""
    found, start = [], 0
    for piece in PIECE.finditer(paragraph):
        end = piece.end()
        abbreviation = len(piece[0]) > 1 and piece[0][0].isalpha()
        runs_on = RUNS_ON.match(paragraph, end - 1)
        label = LABEL.fullmatch(paragraph, start, end)
        goes_on = (
            abbreviation or runs_on or label or not paragraph[end : end + 1].isspace()
        )
        if not goes_on and ENDING.search(paragraph, start, end):
            found.append(paragraph[start:end].strip())
            start = end
    return [*found, last] if (last := paragraph[start:].strip()) else found


def length(text: str) -> int:
    """Estimate the characters that some Markdown takes up once it is rendered."""
    return len(
        re.sub(r"\\[A-Za-z]+", "x", text).translate(str.maketrans("", "", "$*`{}^_"))
    )


def opening(parts: list[str], limit: int) -> list[str]:
    """Give the first sentence, and as many more as fit in ``limit`` characters."""
    totals = accumulate(length(part) + 1 for part in parts)
    return parts[: max(1, sum(total <= limit for total in totals))]


def ending(parts: list[str], limit: int) -> list[str]:
    """Give the last sentence, and as many before it as fit and stand on their own."""
    kept = opening(parts[::-1], limit)
    while len(kept) > 1 and POINTS_BACK.match(kept[-1]) and "$" not in kept[-1]:
        kept.pop()
    return kept[::-1]


def definitions(parts: list[str], limit: int) -> list[str]:
    """Give the sentences with a term in bold, and those before them that fit."""
    wanted = {index for index, part in enumerate(parts) if "**" in part}
    for index in range(max(wanted, default=-1), -1, -1):
        if sum(length(parts[each]) for each in wanted | {index}) > limit:
            break
        wanted.add(index)
    return [parts[index] for index in sorted(wanted)]
