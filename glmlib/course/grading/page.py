"""Write the page on which the staff mark, question by question.

Answers wait in a temporary file, so that memory does not grow with the class.
"""

import base64
import hashlib
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

import jinja2
from nbformat import NotebookNode

from ...notebooks.folder import OutputFolder
from ...notebooks.markup import markdown_to_html
from .. import record
from ..assignment import Assignment, Key, Question
from ..master import Master
from ..roster import Student
from . import marks_file
from .entries import MARKED
from .marking import Marked
from .results import Result
from .written import Extractor

NAME = "written.html"
ITEM = re.compile(r"(?m)^[-*+] +(\d+(?:\.\d+)?) (?:point|mark)s?\b(.*(?:\n +\S.*)*)")

_LOADER = jinja2.PackageLoader("glmlib.course.grading")
_TEMPLATES = jinja2.Environment(loader=_LOADER, autoescape=True, trim_blocks=True)
_TEMPLATES.filters.update(markdown=markdown_to_html, show=record.show)


class MarkingPage(ExitStack):
    """Collects answers within a ``with`` block, and writes them with `write`."""

    def __init__(self, master: Master, folder: OutputFolder) -> None:
        super().__init__()
        self._assignment, self._folder = master.assignment, folder
        self._extractor = Extractor(master, folder)
        self._waiting = self.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._places: dict[tuple[Student, str], list[int]] = defaultdict(list)

    def add(
        self, student: Student, file_name: str, notebook: NotebookNode, marked: Marked
    ) -> None:
        """Add one notebook's answers, and its code if any point is in question."""
        found = self._extractor.written(notebook)
        answers = {q.label: found.get(q.label) for q in self._assignment.written}
        if marked.doubts or marked.points < self._assignment.marked_points:
            answers[MARKED] = self._extractor.working(notebook)
        for part, blocks in answers.items():
            self._places[student, part].append(self._waiting.seek(0, 2))
            self._waiting.write(json.dumps([file_name, blocks]).encode() + b"\n")

    def answers(self, student: Student, part: str) -> Iterator[Any]:
        """Give the file's name and the blocks, for each of a student's notebooks."""
        for place in self._places.get((student, part), []):
            self._waiting.seek(place)
            yield json.loads(self._waiting.readline())

    def write(
        self, assignment: Assignment, results: list[Result], keys: dict[str, Key]
    ) -> None:
        """Write the page into the folder."""
        students = [result for result in results if result.student.id]
        handed_in = [result for result in students if result.files]
        listed = [r for r in students if r.is_listed or MARKED in r.entered.tokens]
        script = _LOADER.get_source(_TEMPLATES, "marking.js")[0]
        fingerprint = base64.b64encode(hashlib.sha256(script.encode()).digest())
        text = _TEMPLATES.get_template(NAME).generate(
            assignment=assignment,
            questions=[(q, *rubric_items(q), handed_in) for q in assignment.written],
            listed=listed,
            places={result.student.id: n for n, result in enumerate(students)},
            MARKED=MARKED,
            answers=self.answers,
            keys=keys,
            marks_file=marks_file,
            script=script,
            script_hash=fingerprint.decode(),
        )
        with tempfile.TemporaryFile() as page:
            page.writelines(piece.encode(errors="replace") for piece in text)
            self._folder.write(NAME, page)


def rubric_items(question: Question) -> tuple[list[tuple[float, str]], str]:
    """Split a rubric into items to tick, if they add up, and the rest of its text."""
    rubric = question.rubric or ""
    items = [(float(m[1]), m[0][1:].strip()) for m in ITEM.finditer(rubric)]
    if abs(sum(points for points, _ in items) - question.points) > 1e-9:
        return [], rubric
    return items, ITEM.sub("", rubric).strip()
