"""Notice that the master is no longer the one that a submission's handout came from."""

import re
from collections.abc import Collection, Iterator

from ..assignment import Assignment, Question, code_lines
from .sections import Sections

EDITION = re.compile(r"^# Edition (\w+) of this handout", re.MULTILINE)


def differences(
    assignment: Assignment, sections: Sections, lost: Collection[str]
) -> Iterator[str]:
    """Name each difference that may have cost points, given the questions lost."""
    for question in assignment.questions:
        if question.label not in sections:
            continue
        cells = sections[question.label]
        text = _squeezed("".join(c.source for c in cells if c.cell_type == "markdown"))
        retitled = _squeezed(question.title) not in text
        if question.rubric is None:
            differs = question.label in lost and (retitled or not _asks(question, text))
        else:  # a marker can allow for new wording, but not for another question
            swapped = any(q.statement and _asks(q, text) for q in assignment.questions)
            differs = retitled or (swapped and not _asks(question, text))
        if differs:
            yield f"question {question.label}"
    if lost and not _has_given_code(assignment, sections):
        yield "the code that prepares the data"


def _has_given_code(assignment: Assignment, sections: Sections) -> bool:
    cells = (cell for section in sections.values() for cell in section)
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    if edition := EDITION.search(code):
        return edition[1] == assignment.edition
    present = "".join(code_lines(code))  # handouts of glmlib 0.2 name no edition
    return all(line in present for line in assignment.given_code)


def _asks(question: Question, text: str) -> bool:
    return all(_squeezed(part) in text for part in question.statement.split("\n\n"))


def _squeezed(text: str) -> str:
    return "".join(text.split())
