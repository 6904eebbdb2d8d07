"""Read the class list, whether typed or exported from Canvas, Moodle or Gradescope."""

import re
from dataclasses import dataclass
from pathlib import Path

from .record import plain_id
from .tables import agreed, column_key, read_tables

# In order of preference. Canvas's own "ID" is a number that students never see.
ID_COLUMNS = ("Student ID", "Student number", "SID", "ID number", "SIS User ID", "ID")
MOODLE_COLUMN = "Identifier"  # a grading worksheet may have none of those
CANVAS_ROWS = ("points possible", "student, test", "test student")


@dataclass(frozen=True)
class Student:
    """A row of the roster. All but the id may be empty."""

    id: str
    name: str = ""
    email: str = ""
    login: str = ""
    section: str = ""
    canvas_id: str = ""
    moodle_participant: str = ""
    moodle_lateness: str = ""  # as a grading worksheet words it: "2 days 3 hours late"


def read_roster(path: Path, id_column: str | None = None) -> list[Student]:
    """Read the students, keeping each id exactly as the file has it."""
    candidates = [id_column] if id_column else [*ID_COLUMNS, MOODLE_COLUMN]
    try:
        tables = read_tables(path, candidates)
    except ValueError as fault:
        if id_column or "has no column" not in str(fault):
            raise
        raise ValueError(f"{fault} Name the ids' column with --id-column.") from None
    listed = {name: table.rows for name, table in tables.items() if table.rows}
    table = agreed(path, listed) if listed else {}
    rows = {number: row for number, row in table.items() if not _is_canvas_row(row)}
    stand_ins = () if id_column else _stand_ins(next(iter(rows.values()), {}))
    filled = [
        name
        for name in ([id_column] if id_column else [*ID_COLUMNS, *stand_ins])
        if any(row.get(column_key(name)) for row in rows.values())
    ]
    if not filled:
        raise ValueError(
            f"{path} lists no student ids. If it does, name their column with "
            "--id-column."
        )
    students: dict[str, Student] = {}
    for number, row in rows.items():
        where = f"Row {number} of {path}"
        usable = (name for name in (filled[0], *stand_ins) if row.get(column_key(name)))
        column = next(usable, filled[0])
        student = _student(_checked_id(row[column_key(column)], where), row)
        if column != filled[0]:
            print(f"{where} has no {filled[0]!r}. Tell them to type {student.id!r}.")
        if students.setdefault(plain_id(student.id), student) != student:
            raise ValueError(f"{where} repeats the id {student.id!r}.")
    first = next(iter(students.values())).id
    print(f"{len(students)} students, with ids such as {first!r} under {filled[0]!r}.")
    return list(students.values())


def _stand_ins(row: dict[str, str]) -> tuple[str, ...]:
    """Name the columns that serve for a student to whom a site has given no id."""
    if _is_from_canvas(row):
        return "SIS Login ID", "ID"
    from_moodle = "identifier" in row or "idnumber" in row
    return ("Email address",) if from_moodle else ()


def _is_from_canvas(row: dict[str, str]) -> bool:
    named = "student" in row or {"lastname", "firstname", "sisloginid"} <= row.keys()
    return named and {"id", "section"} <= row.keys()


def _is_canvas_row(row: dict[str, str]) -> bool:
    """Spot what a Canvas gradebook lists besides students."""
    if "section" not in row or not ("student" in row or _is_from_canvas(row)):
        return False
    parts = map(row.get, ("student", "lastname", "firstname"))
    name = ", ".join(filter(None, parts)).casefold()
    return name in CANVAS_ROWS or not (name or row.get("id"))  # or posting policies


def _checked_id(entry: str, where: str) -> str:
    # People write '00123 or ="00123" to stop a spreadsheet from dropping the zeros.
    student_id = re.sub(r"""^'|^="(.*)"$""", r"\1", entry)
    if not student_id:
        raise ValueError(f"{where} has no id. Fill it in, or delete the row.")
    if re.fullmatch(r"\d+[.,]\d+[eE]\+\d+|\d+[.,]0+|\d{1,3}(,\d{3})+", student_id):
        raise ValueError(
            f"{where} has the id {student_id!r}, which a spreadsheet has rewritten as "
            "a number. Export the roster again, or format the column as text."
        )
    if not re.fullmatch(r"(?=.*\w)\S{1,80}", student_id):
        raise ValueError(
            f"{where} has {student_id[:90]!r} for an id. An id is one word of up to 80 "
            "characters. If the row is not a student, delete it."
        )
    return student_id


def _student(student_id: str, row: dict[str, str]) -> Student:
    def first(*names: str) -> str:
        return " ".join(next(filter(None, map(row.get, names)), "").split())

    given = first("firstname", "givenname", "forename", "first")
    family = first("lastname", "surname", "familyname", "last")
    whole = first("fullname", "name", "studentname", "student")
    late = re.search(r" - (\d[^-]* late)\b", first("status"))
    return Student(
        id=student_id,
        name=f"{given or whole} {family}".strip() if family else whole or given,
        email=first("emailaddress", "email"),
        login=first("sisloginid", "username", "login"),
        section=first("section"),
        canvas_id=first("id") if _is_from_canvas(row) else "",
        moodle_participant=re.sub(r"\D", "", first("identifier")),
        moodle_lateness=late[1] if late and "identifier" in row else "",
    )
