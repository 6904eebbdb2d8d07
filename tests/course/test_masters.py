"""The shipped masters, beyond nbval's rerun of them."""

import json
from functools import cache
from pathlib import Path

import nbformat
import pytest

from glmlib.course import record
from glmlib.course.grading.points import mark_slips
from glmlib.course.handout import handout_cells
from glmlib.course.keys import compute_key, follow_slip
from glmlib.course.master import read_master
from glmlib.course.setting.leaks import refuse_leaks
from glmlib.exercises.answer_rules import is_right
from glmlib.notebooks.fork import SOURCES
from tests.chapters.notebook_rules import RULES

MASTERS = sorted((SOURCES / "assignments").glob("*.ipynb"))
# Submissions depend on these. If a master must differ, give it a new name.
PINNED = json.loads((Path(__file__).parent / "released/masters.json").read_bytes())
pytestmark = pytest.mark.parametrize("path", MASTERS, ids=lambda path: path.stem)


def test_master_keeps_the_notebook_rules(path):
    notebook = nbformat.read(path, as_version=4)
    breaches = [message for rule in RULES for message in rule(notebook)]
    assert not breaches, "\n".join(breaches)


def test_master_has_both_kinds_of_question_and_a_handout_without_answers(path):
    master = read_master(path, "test")
    assert master.assignment.name == path.stem
    assert master.assignment.marked
    assert master.assignment.written
    refuse_leaks(master)
    handout = "\n".join(cell.source for cell in handout_cells(master))
    for secret in ("#### Solution", "#### Rubric", "glmlib.expect", "mistakes="):
        assert secret not in handout


def test_students_get_sound_samples_and_different_answers(path):
    master = read_master(path, "test")
    keys = [compute_key(master, f"{number:04}") for number in range(6)]
    assert [problem for key in keys for problem in key.problems] == []
    copied = [
        is_right(entry, keys[0].answers[label]["value"])
        for key in keys[1:]
        for label, entry in key.answers.items()
    ]
    assert sum(copied) < len(copied) / 3


def test_master_draws_asks_and_keys_what_it_always_has(path):
    master = read_master(path, "test")
    key, pinned = compute_key(master, "0000"), PINNED[path.stem]
    assert key.data == pinned["data"]
    assert {label: entry["value"] for label, entry in key.answers.items()} == {
        label: value if isinstance(value, str) else pytest.approx(value, rel=1e-4)
        for label, value in pinned["answers"].items()
    }
    asked = [
        q.title + ("" if q.rubric else q.statement) for q in master.assignment.questions
    ]
    assert record.digest(master.assignment.edition, *asked) == pinned["handout"]


def test_each_slip_costs_one_question_and_is_named(path):
    master = read_master(path, "test")
    questions, key = master.assignment.marked, compute_key(master, "0000")
    follow = cache(lambda slip: follow_slip(master, "0000", slip, key.answers))
    assert key.slips
    carried = 0
    for slip in key.slips:
        given = {label: entry["value"] for label, entry in follow(slip).items()}
        assert given.keys() == key.answers.keys()
        wrong = [q for q in given if not is_right(key.answers[q], given[q])]
        marks = mark_slips(questions, given, key, lambda each, _: follow(each))
        if len(wrong) > 1:
            assert [q for q in wrong if not marks[q].points] == wrong[:1]
            assert slip in marks[wrong[0]].feedback
            carried += 1
    assert carried
