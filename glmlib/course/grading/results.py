"""One student's standing, from the grader's marks and the staff's together."""

from dataclasses import dataclass, field

from ..assignment import Assignment
from ..roster import Student
from .entries import COMMENT, CONFIRM, MARKED, TOTAL, Entered, part_name, version
from .history import Bases
from .marking import Marked

GRADED, AWAITING, REVIEW, MISSING = STATUSES = (
    "graded",
    "awaiting marks",
    "needs review",
    "missing",
)
LISTED = "Over half the marked points were lost to no known slip."


@dataclass
class Result:
    """A row of the gradebook. A file that is nobody's has a student with no id."""

    assignment: Assignment
    student: Student
    files: list[str] = field(default_factory=list)
    marked: Marked = field(default_factory=Marked)
    entered: Entered = field(default_factory=Entered)
    bases: Bases = field(default_factory=dict)
    all_bases: Bases = field(default_factory=dict)  # with any questions left out too
    from_earlier_batch: bool = False

    @property
    def written_points(self) -> dict[str, float]:
        labels = (question.label for question in self.assignment.written)
        return {q: self.entered.points[q] for q in labels if q in self.entered.points}

    @property
    def points(self) -> dict[str, float]:
        """The points so far, by question."""
        marks = {label: mark.points for label, mark in self.marked.marks.items()}
        return marks | self.written_points

    @property
    def status(self) -> str:
        entered = self.entered
        if TOTAL in entered.points:
            return GRADED
        settled = MARKED in entered.points
        outdated = entered.outdated.keys() - {COMMENT}
        if entered.faults or outdated or (self.marked.doubts and not settled):
            return REVIEW
        if not (self.files or settled):
            return MISSING
        done = len(self.written_points) == len(self.assignment.written)
        return GRADED if done else AWAITING

    @property
    def total(self) -> float | None:
        """The final points, or None while they are not final."""
        if self.status != GRADED:
            return None
        marked = self.entered.points.get(MARKED, self.marked.points)
        whole = round(marked + sum(self.written_points.values()), 6)
        return self.entered.points.get(TOTAL, whole)

    @property
    def is_listed(self) -> bool:
        """Whether a marker has yet to look at code that lost most of its points."""
        ruled = self.entered.points.keys() & {MARKED, TOTAL}
        return not ruled and self.marked.needs_a_look(self.assignment)

    @property
    def reason(self) -> str:
        """Tell the staff why the row needs review, or did."""
        notes = [*self._rulings(), *self._changes(), *map(str, self.marked.doubts)]
        notes += self.entered.faults.values()
        notes += [LISTED] * self.is_listed
        notes += ["The file is from an earlier batch."] * self.from_earlier_batch
        return " ".join(notes)

    def feedback(self) -> str:
        """Write to the student. It never names a classmate, or a marker's error."""
        assignment, comments = self.assignment, self.entered.comments
        who = f"{self.student.name} ({self.student.id})".strip()
        lines = [assignment.title, who, "", *self._standing()]
        # Right answers are held back during a review, which may end in a second try.
        if self.status != REVIEW:
            lines += self._rulings()
            if MARKED in comments:
                lines.append(f"On the marked questions: {comments[MARKED]}")
            for question in assignment.questions:
                label = question.label
                if (points := self.points.get(label)) is not None:
                    lines += ["", f"Question {label}: {question.title}"]
                    mark = self.marked.marks.get(label)
                    words = mark.feedback if mark else comments.get(label, "")
                    lines.append(f"{points:g} of {question.points:g}. {words}".strip())
        if COMMENT in comments:
            lines += ["", f"From the marker: {comments[COMMENT]}"]
        return "\n".join(lines) + "\n"

    def _standing(self) -> list[str]:
        if self.total is not None:
            return [f"Total: {self.total:g} of {self.assignment.points:g}."]
        if self.status == AWAITING:
            return ["Your written answers have yet to be marked."]
        reasons = [doubt.reason for doubt in self.marked.doubts if doubt.reason]
        if reasons and MARKED not in self.entered.points:
            return [
                "Your submission cannot be graded as it stands.",
                *reasons,
                "Ask the staff whether to put it right and hand it in again.",
            ]
        if self.status == MISSING:
            return ["No submission was found."]
        return ["The staff have yet to finish your marking. You need do nothing."]

    def _rulings(self) -> list[str]:
        """Explain a total that is not the sum of the questions' points."""
        if TOTAL in self.entered.points:
            return ["The staff set the total."]
        if (points := self.entered.points.get(MARKED)) is not None:
            most = self.assignment.marked_points
            return [f"The staff set the marked questions at {points:g} of {most:g}."]
        return []

    def _changes(self) -> list[str]:
        old = [
            f"{part_name(p)} had {said}" for p, said in self.entered.outdated.items()
        ]
        if not old:
            return []
        return [
            f"Changed since it was marked: {'; '.join(old)}. Mark it again or, to keep "
            f"that, enter {version(self.bases)} under {CONFIRM!r} in the workbook."
        ]
