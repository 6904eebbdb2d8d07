"""One student's standing, from the grader's marks and the staff's together."""

from dataclasses import dataclass, field

from .assignment import Assignment
from .marking import Marked
from .marks_sheet import Entered
from .roster import Student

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
        if self.entered.override is not None:
            return GRADED
        if self.marked.doubts or self.entered.faults:
            return REVIEW
        if not self.files:
            return MISSING
        complete = all(each.label in self.points for each in self.assignment.questions)
        return GRADED if complete else AWAITING

    @property
    def total(self) -> float | None:
        """The final points, or None while they are not final."""
        if self.entered.override is not None:
            return self.entered.override
        return sum(self.points.values()) if self.status == GRADED else None

    @property
    def reason(self) -> str:
        """Why the row needs review, or did."""
        overridden = ["The total was set by the staff."] * (
            self.entered.override is not None
        )
        doubts = map(str, self.marked.doubts)
        return " ".join([*overridden, *doubts, *self.entered.faults])

    def feedback(self) -> str:
        """Write to the student. It never names a classmate."""
        assignment, total = self.assignment, self.total
        lines = [
            assignment.title,
            f"{self.student.name} ({self.student.id})".strip(),
            "",
        ]
        if total is not None:
            lines.append(f"Total: {total:g} of {assignment.points:g}.")
        elif self.status == MISSING:
            lines.append("No submission was found.")
        elif self.status == REVIEW:
            lines.append("The staff will look at your submission before it is graded.")
            lines.extend(doubt.reason for doubt in self.marked.doubts if doubt.reason)
        else:
            lines.append("Your written answers have yet to be marked.")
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
