"""Gather the chapters' further reading into one list of references."""

import json
import re
import unicodedata
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx

from .generated import fill_marker

PAGE = "chapters/appendices/references"
READING = re.compile(r"^## Further reading\n(.*?)(?=^## |\Z)", re.MULTILINE | re.DOTALL)
# An entry is a citation, which ends in a link or a bracketed year, and then a comment.
CITATION = re.compile(r"^- (\[.*?\]\(.*?\)|.*?\([^()]*\d{4}[^()]*\)|.*)", re.MULTILINE)
TITLE = re.compile(r'"(.+?)"|\*(.+?)\*')


def citations(path: Path) -> Iterator[str]:
    cells = json.loads(path.read_bytes())["cells"]  # nbformat's checks are slow
    prose = "\n".join(
        "".join(x["source"]) for x in cells if x["cell_type"] == "markdown"
    )
    for section in READING.findall(prose):
        yield from CITATION.findall(section)


def sort_key(citation: str) -> bytes:
    unaccented = unicodedata.normalize("NFKD", citation).encode("ascii", "ignore")
    return unaccented.lower().lstrip(b"[*")


def anchor_for(citation: str) -> str:
    """Two chapters may abbreviate the authors differently, but not the title."""
    title = TITLE.search(citation)
    words = re.findall(r"[a-z0-9]+", (title[0] if title else citation).casefold())
    return "-".join(["work", *words])


def works(chapters: Path) -> dict[str, tuple[str, list[Path]]]:
    """Give each work's citation and the chapters that recommend it, by its anchor."""
    found: dict[str, tuple[str, list[Path]]] = {}
    for path in sorted(chapters.glob("[0-9]*.ipynb")):
        for citation in citations(path):
            found.setdefault(anchor_for(citation), (citation, []))[1].append(path)
    return found


def bibliography(chapters: Path) -> str:
    lines = []
    for work, paths in sorted(works(chapters).values(), key=lambda x: sort_key(x[0])):
        links = (
            f"[Chapter {int(path.name[:2])}](../{path.name}#Further-reading)"
            for path in paths
        )
        lines.append(f"- {work}. {', '.join(links)}.")
    return "\n".join(lines)


def cited_in(doctree: nodes.document) -> Iterator[tuple[nodes.Element, str, str]]:
    """Give each bullet of a chapter's further reading, its authors and its anchor."""
    for section in doctree.findall(nodes.section):
        if section[0].astext() == "Further reading":
            for item in section.findall(nodes.list_item):
                citation = _as_typed(item)
                if title := TITLE.search(citation):
                    authors = item.astext()[: title.start()].rstrip(", ")
                    yield item, authors, anchor_for(citation)


def add_anchors(app: Sphinx, doctree: nodes.document) -> None:
    if app.env.docname == PAGE:
        for item in doctree.findall(nodes.list_item):
            item["ids"].append(anchor_for(_as_typed(item)))


def _as_typed(item: nodes.Element) -> str:
    """Put back the marks around a title, which Sphinx has curled or made italic."""
    return "".join(
        f"*{part.astext()}*" if isinstance(part, nodes.emphasis) else part.astext()
        for part in item[0].children
    ).translate(str.maketrans("“”", '""'))


def register(app: Sphinx) -> None:
    fill_marker(app, "references", partial(bibliography, Path(app.srcdir, "chapters")))
    app.connect("doctree-read", add_anchors)
