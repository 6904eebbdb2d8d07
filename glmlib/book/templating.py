"""The templates of the PDF and the slides, which may include the book's styles."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

HERE = Path(__file__).parent
BOOK_STATIC = HERE / "static"
TEMPLATES = Environment(
    loader=FileSystemLoader([HERE / "templates", BOOK_STATIC]), autoescape=True
)
