"""Offer the student's edition, and let a page opened from disk save its notebook."""

import json
from pathlib import Path
from typing import Any

import nbformat
from docutils import nodes
from sphinx.application import Sphinx

from ...notebooks.fork import add_install_cell, fork_address
from ..edition import FOLDER, INSTRUCTIONS, write_edition

PAGE = INSTRUCTIONS.removesuffix(".md")
ARCHIVE = f"{FOLDER}.zip"
MARKER = "<!-- the site offers the download here -->"


def offer_edition(app: Sphinx, docname: str, source: list[str]) -> None:
    address = "../" * docname.count("/") + ARCHIVE
    link = f'<a class="edition" href="{address}" download>Download {ARCHIVE}</a>'
    source[0] = source[0].replace(MARKER, f"<p>{link}</p>")


def add_to_menu(
    app: Sphinx,
    name: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    for menu in context.get("header_buttons", []):
        if menu.get("label") == "download-buttons" and PAGE in app.env.found_docs:
            item = {
                "type": "link",
                "url": context["pathto"](PAGE),
                "text": "Whole book",
                "icon": "fas fa-book",
                "label": "download-book-button",
            }
            menu["buttons"].append(item)


def write_downloads(app: Sphinx, exception: Exception | None) -> None:
    if exception or app.builder.format != "html":
        return
    if PAGE in app.env.found_docs:
        write_edition(Path(app.srcdir), Path(app.outdir, ARCHIVE))
    address = fork_address(Path(app.srcdir))
    for path in list(Path(app.outdir, "_sources").rglob("*")):
        if path.suffix == ".ipynb" and address:
            # From the source, as a second build would otherwise add a second cell.
            source = app.srcdir / path.relative_to(app.outdir / "_sources")
            if source.is_file():
                notebook = nbformat.read(source, as_version=4)
                add_install_cell(notebook, address)
                nbformat.write(notebook, path)
        if path.suffix in (".ipynb", ".md"):  # for static/downloads.js
            script = f"saveSource({json.dumps(path.read_bytes().decode())});\n"
            Path(f"{path}.js").write_text(script, encoding="utf-8")


def register(app: Sphinx) -> None:
    app.connect("source-read", offer_edition)
    app.connect("html-page-context", add_to_menu, priority=600)  # after the theme's
    app.connect("build-finished", write_downloads)
    app.add_js_file("downloads.js", loading_method="defer")
