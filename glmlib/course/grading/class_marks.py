"""Mark a whole class's files, and notice what only the class as a whole can show."""

from contextlib import suppress
from functools import partial

from nbformat import NotebookNode
from tqdm import tqdm

from ..keys import compute_key, follow_slip
from ..master import Master
from ..roster import Student
from .answers import Record
from .batch import NOBODY, Work
from .entries import bases
from .identity import Directory, why_unmatched
from .marking import ACCEPT_MASTER, Doubt, Marked, Marker
from .page import MarkingPage
from .results import Result
from .submissions import Submission, mark_files

# The key is suspect if this share of at least so many answers are wrong, unexplained.
SUSPECT_SHARE, FEWEST_ANSWERS = 0.8, 5


def mark_class(
    master: Master,
    marker: Marker,
    page: MarkingPage,
    works: dict[Student, Work],
    directory: Directory,
) -> list[Result]:
    """Give a result for each student, and then for each file that is nobody's."""
    assignment = marker.assignment

    def mark(student: Student, name: str, notebook: NotebookNode) -> Marked:
        marked = marker.mark(notebook, student.id)
        if not marked.marks:
            _try_claimed_id(master, notebook, student, marked)
        page.add(student, name, notebook, marked)
        return marked

    results = {}
    roster = [student for student in works if student != NOBODY]
    for student in tqdm(roster, "Marks", unit="student", delay=1, disable=None):
        work = works[student]
        marked = (
            mark_files(work.files, partial(mark, student)) if work.files else Marked()
        )
        results[student] = Result(
            assignment,
            student,
            files=[file.name for file in work.files],
            marked=marked,
            bases=bases(assignment, student.id, work.digests, marked),
            all_bases=bases(master.assignment, student.id, work.digests, marked),
            from_earlier_batch=work.earlier,
        )
    strays = []
    for file in works[NOBODY].files:
        owners = directory.owners(file.name)
        doubts = Marked(doubts=[_stray(file, owners)])
        strays.append(Result(assignment, NOBODY, [file.name], doubts))
        for student in owners:  # not to be called missing, nor graded on another file
            doubt = Doubt(
                "A file may or may not be this student's.", f"See {file.name}."
            )
            results[student].marked.doubts.append(doubt)
    if not marker.accept_master:
        _doubt_keys([result.marked for result in results.values()])
    return [*results.values(), *strays]


def _doubt_keys(everyone: list[Marked]) -> None:
    """Hold back the answers to a question that nearly nobody gets right."""
    for label in dict.fromkeys(label for each in everyone for label in each.given):
        answered = [each for each in everyone if label in each.given]
        wrong = [each for each in answered if each.marks[label].unexplained]
        if len(answered) >= FEWEST_ANSWERS and len(wrong) >= SUSPECT_SHARE * len(
            answered
        ):
            detail = (
                f"{len(wrong)} of the {len(answered)} answers to question {label} are "
                f"wrong in no known way, so check its solution. {ACCEPT_MASTER}"
            )
            for marked in wrong:
                marked.doubts.append(Doubt("", detail))


def _stray(file: Submission, owners: list[Student]) -> Doubt:
    detail = "Rename it, or mend the roster."
    with suppress(ValueError):
        if claimed := Record(file.read()).claimed_id:
            detail = f"It was run with the id {claimed!r}. {detail}"
    return Doubt(why_unmatched(file.name, owners), detail)


def _try_claimed_id(
    master: Master, notebook: NotebookNode, student: Student, marked: Marked
) -> None:
    """Tell the staff what the work is worth on the data that it did analyse."""
    assignment = master.assignment
    with suppress(ValueError):
        found = Record(notebook)
        typed = found.claimed_id or student.id
        stamps = {line.stamp for line in found.lines}
        if typed == student.id or stamps != {assignment.stamp(typed)}:
            return
        keys = {typed: compute_key(master, typed)}
        marker = Marker(assignment, keys, partial(follow_slip, master))
        points = marker.mark(notebook, typed).points
        most = assignment.marked_points
        worth = f"On that id's data its marked answers earn {points:g} of {most:g}."
        marked.doubts.append(Doubt("", worth))
