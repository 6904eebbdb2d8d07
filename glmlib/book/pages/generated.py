"""Fill a ``<!-- generated: name -->`` comment in a page with generated Markdown."""

from collections.abc import Callable

from sphinx.application import Sphinx


def fill_marker(app: Sphinx, name: str, generate: Callable[[], str]) -> None:
    """Have the marker called ``name`` replaced by ``generate()`` in every build."""
    marker = f"<!-- generated: {name} -->"

    def fill(app: Sphinx, docname: str, source: list[str]) -> None:
        if marker in source[0]:
            source[0] = source[0].replace(marker, generate())
            # A list of dependencies would miss a new data set or function.
            app.env.note_reread()

    app.connect("source-read", fill)
