"""What the grader knows of an assignment, once its master has been read."""

import re
from dataclasses import dataclass, field
from typing import Any

from . import record

QUESTION = re.compile(r"Question (\d+[a-z]?)\b[:.]?\s*(.*)", re.IGNORECASE)
POINTS = re.compile(r"(.*?)\s*\((\d+(?:\.\d+)?) (?:point|mark)s?\)", re.IGNORECASE)

Answers = dict[str, dict[str, Any]]  # by question: a value, within and mistakes


@dataclass(frozen=True)
class Question:
    """A question is marked by the grader or, if it has a rubric, by the staff."""

    label: str
    title: str
    points: float
    statement: str
    rubric: str | None
    answer_cell: str | None  # as it stands in the handout


@dataclass(frozen=True)
class Assignment:
    """One course's use of a master."""

    name: str
    title: str
    course: str
    questions: list[Question]
    given_code: list[str]  # the `code_lines` that prepare a student's data

    @property
    def edition(self) -> str:
        """Stand for the given code. A handout carries this in a comment."""
        return record.digest(*self.given_code)

    def stamp(self, student_id: str) -> str:
        return record.stamp(self.course, self.name, student_id)

    @property
    def marked(self) -> list[Question]:
        return [each for each in self.questions if each.rubric is None]

    @property
    def written(self) -> list[Question]:
        return [each for each in self.questions if each.rubric is not None]

    @property
    def marked_points(self) -> float:
        return sum(each.points for each in self.marked)

    @property
    def points(self) -> float:
        return sum(each.points for each in self.questions)


@dataclass(frozen=True)
class Key:
    """One student's right answers, their data's digests, and any fault in either."""

    answers: Answers = field(default_factory=dict)
    data: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    slips: dict[str, list[str]] = field(default_factory=dict)  # as in Homework


def label_of(task: str | None) -> str | None:
    """Give the number in a question's heading."""
    match = QUESTION.match(task or "")
    return match[1].lower() if match else None


def code_lines(code: str) -> list[str]:
    """Reduce code to lines that comments, spacing and the kind of quote leave alone."""
    plain = re.sub(r"""("[^"\n]*"|'[^'\n]*')|#.*""", r"\1", code).replace("'", '"')
    return [line for each in plain.splitlines() if (line := "".join(each.split()))]
