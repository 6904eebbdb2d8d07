"""One student's standing, from the grader's marks and the staff's together."""

from dataclasses import dataclass, field

from ..assignment import Assignment
from ..roster import Student
from .marking import Marked
from .marks_sheet import Entered

GRADED, AWAITING, REVIEW, MISSING = STATUSES = (
    "graded",
    "awaiting marks",
    "needs review",
    "missing",
)


@dataclass
class Result:
    """A row of the gradebook. A file that is nobody's has a student with no id."""

    assignment: Assignment
    student: Student
    files: list[str] = field(default_factory=list)
    marked: Marked = field(default_factory=Marked)
    entered: Entered = field(default_factory=Entered)

    @property
    def points(self) -> dict[str, float]:
        """The points so far, by question."""
        marks = {label: mark.points for label, mark in self.marked.marks.items()}
        return marks | self.entered.marks

    @property
    def status(self) -> str:
        entered = self.entered
        if entered.total is not None:
            return GRADED
        settled = entered.marked_points is not None
        if entered.faults or (self.marked.doubts and not settled):
            return REVIEW
        if not (self.files or settled):
            return MISSING
        return AWAITING if len(entered.marks) < len(self.assignment.written) else GRADED

    @property
    def total(self) -> float | None:
        """The final points, or None while they are not final."""
        entered = self.entered
        if entered.total is not None or self.status != GRADED:
            return entered.total
        marked = entered.marked_points
        written = sum(entered.marks.values())
        return written + (self.marked.points if marked is None else marked)

    @property
    def reason(self) -> str:
        """Why the row needs review, or did."""
        doubts = map(str, self.marked.doubts)
        return " ".join([*self._rulings(), *doubts, *self.entered.faults])

    def feedback(self) -> str:
        """Write to the student. It never names a classmate."""
        assignment, total = self.assignment, self.total
        who = f"{self.student.name} ({self.student.id})".strip()
        lines = [assignment.title, who, ""]
        if total is not None:
            lines.append(f"Total: {total:g} of {assignment.points:g}.")
        elif self.status == MISSING:
            lines.append("No submission was found.")
        elif self.status == REVIEW:
            lines.append("Your submission cannot be graded as it stands.")
            lines.extend(doubt.reason for doubt in self.marked.doubts if doubt.reason)
            lines.append("Ask the staff whether to put it right and hand it in again.")
        else:
            lines.append("Your written answers have yet to be marked.")
        lines.extend(self._rulings())
        # Right answers are held back during a review, which may end in a second try.
        for question in assignment.questions if self.status != REVIEW else []:
            if (points := self.points.get(question.label)) is not None:
                lines += ["", f"Question {question.label}: {question.title}"]
                mark = self.marked.marks.get(question.label)
                words = mark.feedback if mark else ""
                lines.append(f"{points:g} of {question.points:g}. {words}".strip())
        if self.entered.comment:
            lines += ["", f"From the marker: {self.entered.comment}"]
        return "\n".join(lines) + "\n"

    def _rulings(self) -> list[str]:
        """Explain a total that is not the sum of the questions' points."""
        if self.entered.total is not None:
            return ["The staff set the total."]
        if (points := self.entered.marked_points) is not None:
            most = self.assignment.marked_points
            return [f"The staff set the marked questions at {points:g} of {most:g}."]
        return []
