"""Write the results as spreadsheets: the staff's, Canvas's and Moodle's."""

import html
import re
from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..assignment import Assignment
from .entries import version
from .identity import lateness
from .results import Result

CANVAS_COLUMNS = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]


def grades_csv(assignment: Assignment, results: list[Result]) -> str:
    """Give every student a row, and every file that is nobody's."""
    labels = [question.label for question in assignment.questions]
    columns = ["id", "name", "status", "total", *(f"Q{label}" for label in labels)]
    rows = [
        [
            *(each.student.id, each.student.name, each.status, each.total),
            *map(each.points.get, labels),
            *(each.reason, "; ".join(each.files), lateness(each.student, each.files)),
            version(each.bases) if each.bases else "",
        ]
        for each in results
    ]
    return for_staff([*columns, "reason", "file", "late", "version"], rows)


def for_staff(columns: list[str], rows: Sequence[Sequence[Any]]) -> str:
    """Start a table with the byte-order mark, by which Excel reads accents properly."""
    return "\ufeff" + _csv(columns, rows)


def canvas_csv(assignment: Assignment, final: list[Result]) -> str:
    """Canvas wants its five columns in this order, then one for each assignment."""
    rows: list[list[Any]] = [["Points Possible", "", "", "", "", assignment.points]]
    for each in final:
        student = each.student
        # An id that is Canvas's own, or a login, is not a student record's number.
        sis_id = "" if student.id in (student.canvas_id, student.login) else student.id
        known_as = [student.name, student.canvas_id, sis_id, student.login]
        rows.append([*known_as, student.section, each.total])
    return _csv([*CANVAS_COLUMNS, assignment.title], rows)


def moodle_csv(assignment: Assignment, final: list[Result]) -> str:
    """Moodle asks which column identifies the student, and which holds the grade."""
    columns = ["ID number", "Email address", "Full name", assignment.title, "Feedback"]
    rows = [
        [
            "" if each.student.id == each.student.email else each.student.id,
            each.student.email,
            each.student.name,
            each.total,
            _html(each),
        ]
        for each in final
    ]
    return _csv(columns, rows)


def _html(result: Result) -> str:
    """Moodle shows feedback as HTML, and it can quote what a student printed."""
    return html.escape(result.feedback(), quote=False).strip().replace("\n", "<br>")


def _csv(columns: list[str], rows: Sequence[Sequence[Any]]) -> str:
    table = pd.DataFrame([list(map(_entry, row)) for row in [columns, *rows]])
    return table.to_csv(index=False, header=False, lineterminator="\r\n")


def _entry(value: str | float | None) -> str:
    if isinstance(value, str):
        # A spreadsheet would take text that starts so for a formula.
        return re.sub(r"^(?=\s*[=+\-@])", "'", value)
    return "" if value is None else f"{value:g}"
