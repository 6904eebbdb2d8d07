"""Each chapter has a lecture that can be given as it stands, and that cannot drift."""

import ast
import re
import textwrap
from pathlib import Path

import pytest

from glmlib.book.slides.deck import HEADER, NOTES
from glmlib.book.slides.lecture import TAKE, deck_files, written_lectures
from glmlib.book.slides.material import printed
from glmlib.notebooks.first_reading import first_reading
from glmlib.notebooks.lab import is_scaffolding, read_as_written

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted((ROOT / "chapters").glob("[0-9]*.ipynb"))
DECIMAL = re.compile(r"\d+\.\d+")
REFERENCE = re.compile(r"Exercises? [\d.]+(?:(?:,| and| or) [\d.]+)*")
each_chapter = pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)


def text_of(lecture):
    return HEADER.sub("", lecture.read_text(encoding="utf-8"))


def decimals(text):
    return DECIMAL.findall(re.sub(r"(?<=\d)(,|\{,\})(?=\d{3})", "", text))


def unsupported(typed, chapter):
    """Give the decimals that the first reading neither states nor prints."""
    cells = [
        x
        for x in first_reading(read_as_written(chapter)).cells
        if not is_scaffolding(x)
    ]
    stated = set(decimals(" ".join(x.source for x in cells)))
    output = " ".join(printed(x) for x in cells if x.cell_type == "code")
    values = [float(digits) for digits in decimals(output)]

    def is_printed(digits):
        tolerance = 0.500001 * 10 ** -len(digits.partition(".")[2])
        return any(abs(value - float(digits)) <= tolerance for value in values)

    return [x for x in decimals(typed) if x not in stated and not is_printed(x)]


@each_chapter
def test_a_lecture_is_short_and_has_notes_an_example_and_questions(chapter):
    lectures = written_lectures(chapter)
    assert 1 <= len(lectures) <= 2
    for lecture in lectures:
        slides = re.split(r"(?m)^#{1,2} ", text_of(lecture))[1:]
        assert 15 <= len(slides) < 30  # and the cover
        taken = [kind for kind, _ in TAKE.findall(text_of(lecture))]
        assert {"code", "output", "figure"} <= set(taken)
        assert taken.count("question") >= 2
        for slide in slides:
            assert NOTES.search(slide) or "@question" in slide, slide
            shown = re.sub(r"\$[^$]*\$", "", TAKE.sub("", NOTES.sub("", slide)))
            assert len(re.findall(r"[^\W\d][\w'-]*", shown)) <= 50, slide


@each_chapter
def test_every_label_is_found_and_every_typed_number_is_the_chapters(chapter):
    assert not any(
        TAKE.search(x.decode("latin-1")) for x in deck_files(chapter).values()
    )
    for name, deck in deck_files(chapter).items():
        if name.endswith(".md"):
            for code in re.findall(r"```python\n(.*?)```", deck.decode(), re.S):
                ast.parse(textwrap.dedent(code))  # not cut within a statement
    exercises = re.findall(r"### Exercise ([\d.]+):", chapter.read_text("utf-8"))
    for lecture in written_lectures(chapter):
        typed = TAKE.sub("", text_of(lecture))
        assert unsupported(REFERENCE.sub("", typed), chapter) == []
        assert set(decimals(" ".join(REFERENCE.findall(typed)))) <= set(exercises)


def test_a_wrong_number_is_caught():
    assert unsupported("The ratio is 1.72, and not $1.7411$.", CHAPTERS[5]) == [
        "1.7411"
    ]


def test_the_instructors_pages_link_to_every_deck(site):
    names = {path.stem for path in (ROOT / "lectures").glob("*.md")}
    assert names == {path.stem for path in (site / "lectures").glob("*.html")}
    for page in ("lectures", "planning"):
        html = (site / "chapters" / "instructors" / f"{page}.html").read_text("utf-8")
        assert set(re.findall(r'href="../../lectures/(\w+)\.html"', html)) == names


def test_a_deck_in_the_site_works_from_disk(page, site):
    page.goto((site / "lectures" / f"{CHAPTERS[2].stem}.html").as_uri())
    page.evaluate("started.then(() => Reveal.slide(1))")
    assert page.locator("section.present h2").is_visible()
