"""Bring the figures of ``glmlib.interact`` to life, on the pages that have them."""

import json
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx

from ...sliders.vega import MIME_TYPE
from ..templating import vega_script

OPENING_TAG = '<script type="application/json" class="interactive-spec">'


def embed_specifications(app: Sphinx, docname: str, source: list[str]) -> None:
    """Leave each still as an ordinary figure, followed by its specification."""
    if MIME_TYPE not in source[0] or Path(app.env.doc2path(docname)).suffix != ".ipynb":
        return
    notebook = json.loads(source[0])
    for cell in notebook["cells"]:
        outputs = []
        for output in cell.get("outputs", []):
            outputs.append(output)
            if spec := output.get("data", {}).pop(MIME_TYPE, None):
                text = json.dumps(spec, separators=(",", ":")).replace("<", r"\u003c")
                data = {"text/html": f"{OPENING_TAG}{text}</script>"}
                outputs.append(
                    {"output_type": "display_data", "data": data, "metadata": {}}
                )
        if outputs:
            cell["outputs"] = outputs
    source[0] = json.dumps(notebook)


def add_assets(
    app: Sphinx, pagename: str, template: str, context: dict[str, Any], doctree: Any
) -> None:
    if OPENING_TAG in context.get("body", ""):
        app.add_css_file("interactive.css", priority=910)
        app.add_js_file("interactive.js", loading_method="defer")


def write_vega(app: Sphinx, exception: Exception | None) -> None:
    if exception is None and app.builder.format == "html":
        Path(app.outdir, "_static", "vega.js").write_text(vega_script(), "utf-8")


def register(app: Sphinx) -> None:
    app.connect("source-read", embed_specifications)
    app.connect("html-page-context", add_assets)
    app.connect("build-finished", write_vega)
