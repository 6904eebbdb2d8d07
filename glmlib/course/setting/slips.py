"""Follow a master's slips beforehand, for an autograder that cannot run the master."""

import time
from functools import partial

from ...exercises.answer_rules import is_right
from ..assignment import Answers, Key
from ..homework import EXAMPLE
from ..keys import compute_key, follow_slip
from ..master import Master
from ..workers import for_each_student


def follow_all_slips(
    master: Master, keys: dict[str, Key]
) -> dict[str, dict[str, Answers]]:
    """Give each student's answers under each slip, having tried that slips work."""
    example = compute_key(master, EXAMPLE)
    slips = list(dict.fromkeys(s for k in (example, *keys.values()) for s in k.slips))
    start = time.perf_counter()
    rehearsed = _follow(master, slips, EXAMPLE)
    seconds = time.perf_counter() - start
    for slip in example.slips:
        exact = {q: entry | {"within": 0} for q, entry in example.answers.items()}
        if all(is_right(exact[q], e["value"]) for q, e in rehearsed[slip].items()):
            raise ValueError(
                f"In {master.path}, the slip {slip!r} leads to no other answer. See "
                "that the solutions use it, and that they run with it."
            )
    jobs = {who: partial(_follow, master, slips, who) for who in keys}
    return for_each_student(jobs, seconds, "Slips")


def _follow(master: Master, slips: list[str], student_id: str) -> dict[str, Answers]:
    labels = [question.label for question in master.assignment.marked]
    return {slip: follow_slip(master, student_id, slip, labels) for slip in slips}
