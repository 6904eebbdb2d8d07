"""Read the files that the marking page saves."""

import hashlib
import json
from pathlib import Path
from typing import Any

from .. import record
from ..roster import Student
from .entries import Entry
from .marks_sheet import sheet_path

FOLDER, VERSION = "marks", 1
LARGEST_FILE = 20_000_000  # bytes


def marks_files(out: Path, name: str) -> list[Path]:
    """List the saved files, including any put beside the page by mistake."""
    found = [*out.glob(f"{FOLDER}/**/*.json"), *out.glob(f"{name}_marks*.json")]
    return sorted(path for path in found if not path.name.startswith("."))


def digest_of_marks(out: Path, name: str) -> str:
    """Stand for every file that marks are read from, to tell if any has changed."""
    digest = hashlib.sha256()
    for path in filter(Path.exists, [sheet_path(out, name), *marks_files(out, name)]):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


def read_marks_files(out: Path, name: str, roster: list[Student]) -> list[Entry]:
    """Give each browser's last word on each answer, however often it was saved."""
    dated = [each for path in marks_files(out, name) for each in _read(path, name)]
    latest = {
        (browser, entry.student, entry.part, entry.basis): entry
        for _, browser, entry in sorted(dated, key=lambda each: each[0])
    }
    listed = {record.plain_id(student.id) for student in roster}
    for who in sorted({entry.student for entry in latest.values()} - listed):
        print(f"The saved marks of {who!r} are left out: that id is not on the roster.")
    return list(latest.values())


def _read(path: Path, name: str) -> list[tuple[int, str, Entry]]:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{path} is over the limit of {LARGEST_FILE // 10**6} MB.")
    try:
        saved = json.loads(path.read_bytes())
        if saved["version"] != VERSION:
            fault = f"is in format {saved['version']!r}. Upgrade glmlib."
        elif saved["assignment"] != name:
            fault = f"holds marks for {saved['assignment']!r}, not {name!r}. Move it."
        else:
            return [_dated(mark, _text(saved["browser"])) for mark in saved["marks"]]
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        fault = "is damaged, or was not saved by the marking page. Save it again."
    raise ValueError(f"{path} {fault}")


def _dated(mark: dict[str, Any], browser: str) -> tuple[int, str, Entry]:
    time, basis, part = int(mark["time"]), _text(mark["basis"]), _text(mark["part"])
    entry = Entry(
        key=f"{browser} {time} {part} {basis}",  # marking.js knows its marks by this
        student=record.plain_id(_text(mark["student"])),
        part=part,
        points="" if mark["points"] is None else str(mark["points"]).strip(),
        marker=_text(mark["marker"]).strip() or "the page",
        comment=_text(mark["comment"]).strip(),
        ticks=tuple(map(int, mark["ticks"])),
        basis=basis,
        replaces=tuple(map(_text, mark["replaces"])),
    )
    return time, browser, entry


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value
