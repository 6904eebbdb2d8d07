"""Turn each quick question into choices that mark themselves, and list the answers."""

from html import escape
from itertools import count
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


def add_forms(notebook: NotebookNode) -> None:
    """Replace the questions' Markdown, or raise a ValueError for one that is faulty."""
    asked, numbers = list(questions(notebook.cells)), count(1)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = QUOTATION.sub(
                lambda match: _form(read_question(match[0]), next(numbers)), cell.source
            )
    if asked:
        answers = "\n".join(map(_answer, asked, count(1)))
        notebook.cells.append(new_markdown_cell(ANSWERS.format(answers=answers)))


def _key(question: Question) -> dict[str, Any]:
    entry = answer_key(question.label)
    if list(entry["why"]) != list(question.choices):
        raise ValueError(f"The key of {question.label} must explain each choice.")
    return entry


def _anchor(question: Question) -> str:
    return question.label.replace(".", "-")


def _form(question: Question, number: int) -> str:
    def verdict(letter: str) -> str:
        said = choice_verdict(_key(question), letter)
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


def _answer(question: Question, number: int) -> str:
    entry = _key(question)
    right = entry["right"]
    wrong = (f"Not ({x}): {reason(entry, x)}" for x in question.choices if x != right)
    link = f'<a href="#question-{_anchor(question)}">Quick question {number}</a>'
    reasons = escape(" ".join([reason(entry, right), *wrong]))
    return f"<p>{link}: <strong>({right})</strong>. {reasons}</p>"
