"""Links to definitions and back, the guide's questions, and the downloads."""

import json
import re
import subprocess
import sys
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

ROOT = Path(__file__).parents[2]
CHAPTER = "chapters/07_negative_binomial_regression"


def article(site, name):
    html = (site / f"chapters/appendices/{name}.html").read_bytes()
    return BeautifulSoup(html, "html.parser").article


def test_terms_citations_and_calls_show_their_meaning(page, site):
    page.goto(f"{site.as_uri()}/{CHAPTER}.html")
    assert page.evaluate("window.BOOK_DEFINITIONS") is None
    expect(page.locator(":is(h1, h2, h3, .quick-question) a.defined")).to_have_count(0)
    card = page.get_by_role("tooltip")
    for target, words in {
        "p a[href$='#term-rootogram']": "square roots of the observed",
        "pre a[href$='#glmlib.load']": "glmlib.load(name)",
        "#further-reading a[href*='#work-the-rand']": "Journal of Economic",
    }.items():
        page.locator(f"{target}:visible").first.hover()
        expect(card).to_contain_text(words)
    page.keyboard.press("Escape")
    expect(card).to_be_hidden()

    page.locator("a[href$='#term-negative-binomial']").first.focus()
    expect(card.locator("math").first).to_be_visible()
    page.keyboard.press("Enter")
    expect(page.locator("p:target")).to_contain_text("Negative binomial.")


def test_a_first_tap_shows_the_definition_and_stays_on_the_page(browser, address):
    size = {"width": 375, "height": 700}
    with browser.new_context(viewport=size, has_touch=True) as phone:
        page = phone.new_page()
        page.goto(f"{address}/{CHAPTER}.html")
        page.locator("p a[href$='#term-rootogram']").first.tap()
        card = page.locator("#definition")
        expect(card).to_be_in_viewport(ratio=1)
        assert CHAPTER in page.url
        card.get_by_role("link").tap()
        page.wait_for_url("**/glossary.html#term-rootogram")


@pytest.mark.parametrize("name", ["glossary", "references", "glmlib", "guide"])
def test_links_back_lead_to_sections(site, name):
    links = [x["href"] for x in article(site, name).select("a[href]")]
    to_chapters = [link for link in links if re.match(r"\.\./\d\d_", link)]
    assert len(to_chapters) > 30
    assert [link for link in to_chapters if not link.partition("#")[2]] == []


def test_the_glossary_leads_to_where_a_term_is_defined(site):
    link = article(site, "glossary").select_one("#term-soft-thresholding a")
    assert link["href"] == "../18_many_predictors.html#why-the-lasso-gives-zeros"


def test_the_guides_questions_end_in_a_model_its_section_and_code(page, site):
    page.goto(f"{site.as_uri()}/chapters/appendices/guide.html")
    outcomes = page.locator(".outcome:visible")
    expect(outcomes).to_have_count(0)
    page.get_by_label("A count").check()
    page.get_by_label("More varied than a Poisson").check()
    expect(outcomes.locator("pre").first).to_contain_text("smf.negativebinomial(")
    expect(outcomes.locator(".copybtn")).to_have_count(2)
    page.get_by_label("Some values are missing").check()
    expect(page.locator(".guide-status")).to_have_text(
        "Start from: Negative binomial; Multiple imputation."
    )
    outcomes.get_by_role("link", name="Negative binomial").click()
    page.wait_for_url(f"**/{CHAPTER}.html#fitting-the-regression")

    page.go_back()
    expect(outcomes).to_have_count(2)
    page.get_by_label("Yes or no").check()  # which withdraws the count's model
    expect(outcomes).to_have_count(1)
    page.emulate_media(media="print")
    expect(page.locator(".guide")).to_be_hidden()


def test_the_notebook_button_saves_the_notebook_from_disk(page, site):
    page.goto(f"{site.as_uri()}/{CHAPTER}.html")
    page.locator(".dropdown-download-buttons > button").click()
    with page.expect_download() as download:
        page.locator("a.btn-download-source-button").click()
    assert download.value.suggested_filename == f"{Path(CHAPTER).name}.ipynb"
    assert (
        download.value.path().read_bytes()
        == (site / f"_sources/{CHAPTER}.ipynb").read_bytes()
    )


def test_the_students_edition_downloads_and_runs(page, site, tmp_path):
    """tools/check_install.py installs it, which needs a network."""
    page.goto(f"{site.as_uri()}/chapters/appendices/install.html")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download glm-book.zip").click()
    with ZipFile(download.value.path()) as archive:
        archive.extractall(tmp_path)
    book = tmp_path / "glm-book"

    assert not (book / "assignments").exists()
    cells = json.loads((book / f"{CHAPTER}.ipynb").read_bytes())["cells"]
    assert not any(cell.get("outputs") for cell in cells)
    assert "### Exercise" in str(cells) and "# Solution" not in str(cells)
    project = tomllib.loads((book / "pyproject.toml").read_text("utf-8"))
    assert project["dependency-groups"]["dev"] == ["glmlib[lab,exact]"]
    assert "-e .[lab,exact]" in (book / "environment.yml").read_text("utf-8")
    layout = project["tool"]["setuptools"]
    for name in layout["packages"]:
        assert (book / layout["package-dir"].get(name, name.replace(".", "/"))).is_dir()
    for path in (ROOT / "data").glob("*.csv*"):
        assert (book / "data" / path.name).read_bytes() == path.read_bytes()
    code = "import glmlib; print(glmlib.__file__); glmlib.check('4.1', 2 / 3)"
    said = subprocess.check_output([sys.executable, "-c", code], cwd=book, text=True)
    assert str(book) in said and "right" in said.lower()
