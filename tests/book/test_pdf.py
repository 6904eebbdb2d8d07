"""The PDF: a short book printed from end to end, and the whole one laid out."""

import re
import shutil
from pathlib import Path

import pytest
from pypdf import PdfReader

from glmlib.book.browser import find_browser
from glmlib.book.pages.questions import add_forms
from glmlib.book.pdf.manuscript import Manuscript
from glmlib.book.pdf.printing import open_manuscript, write_pdf
from glmlib.notebooks.lab import read_as_written

ROOT = Path(__file__).parents[2]
CHAPTER = "chapters/06_poisson_regression.ipynb"
TOC = f"""\
format: jb-book
root: chapters/start
parts:
  - caption: Counts
    chapters:
      - file: {CHAPTER}
"""
START = "# Start here\n\nGo to the [summary](06_poisson_regression.ipynb#summary).\n"
# Measures the text and pictures themselves, since a box may hide what spills from it.
OVERFLOWING = """() => {
    const edge = document.body.getBoundingClientRect(), range = document.createRange();
    const blocks = "p, pre, li, dt, h1, h2, h3, table, math, img";
    return [...document.querySelectorAll(`article :is(${blocks})`)].filter(block => {
        range.selectNodeContents(block);
        return [range, block].map(each => each.getBoundingClientRect()).some(
            box => box.width && (box.right > edge.right + 1 || box.left < edge.left - 1)
        );
    }).map(block => block.textContent.slice(0, 60));
}"""


def squeeze(text):
    return (
        "".join(text.split()).replace("ﬁ", "fi").replace("ﬀ", "ff").replace("ﬂ", "fl")
    )


def flatten(outline):
    for item in outline:
        yield from flatten(item) if isinstance(item, list) else [item]


def headings(levels):
    notebook = read_as_written(ROOT / CHAPTER)
    add_forms(notebook, Path())  # for the heading of the answers
    cells = notebook.cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    return re.findall(rf"^#{{{levels}}} (.*)", prose, re.MULTILINE)


@pytest.fixture(scope="module")
def pdf(tmp_path_factory, browser_path):
    book = tmp_path_factory.mktemp("a book é")
    (book / "chapters").mkdir()
    shutil.copy(ROOT / "_config.yml", book)
    shutil.copy(ROOT / CHAPTER, book / CHAPTER)
    (book / "_toc.yml").write_text(TOC, encoding="utf-8")
    (book / "chapters/start.md").write_text(START, encoding="utf-8")
    write_pdf(book, book / "print/book.pdf")
    return PdfReader(book / "print/book.pdf")


@pytest.fixture(scope="module")
def texts(pdf):
    return [squeeze(page.extract_text()) for page in pdf.pages]


def test_contents_and_bookmarks_give_each_headings_page(pdf, texts):
    assert texts[0].startswith("GeneralizedLinearModelsinPython")
    marks = {x.title: pdf.get_destination_page_number(x) for x in flatten(pdf.outline)}
    assert list(marks) == ["Contents", "Start here", "Counts", *headings("1,2")]
    for title in headings("1,2"):
        assert squeeze(title) in texts[marks[title]]
        assert f"{squeeze(title)}{marks[title] + 1}" in texts[1]


def test_pages_are_numbered_and_end_in_no_heading(texts):
    titles = tuple(map(squeeze, headings("2,4")))
    for number, text in enumerate(texts[3:], 4):
        footer = rf"{number}6\.Poissonregression|6\.Poissonregression{number}"
        body, found = re.subn(footer, "", text, count=1)
        assert found
        assert not body.endswith(titles)


def test_solutions_and_code_are_printed_whole(texts):
    whole = "".join(texts)
    assert whole.count("Solution") == headings("4").count("Solution") > 5
    assert "Youranswerfor" not in whole
    assert not re.findall(r"\\[A-Za-z]{2,}\{", whole)
    for cell in read_as_written(ROOT / CHAPTER).cells:
        if cell.cell_type == "code" and "remove-cell" not in cell.metadata.get(
            "tags", []
        ):
            for line in cell.source.splitlines():
                assert squeeze(line) in whole


def test_links_stay_in_the_book(pdf, texts):
    links = [note.get_object() for page in pdf.pages for note in page.annotations or []]
    assert not [
        x for x in links if "/A" in x and not x["/A"]["/URI"].startswith("https:")
    ]
    [link] = (note.get_object() for note in pdf.pages[2].annotations)
    target = pdf.get_destination_page_number(pdf.named_destinations[link["/Dest"]])
    assert "Summary" in texts[target]
    assert not re.search(
        r"file:|127\.0\.0\.1|pytest-", "".join(texts) + str(pdf.metadata)
    )


@pytest.mark.slow
def test_the_whole_book_fits_its_pages(page, site, address):
    open_manuscript(page, Manuscript(ROOT, site).html(), address)
    assert page.evaluate(OVERFLOWING) == []
    shown = "[...document.images].filter(image => image.offsetWidth > 200).length"
    pages = (path.read_bytes() for path in site.glob("chapters/**/*.html"))
    assert page.evaluate(shown) == sum(html.count(b"<img ") for html in pages)
    assert page.evaluate("""() => ({
        tiny: [...document.querySelectorAll("[style*=zoom]")]
            .filter(x => x.style.zoom < 0.7).map(x => x.textContent.slice(0, 60)),
        missing: [...document.images].filter(x => !x.naturalWidth).map(x => x.src),
        dead: [...document.links].map(x => x.getAttribute("href"))
            .filter(x => !/^https?:/.test(x) && !document.getElementById(x.slice(1))),
    })""") == {"tiny": [], "missing": [], "dead": []}


def test_bad_arguments_are_named(tmp_path):
    with pytest.raises(ValueError, match=r"has no _config\.yml"):
        write_pdf(tmp_path, tmp_path / "book.pdf")
    with pytest.raises(ValueError, match=r"ends in \.pdf"):
        write_pdf(ROOT, tmp_path)


def test_a_browser_is_found_off_the_path_or_asked_for(tmp_path, monkeypatch):
    monkeypatch.setattr("glmlib.book.browser.MAC_APPS", ())
    monkeypatch.delenv("GLMLIB_BROWSER", raising=False)
    for name in ("PATH", "PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"):
        monkeypatch.setenv(name, str(tmp_path))
    with pytest.raises(ValueError, match="no Chromium, Chrome or Edge"):
        write_pdf(ROOT, tmp_path / "book.pdf")

    edge = tmp_path / "Microsoft/Edge/Application/msedge.exe"
    edge.parent.mkdir(parents=True)
    edge.touch(mode=0o755)
    assert Path(find_browser()) == edge
    monkeypatch.setenv("GLMLIB_BROWSER", "no-such-browser")
    with pytest.raises(ValueError, match="no-such-browser"):
        find_browser()
