"""What the staff do with a class's folder: lay it out, grade it and enter marks."""

import contextlib
import re
import zipfile
from pathlib import Path
from unittest import mock

import nbformat
import openpyxl
import pandas as pd

from glmlib.cli import main

SHEET = "out/wards_marks.xlsx"
PAIR = "id,name\nann,Ann Lee\nbo,Bo Ng\n"


def hand_in(folder, files, batch="in"):
    for name, content in files.items():
        path = folder / batch / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else nbformat.v4.writes(content)
        path.write_text(text, encoding="utf-8")
    return batch


def lay_out(folder, files, roster=PAIR):
    hand_in(folder, files)
    (folder / "roster.csv").write_text(roster, encoding="utf-8")
    return folder


def zipped(folder, files):
    with zipfile.ZipFile(folder / "in.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return "in.zip"


def grade(master, folder, source="in", *options):
    arguments = ["grade", master.path, folder / source, "--course", "STAT1"]
    arguments += ["--roster", folder / "roster.csv", "--out", folder / "out", *options]
    main(list(map(str, arguments)))
    return table(folder, "grades.csv").set_index("id")


def table(folder, name):
    return pd.read_csv(folder / "out" / name, dtype=str, keep_default_na=False)


def feedback(folder, who):
    return (folder / f"out/feedback/{who}.txt").read_text(encoding="utf-8")


@contextlib.contextmanager
def workbook(folder):
    book = openpyxl.load_workbook(folder / SHEET)
    yield book
    book.save(folder / SHEET)


def enter(folder, rows):
    """Fill in each student's row from question 4 onwards. ``...`` skips a cell."""
    with workbook(folder) as book:
        for row in book.active.iter_rows(min_row=2):
            for cell, value in zip(row[2:], rows.get(row[0].value, []), strict=False):
                cell.value = cell.value if value is ... else value
    return folder / SHEET


def understate_size(path):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    sheet = "xl/worksheets/sheet1.xml"
    members[sheet], count = re.subn(
        rb'(<dimension ref=")[^"]+', rb"\1A1", members[sheet]
    )
    assert count == 1
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)


class Killed(BaseException):
    pass


@contextlib.contextmanager
def killed_after(writes):
    """Let so many files be put in place and then nothing more, not even in tidying."""
    replace, allowed = Path.replace, iter(range(writes))

    def dying(path, target):
        if next(allowed, None) is None:
            raise Killed
        return replace(path, target)

    with mock.patch.object(Path, "replace", dying), contextlib.suppress(Killed):
        yield
