"""Slides for the real chapters, and what happens when a lecturer edits them."""

import re
import shutil
import subprocess
import zipfile
from io import BytesIO
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from playwright.sync_api import expect
from pypdf import PdfReader

from glmlib.book.slides.writing import write_slides

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted((ROOT / "chapters").glob("[0-9]*.ipynb"))
POISSON = CHAPTERS[5]
RELEASED = Path(__file__).parent / "released"
# Slides on which something crosses the margin, or the type is too small for a room.
CROWDED = """async () => {
    await started;
    const size = each => parseFloat(getComputedStyle(each).fontSize);
    const crowded = [];
    for (const [number, slide] of Reveal.getSlides().entries()) {
        Reveal.slide(number);
        await slide.prepared;
        const content = slide.querySelector(".content");
        const edge = content.getBoundingClientRect();
        const spills = [...content.querySelectorAll("*:not(svg *)")].some(each => {
            const box = each.getBoundingClientRect();
            return box.right > edge.right + 1 || box.bottom > edge.bottom + 1;
        });
        const code = [...content.querySelectorAll("pre code")];
        if (spills || size(content) < 24 || code.some(each => size(each) < 17)) {
            crowded.push(content.textContent.slice(0, 80));
        }
    }
    return crowded;
}"""


@pytest.fixture(scope="module")
def decks(tmp_path_factory):
    out = tmp_path_factory.mktemp("slides")
    write_slides([CHAPTERS[2], POISSON], out)
    return out


