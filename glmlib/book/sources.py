"""Lay out the book's sources in a folder: ``glmlib copy``."""

from collections.abc import Iterator
from importlib import resources
from pathlib import Path

import nbformat

from ..notebooks.folder import OutputFolder
from ..notebooks.lab import as_written, for_jupyterlab
from ..notebooks.solutions import pieces

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the book inside the package, and a checkout has it alongside.
SOURCES = PACKAGE / "sources" if (PACKAGE / "sources").is_dir() else PACKAGE.parent


def copy_book(out: Path, without_solutions: bool = False) -> None:
    """Write the book to ``out``, keeping any file there that has been changed."""
    files = dict(_files(with_masters=not without_solutions))
    with OutputFolder(out, beside=False) as folder:
        for name, path in files.items():
            content = path.read_bytes()
            if without_solutions and name.endswith(".ipynb"):
                content = student_edition(content)
            folder.write(name, content)
    print(f"Copied {len(files) - len(folder.kept)} files to {out}.")


def student_edition(content: bytes) -> bytes:
    """Remove a notebook's solutions and outputs."""
    notebook = as_written(nbformat.reads(content.decode(), as_version=4))
    notebook.cells = [each.cell for each in pieces(notebook.cells) if not each.hidden]
    notebook.metadata.pop("glmlib", None)  # lists numbers that solutions quote
    for number, cell in enumerate(notebook.cells):
        cell.id = f"cell-{number}"
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return f"{nbformat.writes(for_jupyterlab(notebook))}\n".encode()


def _files(with_masters: bool) -> Iterator[tuple[str, Path]]:
    for name in ("_config.yml", "_toc.yml", "LICENSE"):
        yield name, SOURCES / name
    # The site offers these for download.
    for path in Path(str(resources.files("glmlib.data"))).glob("*.csv*"):
        yield f"data/{path.name}", path
    for_staff = ["assignments", "lectures"] if with_masters else []
    for folder in ["chapters", *for_staff]:
        for path in sorted((SOURCES / folder).rglob("*")):
            parts = path.relative_to(SOURCES).parts
            if path.is_file() and not any(part[0] in "._" for part in parts):
                yield "/".join(parts), path
