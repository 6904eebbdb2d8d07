"""Every term that a chapter puts in bold is in the glossary."""

import json
import re
from pathlib import Path

import pytest

from glmlib.book.pages.glossary import entry_for, read_glossary
from glmlib.notebooks.first_reading import BOLD, NOT_WORDS

CHAPTERS = Path(__file__).parents[2] / "chapters"
GLOSSARY = (CHAPTERS / "appendices/glossary.md").read_text(encoding="utf-8")
ENTRIES = read_glossary(GLOSSARY)


def test_every_entry_can_be_read_and_has_its_own_anchor():
    paragraphs = re.findall(r"(?m)^\*\*", GLOSSARY)
    assert len({entry.anchor for entry in ENTRIES}) == len(paragraphs) > 0


@pytest.mark.parametrize(
    "path", sorted(CHAPTERS.glob("[0-9]*.ipynb")), ids=lambda path: path.stem
)
def test_every_bold_term_has_an_entry_that_lists_its_chapter(path):
    cells = json.loads(path.read_bytes())["cells"]
    prose = "\n".join("".join(x["source"]) for x in cells if x["cell_type"] != "code")
    bold = BOLD.findall(NOT_WORDS.sub("", prose))
    terms = [term for term in bold if term and term[-1] not in ".?:"]
    assert terms
    assert [x for x in terms if not entry_for(x, int(path.name[:2]), ENTRIES)] == []


def test_a_word_with_two_senses_takes_its_chapters():
    assert entry_for("nested", 11, ENTRIES).heading == "Nested models"
    assert entry_for("nested", 21, ENTRIES).heading == "Nested groups"
    assert entry_for("nested", 4, ENTRIES) is None
