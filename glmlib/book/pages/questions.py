"""Turn each quick question into choices that mark themselves, and list the answers."""

import re
from html import escape
from itertools import count
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from ...exercises.choices import choice_verdict, reason
from ...exercises.feedback import answer_key
from ...notebooks.questions import QUOTATION, Question, questions, read_question

# Blank lines let MyST read the Markdown between the tags. Python writes each verdict,
# so the page cannot mark differently from the notebook.
FORM = """\
<fieldset class="quick-question" id="question-{anchor}" data-label="{label}">
<legend class="callout-label">Quick question {number}</legend>

{asks}

{choices}

<div class="marking pst-js-only">
<button type="button" aria-label="Check quick question {number}">Check</button>
<p role="status" data-unanswered="{unanswered}"></p>
</div>
</fieldset>

"""
CHOICE = (
    '<label><input type="radio" name="{label}" value="{letter}" '
    'data-verdict="{verdict}"><span>({letter})</span> <span>{text}</span></label>'
)
ANSWERS = """\
## Answers to the quick questions

<details class="quick-answers">
<summary>Each choice explained</summary>
{answers}
</details>"""


def add_forms(notebook: NotebookNode, folder: Path) -> None:
    """Replace the questions' Markdown, or raise a ValueError for one that is faulty."""
    asked, numbers = list(questions(notebook.cells)), count(1)
    keys = {question.label: _key(question, folder) for question in asked}

    def form(match: re.Match[str]) -> str:
        question = read_question(match[0])
        return _form(question, keys[question.label], next(numbers))

    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = QUOTATION.sub(form, cell.source)
    if asked:
        answers = "\n".join(
            _answer(q, keys[q.label], n) for n, q in enumerate(asked, 1)
        )
        notebook.cells.append(new_markdown_cell(ANSWERS.format(answers=answers)))


def _key(question: Question, folder: Path) -> dict[str, Any]:
    entry = answer_key(question.label, folder)
    if list(entry["why"]) != list(question.choices):
        raise ValueError(f"The key of {question.label} must explain each choice.")
    return entry


def _anchor(question: Question) -> str:
    return question.label.replace(".", "-")


def _form(question: Question, entry: dict[str, Any], number: int) -> str:
    def verdict(letter: str) -> str:
        said = choice_verdict(entry, letter)
        return escape(said[0].upper() + said[1:])

    label = question.label
    choices = (
        CHOICE.format(label=label, letter=letter, verdict=verdict(letter), text=text)
        for letter, text in question.choices.items()
    )
    return FORM.format(
        anchor=_anchor(question),
        label=label,
        number=number,
        asks=question.asks,
        choices="\n\n".join(choices),
        unanswered=verdict(""),
    )


def _answer(question: Question, entry: dict[str, Any], number: int) -> str:
    right = entry["right"]
    wrong = (f"Not ({x}): {reason(entry, x)}" for x in question.choices if x != right)
    link = f'<a href="#question-{_anchor(question)}">Quick question {number}</a>'
    reasons = escape(" ".join([reason(entry, right), *wrong]))
    return f"<p>{link}: <strong>({right})</strong>. {reasons}</p>"
