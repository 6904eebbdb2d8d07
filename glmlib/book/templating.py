"""The templates of the PDF and the slides, which may include the book's styles."""

from pathlib import Path

import vl_convert
from jinja2 import Environment, FileSystemLoader

HERE = Path(__file__).parent
BOOK_STATIC = HERE / "static"
TEMPLATES = Environment(
    loader=FileSystemLoader([HERE / "templates", BOOK_STATIC]), autoescape=True
)


def vega_script() -> str:
    """Give the library that draws the figures with sliders."""
    bundle = vl_convert.javascript_bundle()  # type: ignore[call-arg]
    # Unwrapped, its short global names would clash with those of other scripts.
    return f"(() => {{'use strict';\n{bundle}\n}})();"
