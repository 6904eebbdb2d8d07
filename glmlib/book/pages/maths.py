"""Render TeX as MathML while building, so that a page needs no script to show it."""

import re

from docutils import nodes
from math_core import LatexError
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from ...notebooks.markup import tex_source, tex_to_mathml

logger = logging.getLogger(__name__)

CLINGING_TEXT = re.compile(r"[^\s—–]{1,12}(?![^\s—–])")


def to_mathml(node: nodes.Element, *, display: bool) -> str:
    """Convert a maths node, or warn and fall back on its source."""
    tex = node.astext().strip()
    try:
        return tex_to_mathml(tex, display)
    except LatexError as error:
        logger.warning(
            "cannot render TeX (%s): %s", error, tex, location=node, type="maths"
        )
        return tex_source(tex)


def visit_inline(writer: HTML5Translator, node: nodes.math) -> None:
    writer.body.append(to_mathml(node, display=False))
    raise nodes.SkipNode


def visit_block(writer: HTML5Translator, node: nodes.math_block) -> None:
    # A span, since `$$` may stand inside a paragraph, which a div would close.
    writer.body.append(writer.starttag(node, "span", "", CLASS="equation"))
    writer.body.append(f"{to_mathml(node, display=True)}</span>\n")
    raise nodes.SkipNode


def bind_punctuation(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    """Stop a line from breaking between a formula and a bracket, comma or suffix."""
    for formula in list(doctree.findall(nodes.math)):
        parent = formula.parent
        index = parent.index(formula)
        before = parent[index - 1] if index else None
        after = parent[index + 1] if index + 1 < len(parent) else None
        bound: list[nodes.Node] = [formula]
        if isinstance(before, nodes.Text) and before.endswith("("):
            parent[index - 1] = nodes.Text(before[:-1])
            bound.insert(0, nodes.Text("("))
        if isinstance(after, nodes.Text) and (tail := CLINGING_TEXT.match(after)):
            parent[index + 1] = nodes.Text(after[tail.end() :])
            bound.append(nodes.Text(tail.group()))
        if len(bound) > 1:
            parent[index] = nodes.inline("", "", *bound, classes=["nobreak"])


def register(app: Sphinx) -> None:
    # Both visitors skip their node, so neither needs a function to depart from it.
    app.add_html_math_renderer("mathml", (visit_inline, None), (visit_block, None))
    app.connect("doctree-resolved", bind_punctuation)
