"""The shipped masters, beyond nbval's rerun of them."""

import nbformat
import pytest

from glmlib.book.sources import SOURCES
from glmlib.course.handout import handout_cells
from glmlib.course.keys import compute_key
from glmlib.course.master import read_master
from glmlib.exercises.answer_rules import is_right
from tests.chapters.notebook_rules import RULES

MASTERS = sorted((SOURCES / "assignments").glob("*.ipynb"))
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
