"""Edit a notebook as plain text, and refresh its stored outputs.

    python tools/chapter.py sync chapters/06_poisson_regression.ipynb
    python tools/chapter.py run chapters/06_poisson_regression.ipynb

Both bring the notebook and its git-ignored twin in drafts/ into step, in the direction
of whichever was edited. `sync` reruns the notebook only if its code has changed, and
`run` always does.

`read` prints the stored notebook's first reading with its outputs, `count` gives its
words and new terms, and `time` runs it in a fresh kernel.
"""

import argparse
import base64
import copy
import hashlib
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

from glmlib.notebooks.captions import renumber_figures
from glmlib.notebooks.first_reading import first_reading, words_and_terms
from glmlib.notebooks.lab import (
    as_written,
    for_jupyterlab,
    is_folded,
    is_scaffolding,
    read_as_written,
    spell_dollars,
)
from glmlib.notebooks.questions import with_answer_cells, without_answer_cells
from glmlib.notebooks.solutions import FOLDED

TWIN_FORMAT = {
    "extension": ".md",
    "format_name": "myst",
    "notebook_metadata_filter": "glmlib,-kernelspec,-jupytext",
}
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def sync(path: Path, drafts: Path, always_run: bool = False) -> None:
    """Bring a notebook and its twin into step, and never discard an edit to either."""
    twin, record = drafts / f"{path.stem}.md", drafts / f".{path.stem}.json"
    if not (path.exists() or twin.exists()):
        raise SystemExit(f"Neither {path} nor {twin} exists.")
    stored_text = path.read_text(encoding="utf-8") if path.exists() else None
    stored = as_written(nbformat.reads(stored_text, 4)) if stored_text else None
    twin_text = twin.read_text(encoding="utf-8") if twin.exists() else None
    last = json.loads(record.read_text(encoding="utf-8")) if record.exists() else {}

    if stored and (twin_text is None or _digest(twin_text) == last.get("twin")):
        if twin_text is None or _digest(_as_text(stored)) != last.get("notebook"):
            twin_text = _as_text(stored)
            drafts.mkdir(exist_ok=True)
            twin.write_text(twin_text, encoding="utf-8")
            # Recorded now, or a failed run would look like an edit to both sides.
            last |= dict.fromkeys(("twin", "notebook"), _digest(twin_text))
            record.write_text(json.dumps(last), encoding="utf-8")
        notebook = _tidy(stored)
    elif stored and _digest(_as_text(stored)) != last.get("notebook"):
        raise SystemExit(
            f"Both {path} and {twin} have been edited. Move the twin aside, run this "
            "again for a fresh one, and copy your changes into it."
        )
    else:
        if twin_text and path.stem[:2].isdigit():
            renumbered = renumber_figures(twin_text, str(int(path.stem[:2])))
            if renumbered != twin_text:
                twin_text = renumbered
                twin.write_text(twin_text, encoding="utf-8")
                print(f"The figures in {twin} have been renumbered.")
        notebook = _tidy(jupytext.reads(twin_text, dict(TWIN_FORMAT)))

    # Code that was edited in the notebook itself keeps its old outputs and counts.
    code = _digest(repr([c.source for c in notebook.cells if c.cell_type == "code"]))
    changed = code != last.get("code", code)
    if always_run or changed or not (stored and _reuse_outputs(stored, notebook)):
        execute(notebook, path.parent)
        notebook.metadata.language_info = {
            "name": "python",
            "pygments_lexer": "ipython3",
        }
        if stored and path.read_text(encoding="utf-8") != stored_text:
            raise SystemExit(f"{path} was edited during the run, so it was left alone.")
    nbformat.write(_laid_out(notebook), path)
    digests = {
        "twin": _digest(twin_text or ""),
        "notebook": _digest(_as_text(notebook)),
        "code": code,
    }
    record.write_text(json.dumps(digests), encoding="utf-8")
    print(f"{path} and {twin} are in step.")


def reading_text(path: Path, drafts: Path) -> Iterator[str]:
    """Give the first reading as a student sees it, and save its figures as files."""
    figures = drafts / f"{path.stem}_figures"
    for cell in first_reading(read_as_written(path)).cells:
        if cell.cell_type == "markdown":
            yield cell.source
        elif not is_scaffolding(cell):
            yield (
                "[Folded code]" if is_folded(cell) else f"```python\n{cell.source}\n```"
            )
            for output in cell.outputs:
                data = output.get("data", {})
                if "image/png" in data:
                    picture = figures / f"{cell.id}.png"
                    figures.mkdir(parents=True, exist_ok=True)
                    picture.write_bytes(base64.b64decode(data["image/png"]))
                    image = cell.metadata.get("mystnb", {}).get("image", {})
                    yield f"![{image.get('alt', '')}]({picture})"
                else:
                    text = output.get("text") or data.get("text/plain", "")
                    yield f"```output\n{text.rstrip()}\n```"


