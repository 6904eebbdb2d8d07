"""Grade a class's submissions and write the results: ``glmlib grade``."""

import dataclasses
from collections import defaultdict
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from ...notebooks.folder import OutputFolder
from ..assignment import Assignment
from ..master import Master
from ..record import plain_id
from ..roster import Student
from . import batch, gradebooks, marks_file
from .class_keys import ClassKeys
from .class_marks import mark_class
from .earlier_release import EarlierRelease
from .entries import COMMENT, Entry, merge, note_workbook
from .history import UNLISTED, History
from .identity import Directory, lateness
from .marking import Marker
from .marks_sheet import read_sheet, sheet_path, start_sheet
from .page import MarkingPage
from .report import report
from .results import MISSING, Result
from .submissions import open_submissions


def grade(
    master: Master,
    submissions: Path,
    roster: list[Student],
    out: Path,
    numbers_only: bool = False,
    accept_master: bool = False,
) -> list[Result]:
    """Grade every student on the roster, merging any marks entered since last time."""
    assignment = master.assignment
    if numbers_only:
        assignment = dataclasses.replace(assignment, questions=assignment.marked)
    folder, history = OutputFolder(out), History.read(out)
    _refuse_wrong_folder(assignment, submissions, out, history)
    earlier = None if history.run else EarlierRelease(out, master.assignment)
    sheet = sheet_path(out, assignment.name)
    history.marks_digest = marks_file.digest_of_marks(out, assignment.name)
    typed = read_sheet(sheet, assignment, roster) if sheet.exists() else []
    saved = marks_file.read_marks_files(out, assignment.name, roster)
    directory = Directory(roster)
    with open_submissions(submissions) as files:
        if not any(file.is_notebook for file in files):
            raise ValueError(f"{submissions} holds no .ipynb file.")
        owned = batch.sort_files(files, directory)
        if earlier:
            earlier.refuse_a_part(roster, owned)
        keys = ClassKeys(master, roster, owned)
        marker = Marker(assignment, keys.keys, keys.follow, accept_master)
        with folder, MarkingPage(master, folder) as page, threadpool_limits(1):
            works = batch.gather(assignment, roster, owned, folder, history)
            results = mark_class(master, marker, page, works, directory)
            students = {plain_id(r.student.id): r for r in results if r.student.id}
            if earlier:
                earlier.adopt(history, students, page)
            _merge_marks(students, typed, saved, history)
            replaced = _begin(history, assignment, students)
            history.save(out)
            if not sheet.exists():
                start_sheet(sheet, master.assignment, roster)
                history.marks_digest = marks_file.digest_of_marks(out, assignment.name)
            (out / marks_file.FOLDER).mkdir(exist_ok=True)
            page.write(assignment, results, keys.keys)
            changes = _finish(history, students)
            _write_results(folder, results, history)
            history.save(out)
    report(results, replaced, changes, out, sheet)
    return results


def _refuse_wrong_folder(
    assignment: Assignment, submissions: Path, out: Path, history: History
) -> None:
    if out.resolve().is_relative_to(submissions.resolve()):
        raise ValueError("Choose an --out folder that is not among the submissions.")
    if history.assignment not in ("", assignment.name):
        raise ValueError(
            f"{out} holds the grades of {history.assignment!r}, which these would "
            "replace. Give each assignment its own --out folder."
        )


def _merge_marks(
    students: dict[str, Result],
    typed: list[Entry],
    saved: list[Entry],
    history: History,
) -> None:
    history.run += 1
    note_workbook(history, typed)
    entries = defaultdict(list)
    for entry in [*typed, *saved]:
        entries[entry.student].append(entry)
    for who, result in students.items():
        result.entered = merge(result.assignment, entries[who], result.bases, history)


def _begin(
    history: History, assignment: Assignment, students: dict[str, Result]
) -> list[str]:
    """Note that a run is under way, and list those whose work has been replaced.

    If the run is killed, nobody can tell whether the old work or the new was in view,
    so until it finishes a mark for changed work is tied to neither.
    """
    replaced = []
    for who, result in students.items():
        # Under --numbers-only, written answers may yet be marked from the notebooks.
        shown = history.shown.setdefault(who, result.all_bases)
        changed = [p for p, basis in result.bases.items() if shown.get(p) != basis]
        shown |= dict.fromkeys(changed, "")
        had_work = history.rows.get(who, {}).get("status", MISSING) != MISSING
        if had_work and COMMENT in changed:  # a comment rests on the work alone
            replaced.append(result.student.id)
    history.assignment, history.course = assignment.name, assignment.course
    history.points, history.finished = assignment.points, False
    return replaced


def _finish(history: History, students: dict[str, Result]) -> list[list[Any]]:
    """Replace the last run's rows, and list each final grade that differs."""
    before, history.rows = history.rows, {}
    for who, result in students.items():
        history.shown[who] |= result.bases
        history.rows[who] = {
            "id": result.student.id,
            "name": result.student.name,
            "status": result.status,
            "total": result.total,
            "late": lateness(result.student, result.files),
        }
    changes = []
    for who, old in before.items():
        new = history.rows.get(who, UNLISTED)
        if old["total"] not in (None, new["total"]):
            after = new["status"] if new["total"] is None else new["total"]
            changes.append([history.run, old["id"], old["total"], after])
    history.changes += changes
    history.finished = True
    return changes


def _write_results(
    folder: OutputFolder, results: list[Result], history: History
) -> None:
    assignment = results[0].assignment
    final = [result for result in results if result.total is not None]
    folder.write("grades.csv", gradebooks.grades_csv(assignment, results))
    folder.write("canvas.csv", gradebooks.canvas_csv(assignment, final))
    folder.write("moodle.csv", gradebooks.moodle_csv(assignment, final))
    if history.changes:
        columns = ["run", "id", "before", "after"]
        folder.write("changes.csv", gradebooks.for_staff(columns, history.changes))
    for result in results:
        if result.student.id:
            name = f"feedback/{batch.file_stem(result.student)}.txt"
            folder.write(name, result.feedback())
