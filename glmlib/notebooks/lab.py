"""Lay a notebook out for JupyterLab, and give it back as its writer wrote it.

A chapter is stored in the first form. The site, the slides and the text twin are made
from the second. Neither step touches an output.
"""

import copy
import re
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ..datasets import DOLLAR
from .solutions import solutions_in_place, solutions_last

# What is already spelt, code and maths are matched only so that they are passed over.
DOLLAR_CONTEXT = re.compile(
    rf"{re.escape(DOLLAR)}|\\\$|```.*?```|`[^`]*`|\$\$.*?\$\$|\$(?:\\.|[^$\\])+\$",
    re.DOTALL,
)
# JupyterLab shows the first line of a folded cell.
SCAFFOLDING_LABEL = "# A check on the book's own numbers, which you can skip.\n"


def for_jupyterlab(written: NotebookNode) -> NotebookNode:
    """Spell the dollars, fold what the site hides, and put the solutions last."""
    notebook = copy.deepcopy(written)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = spell_dollars(cell.source)
        elif is_folded(cell):
            cell.metadata.jupyter = {"source_hidden": True}
            if is_scaffolding(cell):
                cell.source = SCAFFOLDING_LABEL + cell.source
    notebook.cells = solutions_last(notebook.cells)
    return notebook


def as_written(stored: NotebookNode) -> NotebookNode:
    """Undo `for_jupyterlab`. A notebook that is not laid out so comes back the same."""
    notebook = copy.deepcopy(stored)
    notebook.cells = solutions_in_place(notebook.cells)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = plain_dollars(cell.source)
        else:
            cell.source = cell.source.removeprefix(SCAFFOLDING_LABEL)
            cell.metadata.pop("jupyter", None)
    return notebook


def read_as_written(path: Path) -> NotebookNode:
    """Read a stored notebook, with each solution after its exercise."""
    return as_written(nbformat.read(path, as_version=4))


def spell_dollars(markdown: str) -> str:
    """Keep JupyterLab from taking an escaped dollar sign for the start of maths."""
    return DOLLAR_CONTEXT.sub(
        lambda match: DOLLAR if match[0] == r"\$" else match[0], markdown
    )


def plain_dollars(markdown: str) -> str:
    """Undo `spell_dollars`."""
    return markdown.replace(DOLLAR, r"\$")


def is_scaffolding(cell: NotebookNode) -> bool:
    """Say whether a cell is there for the tests, and not for a student's answer."""
    removed = "remove-cell" in cell.metadata.get("tags", [])
    return removed and "glmlib.check(" not in cell.source


def is_folded(cell: NotebookNode) -> bool:
    """Say whether a student need not see a cell's code."""
    tags = cell.metadata.get("tags", [])
    return "hide-input" in tags or "remove-input" in tags or is_scaffolding(cell)
