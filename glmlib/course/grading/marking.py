"""Mark a notebook's recorded answers against its student's key. No code is run.

The Gradescope autograder uses this module under Python 3.10, with NumPy and nbformat.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from functools import partial

from nbformat import NotebookNode

from ...exercises.answer_rules import is_right, known_mistake
from .. import record
from ..assignment import Answers, Assignment, Key
from .answers import Record
from .edition import differences
from .points import Given, Mark, mark_alone, mark_slips
from .sections import sections

RERUN = "Restart the kernel and run all the cells."
ACCEPT_MASTER = "If the master is right as it is, add --accept-master."
# Wrong answers that repeat this many digits of one classmate's key are no accident.
TELLTALE_DIGITS = 9


@dataclass(frozen=True)
class Doubt:
    """A reason for review. Only staff see ``detail``, which may name a classmate.

    ``reason`` is empty when there is nothing for the student to put right.
    """

    reason: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.reason} {self.detail}".strip()


@dataclass
class Marked:
    """The marks, which are provisional if there is any doubt."""

    marks: dict[str, Mark] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)
    given: Given = field(default_factory=dict)

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks.values())

    def needs_a_look(self, assignment: Assignment) -> bool:
        """Say whether over half the marked points were lost to nothing known."""
        unexplained = {label for label, mark in self.marks.items() if mark.unexplained}
        lost = sum(q.points for q in assignment.marked if q.label in unexplained)
        return lost > assignment.marked_points / 2


class Marker:
    """Marks one assignment, given the key of every student in the class.

    ``follow`` takes an id, a slip and some questions, and gives the slip's answers.
    """

    def __init__(
        self,
        assignment: Assignment,
        keys: dict[str, Key],
        follow: Callable[[str, str, Collection[str]], Answers],
        accept_master: bool = False,
    ) -> None:
        self.assignment, self.keys = assignment, keys
        self._follow, self.accept_master = follow, accept_master
        self._by_stamp = {self.assignment.stamp(who): who for who in keys}
        self._by_value: dict[tuple[str, int], dict[str, list[str]]] = {}

    def mark(self, notebook: NotebookNode, student_id: str) -> Marked:
        """Mark a notebook as the work of ``student_id``, whatever it claims."""
        try:
            found = Record(notebook)
        except ValueError as fault:
            return Marked(doubts=[Doubt(str(fault))])
        if not found.lines:
            reason = "It was never run, or was saved without its outputs."
            return Marked(doubts=[Doubt(reason)])
        key, own = self.keys[student_id], self.assignment.stamp(student_id)
        if strange := [line.stamp for line in found.lines if line.stamp != own]:
            return Marked(doubts=[self._whose(strange[-1], found.lines, student_id)])
        result = self._mark_answers(found, key, notebook)
        follow = partial(self._follow, student_id)
        result.marks |= mark_slips(self.assignment.marked, result.given, key, follow)
        result.doubts += [Doubt("", f"The key is at fault. {p}") for p in key.problems]
        result.doubts += _unsound_run(found, key, result)
        result.doubts += self._another_edition(notebook, result)
        result.doubts += self._borrowed(result, key)
        return result

    def _mark_answers(self, found: Record, key: Key, notebook: NotebookNode) -> Marked:
        result, unrun = Marked(), []
        for question in self.assignment.marked:
            label, lines = question.label, found.contenders(question.label)
            if found.is_unrun(question):
                unrun.append(label)
            elif found.is_overwritten(question):
                reason = f"The answer to question {label} is set, and then blanked."
                result.doubts.append(Doubt(f"{reason} Put it in place of the dots."))
            elif label in key.answers:
                marks = [mark_alone(question, line, key) for line in lines]
                if len(lines) > 1 and not all(mark.points for mark in marks):
                    result.doubts.append(_unordered(label, lines))
                    continue
                result.marks[label] = (
                    marks[-1] if marks else mark_alone(question, None, key)
                )
                if lines and lines[-1].kind == "answer":
                    result.given[label] = lines[-1].value
        if unrun:
            result.doubts.append(_stopped_short(unrun, notebook))
        if self.assignment.marked and not found.of_kind("answer"):
            result.doubts.append(Doubt("It records no answer."))
        return result

    def _another_edition(self, notebook: NotebookNode, result: Marked) -> list[Doubt]:
        lost = [label for label, mark in result.marks.items() if not mark.points]
        parts = sections(notebook, self.assignment)
        changed = ", ".join(differences(self.assignment, parts, lost))
        if self.accept_master or not changed:
            return []
        detail = f"The master and this notebook's handout differ in {changed}."
        return [Doubt("", f"{detail} {ACCEPT_MASTER}")]

    def _whose(self, stamp: str, lines: list[record.Line], student_id: str) -> Doubt:
        """Explain a line that was not recorded for this student and assignment."""
        if stamp in self._by_stamp:
            other = f"The id is {self._by_stamp[stamp]!r}."
            return Doubt("It was run with another student's id.", other)
        for line in lines:
            if line.kind != "identity" or line.stamp != stamp:
                continue
            typed, listed = map(record.plain_id, (str(line.value), student_id))
            if line.subject != self.assignment.name:
                return Doubt(f"It is another assignment, {line.subject!r}.")
            if self.assignment.stamp(typed) != stamp:
                detail = "Is --course the key that glmlib assign was given?"
                return Doubt("It is the handout of another course.", detail)
            zeros = typed.lstrip("0") == listed.lstrip("0")
            return Doubt(
                f"It was run with the id {line.value!r}, not {student_id!r}.",
                "The student or the roster has lost leading zeros." if zeros else "",
            )
        return Doubt("Some of its cells were last run with another id or handout.")

    def _borrowed(self, result: Marked, key: Key) -> Iterator[Doubt]:
        """Notice wrong answers that are a classmate's right ones, digit for digit."""
        digits: Counter[str] = Counter()
        questions = defaultdict(list)
        slipped = any(mark.follows for mark in result.marks.values())
        for label, value in result.given.items():
            entry, explained = key.answers[label], not result.marks[label].unexplained
            if isinstance(value, str) or (slipped and explained):
                continue
            if is_right(entry, value) or known_mistake(entry, value):
                continue
            count = len(f"{abs(value):.5e}".partition("e")[0].rstrip("0")) - 1
            for other in self._holders(label, count).get(f"{value:.{count}g}", []):
                digits[other] += count
                questions[other].append(label)
        for other, count in digits.most_common(1):
            if count >= TELLTALE_DIGITS:
                labels = ", ".join(questions[other])
                detail = f"Questions {labels} match the key of {other!r}."
                yield Doubt("Its answers come from another student's data.", detail)

    def _holders(self, label: str, digits: int) -> dict[str, list[str]]:
        """Index the class by their right answers to a question, rounded."""
        if (label, digits) not in self._by_value:
            index = self._by_value[label, digits] = defaultdict(list)
            for who, key in self.keys.items():
                value = key.answers.get(label, {}).get("value")
                if isinstance(value, float):
                    index[f"{value:.{digits}g}"].append(who)
        return self._by_value[label, digits]