@pytest.fixture
def tab(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


def read(path):
    return path.read_text(encoding="utf-8")


def open_alone(tab, page, folder):
    tab.goto(Path(shutil.copy(page, folder)).as_uri())
    tab.evaluate("started")
    return tab.locator("section.present")


@pytest.mark.parametrize("chapter", CHAPTERS, ids=lambda path: path.stem)
def test_a_lecture_fits_its_slides(tab, tmp_path, chapter):
    write_slides([chapter], tmp_path)
    for page in tmp_path.glob("*.html"):
        tab.goto(page.as_uri())
        assert tab.evaluate(CROWDED) == []
        assert tab.locator(".math-error").count() == 0
        assert all(
            tab.evaluate("[...document.images].map(x => x.naturalWidth && x.alt)")
        )


def test_a_deck_alone_works_by_keyboard_and_prints(decks, tab, tmp_path):
    shown = open_alone(tab, decks / f"{POISSON.stem}.html", tmp_path)
    expect(shown).to_contain_text("Poisson regression")
    tab.keyboard.press("Enter")
    expect(shown.locator("h2")).to_contain_text("Do smokers die")
    with tab.expect_popup() as opened:
        tab.keyboard.press("s")
    expect(opened.value.locator(".speaker-controls-notes")).to_contain_text("Doll")
    expect(shown.locator("aside")).to_be_hidden()
    opened.value.close()
    tab.keyboard.press("End")
    tab.wait_for_url(re.compile(r"#/\d\d$"))
    tab.reload()
    expect(shown.locator("h2")).to_contain_text("The answer")

    count = tab.evaluate("Reveal.getTotalSlides()")
    tab.goto(f"{tab.url.partition('#')[0]}?print-pdf")
    expect(tab.locator(".pdf-page")).to_have_count(count)
    assert len(PdfReader(BytesIO(tab.pdf(prefer_css_page_size=True))).pages) == count


def test_a_slider_moves_its_figure_and_not_the_slide(decks, tab, tmp_path):
    shown = open_alone(tab, decks / f"{CHAPTERS[2].stem}.html", tmp_path)
    tab.evaluate(
        "Reveal.slide(Reveal.getSlides()"
        ".findIndex(each => each.querySelector('[data-spec]')))"
    )
    drawing = shown.locator(".sliders svg")
    before = drawing.inner_html()
    shown.get_by_role("slider").first.press("ArrowRight")
    tab.wait_for_function(
        "old => document.querySelector('.present .sliders svg').innerHTML != old",
        arg=before,
    )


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


def test_an_edited_deck_of_the_earlier_release_is_kept_and_shown(tab, tmp_path):
    shutil.unpack_archive(RELEASED / "slides.zip", tmp_path)
    deck = tmp_path / f"{POISSON.stem}.md"
    edited = f"{read(deck)}\n## Für Montag\n"
    deck.write_text(edited, encoding="utf-8")
    write_slides([POISSON], tmp_path)
    assert read(deck) == edited
    tab.goto(deck.with_suffix(".html").as_uri())
    assert tab.locator("section").count() == edited.count("\n#") + 1
    assert tab.locator("aside.notes").count() == edited.count("::: notes")
    assert tab.locator("figcaption").count() == edited.count("\n![")


def test_a_notebook_with_no_lecture_gets_its_headings_figures_and_tables(tmp_path):
    write_slides([Path(shutil.copy(POISSON, tmp_path))], tmp_path)
    deck = read(tmp_path / f"{POISSON.stem}.md")
    cells = nbformat.read(POISSON, as_version=4).cells
    end = next(i for i, x in enumerate(cells) if "## Further reading" in x.source)
    outputs = [
        x.get("data", {}) for cell in cells[:end] for x in cell.get("outputs", [])
    ]
    assert deck.count("\n![") == sum("image/png" in data for data in outputs)
    assert "\n# Counts and rates\n" in deck
    assert "rate_per_1000" in deck
    assert "Exercise" not in deck


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("@code no such thing", "0 first-reading code cells"),
        ("@code glmlib", r"\d\d first-reading code cells"),
        ("@figure Mars", "0 captions"),
        ("@question 6.nothing", "0 quick questions"),
        ("@output crude_model = | Mars", "no line holds 'Mars'"),
        ("@output import bambi", "prints nothing"),
    ],
)
def test_a_missing_label_is_named(tmp_path, line, message):
    for folder in ("chapters", "lectures"):
        (tmp_path / folder).mkdir()
    (tmp_path / "lectures" / f"{POISSON.stem}_2.md").write_text(f"## A\n\n{line}\n")
    notebook = Path(shutil.copy(POISSON, tmp_path / "chapters"))
    with pytest.raises(ValueError, match=f"_2.md.*{message}"):
        write_slides([notebook], tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_what_a_notebook_says_stays_text(tab, tmp_path):
    attack = "<script>document.title = 'run'</script>"
    cells = [new_markdown_cell(f"# Mine\n\n## {attack}\n\n| a |\n|---|\n| {attack} |")]
    nbformat.write(new_notebook(cells=cells), tmp_path / "mine.ipynb")
    write_slides([tmp_path / "mine.ipynb"], tmp_path)
    tab.goto((tmp_path / "mine.html").as_uri())
    assert tab.title() == "Mine"
    assert tab.locator("td").text_content() == attack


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
    assert any(b"crude_model" in part for part in slides)
    assert names.count("ppt/notesSlides/notesSlide") == read(deck).count("::: notes")
    # pandoc gives a slide of its own to any text that follows a table.
    assert 0 <= len(slides) - (read(deck).count("\n## ") + 1) <= 1
    assert names.count("ppt/media/") == read(deck).count("\n![")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("notes.txt", b"", "not a notebook"),
        ("broken.ipynb", b"{", "not a notebook"),
        ("empty.ipynb", nbformat.writes(nbformat.v4.new_notebook()).encode(), "title"),
        ("deck.md", b"## One\n\n![A plot](gone.png)\n", "gone.png"),
        ("deck.md", b"---\ntitle: a: b\n---\n", "header"),
        ("deck.md", b"## One\n\n@figure A plot\n", "name the notebook"),
        ("deck.md", "## Für".encode("cp1252"), "UTF-8"),
    ],
)
def test_bad_input_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ValueError, match=message):
        write_slides([tmp_path / name], tmp_path / "out")
