"""The real book, built once and read in Chromium."""

import re
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect
from sphinx_external_toc.parsing import parse_toc_yaml

import glmlib
from benchmarks.page_weight import weigh
from glmlib.datasets import file_name

ROOT = Path(__file__).parents[2]
PAGES = list(parse_toc_yaml(ROOT / "_toc.yml"))
CHAPTERS = [name for name in PAGES if Path(name).name[:2].isdigit()]

RAW_TEX = re.compile(r"\\[A-Za-z]{2,}|\$\$|[_^]\{|\$[A-Za-z]")
PROSE = """() => {
    const article = document.querySelector("article").cloneNode(true);
    article.querySelectorAll("pre, code, style").forEach(node => node.remove());
    return article.textContent;
}"""


def test_the_pages_are_those_of_the_contents(site):
    built = {
        path.relative_to(site).with_suffix("").as_posix()
        for path in site.rglob("*.html")
        if path.parent.name not in ("_static", "lectures")  # decks have their own test
    }
    assert built == {*PAGES, "index", "search"}


@pytest.mark.parametrize("name", PAGES)
def test_page_is_sound(page, address, name):
    page.goto(f"{address}/{name}.html")
    page.evaluate("document.fonts.ready")
    assert not RAW_TEX.findall(page.evaluate(PROSE))
    expect(page.locator(".search-button__button:visible")).to_have_count(1)
    expect(page.locator("details.solution[open], .math-error")).to_have_count(0)
    expect(
        page.locator("article img:not([loading=lazy][width][height])")
    ).to_have_count(0)

    page.set_viewport_size({"width": 375, "height": 700})
    page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")
    page.wait_for_function("document.documentElement.scrollWidth <= 375", timeout=5000)


def test_every_link_and_anchor_resolves(site):
    pages = {
        f"{name}.html": BeautifulSoup(
            (site / f"{name}.html").read_bytes(), "html.parser"
        )
        for name in [*PAGES, "search"]
    }
    anchors = {
        name: {"", *(tag["id"] for tag in html.find_all(id=True))}
        for name, html in pages.items()
    }
    broken, followed = [], 0
    for name, html in pages.items():
        for tag in html.find_all(["a", "img", "link", "script"]):
            url = urlsplit(urljoin(name, unquote(tag.get("href", tag.get("src", "")))))
            if not url.scheme:
                followed += 1
                exists = (site / url.path).is_file()
                if not exists or url.fragment not in anchors.get(url.path, {""}):
                    broken.append((name, url.geturl()))
    assert followed > len(PAGES) ** 2  # the side bar alone has as many
    assert not broken


def test_a_page_is_light(page, address):
    """A stock page loads 3.6 MB. The script of interactive figures comes later."""
    loaded = weigh(page, f"{address}/chapters/03_generalized_linear_models.html")
    assert any(url.endswith(".woff2") for url in loaded)
    assert 500_000 < sum(map(len, loaded.values())) < 1_400_000


def test_figures_load_late_and_move_nothing(page, address):
    page.goto(f"{address}/{CHAPTERS[0]}.html")
    page.evaluate("document.fonts.ready")
    last = page.locator("article img:not(details *, .interactive *)").last
    assert last.evaluate("image => image.naturalWidth") == 0
    reserved = last.bounding_box()["height"]
    last.scroll_into_view_if_needed()
    page.wait_for_function("image => image.naturalWidth", arg=last.element_handle())
    assert last.bounding_box()["height"] == pytest.approx(reserved, abs=1)


def test_index_leads_to_the_welcome_page(page, address):
    page.goto(f"{address}/index.html", wait_until="commit")
    page.wait_for_url("**/chapters/welcome.html")


def test_a_solution_unfolds(page, address):
    page.goto(f"{address}/{CHAPTERS[0]}.html")
    solution = page.locator("details.solution").first
    expect(solution.locator("p").first).to_be_hidden()
    solution.locator("summary").first.click()
    expect(solution.locator("p").first).to_be_visible()


def test_the_notebook_downloads(page, address):
    page.goto(f"{address}/{CHAPTERS[0]}.html")
    link = page.locator("a.btn-download-source-button").evaluate("a => a.href")
    assert page.request.get(link).body() == (ROOT / f"{CHAPTERS[0]}.ipynb").read_bytes()


def test_the_menu_opens_on_a_phone(page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{address}/chapters/welcome.html")
    page.locator(".primary-toggle").click()
    expect(page.locator(".bd-links a").first).to_be_in_viewport()


def test_every_data_set_has_its_anchor_and_file(page, address):
    page.goto(f"{address}/chapters/appendices/data.html")
    for name in glmlib.catalog().index:
        expect(page.locator(f"#{name}")).to_have_count(1)
        link = page.locator(f'a.download[href$="/{file_name(name)}"]')
        served = page.request.get(link.evaluate("a => a.href")).body()
        assert served == (ROOT / "data" / file_name(name)).read_bytes()


def test_every_public_name_is_documented(page, address):
    page.goto(f"{address}/chapters/appendices/glmlib.html")
    for name in glmlib.__all__:
        expect(page.locator(f'[id="glmlib.{name}"] + dd')).not_to_be_empty()
