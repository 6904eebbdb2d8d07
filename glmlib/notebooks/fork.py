"""A fork's address, and the cell by which its notebooks install glmlib from there."""

import re
from pathlib import Path

import yaml
from nbformat import NotebookNode, v4

PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries the book inside the package, and a checkout has it alongside.
SOURCES = PACKAGE / "sources" if (PACKAGE / "sources").is_dir() else PACKAGE.parent
BRANCH = "students"  # holds the student's edition, so no solution and no master
INSTALL = """\
# This installs the book's libraries if they are missing, as they are on Colab.
from importlib.util import find_spec

if find_spec("glmlib") is None:
    %pip install --quiet "glmlib{extra} @ git+{address}@{branch}"\
"""


def fork_address(book: Path) -> str:
    """Give ``repository_url`` from a book's settings, or else the installed book's."""
    path = book / "_config.yml"
    if not path.is_file():
        return "" if book == SOURCES else fork_address(SOURCES)
    try:
        settings = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as fault:
        raise ValueError(f"{path} is not valid YAML: {fault}") from None
    for key in ("sphinx", "config", "html_theme_options", "repository_url"):
        settings = settings.get(key) if isinstance(settings, dict) else None
    address = str(settings or "").strip().rstrip("/").removesuffix(".git")
    # It goes into a command that students run, so it may hold no password or quote.
    if address and not re.fullmatch(r"https?://[\w.~:/-]+", address):
        raise ValueError(
            f"repository_url in {path} must be a plain web address, which starts with "
            "https:// and has no user name or password."
        )
    return address


def add_install_cell(notebook: NotebookNode, address: str) -> None:
    """Put the cell before the first code, if there is both an address and code."""
    kinds = [cell.cell_type for cell in notebook.cells]
    present = any(cell.source.startswith(INSTALL[:50]) for cell in notebook.cells)
    if address and "code" in kinds and not present:
        later = any("glmlib.require(" in cell.source for cell in notebook.cells)
        extra = "[later]" if later else ""
        source = INSTALL.format(extra=extra, address=address, branch=BRANCH)
        notebook.cells.insert(
            kinds.index("code"), v4.new_code_cell(source, id="install")
        )
