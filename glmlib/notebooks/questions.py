"""Quick questions: a quotation with lettered choices, and a cell to answer it in."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from string import ascii_lowercase

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

from ..exercises.choices import BLANK, LABEL

QUOTATION = re.compile(r"^(> \*\*Quick question\b.*(?:\n>.*)*)", re.MULTILINE)
OPENING = re.compile(rf"\*\*Quick question\.\*\* <!-- ({LABEL}) -->\s*(.+)", re.DOTALL)
CHOICE = re.compile(r"^- \(([a-z])\) ", re.MULTILINE)
ANSWER_CELL = re.compile(rf'glmlib\.check\("{LABEL}", "."\)[^\n]*')


@dataclass(frozen=True)
class Question:
    """What is asked and its choices by letter, all in Markdown."""

    label: str
    asks: str
    choices: dict[str, str]


def read_question(quotation: str) -> Question:
    """Parse a question's Markdown, or raise a ValueError that gives the form."""
    start, *rest = CHOICE.split(re.sub(r"(?m)^> ?", "", quotation))
    opening, letters = OPENING.fullmatch(start.strip()), "".join(rest[::2])
    if not opening or len(letters) < 2 or not ascii_lowercase.startswith(letters):
        raise ValueError(
            'A quick question opens with "> **Quick question.** <!-- 4.short-name -->" '
            f'and ends with choices "> - (a) ...", "> - (b) ...". Mend:\n{quotation}'
        )
    choices = (" ".join(choice.split()) for choice in rest[1::2])
    return Question(opening[1], opening[2], dict(zip(letters, choices, strict=True)))


def questions(cells: Iterable[NotebookNode]) -> Iterator[Question]:
    """Give a notebook's quick questions in order."""
    for cell in cells:
        if cell.cell_type == "markdown":
            yield from map(read_question, QUOTATION.findall(cell.source))


def answer_code(question: Question) -> str:
    """Give the line with which a student answers in the notebook."""
    return f'glmlib.check("{question.label}", "{BLANK}")  # put your letter for {BLANK}'


def without_answer_cells(cells: Iterable[NotebookNode]) -> list[NotebookNode]:
    """Leave out the cells that `with_answer_cells` adds."""
    return [cell for cell in cells if not ANSWER_CELL.fullmatch(cell.source)]


def with_answer_cells(cells: Iterable[NotebookNode]) -> Iterator[NotebookNode]:
    """Give each question a cell of its own, and after it a blank answer cell."""
    for cell in without_answer_cells(cells):
        if cell.cell_type != "markdown":
            yield cell
            continue
        for part in filter(None, map(str.strip, QUOTATION.split(cell.source))):
            yield NotebookNode({**cell, "source": part})
            if QUOTATION.match(part):
                code = answer_code(read_question(part))
                yield new_code_cell(code, metadata={"tags": ["remove-cell"]})
