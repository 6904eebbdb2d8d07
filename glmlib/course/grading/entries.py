"""Merge the staff's marks, and count only those made for the work as it now stands."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from .. import record
from ..assignment import Assignment
from .history import Bases, History
from .marking import Marked

# The parts of a grade that the staff enter, besides each written question's label.
MARKED, TOTAL, COMMENT = "set marked points", "set final total", "comment"
CONFIRM = "marks stand for"
WORKBOOK = "the workbook"


@dataclass(frozen=True)
class Entry:
    """One marker's word on one part of one student's grade."""

    key: str
    student: str  # a plain id
    part: str
    points: str  # as typed, and empty for none
    marker: str
    comment: str = ""
    ticks: tuple[int, ...] = ()
    basis: str = ""  # the page knows what it showed, and the workbook does not
    replaces: tuple[str, ...] = ()  # the tokens of the entries that its marker saw


@dataclass
class Entered:
    """What the staff have entered for one student."""

    points: dict[str, float] = field(default_factory=dict)  # by part
    comments: dict[str, str] = field(default_factory=dict)
    ticks: dict[str, tuple[int, ...]] = field(default_factory=dict)
    faults: dict[str, str] = field(default_factory=dict)  # these hold back the grade
    outdated: dict[str, str] = field(default_factory=dict)  # marks for other work
    tokens: dict[str, list[str]] = field(default_factory=dict)


def parts(assignment: Assignment) -> dict[str, float]:
    """Give the most that may be entered for each part."""
    written = {question.label: question.points for question in assignment.written}
    return written | {MARKED: assignment.marked_points, TOTAL: assignment.points}


def part_name(part: str) -> str:
    return f"question {part}" if part[0].isdigit() else repr(part)


def bases(
    assignment: Assignment, student_id: str, file_digests: list[str], marked: Marked
) -> Bases:
    """Say what each part rests on: the course, the files, and some of the master."""
    work = record.digest(assignment.stamp(student_id), *sorted(file_digests))
    grounds = {q.label: [q.title, f"{q.points:g}"] for q in assignment.written}
    earned = [f"{label} {mark.points:g}" for label, mark in marked.marks.items()]
    grounds[MARKED] = [f"{assignment.marked_points:g}", *sorted(earned)]
    grounds |= {TOTAL: [f"{assignment.points:g}"], COMMENT: []}
    return {part: record.digest(work, *each) for part, each in grounds.items()}


def version(current: Bases) -> str:
    """Give the code by which the staff say that old marks stand for this work."""
    return "v" + record.digest(*current.values())[:6]


def note_workbook(history: History, entries: list[Entry]) -> None:
    """Tie each new entry to the work that the last run showed, for good."""
    for entry in entries:
        shown = history.shown.get(entry.student, {})
        history.entered_for.setdefault(entry.key, shown.get(entry.part, ""))
    history.in_workbook = {
        entry.key: history.in_workbook.get(entry.key, history.run) for entry in entries
    }


def merge(
    assignment: Assignment, entries: list[Entry], current: Bases, history: History
) -> Entered:
    """Settle each part of one student's grade, and record any confirmation."""

    def token(entry: Entry) -> str:  # a mark typed in again is a new word on the matter
        since = history.in_workbook.get(entry.key)
        return f"{entry.key} {since}" if since else entry.key

    def is_current(entry: Entry) -> bool:
        return history.entered_for.get(entry.key, entry.basis) == current[entry.part]

    confirmed = any(
        entry.part == CONFIRM and entry.comment.casefold() == version(current)
        for entry in entries
    )
    replaced = {each for entry in entries for each in entry.replaces}
    by_part = defaultdict(list)
    entered = Entered()
    for entry in entries:
        if entry.part in current:
            entered.tokens.setdefault(entry.part, []).append(token(entry))
            if token(entry) not in replaced:
                by_part[entry.part].append(entry)
    for part, standing in by_part.items():
        if confirmed and not any(map(is_current, standing)):
            history.entered_for |= {entry.key: current[part] for entry in standing}
        if fresh := list(filter(is_current, standing)):
            _settle(entered, part, fresh, parts(assignment).get(part, 0))
        elif old := [entry for entry in standing if entry.points or part == COMMENT]:
            entered.outdated[part] = " and ".join(map(_quoted, old))
    return entered


def _settle(entered: Entered, part: str, entries: list[Entry], most: float) -> None:
    if comments := dict.fromkeys(entry.comment for entry in entries if entry.comment):
        entered.comments[part] = "\n".join(comments)
    scored = [entry for entry in entries if entry.points]
    values = {read_points(entry.points) for entry in scored}
    said, what = " and ".join(map(_quoted, scored)), part_name(part)
    if any(isinstance(value, str) or value > most for value in values):
        entered.faults[part] = (
            f"The mark for {what} is {said}, and must be 0 to {most:g}."
        )
    elif len(values) > 1:
        entered.faults[part] = f"The marks for {what} conflict: {said}."
    elif values:
        entered.points[part] = float(values.pop())
        entered.ticks[part] = scored[-1].ticks


def read_points(text: str) -> float | str:
    """Read a mark with either decimal sign, or give back what is not a number."""
    number = re.fullmatch(r"\d*[.,]?\d+|\d+[.,]", text)
    return float(text.replace(",", ".")) if number else text


def _quoted(entry: Entry) -> str:
    comment = f", with {entry.comment!r}" if entry.points and entry.comment else ""
    return f"{entry.points or repr(entry.comment)} ({entry.marker}{comment})"
