"""The instructor's guide says only what works and exists."""

import re

import nbformat

from glmlib.course.keys import compute_keys
from glmlib.course.master import read_master
from glmlib.notebooks.fork import SOURCES
from tests.chapters.notebook_rules import exercises
from tests.course.classroom import write_master

RETIRED = {"exam", "project"}
GUIDE = SOURCES / "chapters/instructors"


def test_the_example_master_works(tmp_path):
    text = (GUIDE / "homework.md").read_text(encoding="utf-8")
    blocks = re.findall(r"(?s)```(markdown|python)\n(.*?)```", text)
    cells = [[source] if kind == "python" else source for kind, source in blocks]
    master = read_master(write_master(tmp_path / "visits.ipynb", cells), "course")
    key = compute_keys(master, ["1"])["1"]
    assert (master.assignment.points, key.problems) == (5, [])
    assert 1.1 < key.answers["1"]["value"] < 1.4


def test_the_plans_set_exercises_and_homework_that_exist():
    text = (GUIDE / "planning.md").read_text(encoding="utf-8")
    chapters = (SOURCES / "chapters").glob("[0-9]*.ipynb")
    known = {
        number for path in chapters for number in exercises(nbformat.read(path, 4))
    }
    assert set(re.findall(r"\b\d+\.\d+\b", text)) <= known
    masters = {path.stem for path in (SOURCES / "assignments").glob("*.ipynb")}
    assert set(re.findall(r"`((?:hw|exam|project)\w*)`", text)) == masters - RETIRED


def test_the_plans_set_no_exercise_that_needs_an_optional_section():
    text = (GUIDE / "planning.md").read_text(encoding="utf-8")
    planned = set(re.findall(r"\b\d+\.\d+\b", text.partition("## What depends")[0]))
    needing_more = set()
    for path in (SOURCES / "chapters").glob("[0-9]*.ipynb"):
        for cell in nbformat.read(path, 4).cells:
            number = re.match(r"### Exercise ([\d.]+):", cell.source)
            if number and "optional" in cell.source:
                needing_more.add(number[1])
    assert len(needing_more) > 20
    assert planned & needing_more == set()
