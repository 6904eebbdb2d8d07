"""Give Sphinx each notebook as it was written, and not as JupyterLab needs it."""

from pathlib import Path

import nbformat
from sphinx.application import Sphinx
from sphinx.util import logging

from ...notebooks.lab import as_written
from .questions import add_forms

logger = logging.getLogger(__name__)


def prepare(app: Sphinx, docname: str, source: list[str]) -> None:
    if (path := Path(app.env.doc2path(docname))).suffix != ".ipynb":
        return
    try:
        notebook = as_written(nbformat.reads(source[0], as_version=4))
        add_forms(notebook, path.parent)
    except ValueError as problem:
        logger.warning("%s", problem, location=docname)
    else:
        source[0] = nbformat.writes(notebook)


def register(app: Sphinx) -> None:
    app.connect("source-read", prepare, priority=400)
