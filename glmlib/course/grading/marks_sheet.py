"""The workbook in which the staff enter marks. It is written once, then only read."""

import io
import re
from pathlib import Path

import openpyxl
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from ...notebooks.folder import write_whole
from ..assignment import Assignment
from ..record import digest, plain_id
from ..roster import Student
from ..tables import Table, agreed, column_key, read_tables
from .entries import COMMENT, CONFIRM, MARKED, TOTAL, WORKBOOK, Entry, read_points

QUESTION_COLUMN = re.compile(r"q\d+[a-z]?of\d+")


def sheet_path(out: Path, name: str) -> Path:
    return out / f"{name}_marks.xlsx"


def start_sheet(path: Path, assignment: Assignment, roster: list[Student]) -> None:
    """Write an empty sheet. A workbook, because Excel strips a CSV's leading zeros."""
    book = openpyxl.Workbook()
    sheet = book.active
    header = ["id", "name", *_columns(assignment).values()]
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
    write_whole(path, content)


def read_sheet(
    path: Path, assignment: Assignment, roster: list[Student]
) -> list[Entry]:
    """Give what has been entered, and say what the sheet lacks."""
    columns, tables = _columns(assignment), read_tables(path, ["id"])
    # A sheet with none of these columns, such as a class list, is not a rival.
    rivals = {
        name: table
        for name, table in tables.items()
        if any(column_key(c) in key for c in columns.values() for key in table.headings)
    } or tables
    entries = agreed(path, {n: _entries(path, t, columns) for n, t in rivals.items()})
    listed = {plain_id(student.id): student.id for student in roster}
    rows = next(iter(rivals.values())).rows
    for number, row in rows.items():
        if plain_id(row["id"]) not in listed:
            print(f"Row {number} of {path} is left out: its id is not on the roster.")
    present = {plain_id(row["id"]) for row in rows.values()}
    if absent := [each for who, each in listed.items() if who not in present]:
        print(f"{path} has no row for {', '.join(absent[:10])}. Add them at its foot.")
    return entries


def _columns(assignment: Assignment) -> dict[str, str]:
    """Give the heading of each part's column."""
    written = {q.label: f"Q{q.label} (of {q.points:g})" for q in assignment.written}
    return written | {part: part for part in (MARKED, TOTAL, COMMENT, CONFIRM)}


def _entries(path: Path, table: Table, columns: dict[str, str]) -> list[Entry]:
    _check_headings(path, table, columns)
    entries, seen = [], set()
    for number, row in table.rows.items():
        who = plain_id(row["id"])
        if who and who in seen:
            raise ValueError(f"Row {number} of {path} repeats the id {row['id']!r}.")
        seen.add(who)
        for part, heading in columns.items():
            if text := row.get(column_key(heading)):
                points, words = ("", text) if part in (COMMENT, CONFIRM) else (text, "")
                # A spreadsheet may rewrite 2,50 as 2.5, which is no new mark.
                key = digest(who, part, words or repr(read_points(points)))
                entries.append(Entry(key, who, part, points, WORKBOOK, words))
    return sorted(entries, key=lambda entry: entry.key)


def _check_headings(path: Path, table: Table, columns: dict[str, str]) -> None:
    """Refuse a sheet in which marks may stand under a heading that is not read."""
    known = {"id", "name", *map(column_key, columns.values())}
    unread = {
        key: heading
        for key, heading in table.headings.items()
        if key not in known and any(row[key] for row in table.rows.values())
    }
    for part, heading in columns.items():
        key = column_key(heading)
        if key in table.repeated:
            raise ValueError(f"{path} has two columns headed {heading!r}.")
        alike = [text for other, text in unread.items() if key in other]
        if key in table.headings:
            if alike and part != COMMENT:
                raise ValueError(
                    f"{path} has entries under {alike[0]!r}, and only {heading!r} is "
                    "read. Move them there, or head that column quite differently."
                )
            continue
        others = [t for k, t in unread.items() if not QUESTION_COLUMN.fullmatch(k)]
        # Workbooks of glmlib 0.2 have no column to confirm in.
        if part != heading or alike or (others and part != CONFIRM):
            found = f" It has {(alike or others)[0]!r}." if alike or others else ""
            raise ValueError(
                f"{path} needs a column headed exactly {heading!r}.{found}"
            )
