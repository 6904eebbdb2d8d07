"""Sort a submission's cells by question."""

from collections import defaultdict

from nbformat import NotebookNode

from ...notebooks.solutions import heading, split_at_headings
from ..assignment import POINTS, QUESTION, Assignment

Sections = dict[str, list[NotebookNode]]  # by label, and "" before the first question
LONGEST_HEADING = 300  # characters


def sections(notebook: NotebookNode, assignment: Assignment) -> Sections:
    """Cut at the questions' headings. No heading of a student's own ends an answer."""
    cells = list(split_at_headings(notebook.cells))
    titles = {question.label: question.title for question in assignment.questions}
    claims = [_claim(cell, titles) for cell in cells]
    best: dict[str, int] = defaultdict(int)
    for label, strength in claims:
        best[label] = max(best[label], strength)
    written = {question.label for question in assignment.written}
    found: Sections = defaultdict(list)
    current = ""
    for cell, (label, strength) in zip(cells, claims, strict=True):
        # A repeated heading may resume a written answer, but never hides one.
        if (
            label
            and strength == best[label]
            and (label in written or label not in found)
        ):
            current = label
        found[current].append(cell)
    return dict(found)


def _claim(cell: NotebookNode, titles: dict[str, str]) -> tuple[str, int]:
    """Say which question a cell's heading may open, and how surely."""
    match = QUESTION.match((heading(cell) or (0, ""))[1][:LONGEST_HEADING])
    if not match or (label := match[1].lower()) not in titles:
        return "", 0
    titled = bool(titles[label]) and match[2].startswith(titles[label])
    return label, titled + 2 * bool(POINTS.fullmatch(match[2]))
