"""Slides for the real chapters, and what happens when a lecturer edits them."""

import re
import shutil
import subprocess
import zipfile
from io import BytesIO
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from glmlib.book.slides.sentences import sentences
from glmlib.book.slides.writing import write_slides
from glmlib.notebooks.lab import read_as_written

CHAPTERS = sorted((Path(__file__).parents[2] / "chapters").glob("[0-9]*.ipynb"))
POISSON = CHAPTERS[5]
# Slides on which something crosses the margin, or the type is under 26 pixels.
CROWDED = """async () => {
    await fitted;
    return [...document.querySelectorAll(".content")].filter(content => {
        const edge = content.getBoundingClientRect();
        const spills = [...content.querySelectorAll("*")].some(each => {
            const box = each.getBoundingClientRect();
            return box.right > edge.right + 1 || box.bottom > edge.bottom + 1;
        });
        return spills || parseFloat(getComputedStyle(content).fontSize) < 26;
    }).map(content => content.textContent.slice(0, 80));
}"""


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    out = tmp_path_factory.mktemp("slides")
    write_slides(CHAPTERS, out)
    return out


@pytest.fixture
def tab(browser):
    with browser.new_page(offline=True) as tab:
        yield tab


def read(path):
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_a_deck_shows_its_chapter_and_fits(decks, tab, chapter):
    cells = read_as_written(chapter).cells
    end = next(i for i, x in enumerate(cells) if "## Further reading" in x.source)
    prose = "\n\n".join(x.source for x in cells[: end + 1] if x.cell_type == "markdown")
    prose = re.sub(r"\[([^][]+)\]\((?!http)\S+?\)", r"\1", prose)
    prose = prose.partition("## Further reading")[0]
    deck = re.sub(r"(?s)::: notes.*?:::", "", read(decks / f"{chapter.stem}.md"))

    assert re.search(r"\*\*[^*]+\?\*\*", prose)[0] in deck
    for equation in re.findall(r"(?ms)^\$\$.*?\$\$", prose):
        assert equation in deck
    for title in re.findall(r"(?m)^## (?!The answer)(.*)", prose):
        assert f"# {title}" in deck
    words = " ".join(re.sub(r"(?m)^(- |#.*)", "", deck).split())
    boxes = re.findall(r"(?m)^> \*\*(?:Pitfall|Report)\.\*\* (.*)", prose)
    for passage in [*boxes, prose.partition("## Summary")[2]]:
        assert " ".join(passage.split()) in words
    assert "## Exercise" not in deck

    tab.goto((decks / f"{chapter.stem}.html").as_uri())
    assert tab.evaluate(CROWDED) == []
    assert tab.locator(".math-error").count() == 0
    assert tab.evaluate("[...document.images].map(x => x.naturalWidth && x.alt)") == [
        " ".join(cell.metadata.mystnb.image.alt.split())
        for cell in cells[:end]
        for output in cell.get("outputs", [])
        if "image/png" in output.get("data", {})
    ]


def test_a_deck_alone_works_by_keyboard_and_prints(decks, tab, tmp_path):
    tab.goto(Path(shutil.copy(decks / f"{POISSON.stem}.html", tmp_path)).as_uri())
    shown = tab.locator(".slide:visible")
    expect(shown).to_contain_text("Poisson regression")
    tab.keyboard.press("ArrowRight")
    expect(shown.locator("h2")).to_contain_text("The question")
    first_notes = tab.locator(".slide:has(aside) footer span").nth(1).text_content()
    tab.goto(f"{tab.url.partition('#')[0]}#{first_notes}")
    expect(shown.locator("aside")).to_have_count(1)
    expect(shown.locator("aside")).to_be_hidden()
    tab.keyboard.press("n")
    expect(shown.locator("aside")).to_be_visible()
    tab.keyboard.press("End")
    tab.reload()
    expect(shown.locator("h2")).to_contain_text("Summary")
    printed = PdfReader(BytesIO(tab.pdf(prefer_css_page_size=True)))
    assert len(printed.pages) == tab.locator(".slide").count()


def test_an_edited_deck_is_rendered_and_never_overwritten(tmp_path):
    write_slides([POISSON], tmp_path)
    deck = tmp_path / f"{POISSON.stem}.md"
    original = read(deck)
    edited = f"{original}\n## Für Montag\n\n<!-- unsure -->\n\n```r\n# a comment\n```\n"
    deck.write_text(edited, encoding="utf-8", newline="\r\n")
    for source in (deck, POISSON):
        write_slides([source], tmp_path)
        html = read(deck.with_suffix(".html"))
        assert "<h2>Für Montag</h2>" in html
        assert "# a comment" in html
        assert "unsure" not in html
        assert read(deck) == edited
    assert read(deck.with_suffix(".new.md")) == original


def test_pandoc_makes_powerpoint(decks):
    if not shutil.which("pandoc"):
        pytest.skip("needs pandoc on PATH")
    deck = decks / f"{POISSON.stem}.md"
    command = ["pandoc", deck.name, "-o", "deck.pptx", "--fail-if-warnings"]
    subprocess.run(command, cwd=decks, check=True)
    with zipfile.ZipFile(decks / "deck.pptx") as file:
        names = " ".join(file.namelist())
        slides = [file.read(x) for x in re.findall(r"ppt/slides/slide\S+", names)]
    assert any(b"<m:oMath" in part for part in slides)
    assert len(slides) == read(deck).count("\n#") + 1
    assert names.count("ppt/media/") == read(deck).count("\n![")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes.txt", b"", "not a notebook"),
        ("broken.ipynb", b"{", "not a notebook"),
        ("empty.ipynb", nbformat.writes(nbformat.v4.new_notebook()).encode(), "title"),
        ("deck.md", b"## One\n\n![A plot](gone.png)\n", "gone.png"),
        ("deck.md", b"---\ntitle: a: b\n---\n", "header"),
        ("deck.md", "## Für".encode("cp1252"), "UTF-8"),
    ],
)
def test_bad_input_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        write_slides([tmp_path / name], tmp_path / "out")


def test_sentences_end_only_where_a_reader_would_stop():
    parts = [
        r"It costs \$5, or $1. \, x$ in all.",
        "statsmodels calls `a. b` (see Hill et al. on this. Or not) twice.",
        "**Why? And when?**",
        "(An aside.)",
        '**Step 1.** "How fast?" is vague.',
        r"It is 0.5, e.g. \$2 in four, so",
    ]
    assert sentences(" ".join(parts)) == parts
