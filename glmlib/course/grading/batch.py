"""Decide which files are each student's, and keep a copy for later runs."""

import hashlib
import re
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO

from ...notebooks.folder import OutputFolder
from ...notebooks.reading import read_limited
from ..assignment import Assignment
from ..roster import Student
from .history import History
from .identity import Directory
from .submissions import Submission, counted

FOLDER = "submissions"
NOBODY = Student("")


@dataclass
class Work:
    """One student's files, or those that have no one owner."""

    files: list[Submission] = field(default_factory=list)
    digests: list[str] = field(default_factory=list)
    earlier: bool = False  # they are not in this batch

    def add(self, file: Submission, digest: str) -> None:
        self.files.append(file)
        self.digests.append(digest)


def file_stem(student: Student) -> str:
    """Spell an id so that any system takes it for the name of a file."""
    return re.sub(r"[^\w@-]", lambda m: f"%{ord(m[0]):02X}", student.id) or "no owner"


def sort_files(
    files: list[Submission], directory: Directory
) -> dict[Student, list[Submission]]:
    """Group files by owner. Those that fit no student or several are `NOBODY`'s."""
    owned: dict[Student, list[Submission]] = {}
    for file in files:
        owners = directory.owners(file.name)
        owned.setdefault(owners[0] if len(owners) == 1 else NOBODY, []).append(file)
    return owned


def gather(
    assignment: Assignment,
    roster: list[Student],
    owned: dict[Student, list[Submission]],
    folder: OutputFolder,
    history: History,
) -> dict[Student, Work]:
    """Give everybody their files in this batch, or else those of an earlier one."""
    works = {}
    for student in roster:
        stamp = assignment.stamp(student.id)
        if student in owned:
            history.files[stamp] = [
                _keep(file, student, folder) for file in counted(owned[student])
            ]
        works[student] = _kept(history.files.get(stamp, []), folder.path)
        works[student].earlier = student not in owned and bool(works[student].files)
    strays = [_keep(file, NOBODY, folder) for file in owned.get(NOBODY, [])]
    stamp = assignment.stamp(NOBODY.id)
    # A late batch does not settle the first one's strays, unless it holds them renamed.
    if any(work.earlier for work in works.values()):
        placed = {digest for work in works.values() for digest in work.digests}
        placed |= {stray["digest"] for stray in strays}
        strays += [s for s in history.files.get(stamp, []) if s["digest"] not in placed]
    history.files[stamp] = strays
    return works | {NOBODY: _kept(strays, folder.path)}


def _keep(file: Submission, owner: Student, folder: OutputFolder) -> dict[str, str]:
    try:
        content, kept = file.content(), {}
    except ValueError as fault:  # an empty copy then stands for the file
        content, kept = b"", {"fault": str(fault)}
    digest = _digest(content or str(file.size).encode())
    suffix = "ipynb" if file.is_notebook else "other"  # never one that would run
    copy = folder.write(f"{FOLDER}/{file_stem(owner)}/{digest}.{suffix}", content)
    place = copy.relative_to(folder.path).as_posix()
    return kept | {"name": file.name, "digest": digest, "copy": place}


def _kept(files: list[dict[str, str]], out: Path) -> Work:
    """List the copies that the staff have not deleted."""
    work = Work()
    for kept in files:
        if (out / kept["copy"]).exists():
            work.add(
                Submission(kept["name"], partial(_open, kept, out)), kept["digest"]
            )
    return work


def _open(kept: dict[str, str], out: Path) -> IO[bytes]:
    if "fault" in kept:
        raise ValueError(kept["fault"])
    with (out / kept["copy"]).open("rb") as file:
        content = read_limited(file)
    if content and _digest(content) != kept["digest"]:
        raise ValueError(
            "The staff's copy of it has been edited since it was handed in."
        )
    return BytesIO(content)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]
