"""A chapter's first reading: what is left without optional sections and solutions."""

import copy
import re

from nbformat import NotebookNode

from .solutions import heading, pieces

OPTIONAL = "(optional)"
LAST_SECTIONS = ("Further reading", "Exercises")
NOT_WORDS = re.compile(r"```.*?```|\$\$.*?\$\$|<!--.*?-->|(?<=\])\(\S*\)", re.DOTALL)
# Code is matched only so that a power in it is passed over.
BOLD = re.compile(r"`[^`]*`|\*\*([^*]+)\*\*")


def has_optional_sections(written: NotebookNode) -> bool:
    """Say whether any heading ends in "(optional)"."""
    headings = filter(None, (heading(each.cell) for each in pieces(written.cells)))
    return any(title.endswith(OPTIONAL) for _, title in headings)


def first_reading(written: NotebookNode) -> NotebookNode:
    """Leave out the solutions, and each optional section with its subsections."""
    notebook = copy.deepcopy(written)
    cells, optional_level = [], None
    for piece in pieces(notebook.cells):
        level, title = heading(piece.cell) or (7, "")
        if optional_level is None or level <= optional_level:
            optional_level = level if title.endswith(OPTIONAL) else None
        if optional_level is None and not piece.hidden:
            cells.append(piece.cell)
    for number, cell in enumerate(cells):
        cell.id = f"cell-{number}"
    notebook.cells = cells
    return notebook


def words_and_terms(reading: NotebookNode) -> tuple[int, list[str]]:
    """Count the words before the further reading, and list the terms in bold."""
    passages = []
    for cell in reading.cells:
        if heading(cell) in [(2, title) for title in LAST_SECTIONS]:
            break
        if cell.cell_type == "markdown":
            passages.append(NOT_WORDS.sub("", cell.source))
    prose = "\n".join(passages)
    words = sum(any(map(str.isalnum, word)) for word in prose.split())
    terms = [term for term in BOLD.findall(prose) if term and term[-1] not in ".?:"]
    return words, list(dict.fromkeys(terms))
