"""Hold every stored notebook to the rules. nbval does the rerunning."""

import re
from pathlib import Path

import nbformat
import pytest

from glmlib.notebooks.lab import read_as_written
from tests.chapters.chapter_rules import breaches, chapter_keys, chapter_number
from tests.chapters.notebook_rules import exercises

ROOT = Path(__file__).parents[2]
NOTEBOOKS = sorted(
    path
    for path in (ROOT / "chapters").rglob("*.ipynb")
    if ".ipynb_checkpoints" not in path.parts
)
CHAPTERS = [path for path in NOTEBOOKS if path.stem[:2].isdigit()]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_notebook_keeps_the_rules(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    found = breaches(notebook)
    assert not found, "\n".join(found)


@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_exercises_are_numbered_in_order_and_half_are_marked(path):
    written, chapter = read_as_written(path), int(path.stem[:2])
    assert chapter_number(written) == str(chapter)
    found = exercises(written)
    assert list(found) == [f"{chapter}.{n + 1}" for n in range(max(len(found), 8))]

    asked = [
        re.findall(r'glmlib\.check\("(.+?)"', "\n".join(c.source for c in statement))
        for statement, _ in found.values()
    ]
    assert sum(map(bool, asked)) >= len(found) / 2
    keys, _ = chapter_keys(chapter)
    assert {key for each in asked for key in each} == set(keys)


def test_every_notebook_is_in_the_table_of_contents():
    contents = (ROOT / "_toc.yml").read_text(encoding="utf-8")
    assert NOTEBOOKS
    assert [path.stem for path in NOTEBOOKS if path.stem not in contents] == []
