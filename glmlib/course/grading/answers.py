"""Decide which of a notebook's recorded lines is its answer to each question."""

import re
from dataclasses import dataclass

from nbformat import NotebookNode

from ...notebooks.reading import printed
from .. import record
from ..assignment import Question, code_lines

CALLS = {"identity": "Homework(", "answer": ".answer(", "no answer": ".answer("}
BLANKS = ("...", "None")


@dataclass(frozen=True)
class Cell:
    """A code cell: its `code_lines`, the record that it printed, and when it ran."""

    code: list[str]
    lines: list[record.Line]
    count: int | None

    def answers(self, label: str) -> list[record.Line]:
        return [ln for ln in self.lines if "answer" in ln.kind and ln.subject == label]

    def time(self, label: str) -> str:
        times = [ln for ln in self.lines if ln.kind == "time" and ln.subject == label]
        return str(times[-1].value) if times else ""


class Record:
    """What a notebook's cells printed. It raises a ValueError for a later format."""

    def __init__(self, notebook: NotebookNode) -> None:
        self.cells = [
            Cell(
                code_lines(cell.source), list(record.read(printed(cell))), _count(cell)
            )
            for cell in notebook.cells
            if cell.cell_type == "code"
        ]
        self.lines = [line for cell in self.cells for line in cell.lines]

    def of_kind(self, kind: str) -> list[record.Line]:
        return [line for line in self.lines if line.kind == kind]

    @property
    def claimed_id(self) -> str | None:
        """The id that the notebook says it was run with."""
        identities = self.of_kind("identity")
        return str(identities[-1].value) if identities else None

    @property
    def has_orphans(self) -> bool:
        """Whether a line stands under code that could not have printed it."""
        return any(
            CALLS.get(kind, "") not in "".join(cell.code)
            for cell in self.cells
            for kind in {line.kind for line in cell.lines}
        )

    def contenders(self, label: str) -> list[record.Line]:
        """Give the line that counts, or several if they cannot be put in order."""
        last = [
            (cell.time(label), max(reversed(lines), key=_weight))
            for cell in self.cells
            if (lines := cell.answers(label))
        ]
        most = max((_weight(line) for _, line in last), default=0)
        last = [(time, line) for time, line in last if _weight(line) == most]
        if all(time for time, _ in last):
            newest = max((time for time, _ in last), default="")
            last = [(time, line) for time, line in last if time == newest]
        distinct = list(dict.fromkeys(line for _, line in last))
        return distinct if most == 2 else distinct[-1:]

    def is_unrun(self, question: Question) -> bool:
        """Tell an answer that was typed and not run from one that was never given."""
        label, untouched = question.label, code_lines(question.answer_cell or "")
        call = re.compile(rf'\.answer\((?:question=)?"?{label}"?,(?:value=)?', re.I)
        present = False
        for cell in self.cells:
            lines = cell.answers(label)
            calls = list(call.finditer("".join(cell.code)))
            present |= bool(lines or calls)
            typed = (
                calls and cell.code != untouched and not _is_blank(cell.code, calls[-1])
            )
            if typed and not any(map(_weight, lines)):
                return True
        return not present

    def is_overwritten(self, question: Question) -> bool:
        """Say whether a cell sets the answer's variable, which its own cell blanks."""
        gaps = [
            ln for ln in code_lines(question.answer_cell or "") if ln.endswith("=...")
        ]
        names = tuple(gap.removesuffix("...") for gap in gaps)
        return not any(map(_weight, self.contenders(question.label))) and any(
            line.startswith(names) and line.partition("=")[2] not in BLANKS
            for cell in self.cells
            for line in cell.code
        )

    def straddles_a_start(self, label: str) -> bool:
        """Say whether an answer ran after the id's cell, and its working before it."""
        start, older_working = None, False
        for cell in self.cells:
            if cell.count is None or not cell.code:
                continue
            if any(line.kind == "identity" for line in cell.lines):
                start = cell.count
            elif start is not None and cell.count < start:
                older_working = True
            elif older_working and cell.answers(label) and not cell.time(label):
                return True  # with a time, the notebook would itself have told us
        return False


def _count(cell: NotebookNode) -> int | None:
    count = cell.get("execution_count")
    return count if isinstance(count, int) else None


def _weight(line: record.Line) -> int:
    """Rank an answer above a malformed one, and that above a blank."""
    return 2 if line.kind == "answer" else int(line.value != record.UNANSWERED)


def _is_blank(code: list[str], call: re.Match[str]) -> bool:
    """Say whether a call's value is ``...`` or None, or a name last set to one."""
    value = re.split(r"[,)]", call.string[call.end() :], maxsplit=1)[0]
    assigned = [line for line in code if line.startswith(f"{value}=")]
    return (assigned[-1].partition("=")[2] if assigned else value) in BLANKS
