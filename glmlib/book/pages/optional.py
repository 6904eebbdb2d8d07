"""Mark the sections whose headings end in "(optional)"."""

from docutils import nodes
from sphinx.application import Sphinx

from ...notebooks.first_reading import OPTIONAL


def mark_sections(app: Sphinx, doctree: nodes.document) -> None:
    for section in doctree.findall(nodes.section):
        title = section.next_node(nodes.title)
        if (
            title
            and isinstance(end := title[-1], nodes.Text)
            and end.endswith(OPTIONAL)
        ):
            section["classes"].append("optional-section")
            title[-1] = nodes.Text(end.removesuffix(OPTIONAL))
            title += nodes.inline("", OPTIONAL, classes=["optional-mark"])


def register(app: Sphinx) -> None:
    # Run before Sphinx copies the headings into the page's contents (at 500).
    app.connect("doctree-read", mark_sections, priority=400)
