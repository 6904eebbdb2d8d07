"""Tell a notebook's solutions from the rest, by its headings alone."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nbformat import NotebookNode

HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
FENCE = re.compile(r" {0,3}(```|~~~)")
TASK = re.compile(r"(?:Exercise|Question) \d", re.IGNORECASE)
# Lenient, because a heading that went unrecognised would publish what follows it.
STAFF_ONLY = re.compile(
    r" {0,3}(?:#{1,6}[ \t]*|\*\*)[*_]*(?:worked |model )?(solution|rubric)s?\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Piece:
    """A cell, or the part of a Markdown cell from one heading to the next."""

    cell: NotebookNode
    task: str | None  # the heading of the exercise or question that it belongs to
    hidden: str | None  # "solution" or "rubric", where students may not see it


def heading(cell: NotebookNode) -> tuple[int, str] | None:
    """Give the level and text of the heading that opens a cell, if one does."""
    match = HEADING.match(cell.source) if cell.cell_type == "markdown" else None
    return (len(match[1]), match[2].strip()) if match else None


def split_at_headings(cells: Iterable[NotebookNode]) -> Iterator[NotebookNode]:
    """Cut the Markdown cells so that every heading opens one."""
    for cell in cells:
        if cell.cell_type != "markdown":
            yield cell
            continue
        parts: list[list[str]] = [[]]
        fenced = False
        for line in cell.source.splitlines():
            fenced ^= bool(FENCE.match(line))
            if not fenced and (HEADING.match(line) or STAFF_ONLY.match(line)):
                parts.append([])
            parts[-1].append(line)
        for text in filter(None, ("\n".join(part).strip() for part in parts)):
            yield NotebookNode({**cell, "source": text})


def pieces(cells: Iterable[NotebookNode]) -> Iterator[Piece]:
    """Label the cells. A task lasts until the next heading of its level or above."""
    task, hidden, task_level = None, None, 0
    for cell in split_at_headings(cells):
        level, title = heading(cell) or (7, "")
        marker = cell.cell_type == "markdown" and STAFF_ONLY.match(cell.source)
        if TASK.match(title):
            task, hidden, task_level = title, None, level
        elif task and marker:
            hidden = marker[1].lower()
        elif level <= task_level:
            task, hidden = None, None
        yield Piece(cell, task, hidden)
