"""Write the text of every section for static/search.js, in place of Sphinx's index."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from . import glossary
from .sections import Section, sections_of

TROUBLESHOOTING = "chapters/appendices/troubleshooting"
# These repeat a chapter's words, and seldom hold the explanation that a reader wants.
MINOR_HEADINGS = {"Exercises", "Further reading", "Summary"}
LISTINGS = {"data", "from_r", "glmlib", "references", "refresher"}
NAME_IN_CODE = re.compile(r"[A-Za-z_]\w{2,}")


def records(app: Sphinx) -> Iterator[dict[str, Any]]:
    for docname in sorted(app.env.found_docs):
        address = app.builder.get_target_uri(docname)
        if docname == glossary.PAGE:
            for entry in glossary.entries_of(app):
                yield {
                    "address": f"{address}#{entry.anchor}",
                    "kind": "listing",
                    "page": "Glossary",
                    "title": entry.heading,
                    "text": re.sub(r"[*$`{}\\]", "", entry.definition),
                }
            continue
        for section in sections_of(app.env, docname):
            if not (section.is_opening or section.paragraphs or section.code):
                continue
            yield {
                "address": address
                + ("" if section.is_opening else f"#{section.anchor}"),
                "kind": _kind(docname, section),
                "page": section.trail[0],
                "above": " ".join(section.trail[1:-1]),
                "title": section.trail[-1],
                "terms": ", ".join(section.terms),
                "text": " ".join(section.paragraphs),
                "code": " ".join(dict.fromkeys(NAME_IN_CODE.findall(section.code))),
                "messages": section.quoted if docname == TROUBLESHOOTING else [],
            }


def _kind(docname: str, section: Section) -> str:
    if MINOR_HEADINGS.intersection(section.trail) or "/instructors/" in docname:
        return "minor"
    if docname.rpartition("/")[2] in LISTINGS:
        return "listing"
    if section.is_opening:
        return "opening"
    optional = any(title.endswith("(optional)") for title in section.trail)
    return "optional" if optional else "section"


def write_records(app: Sphinx, exception: Exception | None) -> None:
    """Write them as a script, which a page opened from disk may load."""
    if exception is None and app.builder.format == "html":
        script = f"window.BOOK_SECTIONS = {json.dumps(list(records(app)))};\n"
        Path(app.outdir, "_static", "search-data.js").write_text(script, "utf-8")


def spare_sphinx_index(app: Sphinx, doctree: nodes.document) -> None:
    app.env.metadata[app.env.docname]["nosearch"] = True


def register(app: Sphinx) -> None:
    app.connect("doctree-read", spare_sphinx_index, priority=900)
    app.connect("build-finished", write_records)
    app.add_js_file("search-box.js", loading_method="defer")
