"""Make a master into a handout and a worked version: ``glmlib assign``."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import nbformat
from nbclient.exceptions import CellExecutionError
from nbconvert.preprocessors import ExecutePreprocessor
from nbformat import NotebookNode, v4
from traitlets.config import Config

from ...exercises.answer_rules import is_right
from ...notebooks.folder import OutputFolder
from ...notebooks.fork import add_install_cell, fork_address
from ..assignment import Key
from ..handout import KERNEL, handout_cells, with_student
from ..homework import EXAMPLE
from ..keys import compute_keys
from ..master import Master, is_answer_cell
from ..roster import Student
from .gradescope import autograder_zip, without_email
from .leaks import refuse_leaks
from .slips import follow_all_slips


def assign(master: Master, roster: list[Student], out: Path) -> None:
    """Write the handout, the worked version and, given a roster, the autograder."""
    name = master.assignment.name
    refuse_leaks(master)
    folder = OutputFolder(out)
    handout = _notebook(handout_cells(master))
    add_install_cell(handout, fork_address(master.path.resolve().parent.parent))
    keys = compute_keys(master, [student.id for student in roster])
    _refuse_unfit_samples(keys)
    slipped = follow_all_slips(master, keys)
    worked = _worked(master)
    with folder:
        print("Handout:", folder.write(f"students/{name}.ipynb", _as_file(handout)))
        for data_file in master.data_files:
            with (master.path.parent / data_file).open("rb") as file:
                print("Post with it:", folder.write(f"students/{data_file}", file))
        print("Worked:", folder.write(f"staff/{name}_worked.ipynb", _as_file(worked)))
        if roster:
            archive = autograder_zip(master.assignment, roster, keys, slipped)
            print("Gradescope:", folder.write(f"staff/{name}_gradescope.zip", archive))
    if roster:
        print(f"All {len(roster)} samples fit and show what the master requires.")
        for note in _weak_questions(keys):
            print("Note:", note)
        if unmatched := without_email(roster):
            print(
                f"Note: the roster has no email address for {len(unmatched)} of its "
                f"{len(roster)} students, such as {unmatched[0]!r}. Gradescope would "
                "score them 0. If you will use it, add an 'email' column and assign "
                "again."
            )
    else:
        print("Without --roster, no student's sample has been checked.")


def _refuse_unfit_samples(keys: dict[str, Key]) -> None:
    faults = sorted((p, who) for who, key in keys.items() for p in key.problems)
    lines = []
    for problem, group in groupby(faults, key=lambda fault: fault[0]):
        ids = [who for _, who in group]
        more = f" and {len(ids) - 5} more" if len(ids) > 5 else ""
        lines.append(f"- {', '.join(ids[:5])}{more}: {problem}")
    if lines:
        raise ValueError(
            "Some students' samples will not do, so nothing was written.\n"
            + "\n".join(lines[:10])
            + "\nAnother course key gives other samples. If many fail, draw more rows."
        )


def _weak_questions(keys: dict[str, Key]) -> Iterator[str]:
    """Point out where a known mistake would earn the points."""
    unseen = Counter(
        (label, mistake["hint"])
        for key in keys.values()
        for label, entry in key.answers.items()
        for mistake in entry["mistakes"]
        if is_right(entry, mistake["value"])
    )
    for (label, hint), count in unseen.items():
        yield (
            f"in question {label}, {count} of the {len(keys)} students would get the "
            f"points despite this mistake: {hint}"
        )


def _worked(master: Master) -> NotebookNode:
    """Run the whole master, for the id "example" in this course."""
    cells = [part.cell for part in master.pieces if not is_answer_cell(part)]
    notebook = _notebook([with_student(cell, master, EXAMPLE) for cell in cells])
    for cell in notebook.cells:
        cell.metadata.pop("jp-MarkdownHeadingCollapsed", None)
    settings = Config()
    settings.KernelSpecManager.kernel_dirs = []  # leaves only this environment's kernel
    settings.KernelManager.transport_encryption = "auto"
    runner = ExecutePreprocessor(config=settings, timeout=None, record_timing=False)
    try:
        runner.preprocess(notebook, {"metadata": {"path": master.path.parent}})
    except CellExecutionError as error:
        plain = re.sub(r"\x1b\[[\d;]*m", "", str(error))
        raise ValueError(f"{master.path} does not run.\n{plain}") from None
    return notebook


def _notebook(cells: list[NotebookNode]) -> NotebookNode:
    notebook = v4.new_notebook(metadata={"kernelspec": KERNEL})
    notebook.cells = [
        nbformat.from_dict({**cell, "id": f"cell-{number}"})
        for number, cell in enumerate(cells)
    ]
    return notebook


def _as_file(notebook: NotebookNode) -> str:
    return nbformat.writes(notebook) + "\n"
