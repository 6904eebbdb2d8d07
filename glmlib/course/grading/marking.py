"""Mark a notebook's recorded answers against its student's key. No code is run.

The Gradescope autograder uses this module under Python 3.10, with NumPy and nbformat.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from nbformat import NotebookNode

from ...exercises.answer_rules import is_right, known_mistake
from ...notebooks.reading import printed
from .. import record
from ..assignment import Assignment, Key, Question

# Wrong answers that repeat this many digits of one classmate's key are no accident.
TELLTALE_DIGITS = 9


@dataclass(frozen=True)
class Mark:
    """The points for a question, and what to tell the student."""

    points: float
    feedback: str


@dataclass(frozen=True)
class Doubt:
    """A reason for review. Only staff see ``detail``, which may name a classmate."""

    reason: str
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.reason} {self.detail}".strip()


@dataclass
class Marked:
    """The marks, which are provisional if there is any doubt."""

    marks: dict[str, Mark] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def points(self) -> float:
        return sum(mark.points for mark in self.marks.values())


def recorded(notebook: NotebookNode) -> list[tuple[record.Line, str]]:
    """List the record's lines in the order that they ran, each with its cell's code."""

    def when(cell: NotebookNode) -> int:
        count = cell.get("execution_count")
        return count if isinstance(count, int) else 0

    cells = sorted(notebook.cells, key=when)
    return [(line, c.source) for c in cells for line in record.read(printed(c))]


def claimed_id(lines: list[tuple[record.Line, str]]) -> str | None:
    """Give the id that the notebook says it was run with."""
    ids = [str(line.value) for line, _ in lines if line.kind == "identity"]
    return ids[-1] if ids else None


class Marker:
    """Marks one assignment, given the key of every student in the class."""

    def __init__(self, assignment: Assignment, keys: dict[str, Key]) -> None:
        self.assignment, self.keys = assignment, keys
        self._by_stamp = {self._stamp(who): who for who in keys}
        self._by_value: dict[tuple[str, int], dict[str, list[str]]] = {}

    def mark(self, notebook: NotebookNode, student_id: str) -> Marked:
        """Mark a notebook as the work of ``student_id``, whatever it claims."""
        try:
            lines = recorded(notebook)
        except ValueError as fault:
            return Marked(doubts=[Doubt(str(fault))])
        if not lines:
            reason = "It was never run, or was saved without its outputs."
            return Marked(doubts=[Doubt(reason)])
        key, own = self.keys[student_id], self._stamp(student_id)
        if strange := [line.stamp for line, _ in lines if line.stamp != own]:
            return Marked(doubts=[self._whose(strange[-1], lines, student_id)])
        result = Marked(doubts=[Doubt("The key is at fault.", p) for p in key.problems])
        drawn = {line.subject for line, _ in lines if line.kind == "data"}
        if drawn and not drawn.issuperset(key.data):
            detail = "The cell that draws them was changed, or the master was."
            result.doubts.append(Doubt("Its data are not this student's.", detail))
        # A cell that was duplicated or rerun counts as it last ran.
        answers = {
            line.subject: (line, code) for line, code in lines if "answer" in line.kind
        }
        untouched = {cell.source.strip() for cell in notebook.cells}
        unrun = []
        for question in self.assignment.marked:
            line, code = answers.get(question.label, (None, ""))
            if _never_ran(question, line, code, untouched):
                unrun.append(question.label)
            elif question.label in key.answers:
                result.marks[question.label] = _mark(question, line, key)
        if unrun:
            result.doubts.append(_stopped_short(unrun, notebook))
        given = {q: ln.value for q, (ln, _) in answers.items() if ln.kind == "answer"}
        if self.assignment.marked and not given:
            result.doubts.append(Doubt("It records no answer."))
        result.doubts.extend(self._borrowed(given, key))
        return result

    def _stamp(self, student_id: str) -> str:
        return record.stamp(self.assignment.course, self.assignment.name, student_id)

    def _whose(
        self, stamp: str, lines: list[tuple[record.Line, str]], student_id: str
    ) -> Doubt:
        """Explain a line that was not recorded for this student and assignment."""
        if stamp in self._by_stamp:
            other = f"The id is {self._by_stamp[stamp]!r}."
            return Doubt("It was run with another student's id.", other)
        for line, _ in lines:
            if line.kind != "identity" or line.stamp != stamp:
                continue
            typed, listed = map(record.plain_id, (str(line.value), student_id))
            if line.subject != self.assignment.name:
                return Doubt(f"It is another assignment, {line.subject!r}.")
            if self._stamp(typed) != stamp:
                detail = "Is --course the key that glmlib assign was given?"
                return Doubt("It is the handout of another course.", detail)
            zeros = typed.lstrip("0") == listed.lstrip("0")
            return Doubt(
                f"It was run with the id {line.value!r}, not {student_id!r}.",
                "The student or the roster has lost leading zeros." if zeros else "",
            )
        return Doubt("Some of its cells were last run with another id or handout.")

    def _borrowed(self, given: dict[str, str | float], key: Key) -> Iterator[Doubt]:
        """Notice wrong answers that are a classmate's right ones, digit for digit."""
        digits: Counter[str] = Counter()
        questions = defaultdict(list)
        for label, value in given.items():
            entry = key.answers.get(label)
            if not entry or isinstance(value, str):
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


def _never_ran(
    question: Question, line: record.Line | None, code: str, sources: set[str]
) -> bool:
    """Tell an answer that was typed and not run from one that was never given."""
    if line is None:
        return str(question.answer_cell).strip() not in sources
    return line.value == record.UNANSWERED and not re.search(r"\.\.\.|None", code)


def _stopped_short(labels: list[str], notebook: NotebookNode) -> Doubt:
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    errors = [str(output["ename"])[:60] for output in outputs if "ename" in output]
    cause = f"A cell stopped with {errors[0]}." if errors else "Run all the cells."
    return Doubt(f"Nothing was recorded for question {', '.join(labels)}. {cause}")


def _mark(question: Question, line: record.Line | None, key: Key) -> Mark:
    entry = key.answers[question.label]
    right = f"For your data the answer is {record.show(entry['value'])}."
    if line is None or line.value == record.UNANSWERED:
        return Mark(0, f"Not answered. {right}")
    if line.kind != "answer":
        return Mark(0, f"Not recorded: {line.value} {right}")
    yours = f"You gave {record.show(line.value)}"
    if is_right(entry, line.value):
        return Mark(question.points, f"{yours}, which is right.")
    hint = known_mistake(entry, line.value)
    return Mark(0, " ".join(filter(None, [f"{yours}.", hint, right])))
