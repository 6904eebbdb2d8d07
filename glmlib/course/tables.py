"""Read a table as people save it: Excel or text, with or without a title above it."""

import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import charset_normalizer
import openpyxl

LARGEST_FILE = 20_000_000  # bytes, and for a workbook five times that once unpacked
MOST_ROWS = 20_000
SEPARATORS = ",;\t|"


def column_key(name: str) -> str:
    """Reduce a column's name, so that "Student ID" and "student_id" are one."""
    return re.sub(r"[\W_]", "", name).casefold()


@dataclass(frozen=True)
class Table:
    """Headings as typed, and rows of text by their number. Both use `column_key`."""

    headings: dict[str, str]
    rows: dict[int, dict[str, str]]
    repeated: set[str]  # the keys of headings that occur twice


def read_tables(path: Path, id_columns: Collection[str]) -> dict[str, Table]:
    """Give the table on each sheet that has one of ``id_columns``, by sheet's name."""
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{path} is over the limit of {LARGEST_FILE // 10**6} MB.")
    wanted = set(map(column_key, id_columns))
    is_workbook = zipfile.is_zipfile(path)
    readings = _sheets(path) if is_workbook else _separated(path)
    starts = {name: _header(rows, wanted) for name, rows in readings.items()}
    found = {name: start for name, start in starts.items() if start is not None}
    if not found:
        first_rows = (row for rows in readings.values() for row in rows[:3])
        seen = max(first_rows, key=len, default=[])
        raise ValueError(
            f"{path} has no column called {' or '.join(map(repr, id_columns))}. "
            + (f"It starts: {', '.join(seen)[:200]!r}." if seen else "It is empty.")
        )
    if not is_workbook:  # the true separator is the one that finds the most columns
        best = max(found, key=lambda name: _filled(readings[name][found[name]]))
        found = {best: found[best]}
    return {name: _table(path, readings[name], found[name], wanted) for name in found}


def agreed[T](path: Path, by_sheet: dict[str, T]) -> T:
    """Give what the sheets say, unless they differ, since either may be the backup."""
    (name, first), *others = by_sheet.items()
    for other_name, other in others:
        if other != first:
            raise ValueError(
                f"The sheets {name!r} and {other_name!r} of {path} differ, and either "
                "could be the one to read. Move the other to a workbook of its own."
            )
    return first


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _header(rows: list[list[str]], wanted: set[str]) -> int | None:
    """Find the fullest of the first rows that name a wanted column."""
    named = [n for n, row in enumerate(rows[:50]) if wanted & set(map(column_key, row))]
    return max(named, key=lambda number: _filled(rows[number]), default=None)


def _table(path: Path, rows: list[list[str]], start: int, wanted: set[str]) -> Table:
    if len(rows) > MOST_ROWS:
        raise ValueError(f"{path} is over the limit of {MOST_ROWS:,} rows.")
    header = rows[start]
    names = [column_key(name) for name in header]
    repeated = {name for name, count in Counter(names).items() if count > 1}
    if twice := sorted(repeated & wanted):
        raise ValueError(f"{path} has two columns called {twice[0]!r}.")
    table = {}
    for number, row in enumerate(rows[start + 1 :], start=start + 2):
        if any(row[len(names) :]):
            raise ValueError(
                f"Row {number} of {path} has more entries than the header. Put quotes "
                "round any entry that holds the separator."
            )
        if any(row) and row != header:
            table[number] = dict(zip(names, row + [""] * len(names), strict=False))
    return Table(dict(zip(names, header, strict=True)), table, repeated)


def _separated(path: Path) -> dict[str, list[list[str]]]:
    """Read a text file with each separator in turn."""
    encodings = ["utf_8", "utf_16", "cp1252"]  # those that spreadsheets save
    text = charset_normalizer.from_path(path, cp_isolation=encodings).best()
    if text is None:
        raise ValueError(f"{path} cannot be read. Save it as .xlsx or as CSV UTF-8.")
    readings = {}
    for separator in SEPARATORS:
        lines = io.StringIO(str(text), newline=None)
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            readings[separator] = [[entry.strip() for entry in row] for row in rows]
        except csv.Error as error:
            raise ValueError(f"{path} is not a table: {error}.") from None
    return readings


def _sheets(path: Path) -> dict[str, list[list[str]]]:
    with zipfile.ZipFile(path) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise ValueError(
                f"{path} cannot be read. Save it as .xlsx or as CSV UTF-8."
            )
        if sum(each.file_size for each in archive.infolist()) > 5 * LARGEST_FILE:
            raise ValueError(f"{path} unpacks to over {5 * LARGEST_FILE // 10**6} MB.")
    book = openpyxl.load_workbook(
        io.BytesIO(path.read_bytes()), read_only=True, data_only=True
    )
    return {sheet.title: _rows(sheet) for sheet in book.worksheets}


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # some programs understate a sheet's size
    rows = [list(map(_shown, row)) for row in sheet.iter_rows(max_row=MOST_ROWS + 1)]
    while rows and not any(rows[-1]):
        rows.pop()
    width = max((n for row in rows for n, text in enumerate(row, 1) if text), default=0)
    return [(row + [""] * width)[:width] for row in rows]


def _shown(cell: Any) -> str:
    """Give a cell as Excel shows it, where a format such as 00000 restores zeros."""
    if isinstance(cell.value, int | float) and "%" in (cell.number_format or ""):
        return f"{100 * cell.value:g}%"
    if isinstance(cell.value, int | float) and float(cell.value).is_integer():
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(cell.value)).zfill(len(padded[0]) if padded else 0)
    return "" if cell.value is None else str(cell.value).strip()
