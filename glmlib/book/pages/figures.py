"""Load figures lazily, each in a space of its own size so that the page never jumps."""

from pathlib import Path
from urllib.parse import quote

from docutils import nodes
from PIL import Image
from sphinx.application import Sphinx
from sphinx.writers.html5 import HTML5Translator


def visit_image(writer: HTML5Translator, node: nodes.image) -> None:
    builder, source = writer.builder, node["uri"]
    stated = str(node.get("width", "0")).removesuffix("px")
    if not (source in builder.images and source.endswith(".png") and stated.isdigit()):
        HTML5Translator.visit_image(writer, node)
        return
    with Image.open(Path(builder.srcdir, source)) as picture:
        width = int(stated) or picture.width
        height = round(width * picture.height / picture.width)
    # Sphinx would give the size as a style, which reserves no space when it is scaled.
    tag = writer.emptytag(
        node,
        "img",
        src=f"{builder.imgpath}/{quote(builder.images[source])}",
        alt=node.get("alt", ""),
        width=width,
        height=height,
        loading="lazy",
    )
    writer.body.append(tag)
    raise nodes.SkipNode


def register(app: Sphinx) -> None:
    visitors = visit_image, HTML5Translator.depart_image
    app.add_node(nodes.image, override=True, html=visitors)
