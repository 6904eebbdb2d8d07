"""Tell whose a file is, from its name and the roster."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator

from ..record import plain_id
from ..roster import Student

# Both sites put their own words first and the student's file name, which is ignored,
# last: doejane_LATE_4021_99187_hw.ipynb and Jane Doe_311_assignsubmission_file/hw.ipynb
CANVAS = re.compile(
    r"([^\W\d][\w-]*?)_(LATE_|late_)?(\d+)_(?:\d+_|text\.html|link\.html)"
)
MOODLE = re.compile(r"(?:^|/)([^/]*?)(?:_(\d+))?_assignsubmission_")
MOST_WORDS = 8  # in an id, an address or a name


class Directory:
    """The roster, indexed by everything that a file's name may call a student."""

    def __init__(self, roster: list[Student]) -> None:
        self._index: dict[tuple[str, str], list[Student]] = defaultdict(list)
        for student in roster:
            for entry in set(_entries(student)):
                if entry[1]:
                    self._index[entry].append(student)
        self._has_canvas_ids = any(student.canvas_id for student in roster)

    def owners(self, file_name: str) -> list[Student]:
        """List the students whom a file's name could mean."""
        if moodle := MOODLE.search(file_name):
            # A group's folder has the group's number, which may also be a student's.
            folder = _letters(moodle[1])
            named = self._find("name", [folder])
            numbered = [
                student
                for student in self._find("moodle", [moodle[2]])
                if student in named or not student.name or folder == "participant"
            ]
            return numbered or named
        if canvas := CANVAS.match(file_name.rpartition("/")[2]):
            if self._has_canvas_ids:
                return self._find("canvas", [canvas[3]])
            if named := self._find("name", [_letters(canvas[1])]):
                return named
        # A browser adds " (1)" to a second download, and that is nobody's id.
        text = re.sub(r" ?\(\d\)", "", plain_id(file_name))
        runs = list(_runs_of_words(text[-300:]))
        return (
            self._find("id", runs)
            or self._find("account", runs)
            or self._find("name", map(_letters, runs))
        )

    def _find(self, kind: str, texts: Iterable[str]) -> list[Student]:
        found = (each for text in texts for each in self._index.get((kind, text), []))
        return list(dict.fromkeys(found))


def lateness(student: Student, file_names: list[str]) -> str:
    """Say what the download tells of a late submission, if anything."""
    from_canvas = (CANVAS.match(name.rpartition("/")[2]) for name in file_names)
    flagged = any(match and match[2] for match in from_canvas)
    return student.moodle_lateness or ("late" if flagged else "")


def why_unmatched(file_name: str, owners: list[Student]) -> str:
    """Explain a file that has no one owner."""
    if owners:
        ids = ", ".join(student.id for student in owners[:5])
        return f"The file's name fits more than one student: {ids}."
    if moodle := MOODLE.search(file_name):
        return (
            f"Moodle's folder is for {moodle[1]!r}, who is not on the roster. If that "
            "is a group, it cannot be graded: each student has their own data."
        )
    return "The file's name fits no student on the roster."


def _entries(student: Student) -> Iterator[tuple[str, str]]:
    yield "id", plain_id(student.id)
    yield "canvas", student.canvas_id
    yield "moodle", student.moodle_participant
    yield "account", plain_id(student.login)
    yield "account", plain_id(student.email).partition("@")[0]
    # Every rotation, since either the given or the family name may come first.
    words = student.name.replace(",", " ").split()
    for start in range(len(words)):
        yield "name", _letters("".join(words[start:] + words[:start]))


def _runs_of_words(text: str) -> Iterator[str]:
    words = list(re.finditer(r"[^\W_]+", unicodedata.normalize("NFC", text)))
    for position, first in enumerate(words):
        for last in words[position : position + MOST_WORDS]:
            yield first.string[first.start() : last.end()]


def _letters(name: str) -> str:
    """Drop spaces, punctuation, accents and case, as file names often do."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", name)).casefold()
