"""Set the figures' captions as captions, and link the references to them."""

from docutils import nodes
from sphinx.application import Sphinx

from ...notebooks.captions import CAPTION, mentions
from .labels import opening_markup

NOT_PROSE = (nodes.literal, nodes.math, nodes.math_block, nodes.raw, nodes.reference)


def set_captions(app: Sphinx, doctree: nodes.document) -> None:
    anchors, image = {}, None
    for node in list(doctree.findall(nodes.Element)):
        if isinstance(node, nodes.image):
            image = node
        label = opening_markup(node, nodes.strong)
        if label and image and (caption := CAPTION.match(f"**{label.astext()}**")):
            node["classes"].append("numbered-caption")
            label["classes"].append("caption-label")
            anchors[caption[1]] = f"figure-{caption[1].replace('.', '-')}"
            image["ids"].append(anchors[caption[1]])
    if anchors:
        for paragraph in doctree.findall(nodes.paragraph):
            for text in list(paragraph.findall(nodes.Text)):
                _link(text, anchors)


def _link(text: nodes.Text, anchors: dict[str, str]) -> None:
    parent = text.parent
    if isinstance(parent, NOT_PROSE) or "caption-label" in parent["classes"]:
        return
    parts: list[nodes.Node] = []
    chapter, done = next(iter(anchors)).partition(".")[0], 0
    for number in mentions(text, chapter):
        if anchor := anchors.get(number[0]):
            start = len(text[: number.start()].removesuffix("Figure "))
            words = text[start : number.end()]
            link = nodes.reference("", words, refid=anchor, internal=True)
            parts += [nodes.Text(text[done:start]), link]
            done = number.end()
    if parts:
        # By identity, since another text node may have the same words.
        index = next(i for i, child in enumerate(parent.children) if child is text)
        parent[index : index + 1] = [*parts, nodes.Text(text[done:])]


def register(app: Sphinx) -> None:
    app.connect("doctree-read", set_captions)
