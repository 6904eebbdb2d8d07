"""Take over a folder that glmlib 0.2 graded into, which has no history.

Its grades and its page show which work its marks were entered for.
"""

import csv
import html
import io
import re
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from ..assignment import Assignment
from ..record import plain_id
from ..roster import Student
from .history import History
from .page import MarkingPage
from .results import Result

ANSWER = re.compile(r"(?s)<article>\n<h3>(\S+) (.*?)</article>")
PROSE = re.compile(r'(?s)<div class="prose">(.*?)</div>')


class EarlierRelease:
    """What such a folder shows, read before anything in it is replaced."""

    def __init__(self, out: Path, assignment: Assignment) -> None:
        table = csv.DictReader(io.StringIO(_text(out / "grades.csv")), restval="")
        self.rows = {plain_id(row["id"]): row for row in table if row.get("id")}
        self._out, self._assignment = out, assignment
        self._prose: dict[str, str] = defaultdict(str)
        page = _text(out / "written.html")
        self._has_page = bool(page)
        for who, answer in ANSWER.findall(page):
            said = html.unescape("".join(PROSE.findall(answer)))
            self._prose[plain_id(html.unescape(who))] += said

    def refuse_a_part(
        self, roster: list[Student], present: Collection[Student]
    ) -> None:
        """Stop a late batch from wiping out grades whose files were never kept."""
        absent = [
            student.id
            for student in roster
            if student not in present
            and self.rows.get(plain_id(student.id), {}).get("file")
        ]
        if absent:
            raise ValueError(
                f"{self._out} holds grades for students who are not in this batch, "
                f"such as {absent[0]!r}, and no copy of their files. Grade the first "
                "batch into it once more, and then this one. If their files were "
                "withdrawn, empty their entries under 'file' in grades.csv."
            )

    def adopt(
        self, history: History, students: dict[str, Result], page: MarkingPage
    ) -> None:
        """Enter in the history what the last run there gave and showed."""
        for who in [who for who in students if who in self.rows]:
            row, result = self.rows[who], students[who]
            with suppress(KeyError, ValueError):  # only a final grade has a total
                history.rows[who] = row | {"total": float(row["total"])}
            same = _same_files(row, result) and _same_points(row, result)
            if same and self._same_prose(who, result, page):
                history.shown[who] = result.all_bases | result.bases

    def _same_prose(self, who: str, result: Result, page: MarkingPage) -> bool:
        prose = "".join(
            content
            for question in self._assignment.written
            for _, blocks in page.answers(result.student, question.label)
            for kind, content in blocks or []
            if kind == "prose"
        )
        return prose.split() == self._prose[who].split() or not self._has_page


def _same_files(row: dict[str, str], result: Result) -> bool:
    listed = row.get("file", "")
    names = [name.rpartition("/")[2] for name in result.files]
    return bool(listed) == bool(names) and all(name in listed for name in names)


def _same_points(row: dict[str, str], result: Result) -> bool:
    for question in result.assignment.marked:
        mark = result.marked.marks.get(question.label)
        then = "" if mark is None else f"{0 if mark.follows else mark.points:g}"
        if row.get(f"Q{question.label}") != then:
            return False
    return True


def _text(path: Path) -> str:
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""
