"""The lines that a homework prints, and that the grader reads back.

They are plain text, because every notebook editor saves that faithfully, and because a
student can then see exactly what will be marked. Each ends in the format's version and
a stamp that stands for one course, assignment and student. Format 2 adds two kinds of
line, which readers of format 1 pass over, and leaves the others as they were.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass

NEWEST_VERSION = 2
UNANSWERED = "not answered yet."
RESTART = (
    "Restart needed: the id has changed, and the other id's results are still in "
    "memory. Restart the kernel and run all the cells."
)

_LINE = re.compile(
    r"^((?:Homework|Data|Answer|Time|Restart) .{1,400})"
    r"  \[v(\d{1,4}) (\w{1,64})\]\r?$",
    re.MULTILINE,
)
_BODIES = {
    "identity": re.compile(r'Homework (\S+) for id "(.*)"'),
    "data": re.compile(r"Data (\w+) drawn: (.*)"),
    "answer": re.compile(r'Answer (\w+) recorded: (".*"|-?\d[\d.e+-]*)'),
    "no answer": re.compile(r"Answer (\w+) not recorded: (.*)"),
    "time": re.compile(r"Time of (\w+): ([\d :.-]{26}) UTC"),
    "restart": re.compile(r"Restart (needed): (.*)"),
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


def write(body: str, stamp: str, version: int = 1) -> None:
    """Print one line of the record."""
    print(f"{body}  [v{version} {stamp}]")


def without_record(output: str) -> str:
    """Give a cell's printed output without the record's lines."""
    return _LINE.sub("", output)


def read(output: str) -> Iterator[Line]:
    """Find the record's lines in a cell's printed output."""
    for body, version, found_stamp in _LINE.findall(output):
        if not 1 <= int(version) <= NEWEST_VERSION:
            raise ValueError(
                f"Its answers are recorded in format {version}, and this glmlib reads "
                f"up to format {NEWEST_VERSION}. Upgrade glmlib."
            )
        for kind, pattern in _BODIES.items():
            if match := pattern.fullmatch(body):
                value = match[2]
                if kind == "answer":
                    value = json.loads(value) if value[0] == '"' else float(value)
                yield Line(kind, match[1], value, found_stamp)
