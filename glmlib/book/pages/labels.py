"""Find the label that opens a block, such as ``**Pitfall.**`` or ``*Concept.*``."""

from collections.abc import Collection

from docutils import nodes


def opening_label(
    block: nodes.Node, markup: type[nodes.TextElement], labels: Collection[str]
) -> nodes.TextElement | None:
    """Return the node that opens a paragraph, if it is one of ``labels``."""
    if not isinstance(block, nodes.paragraph):
        return None
    # MyST puts an empty text node before inline markup.
    first = next((child for child in block.children if child.astext()), None)
    if isinstance(first, markup) and label_name(first) in labels:
        return first
    return None


def label_name(label: nodes.Node) -> str:
    """Reduce a label such as "Pitfall." to "pitfall"."""
    return label.astext().rstrip(".").lower()
