"""Grade a class's submissions and write the results: ``glmlib grade``."""

import dataclasses
import re
from collections import Counter, defaultdict
from contextlib import suppress
from pathlib import Path

from nbformat import NotebookNode
from tqdm import tqdm

from ...notebooks.folder import OutputFolder
from .. import record
from ..keys import compute_key, compute_keys
from ..master import Master
from ..roster import Student
from . import gradebooks
from .identity import Directory
from .marking import Doubt, Marked, Marker, claimed_id, recorded
from .marks_sheet import Entered, read_sheet, start_sheet
from .results import AWAITING, REVIEW, STATUSES, Result
from .submissions import Submission, mark_files, open_submissions
from .written import WrittenPage


def grade(
    master: Master,
    submissions: Path,
    roster: list[Student],
    out: Path,
    numbers_only: bool = False,
) -> list[Result]:
    """Grade every student on the roster, merging any marks entered since last time."""
    assignment = master.assignment
    if out.resolve().is_relative_to(submissions.resolve()):
        raise ValueError("Choose an --out folder that is not among the submissions.")
    if numbers_only:
        assignment = dataclasses.replace(assignment, questions=assignment.marked)
    sheet = out / f"{assignment.name}_marks.xlsx"
    entered = read_sheet(sheet, assignment, roster) if sheet.exists() else {}
    with open_submissions(submissions) as files:
        if not any(file.is_notebook for file in files):
            raise ValueError(f"{submissions} holds no .ipynb file.")
        marker = Marker(assignment, compute_keys(master, [each.id for each in roster]))
        with OutputFolder(out) as folder, WrittenPage(master, folder) as page:
            results = _mark_class(master, marker, page, roster, files)
            for result in results:
                result.entered = entered.get(result.student.id, Entered())
            if not sheet.exists():
                start_sheet(sheet, master.assignment, roster)
            if assignment.written:
                page.write("written.html")
            _write_results(folder, results)
    _report(results, out, sheet)
    return results


def _mark_class(
    master: Master,
    marker: Marker,
    page: WrittenPage,
    roster: list[Student],
    files: list[Submission],
) -> list[Result]:
    directory = Directory(roster)
    owned: dict[Student, list[Submission]] = defaultdict(list)
    results = {student: Result(marker.assignment, student) for student in roster}
    strays = []
    for file in files:
        owners = directory.owners(file.name)
        if len(owners) == 1:
            owned[owners[0]].append(file)
            continue
        doubts = Marked(doubts=[_stray(file, owners)])
        strays.append(Result(marker.assignment, Student(""), [file.name], doubts))
        for student in owners:  # not to be called missing
            doubt = Doubt(
                "A file may or may not be this student's.", f"See {file.name}."
            )
            results[student].marked.doubts.append(doubt)

    for student in tqdm(roster, "Marks", unit="student", delay=1, disable=None):

        def mark(name: str, notebook: NotebookNode, who: Student = student) -> Marked:
            marked = marker.mark(notebook, who.id)
            if not marked.marks:
                _try_claimed_id(master, notebook, who, marked)
            page.add(who, name, notebook, marked)
            return marked

        if student in owned:
            results[student].files = [file.name for file in owned[student]]
            results[student].marked = mark_files(owned[student], mark)
    return [*results.values(), *strays]


def _stray(file: Submission, owners: list[Student]) -> Doubt:
    detail = "Rename it, or mend the roster."
    with suppress(ValueError):
        if claimed := claimed_id(recorded(file.read())):
            detail = f"It was run with the id {claimed!r}. {detail}"
    if owners:
        ids = ", ".join(student.id for student in owners[:5])
        return Doubt(f"The file's name fits more than one student: {ids}.", detail)
    return Doubt("The file's name fits no student on the roster.", detail)


def _try_claimed_id(
    master: Master, notebook: NotebookNode, student: Student, marked: Marked
) -> None:
    """Tell the staff what the work is worth on the data that it did analyse."""
    assignment = master.assignment
    with suppress(ValueError):
        lines = recorded(notebook)
        typed = claimed_id(lines) or student.id
        stamp = record.stamp(assignment.course, assignment.name, typed)
        if typed == student.id or any(line.stamp != stamp for line, _ in lines):
            return
        marker = Marker(assignment, {typed: compute_key(master, typed)})
        points = marker.mark(notebook, typed).points
        most = assignment.marked_points
        worth = f"On that id's data its marked answers earn {points:g} of {most:g}."
        marked.doubts.append(Doubt("", worth))


def _write_results(folder: OutputFolder, results: list[Result]) -> None:
    assignment = results[0].assignment
    final = [result for result in results if result.total is not None]
    folder.write("grades.csv", gradebooks.grades_csv(assignment, results))
    folder.write("canvas.csv", gradebooks.canvas_csv(assignment, final))
    folder.write("moodle.csv", gradebooks.moodle_csv(assignment, final))
    for result in results:
        if student_id := result.student.id:
            safe = re.sub(r"[^\w@-]", lambda m: f"%{ord(m[0]):02X}", student_id)
            folder.write(f"feedback/{safe}.txt", result.feedback())


def _report(results: list[Result], out: Path, sheet: Path) -> None:
    counts = Counter(result.status for result in results)
    print(", ".join(f"{counts[status]} {status}" for status in STATUSES) + ".")
    for result in [each for each in results if each.status == REVIEW][:20]:
        line = f"- {result.student.id or result.files[0]}: {result.reason}"
        print("".join(filter(str.isprintable, line)))
    print(f"The full list is {out / 'grades.csv'}.")
    if waiting := [each.student.id for each in results if each.status == AWAITING]:
        print(
            "Awaiting marks:", ", ".join(waiting[:10]) + ", ..." * (len(waiting) > 10)
        )
        print(
            f"Read {out / 'written.html'}, enter the marks in {sheet}, and give this "
            "command again. The files for Canvas and Moodle hold only final grades."
        )
