"""Gather the chapters' further reading into one list of references."""

import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import nbformat
from sphinx.application import Sphinx

from .generated import fill_marker

READING = re.compile(r"^## Further reading\n(.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL)
# An entry is a citation, which ends in a link or a bracketed year, and then a comment.
CITATION = re.compile(r"^- (\[.*?\]\(.*?\)|.*?\([^()]*\d{4}[^()]*\)|.*)", re.MULTILINE)
TITLE = re.compile(r'"(.+?)"|\*(.+?)\*')


def citations(path: Path) -> Iterator[str]:
    cells = nbformat.read(path, as_version=4).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    for section in READING.findall(prose):
        yield from CITATION.findall(section)


def sort_key(citation: str) -> bytes:
    unaccented = unicodedata.normalize("NFKD", citation).encode("ascii", "ignore")
    return unaccented.lower().lstrip(b"[*")


def bibliography(chapters: Path) -> str:
    works: dict[str, tuple[str, list[str]]] = {}
    for path in sorted(chapters.glob("[0-9]*.ipynb")):
        for citation in citations(path):
            # Two chapters may abbreviate the authors differently, but not the title.
            title = TITLE.search(citation)
            key = (title[0] if title else citation).casefold()
            _, links = works.setdefault(key, (citation, []))
            links.append(f"[Chapter {int(path.name[:2])}](../{path.name})")
    in_order = sorted(works.values(), key=lambda work: sort_key(work[0]))
    return "\n".join(f"- {work}. {', '.join(links)}." for work, links in in_order)


def register(app: Sphinx) -> None:
    fill_marker(app, "references", partial(bibliography, Path(app.srcdir, "chapters")))
