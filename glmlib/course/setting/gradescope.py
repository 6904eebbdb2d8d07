"""Pack the grader and the class's keys as a Gradescope autograder."""

import dataclasses
import io
import json
import zipfile
from pathlib import Path

from ..assignment import Answers, Assignment, Key
from ..roster import Student

PACKAGE = Path(__file__).resolve().parents[2]
# With the keys worked out beforehand, the autograder needs no modelling library.
MODULES = [
    "exercises/answer_rules",
    "notebooks/reading",
    "notebooks/solutions",
    "course/assignment",
    "course/record",
    "course/grading/answers",
    "course/grading/autograder",
    "course/grading/edition",
    "course/grading/marking",
    "course/grading/points",
    "course/grading/sections",
    "course/grading/submissions",
]
SETUP = """#!/usr/bin/env bash
set -e
apt-get update
apt-get install -y python3 python3-nbformat python3-numpy
"""
RUN = """#!/usr/bin/env bash
# Gradescope starts this in /autograder.
PYTHONPATH=source exec python3 -m glmlib.course.grading.autograder
"""


def without_email(roster: list[Student]) -> list[str]:
    """List the ids of those whom Gradescope could not be relied on to match."""
    return [student.id for student in roster if not _email(student)]


def _email(student: Student) -> str:
    known_as = (student.email, student.id, student.login)
    return next((each for each in known_as if "@" in each), student.email)


def autograder_zip(
    assignment: Assignment,
    roster: list[Student],
    keys: dict[str, Key],
    slipped: dict[str, dict[str, Answers]],
) -> bytes:
    """Give the zip that Gradescope's "Configure Autograder" page takes."""
    contents = {
        "assignment": dataclasses.asdict(assignment),
        "keys": {who: dataclasses.asdict(key) for who, key in keys.items()},
        "slipped": slipped,
        "emails": {student.id: _email(student) for student in roster},
    }
    files = {
        "setup.sh": SETUP,
        "run_autograder": RUN,
        "class.json": json.dumps(contents),
        "glmlib/__init__.py": "",
    }
    for module in MODULES:
        files[f"glmlib/{module.rpartition('/')[0]}/__init__.py"] = ""
        files[f"glmlib/{module}.py"] = (PACKAGE / f"{module}.py").read_text("utf-8")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, text in files.items():
            member = zipfile.ZipInfo(name)
            member.create_system, member.external_attr = 3, 0o100755 << 16  # runnable
            archive.writestr(member, text, zipfile.ZIP_DEFLATED)
    return content.getvalue()
