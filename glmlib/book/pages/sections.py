"""Note what each section of a page says, for the search and for links back to it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import takewhile
from pathlib import PurePosixPath

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment

from .exercises import solution

TEX_COMMAND = re.compile(r"\\(?:operatorname|text|mathrm|left|right|[,;!])|[{}]")


@dataclass(frozen=True)
class Section:
    """A section without its subsections, its outputs or a solution."""

    anchor: str
    trail: tuple[str, ...]  # the headings from the page's title down to its own
    quoted: tuple[str, ...]  # the code in its heading
    paragraphs: tuple[str, ...]
    terms: tuple[str, ...]
    code: str

    @property
    def is_opening(self) -> bool:
        return len(self.trail) == 1

    @property
    def is_exercise(self) -> bool:
        return "Exercises" in self.trail


def sections_of(env: BuildEnvironment, docname: str) -> list[Section]:
    return list(env.metadata[docname].get("sections", []))


def chapters_of(env: BuildEnvironment) -> dict[int, str]:
    """Give the name of each chapter's page, by its number."""
    names = {name: PurePosixPath(name).name[:2] for name in sorted(env.found_docs)}
    return {int(start): name for name, start in names.items() if start.isdigit()}


def is_term(node: nodes.Node) -> bool:
    """Tell a term in bold from a label such as "Pitfall."."""
    return isinstance(node, nodes.strong) and node.astext()[-1:] not in ".?:"


def mark_questions(doctree: nodes.document) -> None:
    """Flag the blocks of each quick question, which lie between two pieces of HTML."""
    for opening in doctree.findall(nodes.raw):
        if opening.astext().startswith('<fieldset class="quick-question"'):
            after = opening.findall(nodes.Element, descend=False, siblings=True)
            for block in takewhile(lambda x: "</fieldset>" not in x.astext(), after):
                block["in_question"] = True


def note_sections(app: Sphinx, doctree: nodes.document) -> None:
    mark_questions(doctree)
    found = [
        each
        for top in doctree.children
        if isinstance(top, nodes.section)
        for each in _read(top, ())
    ]
    # Sphinx keeps a page's metadata between builds, and drops it when the page changes.
    app.env.metadata[app.env.docname]["sections"] = found


def _read(section: nodes.section, above: tuple[str, ...]) -> Iterator[Section]:
    title, *body = section.children
    trail = (*above, _plain(title))
    own = list(_own_nodes(body))
    solutions = [x for x in body if isinstance(x, solution)]
    own_with_solution = [*own, *(x for each in solutions for x in each.findall())]
    yield Section(
        anchor=section["ids"][0],
        trail=trail,
        quoted=tuple(code.astext() for code in title.findall(nodes.literal)),
        paragraphs=tuple(_plain(x) for x in own if isinstance(x, nodes.paragraph)),
        terms=tuple(_plain(x) for x in own_with_solution if is_term(x)),
        code="\n".join(x.astext() for x in own if isinstance(x, nodes.literal_block)),
    )
    for child in body:
        if isinstance(child, nodes.section):
            yield from _read(child, trail)


def _own_nodes(children: list[nodes.Node]) -> Iterator[nodes.Element]:
    for child in children:
        if (
            isinstance(child, nodes.Element)
            and not isinstance(child, (nodes.section, solution))
            and not child.get("in_question")
            and not {"cell_output", "guide"} & set(child["classes"])
        ):
            yield child
            yield from _own_nodes(child.children)


def _plain(node: nodes.Node) -> str:
    parts = []
    for text in node.findall(nodes.Text):
        if isinstance(text.parent, nodes.math):
            parts.append(TEX_COMMAND.sub("", text.astext()).replace("\\", " "))
        elif not isinstance(text.parent, (nodes.raw, nodes.math_block)):
            parts.append(text.astext())
    return " ".join("".join(parts).split())


def register(app: Sphinx) -> None:
    app.connect("doctree-read", note_sections, priority=900)