def reading_counts(path: Path) -> str:
    """Say how many words and new terms the first reading has."""
    words, terms = words_and_terms(first_reading(read_as_written(path)))
    return f"{path}: {words:,} words and {len(terms)} terms: {', '.join(terms)}"


def reading_time(path: Path) -> str:
    """Say how long the first reading takes to run, with the kernel's start."""
    seconds = execute(first_reading(read_as_written(path)), path.parent)
    return f"{path}: the first reading ran in {seconds:.1f} s."


def execute(notebook: NotebookNode, folder: Path) -> float:
    """Run a notebook in a fresh kernel, and give the seconds until its last output."""
    times = [time.perf_counter()]
    NotebookClient(
        notebook,
        on_cell_executed=lambda **_: times.append(time.perf_counter()),
        timeout=600,
        config=Config({"KernelManager": {"transport_encryption": "auto"}}),
        record_timing=False,
        coalesce_streams=True,
        resources={"metadata": {"path": folder}},
    ).execute()
    return times[-1] - times[0]


def _is_master(notebook: NotebookNode) -> bool:
    return any("#### Rubric" in cell.source for cell in notebook.cells)


def _laid_out(written: NotebookNode) -> NotebookNode:
    """Give the form to store. A master's students see only its handout."""
    if not _is_master(written):
        return for_jupyterlab(written)
    master = copy.deepcopy(written)
    for cell in master.cells:
        if cell.cell_type == "markdown":
            cell.source = spell_dollars(cell.source)
    return master


def _as_text(notebook: NotebookNode) -> str:
    # A copy, because jupytext changes the metadata of what it is given.
    twin = copy.deepcopy(notebook)
    twin.cells = without_answer_cells(twin.cells)
    return jupytext.writes(twin, dict(TWIN_FORMAT))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _tidy(source: NotebookNode) -> NotebookNode:
    """Give a copy with the book's conventions applied and its code formatted."""
    # JupyterLab folds whole cells, so a solution's heading needs one to itself, and
    # the heading that ends the solution must open one.
    pattern = r"(?m)^(?=### (?:Exercise|Question) \d)|^(#### Solution)$"
    if _is_master(source):
        pattern += r"|^(?=## )"  # in a master, a part's heading can end one too
    cells = []
    for cell in with_answer_cells(as_written(source).cells):
        if cell.cell_type != "markdown":
            cells.append(cell)
            continue
        for part in filter(None, re.split(pattern, cell.source)):
            metadata = FOLDED if part == "#### Solution" else cell.metadata
            if part.strip():
                cells.append(
                    nbformat.v4.new_markdown_cell(part.strip(), metadata=metadata)
                )
    notebook = nbformat.v4.new_notebook(metadata={"kernelspec": KERNEL})
    notebook.cells = [
        nbformat.from_dict(cell | {"id": f"cell-{number}"})
        for number, cell in enumerate(cells)
    ]
    if "glmlib" in source.metadata:
        notebook.metadata.glmlib = source.metadata.glmlib
    formatted = subprocess.run(
        [sys.executable, "-m", "ruff", "format", "--stdin-filename", "chapter.ipynb"],
        input=nbformat.writes(notebook),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    return nbformat.reads(formatted.stdout, as_version=4)


def _reuse_outputs(stored: NotebookNode, notebook: NotebookNode) -> bool:
    """Carry over the stored run, if it was a whole run of exactly this code."""
    old, new = (
        [cell for cell in each.cells if cell.cell_type == "code"]
        for each in (stored, notebook)
    )
    run = [(cell.execution_count, cell.source) for cell in old]
    if run != list(enumerate((cell.source for cell in new), start=1)):
        return False
    for before, after in zip(old, new, strict=True):
        after.update(outputs=before.outputs, execution_count=before.execution_count)
    notebook.metadata.language_info = stored.metadata.get("language_info", {})
    return True


def main() -> None:
    """Run the command line."""
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("action", choices=["sync", "run", "read", "count", "time"])
    parser.add_argument("notebooks", nargs="+", type=Path)
    arguments = parser.parse_args()
    drafts = Path(__file__).resolve().parent.parent / "drafts"
    for path in arguments.notebooks:
        if path.suffix != ".ipynb":
            parser.error(f"{path} is not a notebook: name the .ipynb file.")
        try:
            if arguments.action == "read":
                print(*reading_text(path, drafts), sep="\n\n")
            elif arguments.action == "count":
                print(reading_counts(path))
            elif arguments.action == "time":
                print(reading_time(path))
            else:
                sync(path, drafts, always_run=arguments.action == "run")
        except (CellExecutionError, FileNotFoundError, ValueError) as error:
            raise SystemExit(f"{error}\n{path} was left as it was.") from None


if __name__ == "__main__":
    main()
