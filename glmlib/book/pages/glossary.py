"""Read the glossary, and lead each entry back to the sections that explain it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from .labels import opening_markup
from .sections import Section, chapters_of, sections_of

PAGE = "chapters/appendices/glossary"
ENTRY = re.compile(
    r"^\*\*(?P<heading>.+?)\.\*\* (?P<definition>.+?) \((?P<chapters>[][\d, ]+)\)"
    r"(?: <!-- (?P<forms>.+) -->)?$",
    re.MULTILINE,
)


@dataclass(frozen=True)
class Entry:
    """A paragraph of the glossary."""

    heading: str
    definition: str
    chapters: tuple[int, ...]
    names: tuple[str, ...]  # its heading, and what its definition has in bold
    forms: tuple[str, ...]  # other words that a chapter puts in bold for it

    @property
    def anchor(self) -> str:
        return anchor_for(self.heading)


def anchor_for(heading: str) -> str:
    # Sphinx curls the apostrophes, and make_id drops only the curled ones.
    return "term-" + nodes.make_id(heading.replace("'", "’"))


@cache
def spelling(term: str) -> str:
    """Reduce a term to a form without capitals, hyphens or a plural."""
    words = re.findall(r"[^\W_]+", term.casefold())
    return re.sub(r"(?<!odd)s$", "", " ".join(words))


def read_glossary(text: str) -> list[Entry]:
    entries = []
    for match in ENTRY.finditer(text):
        heading, definition = match["heading"], match["definition"]
        names = heading.split(" (")[0], *re.findall(r"\*\*(.+?)\*\*", definition)
        chapters = tuple(map(int, re.findall(r"\d+", match["chapters"])))
        forms = tuple(match["forms"].split("; ")) if match["forms"] else ()
        entries.append(Entry(heading, definition, chapters, names, forms))
    return entries


def entries_of(app: Sphinx) -> list[Entry]:
    if PAGE not in app.env.found_docs:
        return []
    return read_glossary(Path(app.env.doc2path(PAGE)).read_text(encoding="utf-8"))


def entry_for(term: str, chapter: int, entries: Sequence[Entry]) -> Entry | None:
    """Find a bold term's entry. It must list the chapter, since senses differ."""
    wanted = spelling(term)
    for entry in entries:
        if chapter in entry.chapters and wanted in _spellings(entry):
            return entry
    return None


def explaining_section(entry: Entry, sections: Sequence[Section]) -> Section | None:
    """Give the first section with the term in bold, or else the one to use it most."""
    known = _spellings(entry)
    for section in sections:
        if known.intersection(map(spelling, section.terms)):
            return section

    def mentions(section: Section) -> int:
        text = spelling(" ".join([*section.trail[-1:] * 3, *section.paragraphs]))
        return sum(f" {text}".count(f" {name}") for name in known)

    body = [each for each in sections if not each.is_exercise]
    best = max(body, key=mentions, default=None)
    return best if best and mentions(best) else None


def link_back(app: Sphinx, doctree: nodes.document, docname: str) -> None:
    if docname != PAGE:
        return
    entries = {entry.anchor: entry for entry in entries_of(app)}
    chapters = chapters_of(app.env)
    for paragraph in doctree.findall(nodes.paragraph):
        heading = opening_markup(paragraph, nodes.strong)
        if not (heading and (entry := entries.get(anchor_for(heading.astext())))):
            continue
        paragraph["ids"].append(entry.anchor)
        for link in paragraph.findall(nodes.reference):
            number = link.astext()
            if number.isdigit() and (chapter := chapters.get(int(number))):
                section = explaining_section(entry, sections_of(app.env, chapter))
                if section:
                    link["refuri"] += f"#{section.anchor}"
                    link["reftitle"] = section.trail[-1]


def rewrite_with_chapters(app: Sphinx, env: BuildEnvironment) -> list[str]:
    return [PAGE] if PAGE in env.found_docs else []


def _spellings(entry: Entry) -> set[str]:
    return set(map(spelling, (*entry.names, *entry.forms)))


def register(app: Sphinx) -> None:
    app.connect("env-updated", rewrite_with_chapters)
    app.connect("doctree-resolved", link_back)
