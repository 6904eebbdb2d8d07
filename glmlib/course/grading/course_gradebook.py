"""Gather a course's assignments in one table: ``glmlib gradebook``."""

from pathlib import Path
from typing import Any

from ...notebooks.folder import OutputFolder
from .gradebooks import for_staff
from .history import UNLISTED, History
from .marks_file import digest_of_marks


def write_gradebook(folders: list[Path], out: Path) -> None:
    """Write a row for each student, with a total once all their grades are final."""
    histories = _read(folders)
    students = {who: row for each in histories for who, row in each.rows.items()}
    columns: dict[str, list[Any]] = {
        name: [row[name] for row in students.values()] for name in ("id", "name")
    }
    points = []
    for history in histories:
        name = history.assignment
        rows = [history.rows.get(who, UNLISTED) for who in students]
        points.append([row["total"] for row in rows])
        columns[f"{name} (of {history.points:g})"] = points[-1]
        columns[f"{name} status"] = [row["status"] for row in rows]
        if any(row["late"] for row in rows):
            columns[f"{name} late"] = [row["late"] for row in rows]
    totals = [None if None in each else sum(each) for each in zip(*points, strict=True)]
    columns[f"total (of {sum(each.points for each in histories):g})"] = totals
    table = for_staff(list(columns), list(zip(*columns.values(), strict=True)))
    with OutputFolder(out.parent) as folder:
        print("Gradebook:", folder.write(out.name, table))
    final = len(totals) - totals.count(None)
    print(f"{final} of {len(totals)} students have a final grade for everything.")


def _read(folders: list[Path]) -> list[History]:
    """Refuse any folder whose grades may not be the current ones of this course."""
    histories: list[History] = []
    for folder in folders:
        history = History.read(folder)
        if not history.finished:
            raise ValueError(
                f"{folder} holds no finished run of glmlib grade from this release. "
                "Grade into it, or name the folder that you gave as --out."
            )
        if history.marks_digest != digest_of_marks(folder, history.assignment):
            raise ValueError(
                f"The marks in {folder} have changed since it was graded. Give its "
                "glmlib grade command again."
            )
        if histories and history.course != histories[0].course:
            raise ValueError(f"{folder} and {folders[0]} have different course keys.")
        if any(history.assignment == each.assignment for each in histories):
            raise ValueError(f"Two of the folders hold {history.assignment!r}.")
        histories.append(history)
    return histories
