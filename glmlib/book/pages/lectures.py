"""Publish the written lectures with the site, and link the instructors' pages there."""

import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from sphinx.application import Sphinx

from ...notebooks.folder import write_whole
from ..slides.deck import REVEAL, render_deck
from ..slides.lecture import deck_files, written_lectures


def lectured_chapters(app: Sphinx) -> list[Path]:
    notebooks = sorted(Path(app.srcdir, "chapters").glob("*.ipynb"))
    return [path for path in notebooks if written_lectures(path)]


def link_to_decks(app: Sphinx, docname: str, source: list[str]) -> None:
    """Make each deck's name, written as code, a link to its slides."""
    if docname.startswith("chapters/instructors/"):
        chapters = lectured_chapters(app)
        for lecture in (each for path in chapters for each in written_lectures(path)):
            name = lecture.stem
            link = f'<a class="deck" href="../../lectures/{name}.html">`{name}`</a>'
            source[0] = re.sub(f"`{re.escape(name)}`", link, source[0])
        app.env.note_reread()  # a lecture may have been added


def write_decks(app: Sphinx, exception: Exception | None) -> None:
    if exception or app.builder.format != "html":
        return
    with TemporaryDirectory() as folder:
        for notebook in lectured_chapters(app):
            for name, content in deck_files(notebook).items():
                write_whole(Path(folder, name), content)
        for deck in Path(folder).glob("*.md"):
            page = render_deck(deck, static="../_static")
            write_whole(Path(app.outdir, "lectures", f"{deck.stem}.html"), page)
    shutil.copytree(REVEAL, Path(app.outdir, "_static", "reveal"), dirs_exist_ok=True)


def register(app: Sphinx) -> None:
    app.connect("source-read", link_to_decks)
    app.connect("build-finished", write_decks)
