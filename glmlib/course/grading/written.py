"""Gather the written answers and their figures on one page, question by question.

Nothing of a student's is ever markup: text is escaped, and only PNG and JPEG pictures
are kept. Answers wait in temporary files, so that memory does not grow with the class.
"""

import base64
import binascii
import hashlib
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO, Any, Self

import jinja2
from nbformat import NotebookNode

from ...notebooks.folder import OutputFolder
from ...notebooks.markup import markdown_to_html
from ...notebooks.reading import printed
from ...notebooks.solutions import heading, split_at_headings
from ..handout import WRITE_HERE, handout_cells
from ..master import Master, label_of
from ..roster import Student
from .marking import Marked

PICTURES = {"image/png": ("png", b"\x89PNG"), "image/jpeg": ("jpg", b"\xff\xd8\xff")}
LONGEST_OUTPUT = 5_000  # characters of a cell's printed output; prose is never cut

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("glmlib.course.grading"),
    autoescape=True,
    trim_blocks=True,
)
_TEMPLATES.filters["markdown"] = markdown_to_html


class WrittenPage(ExitStack):
    """Collects answers within a ``with`` block, and writes them with `write`."""

    def __init__(self, master: Master, folder: OutputFolder) -> None:
        super().__init__()
        self._assignment, self._folder = master.assignment, folder
        self._parts: Any = _TEMPLATES.get_template("written.html").module
        handout = handout_cells(master)
        self._given = {cell.source.strip() for cell in handout}
        self._headings = set(filter(None, map(heading, handout)))
        self._answers: dict[str, IO[bytes]] = {}

    def __enter__(self) -> Self:
        for question in self._assignment.written:
            self._answers[question.label] = self.enter_context(tempfile.TemporaryFile())
        return self

    def add(
        self, student: Student, file_name: str, notebook: NotebookNode, marked: Marked
    ) -> None:
        """Add one notebook's answers."""
        sections = self._sections(notebook)
        for label, answers in self._answers.items():
            cells = sections.get(label, [])
            blocks = [block for cell in cells for block in self._blocks(cell)]
            found = label in sections
            entry = self._parts.answer(student, file_name, marked, found, blocks)
            answers.write(entry.encode(errors="replace"))

    def write(self, name: str) -> None:
        """Write the page into the folder."""
        with tempfile.TemporaryFile() as page:
            page.write(self._parts.top(self._assignment).encode())
            for question in self._assignment.written:
                page.write(self._parts.question(question).encode())
                self._answers[question.label].seek(0)
                shutil.copyfileobj(self._answers[question.label], page)
                page.write(b"</div></section>\n")
            self._folder.write(name, page)

    def _sections(self, notebook: NotebookNode) -> dict[str | None, list[NotebookNode]]:
        """Sort cells by question. A student's own headings do not end one."""
        sections, label = defaultdict(list), None
        for cell in split_at_headings(notebook.cells):
            opening = heading(cell)
            if opening and (label_of(opening[1]) or opening in self._headings):
                label = label_of(opening[1])
            sections[label].append(cell)
        return sections

    def _blocks(self, cell: NotebookNode) -> Iterator[tuple[str, str]]:
        """Give the kind and content of each thing that a marker should see."""
        own = cell.source.strip() not in self._given
        bundles = _as_list(cell.get("attachments"))
        if cell.cell_type == "code":
            outputs = [o for o in cell.get("outputs", []) if isinstance(o, dict)]
            bundles = [output.get("data") for output in outputs]
            if own:
                yield "code", cell.source
            errors = [f"Error: {o.get('ename')}" for o in outputs if "ename" in o]
            if text := "\n".join([printed(cell), *errors]).strip():
                yield "output", text[:LONGEST_OUTPUT]
        elif own and (text := cell.source.replace(WRITE_HERE, "").strip()):
            yield "prose", text
        for bundle in bundles if own or cell.cell_type == "code" else []:
            if isinstance(bundle, dict):
                yield self._shown(bundle)

    def _shown(self, bundle: dict[str, Any]) -> tuple[str, str]:
        for kind, (suffix, signature) in PICTURES.items():
            try:
                picture = base64.b64decode(str(bundle.get(kind, "")))
            except (binascii.Error, ValueError):
                continue
            if picture.startswith(signature):
                name = f"figures/{hashlib.sha256(picture).hexdigest()[:20]}.{suffix}"
                self._folder.write(name, picture)
                return "picture", name
        if any(kind.startswith("image/") for kind in bundle):
            return "output", "[A picture that is not a PNG or JPEG. See the notebook.]"
        text = bundle.get("text/markdown", bundle.get("text/plain", ""))
        return "output", str(text)[:LONGEST_OUTPUT]


def _as_list(attachments: object) -> list[Any]:
    return list(attachments.values()) if isinstance(attachments, dict) else []
