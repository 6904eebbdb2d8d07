"""Make lecture slides from chapters, as Markdown to edit and HTML to show."""

from pathlib import Path

from ...notebooks.folder import OutputFolder
from .deck import render_deck
from .lecture import TAKE, deck_files


def write_slides(notebooks: list[Path], out: Path) -> None:
    """Write ``NAME.md``, its pictures and ``NAME.html`` for each lecture of a notebook.

    Give a deck's ``.md`` in place of a notebook to render it again after editing it.
    An edited file is never overwritten: the new version goes beside it.
    """
    if not notebooks:
        raise ValueError("Name at least one notebook.")
    for path in notebooks:
        if path.suffix not in (".ipynb", ".md") or not path.is_file():
            raise ValueError(f"{path} is not a notebook (.ipynb) or a deck (.md).")
        if any(other.stem == path.stem and other != path for other in notebooks):
            raise ValueError(f"Two of the files would both make {path.stem}.html.")
    decks = [path for path in notebooks if path.suffix == ".md"]
    for deck in decks:
        if TAKE.search(deck.read_text(encoding="utf-8", errors="replace")):
            raise ValueError(
                f"{deck} takes pieces from a notebook, in lines that begin with @. "
                "Keep it in the book's lectures folder, and name the notebook instead."
            )
    files: dict[str, bytes] = {}
    for path in notebooks:
        if path.suffix == ".ipynb":
            files |= deck_files(path)
    with OutputFolder(out) as folder:
        for name, content in files.items():
            folder.write(name, content)
            if name.endswith(".md"):
                decks.append(out / name)  # with the lecturer's edits, if any
        for deck in decks:
            folder.write(f"{deck.stem}.html", render_deck(deck))
