"""Find the label that opens a block, such as ``**Pitfall.**`` or ``*Concept.*``."""

from collections.abc import Collection

from docutils import nodes


def opening_markup(
    block: nodes.Node, markup: type[nodes.TextElement]
) -> nodes.TextElement | None:
    """Return the node that opens a paragraph, if it is of the kind ``markup``."""
    if not isinstance(block, nodes.paragraph):
        return None
    # MyST puts an empty text node before inline markup.
    first = next((child for child in block.children if child.astext()), None)
    return first if isinstance(first, markup) else None


def opening_label(
    block: nodes.Node, markup: type[nodes.TextElement], labels: Collection[str]
) -> nodes.TextElement | None:
    """Return the node that opens a paragraph, if it is one of ``labels``."""
    first = opening_markup(block, markup)
    return first if first and label_name(first) in labels else None


def label_name(label: nodes.Node) -> str:
    """Reduce a label such as "Pitfall." to "pitfall"."""
    return label.astext().rstrip(".").lower()
