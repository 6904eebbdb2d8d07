"""Time ``glmlib grade`` on simulated classes, against running each submission.

    python benchmarks/grading.py [MASTER] [--classes 20 200 1000 2000]

Graders that execute submissions must at least start a kernel and run each notebook.
That floor is timed here on a few of the same submissions, with every core in use.
"""

import argparse
import base64
import contextlib
import io
import os
import random
import tempfile
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode, v4
from timing import ROOT, measure

from glmlib.course import Homework, record
from glmlib.course.assignment import Key, label_of
from glmlib.course.handout import with_student
from glmlib.course.keys import compute_keys, follow_slip
from glmlib.course.master import Master, is_answer_cell, read_master

COURSE = "benchmark"
EXECUTED = 4  # submissions for each core


def answers_of(master: Master, student_id: str, key: Key) -> dict[str, Any]:
    """Of ten students, one makes a known slip and one gets two answers wrong."""
    tenth, place = divmod(int(student_id), 10)
    entries = key.answers
    if place == 3 and key.slips:
        slip = list(key.slips)[tenth % len(key.slips)]
        entries = entries | follow_slip(master, student_id, slip, entries)
    answers = {label: entry["value"] for label, entry in entries.items()}
    if place == 7:
        numbers = [q for q, value in answers.items() if isinstance(value, float)]
        wrong = random.Random(tenth).sample(numbers, 2)
        answers |= {label: 1.37 * answers[label] for label in wrong}
    return answers


def submission(master: Master, student_id: str, key: Key) -> NotebookNode:
    """Make a finished notebook, as bulky as the worked version, with its own record."""
    assignment, answers = master.assignment, answers_of(master, student_id, key)
    notebook = v4.new_notebook()
    for number, part in enumerate(master.pieces):
        cell = nbformat.from_dict(with_student(part.cell, master, student_id))
        if "bmb.Model(" in cell.source or "expect(" in cell.source:
            continue  # the comparison is on maximum likelihood alone
        cell.id = str(number)
        notebook.cells.append(cell)
        if cell.cell_type != "code":
            continue
        cell.outputs = [o for o in cell.outputs if "[v1 " not in o.get("text", "")]
        for data in (o.data for o in cell.outputs if "image/png" in o.get("data", {})):
            own = base64.b64decode(data["image/png"]) + student_id.encode()
            data["image/png"] = base64.b64encode(own).decode()
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            if "Homework(" in cell.source:
                homework = Homework(assignment.name, student_id, assignment.course)
                for digest in key.data:
                    stamp = assignment.stamp(student_id)
                    record.write(f"Data {digest} drawn: rows", stamp)
            elif is_answer_cell(part) and (label := label_of(part.task)):
                value = answers[label]
                cell.source = cell.source.replace("...", repr(value))
                homework.answer(
                    label, value, [value] if isinstance(value, str) else None
                )
        cell.outputs.append(v4.new_output("stream", text=printed.getvalue()))
    return notebook


def seconds_to_execute(notebooks: list[Path]) -> float:
    """Give the wall time a submission, when several run side by side."""
    start = time.perf_counter()
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(
            pool.map(lambda path: measure("-m", "jupyter", "execute", path), notebooks)
        )
    return (time.perf_counter() - start) / len(notebooks)


def main() -> None:
    """Print the table."""
    parser = argparse.ArgumentParser(description=__doc__)
    default = ROOT / "assignments/hw04_rates.ipynb"
    parser.add_argument("master", nargs="?", type=Path, default=default)
    parser.add_argument("--classes", nargs="+", type=int, default=[20, 200, 1000, 2000])
    options = parser.parse_args()
    master = read_master(options.master.resolve(), COURSE)
    ids = [f"{number:07}" for number in range(max(options.classes))]
    keys = compute_keys(master, ids)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        samples = [
            folder / f"{x}.ipynb" for x in ids[: EXECUTED * (os.cpu_count() or 1)]
        ]
        for path in samples:
            nbformat.write(submission(master, path.stem, keys[path.stem]), path)
        each = seconds_to_execute(samples)
        print(f"Running the submissions takes {each:.1f} s each, on all cores.\n")
        print("| Submissions | Seconds | Peak GB | Times as fast |\n|--:|--:|--:|--:|")
        for size in options.classes:
            roster, batch = folder / "roster.csv", folder / "batch.zip"
            roster.write_text("\n".join(["id", *ids[:size]]), encoding="utf-8")
            with zipfile.ZipFile(batch, "w", zipfile.ZIP_DEFLATED) as archive:
                for who in ids[:size]:
                    text = v4.writes(submission(master, who, keys[who]))
                    archive.writestr(f"{who}.ipynb", text)
            seconds, gigabytes, said = measure(
                *("-m", "glmlib", "grade", master.path, batch, "--course", COURSE),
                *("--roster", roster, "--out", folder / str(size)),
            )
            if f"{size} awaiting marks" not in said:
                raise SystemExit(said)
            ratio = each * size / seconds
            print(f"| {size:,} | {seconds:.1f} | {gigabytes:.2f} | {ratio:.0f} |")


if __name__ == "__main__":
    main()
