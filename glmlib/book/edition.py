"""Pack the student's edition: the chapters without solutions, and glmlib."""

from collections.abc import Iterator
from importlib import resources
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from ..notebooks.fork import PACKAGE, SOURCES, fork_address
from .sources import student_edition

FOLDER = "glm-book"
INSTRUCTIONS = "chapters/appendices/install.md"
# What uv and conda install. A student needs neither the build's tools nor the tests'.
EVERY_EXTRA, STUDENTS_EXTRAS = b"[lab,course,book,dev]", b"[lab,exact]"


def write_edition(book: Path, out: Path) -> None:
    """Zip the book in the folder ``book`` as a project that pip or uv can install."""
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for name, content in _contents(book):
            archive.writestr(f"{FOLDER}/{name}", content)


def _contents(book: Path) -> Iterator[tuple[str, bytes]]:
    for name in ("pyproject.toml", "environment.yml"):
        yield name, (SOURCES / name).read_bytes().replace(EVERY_EXTRA, STUDENTS_EXTRAS)
    yield "README.md", (book / INSTRUCTIONS).read_bytes()
    yield "LICENSE", (SOURCES / "LICENSE").read_bytes()
    for name in ("_config.yml", "_toc.yml"):
        yield name, (book / name).read_bytes()
    address = fork_address(book)
    for name, content in _folder(book / "chapters"):
        if name.endswith(".ipynb"):
            content = student_edition(content, address)
        yield f"chapters/{name}", content
    for name, content in _folder(Path(str(resources.files("glmlib.data")))):
        yield f"data/{name}", content
    # An installed package holds the data, and the book with its solutions, inside it.
    for name, content in _folder(PACKAGE, without=("data", "sources")):
        yield f"glmlib/{name}", content


def _folder(root: Path, without: tuple[str, ...] = ()) -> Iterator[tuple[str, bytes]]:
    for path in sorted(root.rglob("*")):
        parts = path.relative_to(root).parts
        stray = any(
            x[0] == "." or x in ("__pycache__", "_build", "drafts") for x in parts
        )
        if path.is_file() and not stray and parts[0] not in without:
            yield "/".join(parts), path.read_bytes()
