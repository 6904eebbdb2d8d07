"""Pick out of a notebook what a marker should see of each answer.

Nothing of a student's is ever markup: the page escapes text, and only PNG and JPEG
pictures are kept.
"""

import base64
import binascii
import hashlib
import re
from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode

from ...notebooks.folder import OutputFolder
from ...notebooks.reading import printed
from ..handout import WRITE_HERE, handout_cells
from ..master import Master
from ..record import without_record
from .sections import sections

PICTURES = {"image/png": ("png", b"\x89PNG"), "image/jpeg": ("jpg", b"\xff\xd8\xff")}
LONGEST_OUTPUT = 5_000  # characters of a cell's printed output; prose is never cut
# These would show whose work it is, when names are hidden.
OWN_ID = re.compile(r"(?m)^student_id *=.*\n?")
CLOSING_CELL = "homework.finish("

Block = tuple[str, str]  # a kind, and the content


class Extractor:
    """Tells a student's own cells from the handout's, and saves their pictures."""

    def __init__(self, master: Master, folder: OutputFolder) -> None:
        self._assignment, self._folder = master.assignment, folder
        handout = handout_cells(master)
        self._given = {OWN_ID.sub("", cell.source).strip() for cell in handout}

    def written(self, notebook: NotebookNode) -> dict[str, list[Block]]:
        """Give the answer to each written question whose heading is there."""
        found = sections(notebook, self._assignment)
        return {
            label: [block for cell in found[label] for block in self._blocks(cell)]
            for label in (question.label for question in self._assignment.written)
            if label in found
        }

    def working(self, notebook: NotebookNode) -> list[Block]:
        """Give the code of everything but the written questions, under its headings."""
        written = {question.label for question in self._assignment.written}
        blocks: list[Block] = []
        for label, cells in sections(notebook, self._assignment).items():
            code = [cell for cell in cells if cell.cell_type == "code"]
            own = [block for cell in code for block in self._code(cell, brief=True)]
            if own and label not in written:
                blocks += [
                    ("heading", f"Question {label}" if label else "Set-up"),
                    *own,
                ]
        return blocks

    def _is_own(self, cell: NotebookNode) -> bool:
        return OWN_ID.sub("", cell.source).strip() not in self._given

    def _blocks(self, cell: NotebookNode) -> Iterator[Block]:
        if cell.cell_type == "code":
            yield from self._code(cell, brief=False)
        elif self._is_own(cell):
            if text := cell.source.replace(WRITE_HERE, "").strip():
                yield "prose", text
            attached = cell.get("attachments")
            bundles = attached.values() if isinstance(attached, dict) else []
            yield from (self._shown(each) for each in bundles if isinstance(each, dict))

    def _code(self, cell: NotebookNode, brief: bool) -> Iterator[Block]:
        if own := self._is_own(cell):
            yield "code", OWN_ID.sub("", cell.source)
        if CLOSING_CELL in cell.source or (brief and not own):
            return
        outputs = [each for each in cell.get("outputs", []) if isinstance(each, dict)]
        errors = [f"Error: {each.get('ename')}" for each in outputs if "ename" in each]
        if text := "\n".join([without_record(printed(cell)), *errors]).strip():
            yield "output", text[:LONGEST_OUTPUT]
        bundles = (output.get("data") for output in outputs)
        yield from (self._shown(each) for each in bundles if isinstance(each, dict))

    def _shown(self, bundle: dict[str, Any]) -> Block:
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
        if "text/markdown" in bundle:
            return "output", str(bundle["text/markdown"])  # prose that code wrote
        return "output", str(bundle.get("text/plain", ""))[:LONGEST_OUTPUT]
