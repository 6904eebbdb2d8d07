"""Give each exercise its tier badge, and fold its solution."""

import re

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util import logging
from sphinx.writers.html5 import HTML5Translator

from .labels import label_name, opening_label

logger = logging.getLogger(__name__)

TIERS = ("concept", "practice", "challenge")
EXERCISE_TITLE = re.compile(r"Exercise \d+\.\d+")


class solution(nodes.container):
    """A worked solution. Builders other than HTML treat it as a plain container."""


def visit_solution(writer: HTML5Translator, node: solution) -> None:
    writer.body.append(writer.starttag(node, "details", CLASS="solution"))
    writer.body.append("<summary>Solution</summary>\n")


def depart_solution(writer: HTML5Translator, node: solution) -> None:
    writer.body.append("</details>\n")


def add_badge(exercise: nodes.section) -> None:
    label = None
    if len(exercise) > 1:
        label = opening_label(exercise[1], nodes.emphasis, TIERS)
    if label is None:
        logger.warning(
            "%r must start with *Concept.*, *Practice.* or *Challenge.*",
            exercise[0].astext(),
            location=exercise,
        )
        return
    tier = label_name(label)
    label.replace_self(nodes.inline("", tier.title(), classes=["tier", f"tier-{tier}"]))


def fold_solution(exercise: nodes.section) -> None:
    """Fold everything from the "Solution" heading to the end of the exercise."""
    for index, child in enumerate(exercise.children):
        if isinstance(child, nodes.section) and child[0].astext() == "Solution":
            body = [*child.children[1:], *exercise.children[index + 1 :]]
            del exercise[index:]
            exercise += solution("", *body, ids=child["ids"])
            return


def style_exercises(app: Sphinx, doctree: nodes.document) -> None:
    for section in list(doctree.findall(nodes.section)):
        if EXERCISE_TITLE.match(section[0].astext()):
            section["classes"].append("exercise")
            add_badge(section)
            fold_solution(section)


def register(app: Sphinx) -> None:
    app.add_node(solution, html=(visit_solution, depart_solution))
    # Run before Sphinx lists the page's contents (at 500), to keep "Solution" out.
    app.connect("doctree-read", style_exercises, priority=400)