def _unsound_run(found: Record, key: Key, result: Marked) -> Iterator[Doubt]:
    """Notice that the lines may not come from running this code on these data."""
    drawn = {line.subject for line in found.of_kind("data")}
    if found.has_orphans:
        yield Doubt(f"It has recorded lines without the code that prints them. {RERUN}")
    if found.claimed_id is None or (key.data and not drawn):
        yield Doubt(f"The cells that take the id and draw data show no output. {RERUN}")
    elif not drawn.issuperset(key.data):
        detail = "The cell that draws them was changed, or the master was."
        yield Doubt("Its data are not this student's.", detail)
    wrong = [label for label in result.given if result.marks[label].unexplained]
    if found.of_kind("restart"):
        yield Doubt(f"Its id was changed while the kernel ran. {RERUN}")
    elif any(map(found.straddles_a_start, wrong)):
        yield Doubt(f"Some working last ran before the id was entered. {RERUN}")


def _unordered(label: str, lines: list[record.Line]) -> Doubt:
    values = " and ".join(record.show(line.value) for line in lines[:5])
    return Doubt(
        f"Question {label} has the answers {values}, and nothing shows which is the "
        "newer. Delete the cell that should not count."
    )


def _stopped_short(labels: list[str], notebook: NotebookNode) -> Doubt:
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    errors = [str(output["ename"])[:60] for output in outputs if "ename" in output]
    cause = f"A cell stopped with {errors[0]}." if errors else "Run all the cells."
    return Doubt(f"Nothing was recorded for question {', '.join(labels)}. {cause}")
