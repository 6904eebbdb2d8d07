"""Make a notebook's decks: its written lectures, or else an outline."""

import re
from collections.abc import Iterator
from pathlib import Path

import yaml

from ...notebooks.first_reading import LAST_SECTIONS
from .deck import PARSER
from .material import Material, fenced, printed

TAKE = re.compile(r"^@(code|output|figure|question) +(.+?) *$", re.MULTILINE)


def written_lectures(notebook: Path) -> list[Path]:
    """Find ``NAME.md``, ``NAME_2.md`` and so on, in the book's ``lectures`` folder."""
    folder = notebook.resolve().parent.parent / "lectures"
    name = re.compile(rf"{re.escape(notebook.stem)}(_\d)?")
    return sorted(path for path in folder.glob("*.md") if name.fullmatch(path.stem))


def deck_files(notebook: Path) -> dict[str, bytes]:
    """Give a notebook's decks, as pandoc's Markdown, and the files that they show."""
    material = Material(notebook)
    decks = {path.name: _fill(path, material) for path in written_lectures(notebook)}
    decks = decks or {f"{notebook.stem}.md": _outline(notebook, material)}
    return material.files | {name: text.encode() for name, text in decks.items()}


def _fill(lecture: Path, material: Material) -> str:
    """Replace each line such as ``@figure LABEL`` by that piece of the notebook."""

    def take(line: re.Match[str]) -> str:
        try:
            return getattr(material, line[1])(*line[2].split(" | "))
        except (ValueError, TypeError) as error:
            raise ValueError(f"In {lecture}, {line[0]!r} fails: {error}.") from None

    return TAKE.sub(take, lecture.read_text(encoding="utf-8-sig"))


def _outline(notebook: Path, material: Material) -> str:
    """Give a slide for each heading, figure and table, up to the closing sections."""
    parts = _parts(material)
    kind, title = next(parts, ("", ""))
    if kind != "h1":
        raise ValueError(f"{notebook} must begin with a title, as in '# Title'.")
    # Without a hard space, pandoc would read "6. Poisson regression" as a list.
    header = {"title": title.replace(". ", ".\xa0", 1), "lang": "en-GB"}
    slides = [f"---\n{yaml.safe_dump(header, allow_unicode=True, sort_keys=False)}---"]
    for kind, text in parts:
        if kind == "h2" and text in LAST_SECTIONS:
            break
        if kind == "shown":
            slides.append(f"## {title}\n\n{text}")
        else:
            slides.append(f"# {text}")
            title = text
    return "\n\n".join(slides) + "\n"


def _parts(material: Material) -> Iterator[tuple[str, str]]:
    for cell in material.notebook.cells:
        if "remove-cell" in cell.metadata.get("tags", []):
            continue
        if cell.cell_type == "code":
            yield from (("shown", image) for image in material.pictures(cell))
            pages = (x.get("data", {}).get("text/html", "") for x in cell.outputs)
            if any("<table" in page for page in pages):
                yield "shown", fenced(printed(cell), "output")
        elif cell.cell_type == "markdown":
            lines = cell.source.split("\n")
            for token in PARSER.parse(cell.source):
                if token.map and token.type in ("heading_open", "table_open"):
                    text = "\n".join(lines[slice(*token.map)]).strip().lstrip("# ")
                    yield "shown" if token.tag == "table" else token.tag, text
