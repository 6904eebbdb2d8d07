"""Put an answer box where a notebook has a cell that calls ``glmlib.check``."""

import json
import re
from html import escape
from importlib.resources import files
from pathlib import Path

import nbformat
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from ...exercises.feedback import KEYS, answer_key
from .exercises import solution

logger = logging.getLogger(__name__)

CHECK = re.compile(r"""glmlib\.check\(\s*["']((\d+\.\d+)\w*)["'],\s*(\w+)""")
# Not a form, which would reload the page for a reader who has scripts turned off.
BOX = """\
<div class="answer-box pst-js-only" data-exercise="{key}" data-key="{entry}">
<label for="answer-{key}">Your answer for <code>{name}</code> ({note})</label>
<input id="answer-{key}" type="text" autocomplete="off" autocapitalize="off"
 maxlength="200" spellcheck="false" enterkeyhint="go">
<button type="button" aria-label="Check exercise {key}">Check</button>
<p role="status"></p>
</div>
"""


class answer_box(nodes.General, nodes.Element):
    """Holds its key in an attribute, so that search does not give the hints away."""


def visit_box(writer: HTML5Translator, node: answer_box) -> None:
    fields = {name: escape(node[name]) for name in ("key", "entry", "name", "note")}
    writer.body.append(BOX.format(**fields))
    raise nodes.SkipNode


def make_box(key: str, name: str, code: str, folder: Path) -> answer_box:
    """Name the quantity as the notebook does, with the comment beside its blank."""
    entry = answer_key(key, folder)
    comment = re.search(rf"^{name} = \.\.\. +# (.*)", code, re.MULTILINE)
    kind = "a number"
    if isinstance(entry["value"], str):
        kind = "a letter" if len(entry["value"]) == 1 else "a word"
    note = comment[1].removesuffix(", in quotes").replace('"', "") if comment else kind
    return answer_box(key=key, entry=json.dumps(entry), name=name, note=note)


def add_boxes(app: Sphinx, doctree: nodes.document) -> None:
    path = Path(app.env.doc2path(app.env.docname))
    exercises = {
        section[0].astext().split()[1].rstrip(":"): section
        for section in doctree.findall(nodes.section)
        if "exercise" in section["classes"]
    }
    if path.suffix != ".ipynb":
        return
    installed = (files("glmlib.exercises") / KEYS).iterdir()
    for keys in [*installed, *(path.parent / KEYS).glob("*.toml")]:
        app.env.note_dependency(str(keys))
    if not exercises:
        return
    # The answer cells are tagged remove-cell, so they never reach the doctree.
    for cell in nbformat.read(path, as_version=4).cells:
        if "remove-cell" not in cell.metadata.get("tags", []):
            continue
        for key, number, name in CHECK.findall(cell.source):
            try:
                exercise = exercises[number]
                box = make_box(key, name, cell.source, path.parent)
            except (KeyError, ValueError):
                logger.warning("%s needs an exercise and a key", key, location=doctree)
                continue
            folded = exercise.first_child_matching_class(solution)
            exercise.insert(folded or len(exercise), box)


def register(app: Sphinx) -> None:
    app.add_node(answer_box, html=(visit_box, None))
    app.connect("doctree-read", add_boxes, priority=450)  # after the solutions fold
