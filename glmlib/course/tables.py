"""Read a table as people save it: Excel or text, with or without a title above it."""

import csv
import io
import re
import zipfile
from collections.abc import Collection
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


def read_table(path: Path, id_columns: Collection[str]) -> dict[int, dict[str, str]]:
    """Give each row under the header as text, by row number and by `column_key`.

    The header is the fullest of the first rows that name one of ``id_columns``.
    """
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{path} is over the limit of {LARGEST_FILE // 10**6} MB.")
    wanted = set(map(column_key, id_columns))
    readings = _sheets(path) if zipfile.is_zipfile(path) else _separated(path)
    headers = [
        (sum(map(bool, row)), -position, -number, rows)
        for position, rows in enumerate(readings)
        for number, row in enumerate(rows[:50])
        if wanted.intersection(map(column_key, row))
    ]
    if not headers:
        seen = max((row for rows in readings for row in rows[:3]), key=len, default=[])
        raise ValueError(
            f"{path} has no column called {' or '.join(map(repr, id_columns))}. "
            + (f"It starts: {', '.join(seen)[:200]!r}." if seen else "It is empty.")
        )
    _, _, start, rows = max(headers, key=lambda header: header[:3])
    if len(rows) > MOST_ROWS:
        raise ValueError(f"{path} is over the limit of {MOST_ROWS:,} rows.")
    names = [column_key(name) for name in rows[-start]]
    if twice := [name for name in wanted if names.count(name) > 1]:
        raise ValueError(f"{path} has two columns called {twice[0]!r}.")
    table = {}
    for number, row in enumerate(rows[1 - start :], start=2 - start):
        if any(row[len(names) :]):
            raise ValueError(
                f"Row {number} of {path} has more entries than the header. Put quotes "
                "round any entry that holds the separator."
            )
        if any(row) and row != rows[-start]:
            padded = row + [""] * len(names)
            table[number] = dict(zip(names, padded, strict=False))
    return table


def _separated(path: Path) -> list[list[list[str]]]:
    """Read a text file with each separator in turn."""
    encodings = ["utf_8", "utf_16", "cp1252"]  # those that spreadsheets save
    text = charset_normalizer.from_path(path, cp_isolation=encodings).best()
    if text is None:
        raise ValueError(f"{path} cannot be read. Save it as .xlsx or as CSV UTF-8.")
    readings = []
    for separator in SEPARATORS:
        lines = io.StringIO(str(text), newline=None)
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        try:
            readings.append([[entry.strip() for entry in row] for row in rows])
        except csv.Error as error:
            raise ValueError(f"{path} is not a table: {error}.") from None
    return readings


def _sheets(path: Path) -> list[list[list[str]]]:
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
    return [
        [list(map(_shown, row)) for row in sheet.iter_rows(max_row=MOST_ROWS + 1)]
        for sheet in book.worksheets
    ]


def _shown(cell: Any) -> str:
    """Give a cell as Excel shows it, where a format such as 00000 restores zeros."""
    if isinstance(cell.value, int | float) and float(cell.value).is_integer():
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(cell.value)).zfill(len(padded[0]) if padded else 0)
    return "" if cell.value is None else str(cell.value).strip()
