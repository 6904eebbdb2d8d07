"""The workbook in which the staff enter marks. It is written once, then only read."""

import io
import math
from dataclasses import dataclass, field
from pathlib import Path

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from ..assignment import Assignment, Question
from ..record import plain_id
from ..roster import Student
from ..tables import column_key, read_table


@dataclass
class Entered:
    """What the staff have entered for one student."""

    marks: dict[str, float] = field(default_factory=dict)
    marked_points: float | None = None  # in place of the grader's
    total: float | None = None  # in place of everything
    comment: str = ""
    faults: list[str] = field(default_factory=list)


def start_sheet(path: Path, assignment: Assignment, roster: list[Student]) -> None:
    """Write an empty sheet. A workbook, because Excel strips a CSV's leading zeros."""
    book = openpyxl.Workbook()
    sheet = book.active
    header = ["id", "name", *map(_column, assignment.written)]
    header += ["set marked points", "set final total", "comment"]
    sheet.append(header)
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for row, student in enumerate(roster, start=2):
        for column, text in enumerate((student.id, student.name), start=1):
            cell = sheet.cell(row, column, ILLEGAL_CHARACTERS_RE.sub("", text))
            cell.data_type, cell.number_format = "s", "@"  # never a number or formula
    for column, name in enumerate(header, start=1):
        width = {"name": 28, "comment": 60}.get(name, 18)
        sheet.column_dimensions[get_column_letter(column)].width = width
    sheet.freeze_panes = "C2"
    content = io.BytesIO()
    book.save(content)
    with path.open("xb") as file:
        file.write(content.getvalue())


def read_sheet(
    path: Path, assignment: Assignment, roster: list[Student]
) -> dict[str, Entered]:
    """Give what has been entered for each student, and say what the sheet lacks."""
    listed = {plain_id(student.id): student.id for student in roster}
    entered: dict[str, Entered] = {}
    for number, row in read_table(path, ["id"]).items():
        student_id = listed.get(plain_id(row["id"]))
        if student_id is None:
            print(f"Row {number} of {path} is left out: its id is not on the roster.")
        elif student_id in entered:
            raise ValueError(f"Row {number} of {path} repeats the id {student_id!r}.")
        else:
            entered[student_id] = _entered(row, assignment, path)
    if absent := [each for each in listed.values() if each not in entered]:
        print(f"{path} has no row for {', '.join(absent[:10])}. Add them at its foot.")
    return entered


def _column(question: Question) -> str:
    return f"Q{question.label} (of {question.points:g})"


def _entered(row: dict[str, str], assignment: Assignment, path: Path) -> Entered:
    entered = Entered(comment=row.get("comment", ""))

    def number(text: str, most: float, what: str) -> float | None:
        try:
            value = float(text.replace(",", "."))
        except ValueError:
            value = math.nan
        if 0 <= value <= most:
            return value
        if text:
            entered.faults.append(f"{what} is {text!r}, and must be 0 to {most:g}.")
        return None

    for question in assignment.written:
        if (key := column_key(_column(question))) not in row:
            raise ValueError(f"{path} needs a column headed {_column(question)!r}.")
        what = f"The mark for question {question.label}"
        if (mark := number(row[key], question.points, what)) is not None:
            entered.marks[question.label] = mark
    entered.marked_points = number(
        row.get("setmarkedpoints", ""), assignment.marked_points, "'set marked points'"
    )
    entered.total = number(
        row.get("setfinaltotal", ""), assignment.points, "'set final total'"
    )
    return entered
