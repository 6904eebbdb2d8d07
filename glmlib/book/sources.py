"""Lay out the book's sources in a folder: ``glmlib copy``."""

from collections.abc import Iterator
from importlib import resources
from pathlib import Path

import nbformat

from ..exercises.feedback import KEYS
from ..notebooks.folder import OutputFolder
from ..notebooks.fork import PACKAGE, SOURCES, add_install_cell, fork_address
from ..notebooks.lab import as_written, for_jupyterlab
from ..notebooks.solutions import pieces


def copy_book(out: Path, without_solutions: bool = False) -> None:
    """Write the book to ``out``, keeping any file there that has been changed."""
    files = dict(_files(for_staff=not without_solutions))
    address = fork_address(SOURCES)
    with OutputFolder(out, beside=False) as folder:
        for name, path in files.items():
            content = path.read_bytes()
            if without_solutions and name.endswith(".ipynb"):
                content = student_edition(content, address)
            folder.write(name, content)
    print(f"Copied {len(files) - len(folder.kept)} files to {out}.")


def student_edition(content: bytes, address: str) -> bytes:
    """Remove a notebook's solutions and outputs, and let it install from a fork."""
    notebook = as_written(nbformat.reads(content.decode(), as_version=4))
    notebook.cells = [each.cell for each in pieces(notebook.cells) if not each.hidden]
    notebook.metadata.pop("glmlib", None)  # lists numbers that solutions quote
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    add_install_cell(notebook, address)
    return f"{nbformat.writes(for_jupyterlab(notebook))}\n".encode()


def _files(for_staff: bool) -> Iterator[tuple[str, Path]]:
    for name in ("_config.yml", "_toc.yml", "LICENSE"):
        yield name, SOURCES / name
    # The site offers these for download.
    for path in Path(str(resources.files("glmlib.data"))).glob("*.csv*"):
        yield f"data/{path.name}", path
    if for_staff:  # a notebook looks beside itself for keys, so these can be edited
        for path in (PACKAGE / "exercises" / KEYS).glob("*.toml"):
            yield f"chapters/{KEYS}/{path.name}", path
    for folder in (
        ["chapters", "assignments", "lectures"] if for_staff else ["chapters"]
    ):
        for path in sorted((SOURCES / folder).rglob("*")):
            parts = path.relative_to(SOURCES).parts
            if path.is_file() and not any(part[0] in "._" for part in parts):
                yield "/".join(parts), path
