"""Take a notebook's code, outputs, figures and questions, as a deck's Markdown."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from ...exercises.choices import choice_verdict
from ...exercises.feedback import answer_key
from ...notebooks.captions import CAPTION
from ...notebooks.first_reading import first_reading
from ...notebooks.lab import is_scaffolding, read_as_written
from ...notebooks.questions import questions
from ...sliders.vega import MIME_TYPE


class Material:
    """A notebook, and the files that the pieces taken from it need."""

    def __init__(self, path: Path) -> None:
        try:
            self.notebook = read_as_written(path)
        except (ValueError, AttributeError, nbformat.ValidationError) as error:
            raise ValueError(f"{path} is not a notebook: {error}") from None
        self._beside = path.parent
        self.files: dict[str, bytes] = {}
        self._folder = "figures/" + re.sub(r"\W", "_", path.stem)
        reading = first_reading(self.notebook).cells
        self._cells = [cell for cell in reading if not is_scaffolding(cell)]

    def code(self, label: str, *ends: str) -> str:
        """Give the code of the cell that holds ``label``, or some lines of it."""
        return fenced(_between(self._code_cell(label).source, *ends), "python")

    def output(self, label: str, *ends: str) -> str:
        """Give what the cell that holds ``label`` printed, or some lines of it."""
        if not (text := printed(self._code_cell(label))):
            raise ValueError("that cell prints nothing")
        return fenced(_between(text, *ends), "output")

    def figure(self, label: str) -> str:
        """Give the figure whose caption holds ``label``, from any section."""
        shown = (cell for cell in self.notebook.cells if not is_scaffolding(cell))
        drawn = [
            cell
            for cell, after in pairwise(shown)
            if CAPTION.match(after.source) and label in after.source.split("\n\n")[0]
        ]
        if not (pictures := self.pictures(_only(drawn, "caption"))):
            raise ValueError("the cell above that caption has no stored picture")
        return "\n\n".join(pictures)

    def question(self, label: str) -> str:
        """Give a quick question, with the verdict on each choice in the notes."""
        asked = [each for each in questions(self._cells) if each.label == label]
        question = _only(asked, "quick question")
        entry = answer_key(label, self._beside)
        # The backslash keeps pandoc from reading "(a)" as the start of another list.
        choices = [rf"- \({x}) {text}" for x, text in question.choices.items()]
        verdicts = [
            rf"\({letter}) {_as_text(choice_verdict(entry, letter))}"
            for letter in question.choices
        ]
        notes = "\n\n".join(verdicts)
        return "\n\n".join(
            [question.asks, "\n".join(choices), f"::: notes\n{notes}\n:::"]
        )

    def pictures(self, cell: NotebookNode) -> list[str]:
        """Keep each picture of a cell, with the specification of any sliders."""
        alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
        title = " ".join(alt.split()).replace("\\", "\\\\").replace('"', '\\"')
        images = []
        for data in (output.get("data", {}) for output in cell.outputs):
            if "image/png" in data:
                picture = base64.b64decode(data["image/png"])
                # Named by content, so that an edited deck keeps the pictures it had.
                stem = f"{self._folder}/{hashlib.sha256(picture).hexdigest()[:10]}"
                self.files[f"{stem}.png"] = picture
                if MIME_TYPE in data:
                    self.files[f"{stem}.json"] = json.dumps(data[MIME_TYPE]).encode()
                images.append(f'![]({stem}.png "{title}")')
        return images

    def _code_cell(self, label: str) -> NotebookNode:
        cells = [x for x in self._cells if x.cell_type == "code" and label in x.source]
        return _only(cells, "first-reading code cell")


def printed(cell: NotebookNode) -> str:
    """Give a cell's outputs as plain text, leaving out its pictures."""
    texts = (
        output.get("text") or output.get("data", {}).get("text/plain", "")
        for output in cell.outputs
        if "image/png" not in output.get("data", {})
    )
    return "\n".join(text.rstrip() for text in texts if text.strip())


def fenced(text: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{language}\n{text}\n{fence}"


def _only[Found](found: Sequence[Found], kind: str) -> Found:
    if len(found) != 1:
        raise ValueError(f"it matches {len(found)} {kind}s, and must match one")
    return found[0]


def _between(text: str, first: str = "", last: str | None = None) -> str:
    """Keep from the first line that holds ``first`` to the next that holds ``last``."""
    lines = text.split("\n")
    lines = lines[_position(lines, first) :]
    return "\n".join(lines if last is None else lines[: _position(lines, last) + 1])


def _position(lines: list[str], piece: str) -> int:
    for position, line in enumerate(lines):
        if piece in line:
            return position
    raise ValueError(f"no line holds {piece!r}")


def _as_text(text: str) -> str:
    return re.sub(r"([\[\]$*_<\\^~@])", r"\\\1", " ".join(text.split()))
