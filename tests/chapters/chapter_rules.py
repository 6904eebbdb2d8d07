"""The rules for the book's notebooks beyond those that they share with the masters."""

import re
import tomllib
from itertools import pairwise

from glmlib.exercises import feedback
from glmlib.exercises.choices import is_quick_question
from glmlib.notebooks.captions import CAPTION, mentions
from glmlib.notebooks.first_reading import OPTIONAL, has_optional_sections
from glmlib.notebooks.lab import (
    DOLLAR_CONTEXT,
    as_written,
    for_jupyterlab,
    spell_dollars,
)
from glmlib.notebooks.questions import QUOTATION, answer_code, questions
from glmlib.notebooks.solutions import heading, pieces
from tests.chapters.notebook_rules import RULES, small_enough, tags

FEWEST_QUESTIONS = 8


def prose(notebook):
    return [cell.source for cell in notebook.cells if cell.cell_type == "markdown"]


def chapter_number(notebook):
    title = re.match(r"# (\d+)\. ", notebook.cells[0].source)
    return title[1] if title else ""


def chapter_keys(chapter):
    """Give a chapter's keys: those of its exercises, and those of its questions."""
    path = feedback.files("glmlib.exercises") / "answers" / f"{int(chapter):02}.toml"
    keys = tomllib.loads(path.read_text(encoding="utf-8"))
    quick = {label: keys.pop(label) for label in list(keys) if is_quick_question(label)}
    return keys, quick


def dollars_render(stored):
    for text in prose(stored):
        if spell_dollars(text) != text:
            yield rf"JupyterLab would read \$ as maths, so sync: {text[:60]}"
        if "$" in DOLLAR_CONTEXT.sub("", text):
            yield rf"a lone dollar sign must be typed as \$: {text[:60]}"


def laid_out_for_jupyterlab(stored):
    if for_jupyterlab(as_written(stored)) != stored:
        yield "the folds or solutions are not as tools/chapter.py leaves them, so sync"


def optional_headings_are_exact(notebook):
    for piece in pieces(notebook.cells):
        _, title = heading(piece.cell) or (0, "")
        if "optional" in title.lower() and not title.endswith(f" {OPTIONAL}"):
            yield f'the heading "{title}" must end in "{OPTIONAL}"'


def figures_are_numbered(notebook):
    text, chapter = "\n\n".join(prose(notebook)), chapter_number(notebook)
    captions = CAPTION.findall(text)
    if captions != [f"{chapter}.{n + 1}" for n in range(len(captions))]:
        yield f"the captions are out of order: {', '.join(captions)}"
    cited = {match[0] for match in mentions(CAPTION.sub("", text), chapter)}
    for number in sorted(set(captions) - cited):
        yield f"the text never refers to Figure {number}"
    for number in sorted(cited - set(captions)):
        yield f"the text refers to Figure {number}, which has no caption"


def figures_have_captions(notebook):
    required = chapter_number(notebook) and has_optional_sections(notebook)
    shown = [x for x in pieces(notebook.cells) if "remove-cell" not in tags(x.cell)]
    for piece, following in pairwise([*shown, None]):
        outputs = piece.cell.get("outputs", [])
        is_figure = any("image/png" in each.get("data", {}) for each in outputs)
        after = following.cell.source if following else ""
        if required and is_figure and not piece.task and not CAPTION.match(after):
            yield f"the figure of cell {piece.cell.execution_count} needs a caption"
        for caption in CAPTION.finditer(after):
            if caption.start() or not is_figure:
                yield f"the caption of Figure {caption[1]} must come straight after it"


def questions_match_their_keys(notebook):
    if not (chapter := chapter_number(notebook)):
        return
    asked, (_, keys) = list(questions(notebook.cells)), chapter_keys(chapter)
    labels = [question.label for question in asked]
    if sorted(labels) != sorted(keys):
        yield f"the questions are {sorted(labels)}, but the keys are {sorted(keys)}"
    for question in (each for each in asked if each.label in keys):
        entry = keys[question.label]
        reasons = entry.get("why", {})
        if set(entry) != {"right", "why"} or entry["right"] not in question.choices:
            yield f"the key of {question.label} must hold a right letter, and why"
        if list(reasons) != list(question.choices) or not all(reasons.values()):
            yield f"the key of {question.label} must explain each choice, in order"


def questions_can_be_answered(notebook):
    following = [cell.source for cell in notebook.cells[1:]]
    for cell, after in zip(notebook.cells, [*following, ""], strict=True):
        for question in questions([cell]):
            if after != answer_code(question):
                yield f"{question.label} needs a blank answer cell, so sync"
    for text in prose(notebook):
        if re.search(r"(?i)\*\*quick question\.", QUOTATION.sub("", text)):
            yield f'a question must open with "> **Quick question.**": {text[:60]}'


def enough_questions(notebook):
    count = len(list(questions(notebook.cells)))
    required = chapter_number(notebook) and has_optional_sections(notebook)
    if required and count < FEWEST_QUESTIONS:
        yield f"there are {count} quick questions, and not {FEWEST_QUESTIONS} or more"


STORED_RULES = [dollars_render, laid_out_for_jupyterlab, small_enough]
WRITTEN_RULES = [
    optional_headings_are_exact,
    figures_are_numbered,
    figures_have_captions,
    questions_match_their_keys,
    questions_can_be_answered,
    enough_questions,
]


def breaches(stored):
    written = as_written(stored)
    found = [message for rule in STORED_RULES for message in rule(stored)]
    return found + [said for rule in RULES + WRITTEN_RULES for said in rule(written)]
