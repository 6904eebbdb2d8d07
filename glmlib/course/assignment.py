"""What the grader knows of an assignment, once its master has been read."""

from dataclasses import dataclass, field
from typing import Any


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

    answers: dict[str, dict[str, Any]] = field(default_factory=dict)
    data: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
