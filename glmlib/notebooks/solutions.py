"""Tell a notebook's solutions from the rest, by its headings alone, and move them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(.*)")
FENCE = re.compile(r" {0,3}(```|~~~)")
TASK = re.compile(r"(?:Exercise|Question) \d", re.IGNORECASE)
# Lenient, because a heading that went unrecognised would publish what follows it.
STAFF_ONLY = re.compile(
    r" {0,3}(?:#{1,6}[ \t]*|\*\*)[*_]*(?:worked |model )?(solution|rubric)s?\b",
    re.IGNORECASE,
)

FOLDED = {"jp-MarkdownHeadingCollapsed": True}
EXERCISE = re.compile(r"### Exercise (\d+\.\d+)")
POINTER = re.compile(r"\[Solution (\d+\.\d+)\]\(#\S+\)")
MOVED = re.compile(r"### Solution (\d+\.\d+)\s*(?:\[Back to the exercise\]\(#\S+\))?")
INTRODUCTION = (
    "## Solutions\n\nThe chapter ends here. Each solution below is folded until you "
    "click the button under its heading, or run on into it."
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


def solutions_last(cells: Iterable[NotebookNode]) -> list[NotebookNode]:
    """Move the exercises' solutions to the end, and leave a link to each.

    In JupyterLab, Shift+Enter steps into folded cells and unfolds them. So no solution
    can lie between one exercise and the next.
    """
    body: list[NotebookNode] = []
    solutions: list[NotebookNode] = []
    number, back, destination = None, "", body
    for cell in cells:
        if (heading(cell) or (7, ""))[0] <= 3:
            exercise = EXERCISE.match(cell.source)
            number, back, destination = exercise and exercise[1], cell.id, body
        if number and cell.source == "#### Solution":
            name = f"solution-{number.replace('.', '-')}"
            pointer = f"[Solution {number}](#cell-id={name})"
            title = f"### Solution {number}\n\n[Back to the exercise](#cell-id={back})"
            body.append(new_markdown_cell(pointer, id=cell.id))
            solutions.append(new_markdown_cell(title, id=name, metadata=FOLDED))
            destination = solutions
        else:
            destination.append(cell)
    if solutions:
        body.append(new_markdown_cell(INTRODUCTION, id="solutions"))
    return body + solutions


def solutions_in_place(cells: Iterable[NotebookNode]) -> list[NotebookNode]:
    """Undo `solutions_last`, or raise a ValueError if a solution has lost its link."""
    body: list[NotebookNode] = []
    solutions: dict[str, list[NotebookNode]] = {}
    destination = body
    for cell in cells:
        if cell.cell_type == "markdown" and (moved := MOVED.match(cell.source)):
            destination = solutions.setdefault(moved[1], [])
            if added := cell.source[moved.end() :].strip():
                destination.append(new_markdown_cell(added, id=cell.id))
        elif cell.source != INTRODUCTION:
            destination.append(cell)
    placed = []
    for cell in body:
        if (pointer := POINTER.fullmatch(cell.source)) and pointer[1] in solutions:
            title = new_markdown_cell("#### Solution", id=cell.id, metadata=FOLDED)
            placed += [title, *solutions.pop(pointer[1])]
        else:
            placed.append(cell)
    for number in solutions:
        raise ValueError(
            f"Exercise {number} must end with a cell that holds only the link "
            f"[Solution {number}](#solution)."
        )
    return placed
