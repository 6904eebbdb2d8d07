"""List the homework masters in the instructor's guide, from the masters themselves."""

import re
from pathlib import Path

from sphinx.application import Sphinx
from sphinx.util import logging

from ...course.master import read_master
from .generated import fill_marker


def masters_table(book: Path) -> str:
    rows = ["| Master | Asks | Marked points | Written points |", "|---|---|--:|--:|"]
    if not (paths := list((book / "assignments").glob("*.ipynb"))):
        return "This copy of the book has no homework masters."
    for path in sorted(paths, key=lambda path: (path.stem[:2] != "hw", path.stem)):
        try:
            master = read_master(path, "guide")
        except ValueError as fault:  # a draft should not stop the build
            logging.getLogger(__name__).warning("%s", fault)
            continue
        bold = re.search(r"\*\*(.+?)\*\*", master.pieces[0].cell.source, re.DOTALL)
        asks = " ".join(bold[1].split()) if bold else master.assignment.title
        marked = master.assignment.marked_points
        written = master.assignment.points - marked
        rows.append(f"| `{path.stem}` | {asks} | {marked:g} | {written:g} |")
    return "\n".join(rows)


def register(app: Sphinx) -> None:
    fill_marker(app, "masters", lambda: masters_table(Path(app.srcdir)))
