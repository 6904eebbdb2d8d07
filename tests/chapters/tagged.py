"""The code that a chapter invites its reader to copy."""

from pathlib import Path

import nbformat

CHAPTERS = Path(__file__).parents[2] / "chapters"


def tagged_code(chapter, tag):
    cells = nbformat.read(CHAPTERS / f"{chapter}.ipynb", as_version=4).cells
    return [cell.source for cell in cells if tag in cell.metadata.get("tags", [])]
