"""Mark the block quotes that open with ``**Pitfall.**`` and the like as boxes."""

from docutils import nodes
from sphinx.application import Sphinx

from .labels import label_name, opening_label

KINDS = ("pitfall", "note", "report")


def box_callouts(app: Sphinx, doctree: nodes.document) -> None:
    for quote in list(doctree.findall(nodes.block_quote)):
        if not quote.children:
            continue
        label = opening_label(quote[0], nodes.strong, KINDS)
        if label is not None:
            label["classes"].append("callout-label")
            classes = ["callout", f"callout-{label_name(label)}"]
            quote.replace_self(nodes.compound("", *quote.children, classes=classes))


def register(app: Sphinx) -> None:
    app.connect("doctree-read", box_callouts)
