"""The lines that a homework prints, and that the grader reads back.

They are plain text, because every notebook editor saves that faithfully, and because a
student can then see exactly what will be marked. Each ends in the format's version and
a stamp that stands for one course, assignment and student.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

VERSION = 1
UNANSWERED = "not answered yet."

_LINE = re.compile(
    r"^((?:Homework|Data|Answer) .{1,400})  \[v(\d{1,4}) (\w{1,64})\]\r?$", re.MULTILINE
)
_BODIES = {
    "identity": re.compile(r'Homework (\S+) for id "(.*)"'),
    "data": re.compile(r"Data (\w+) drawn: (.*)"),
    "answer": re.compile(r'Answer (\w+) recorded: (".*"|-?\d[\d.e+-]*)'),
    "no answer": re.compile(r"Answer (\w+) not recorded: (.*)"),
}


@dataclass(frozen=True)
class Line:
    """A line read back. ``subject`` is an assignment, a digest or a question."""

    kind: str
    subject: str
    value: str | float
    stamp: str


def digest(*parts: str) -> str:
    """Reduce some text to twelve characters, the same on every machine."""
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:12]


def plain_id(student_id: str) -> str:
    """Drop what does not distinguish ids: spaces at the ends, and letter case."""
    return student_id.strip().casefold()


def stamp(course: str, assignment: str, student_id: str) -> str:
    """Stand for one student's copy of one assignment. It also seeds their data."""
    return digest(course, assignment, plain_id(student_id))


def show(value: str | float) -> str:
    """Write an answer: a word in quotes, or a number to six significant digits."""
    if isinstance(value, str):
        return json.dumps(value)
    exact = float(value).is_integer() and abs(value) < 1e15
    return str(int(value)) if exact else f"{value:.6g}"


def write(body: str, stamp: str) -> None:
    """Print one line of the record."""
    print(f"{body}  [v{VERSION} {stamp}]")


def read(output: str) -> Iterator[Line]:
    """Find the record's lines in a cell's printed output."""
    for body, version, found_stamp in _LINE.findall(output):
        if int(version) != VERSION:
            raise ValueError(
                f"Its answers are recorded in format {version}, and this glmlib reads "
                f"format {VERSION}. Upgrade glmlib."
            )
        for kind, pattern in _BODIES.items():
            if match := pattern.fullmatch(body):
                value = match[2]
                if kind == "answer":
                    value = json.loads(value) if value[0] == '"' else float(value)
                yield Line(kind, match[1], value, found_stamp)
