"""Put generated Markdown after a page's ``<!-- generated: name -->`` comment."""

import re
from collections.abc import Callable

from sphinx.application import Sphinx

END = "<!-- end of the generated part, which tools/appendices.py rewrites -->"


def with_generated(page: str, name: str, generate: Callable[[], str]) -> str:
    """Fill the part called ``name``, if the page has it, in place of what it held."""
    marker = f"<!-- generated: {name} -->"
    part = re.compile(rf"{marker}(?:.*?{re.escape(END)})?", re.DOTALL)
    return part.sub(lambda _: f"{marker}\n\n{generate()}\n\n{END}", page)


def fill_marker(app: Sphinx, name: str, generate: Callable[[], str]) -> None:
    """Have the part called ``name`` generated afresh in every build."""

    def fill(app: Sphinx, docname: str, source: list[str]) -> None:
        if f"<!-- generated: {name} -->" in source[0]:
            source[0] = with_generated(source[0], name, generate)
            # A list of dependencies would miss a new data set or function.
            app.env.note_reread()

    app.connect("source-read", fill)
