"""Rewrite the generated parts of the data page, the references and glmlib's page.

    python tools/appendices.py

The site generates them afresh. The stored copies are what JupyterLab opens.
"""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from glmlib.book.pages.bibliography import bibliography
from glmlib.book.pages.codebooks import data_appendix
from glmlib.book.pages.generated import with_generated
from glmlib.book.pages.reference import plain_entry, reference_appendix

CHAPTERS = Path(__file__).resolve().parent.parent / "chapters"
PARTS = {
    # JupyterLab, started in chapters/, cannot reach the data files.
    "data.md": ("data sets", partial(data_appendix, downloads=False)),
    "glmlib.md": ("reference", partial(reference_appendix, plain_entry)),
    "references.md": ("references", partial(bibliography, CHAPTERS)),
}


def current_pages() -> Iterator[tuple[Path, str]]:
    """Give each page, and the text that it should have."""
    for page, (name, generate) in PARTS.items():
        path = CHAPTERS / "appendices" / page
        yield path, with_generated(path.read_text(encoding="utf-8"), name, generate)


if __name__ == "__main__":
    for path, text in current_pages():
        path.write_text(text, encoding="utf-8", newline="\n")
