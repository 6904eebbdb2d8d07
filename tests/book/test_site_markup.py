"""Optional sections, captions and quick questions in the site, PDF, slides and copy."""

import shutil
from io import BytesIO

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from pypdf import PdfReader

import glmlib
from glmlib.book.pdf.manuscript import Manuscript
from glmlib.book.pdf.printing import print_book
from glmlib.book.site import serve
from glmlib.book.slides.writing import write_slides
from glmlib.book.sources import student_edition
from glmlib.notebooks.questions import questions
from tests.book.test_pdf import squeeze
from tests.book.test_site_accessibility import AUDIT, UNFOLD
from tests.book.test_slides import CROWDED
from tests.sample_chapter import NAME, build_sample, read_sample


@pytest.fixture(scope="module")
def site(sample):
    return build_sample(sample)


@pytest.fixture(scope="module")
def address(site):
    with serve(site) as url:
        yield url


@pytest.fixture
def chapter(page, site):
    page.goto((site / NAME).with_suffix(".html").as_uri())
    return page


def test_an_optional_section_is_marked_and_so_are_the_contents(chapter):
    section = chapter.locator(".optional-section")
    expect(section.locator("h2 .optional-mark")).to_have_text("(optional)")
    expect(section).to_contain_text("A detail")
    expect(section).not_to_contain_text("agree")
    entry = chapter.locator("#pst-secondary-sidebar a:has(.optional-mark)")
    expect(entry).to_have_text("The Theory (optional)")
    link = chapter.get_by_role("link", name="the theory", exact=True)
    expect(link).to_have_attribute("href", f"#{section.get_attribute('id')}")


def test_references_lead_to_their_figures(chapter):
    expect(chapter.locator(".cell + .numbered-caption")).to_have_text(
        ["Figure 99.1. The winnings rise to $3.", "Figure 99.2. The same line again."]
    )
    links = chapter.locator('article a[href^="#figure-"]')
    assert links.evaluate_all("all => all.map(a => [a.text, a.hash.at(-1)])") == [
        ["Figure 99.1", "1"],
        ["99.1", "1"],
        ["99.2", "2"],
        ["Figure 99.1", "1"],
    ]
    links.nth(2).click()
    expect(chapter.locator(".optional-section img:target")).to_be_in_viewport()


def test_each_choice_is_marked_as_in_the_notebook(chapter, sample, sample_keys, capsys):
    asked = list(questions(read_sample(sample).cells))
    expect(chapter.locator(".quick-question")).to_have_count(len(asked))
    for question in asked:
        form = chapter.locator(f'[data-label="{question.label}"]')
        for letter in ["?", *question.choices]:
            if letter != "?":
                form.get_by_label(f"({letter})").check()
            form.get_by_role("button", name="Check").click()
            glmlib.check(question.label, letter)
            said = capsys.readouterr().out.removeprefix("Quick question: ")
            expect(form.get_by_role("status")).to_have_text(said, ignore_case=True)


def test_a_question_works_by_keyboard_and_gives_nothing_away(chapter):
    form = chapter.get_by_role("group", name="Quick question 1")
    status = form.get_by_role("status")
    expect(form.locator("pre")).to_contain_text("wins 3")
    expect(form.locator("label math")).to_have_count(1)
    assert "to 1 loss" not in chapter.locator("article").inner_text()
    form.get_by_label("(a)").press("Space")
    chapter.keyboard.press("Enter")
    expect(status).to_contain_text('p < 1 & "odds" differ <b>here</b>.')
    chapter.keyboard.press("ArrowDown")
    expect(status).to_be_empty()
    chapter.keyboard.press("Tab")
    chapter.keyboard.press("Space")
    expect(status).to_have_text("Right. The odds are 3 wins to 1 loss, so $3 for $1.")
    expect(status).to_have_class("right")


def test_axe_finds_nothing(chapter):
    for form in chapter.locator(".quick-question").all():
        form.get_by_label("(a)").press("Space")
        chapter.keyboard.press("Enter")
    chapter.evaluate(Axe().axe_script)
    for theme, width in [("light", 1400), ("dark", 375)]:
        chapter.emulate_media(color_scheme=theme)
        chapter.set_viewport_size({"width": width, "height": 900})
        expect(chapter.locator("html")).to_have_attribute("data-theme", theme)
        chapter.evaluate(UNFOLD)
        assert chapter.evaluate(AUDIT) == {"judged": True, "faults": []}, theme


def test_the_pdf_has_the_marks_and_keeps_the_answers_for_last(
    page, sample, site, address
):
    pdf = PdfReader(BytesIO(print_book(page, Manuscript(sample, site), address)))
    _, contents, *rest = (squeeze(each.extract_text()) for each in pdf.pages)
    body, answers = "".join(rest).split("Answerstothequickquestions")
    assert "TheTheory(optional)" in contents
    for words in ["Theory (optional)", "Figure 99.2. The same", "(b) Down.", "wins $3"]:
        assert squeeze(words) in body
    assert "Check" not in body
    assert "Thelinerises" not in body
    assert squeeze("question 2: (a). The line rises. Not (b): A falling") in answers


def test_slides_show_a_question_and_keep_its_answer_in_the_notes(
    sample, sample_keys, browser, tmp_path
):
    book = shutil.copytree(sample, tmp_path / "book")
    (book / "lectures").mkdir()
    (book / "lectures" / "99_sample.md").write_text(
        "## Ask\n\n@question 99.slope\n\n## Show\n\n@figure The winnings rise\n"
    )
    write_slides([book / NAME], tmp_path)
    with browser.new_page(offline=True) as tab:
        tab.goto((tmp_path / "99_sample.html").as_uri())
        assert tab.evaluate(CROWDED) == []
        slide = tab.locator("section", has_text="Which way")
        expect(slide.locator("li")).to_have_text(["(a) Up.", "(b) Down."])
        expect(slide.locator("aside")).to_contain_text("(a) right. The line rises.")
        tab.evaluate("Reveal.slide(0)")
        expect(slide).to_contain_text("Which way", use_inner_text=True)
        expect(slide).not_to_contain_text("rises", use_inner_text=True)
        expect(tab.locator("section", has_text="Show").locator("img")).to_have_count(1)
        assert "span>" not in tab.locator("body").text_content()


def test_the_students_edition_keeps_questions_and_folds_but_no_solution(sample):
    edition = nbformat.reads(student_edition((sample / NAME).read_bytes(), ""), 4)
    text = "\n".join(cell.source for cell in edition.cells)
    assert [each.label for each in questions(edition.cells)] == ["99.odds", "99.slope"]
    assert 'glmlib.check("99.odds", "?")' in text
    assert r"wins <span>\$</span>3" in text
    assert sum("jupyter" in cell.metadata for cell in edition.cells) == 4
    assert "Solution" not in text
    assert "Multiply" not in text
