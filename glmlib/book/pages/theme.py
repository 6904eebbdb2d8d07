"""Lay the book's style sheet, fonts and templates over sphinx-book-theme."""

import re
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config

BOOK = Path(__file__).parents[1]
# Five megabytes of the themes' files that no page loads.
UNUSED = ("scripts/*.map", "styles/*.map", "vendor/**/*.ttf", "locales/**/*.?o")
# Names, operators and punctuation stay in ink, so that colour picks out keywords,
# strings and numbers. Their tags would be half of a chapter's elements.
PLAIN_TOKEN = re.compile(r'<span class="(?:n|nn|o|p|w)">([^<]*)</span>')
# This would hide "Show the code" from screen readers and from voice control.
VAGUE_LABEL = ' aria-label="Toggle hidden content"'


def add_paths(app: Sphinx, config: Config) -> None:
    config.html_static_path = [*config.html_static_path, str(BOOK / "static")]
    config.templates_path = [str(BOOK / "templates/theme"), *config.templates_path]


def trim_page(
    app: Sphinx,
    name: str,
    template: str,
    context: dict[str, Any],
    doctree: nodes.document | None,
) -> None:
    if "body" in context:
        body = PLAIN_TOKEN.sub(r"\1", context["body"])
        context["body"] = body.replace(VAGUE_LABEL, "")


def remove_unused(app: Sphinx, exception: Exception | None) -> None:
    for pattern in UNUSED:
        for path in Path(app.outdir, "_static").glob(pattern):
            path.unlink()


def register(app: Sphinx) -> None:
    app.connect("config-inited", add_paths)
    app.connect("html-page-context", trim_page)
    app.connect("build-finished", remove_unused)
    app.add_css_file("fonts/fonts.css")
    app.add_css_file("maths.css", priority=900)
    app.add_css_file("book.css", priority=900)
    app.add_js_file("book.js")
