"""Make lecture slides from chapters, as Markdown to edit and HTML to show."""

from pathlib import Path

from ...notebooks.folder import OutputFolder
from .deck import render_deck
from .lecture import Lecture


def write_slides(notebooks: list[Path], out: Path) -> None:
    """Write ``NAME.md``, its pictures and ``NAME.html`` for each notebook.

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
    lectures = {path: Lecture(path) for path in notebooks if path.suffix == ".ipynb"}
    with OutputFolder(out) as folder:
        for path in notebooks:
            deck = path
            if lecture := lectures.get(path):
                for name, picture in lecture.pictures.items():
                    folder.write(name, picture)
                folder.write(f"{path.stem}.md", lecture.markdown)
                deck = out / f"{path.stem}.md"  # with the lecturer's edits, if any
            folder.write(f"{path.stem}.html", render_deck(deck))
