"""Edit a notebook as plain text, and refresh its stored outputs.

    python tools/chapter.py sync chapters/06_poisson_regression.ipynb
    python tools/chapter.py run chapters/06_poisson_regression.ipynb

Both bring the notebook and its git-ignored twin in drafts/ into step, in the direction
of whichever was edited. `sync` reruns the notebook only if its code has changed, and
`run` always does.
"""

import argparse
import copy
import hashlib
import json
import re
import subprocess
import sys
from pathlib import Path

import jupytext
import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from nbformat import NotebookNode
from traitlets.config import Config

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
    stored = nbformat.reads(stored_text, as_version=4) if stored_text else None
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
        notebook = _tidy(jupytext.reads(twin_text, dict(TWIN_FORMAT)))

    # Code that was edited in the notebook itself keeps its old outputs and counts.
    code = _digest(repr([c.source for c in notebook.cells if c.cell_type == "code"]))
    changed = code != last.get("code", code)
    if always_run or changed or not (stored and _reuse_outputs(stored, notebook)):
        NotebookClient(
            notebook,
            timeout=600,
            config=Config({"KernelManager": {"transport_encryption": "auto"}}),
            record_timing=False,
            coalesce_streams=True,
            resources={"metadata": {"path": path.parent}},
        ).execute()
        notebook.metadata.language_info = {
            "name": "python",
            "pygments_lexer": "ipython3",
        }
        if stored and path.read_text(encoding="utf-8") != stored_text:
            raise SystemExit(f"{path} was edited during the run, so it was left alone.")
    nbformat.write(notebook, path)
    digests = {
        "twin": _digest(twin_text or ""),
        "notebook": _digest(_as_text(notebook)),
        "code": code,
    }
    record.write_text(json.dumps(digests), encoding="utf-8")
    print(f"{path} and {twin} are in step.")


def _as_text(notebook: NotebookNode) -> str:
    # A copy, because jupytext changes the metadata of what it is given.
    return jupytext.writes(copy.deepcopy(notebook), dict(TWIN_FORMAT))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _tidy(source: NotebookNode) -> NotebookNode:
    """Give a copy with the book's conventions applied and its code formatted."""
    # JupyterLab folds whole cells, so a solution's heading needs one to itself, and
    # the heading that ends the solution must open one.
    pattern = r"(?m)^(?=### (?:Exercise|Question) \d)|^(#### Solution)$"
    if any("#### Rubric" in cell.source for cell in source.cells):
        pattern += r"|^(?=## )"  # in a master, a part's heading can end one too
    cells = []
    for cell in source.cells:
        if cell.cell_type != "markdown":
            cells.append(cell)
            continue
        for part in filter(None, re.split(pattern, cell.source)):
            folded = {"jp-MarkdownHeadingCollapsed": True}
            metadata = folded if part == "#### Solution" else cell.metadata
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
    parser.add_argument("action", choices=["sync", "run"])
    parser.add_argument("notebooks", nargs="+", type=Path)
    arguments = parser.parse_args()
    drafts = Path(__file__).resolve().parent.parent / "drafts"
    for path in arguments.notebooks:
        if path.suffix != ".ipynb":
            parser.error(f"{path} is not a notebook: name the .ipynb file.")
        try:
            sync(path, drafts, always_run=arguments.action == "run")
        except CellExecutionError as error:
            raise SystemExit(f"{error}\n{path} was left as it was.") from None


if __name__ == "__main__":
    main()
