"""Work out a class's keys, and with them the slips that its wrong answers call for.

Both mean running the master, so they are shared among the cores together.
"""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from functools import partial

from ..assignment import Answers, Key
from ..keys import compute_key, follow_slip, rehearse
from ..master import Master
from ..roster import Student
from ..workers import for_each_student
from .answers import Record
from .points import Given, mark_slips
from .submissions import Submission

Followed = dict[tuple[str, ...], Answers]  # by a slip and the questions asked of it


class ClassKeys:
    """The keys, and a `follow` for the marker that seldom has any work left to do."""

    def __init__(
        self,
        master: Master,
        roster: list[Student],
        owned: dict[Student, list[Submission]],
    ) -> None:
        master = replace(master, pieces=[])  # a worker is sent it with every job
        self._master, seconds = master, rehearse(master)
        jobs = {
            each.id: partial(_prepare, master, each.id, _given(owned.get(each, [])))
            for each in roster
        }
        prepared = for_each_student(jobs, seconds, "Keys")
        self.keys = {who: key for who, (key, _) in prepared.items()}
        self._followed = {who: followed for who, (_, followed) in prepared.items()}

    def follow(self, student_id: str, slip: str, labels: Collection[str]) -> Answers:
        followed = self._followed[student_id]
        return _follow(self._master, student_id, followed, slip, labels)


def _given(files: list[Submission]) -> Given:
    """Glance at the answers. A wrong guess here costs only time."""
    for file in files:
        with suppress(ValueError):
            lines = Record(file.read()).of_kind("answer")
            return {line.subject: line.value for line in lines}
    return {}


def _prepare(master: Master, student_id: str, given: Given) -> tuple[Key, Followed]:
    key = compute_key(master, student_id)
    followed: Followed = {}
    follow = partial(_follow, master, student_id, followed)
    mark_slips(master.assignment.marked, given, key, follow)
    return key, followed


def _follow(
    master: Master,
    student_id: str,
    followed: Followed,
    slip: str,
    labels: Collection[str],
) -> Answers:
    if (asked := (slip, *labels)) not in followed:
        followed[asked] = follow_slip(master, student_id, slip, labels)
    return followed[asked]
