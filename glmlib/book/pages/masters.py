"""List the homework masters in the instructor's guide, from the masters themselves."""

import re

from sphinx.application import Sphinx

from ...course.master import read_master
from ..sources import SOURCES
from .generated import fill_marker


def masters_table() -> str:
    rows = ["| Master | Asks | Marked points | Written points |", "|---|---|--:|--:|"]
    paths = (SOURCES / "assignments").glob("*.ipynb")
    for path in sorted(paths, key=lambda path: (path.stem[:2] != "hw", path.stem)):
        master = read_master(path, "guide")
        bold = re.search(r"\*\*(.+?)\*\*", master.pieces[0].cell.source, re.DOTALL)
        asks = " ".join(bold[1].split()) if bold else master.assignment.title
        marked = master.assignment.marked_points
        written = master.assignment.points - marked
        rows.append(f"| `{path.stem}` | {asks} | {marked:g} | {written:g} |")
    return "\n".join(rows)


def register(app: Sphinx) -> None:
    fill_marker(app, "masters", masters_table)
