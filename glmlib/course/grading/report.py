"""Tell the staff how a run went."""

from collections import Counter
from pathlib import Path
from statistics import fmean
from typing import Any

from ..assignment import Assignment
from . import marks_file, page
from .results import AWAITING, LISTED, REVIEW, STATUSES, Result


def report(
    results: list[Result],
    replaced: list[str],
    changes: list[list[Any]],
    out: Path,
    sheet: Path,
) -> None:
    """Print the counts, the averages, and everything that needs somebody's eye."""
    counts = Counter(result.status for result in results)
    print(", ".join(f"{counts[status]} {status}" for status in STATUSES) + ".")
    for result in [each for each in results if each.status == REVIEW][:20]:
        _say(f"- {result.student.id or result.files[0]}: {result.reason}")
    print(f"The full list is {out / 'grades.csv'}.")
    _averages(results[0].assignment, results)
    if changes:
        print(f"Final grades that this run changed, also in {out / 'changes.csv'}:")
    for _, who, before, after in changes:
        now = after if isinstance(after, str) else f"{after:g}"
        _say(f"- {who}: {before:g}, now {now}")
    earlier = [each.student.id for each in results if each.from_earlier_batch]
    _list("Not in this batch, and graded on their earlier files:", earlier)
    _list("Changed since the last run, so mark these from the new page:", replaced)
    listed = [each.student.id for each in results if each.is_listed]
    _list(f"{LISTED} See the code of these in {out / page.NAME}:", listed)
    waiting = [each.student.id for each in results if each.status == AWAITING]
    _list("Awaiting marks:", waiting)
    if waiting:
        print(
            f"Mark in {out / page.NAME} and put the file that it saves in "
            f"{out / marks_file.FOLDER}, or enter the marks in {sheet}. Then give this "
            "command again. The files for Canvas and Moodle hold only final grades."
        )


def _averages(assignment: Assignment, results: list[Result]) -> None:
    points = [result.points for result in results]
    print("Class averages:")
    for question in assignment.questions:
        earned = [each[question.label] for each in points if question.label in each]
        average = "no marks yet"
        if earned:
            average = f"{fmean(earned):.2f} of {question.points:g}, from {len(earned)}"
        print(f"- Question {question.label}: {average}")


def _list(opening: str, ids: list[str]) -> None:
    if ids:
        more = f" and {len(ids) - 10} more" * (len(ids) > 10)
        _say(f"{opening} {', '.join(ids[:10])}{more}")


def _say(line: str) -> None:
    print("".join(filter(str.isprintable, line)))  # it may quote a student's text
