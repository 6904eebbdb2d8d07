"""Read a notebook that anybody may have written, as data."""

from typing import IO

import nbformat
from nbformat import NotebookNode

LARGEST_NOTEBOOK = 25_000_000  # bytes; one with thirty figures takes about 3 MB


def read_limited(file: IO[bytes]) -> bytes:
    """Give a file's bytes, or raise a ValueError if no notebook may be so large."""
    content = file.read(LARGEST_NOTEBOOK + 1)
    if len(content) > LARGEST_NOTEBOOK:
        raise ValueError(f"It is over the limit of {LARGEST_NOTEBOOK // 10**6} MB.")
    return content


def read_notebook(file: IO[bytes]) -> NotebookNode:
    """Parse a notebook, or raise a ValueError that says why not."""
    content = read_limited(file)
    if not content.strip():
        raise ValueError("The file is empty.")
    try:
        # Not nbformat.reads, whose validation is slow and would only log its findings.
        notebook = nbformat.convert(nbformat.reader.reads(content), 4)
        for cell in notebook.cells:
            if not isinstance(cell.cell_type + cell.source + printed(cell), str):
                raise TypeError
    except Exception:  # damaged JSON can fail in any number of ways
        raise ValueError("The file is damaged, or is not a notebook.") from None
    return notebook


def printed(cell: NotebookNode) -> str:
    """Give what a cell printed."""
    outputs = cell.get("outputs", [])
    return "".join(each.text for each in outputs if each.get("name") == "stdout")
