"""Let a link name a heading as JupyterLab does, with its capitals and punctuation."""

import re
from urllib.parse import unquote

from myst_parser.mdit_to_docutils.base import default_slugify
from sphinx.application import Sphinx

FRAGMENT = re.compile(r"(\]\((?:[\w./-]+\.(?:md|ipynb))?#)((?:[^()\s]|\([^()\s]*\))+)")


def use_slugs(app: Sphinx, docname: str, source: list[str]) -> None:
    source[0] = FRAGMENT.sub(
        lambda link: link[1] + default_slugify(unquote(link[2])), source[0]
    )


def register(app: Sphinx) -> None:
    app.connect("source-read", use_slugs)
