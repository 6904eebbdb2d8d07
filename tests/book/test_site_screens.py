"""The site on a phone, on a laptop and on paper."""

from io import BytesIO

from playwright.sync_api import expect
from pypdf import PdfReader

from tests.book.test_site_interactive import LINKS, bring_into_view, nudge

CHAPTER = "chapters/06_poisson_regression.html"
CUT_CODE = """() => [...document.querySelectorAll(".cell_input pre")]
    .filter(code => code.scrollWidth > code.clientWidth).map(code => code.innerText)"""


def test_on_a_phone(browser, address):
    phone = {"viewport": {"width": 375, "height": 667}, "reduced_motion": "reduce"}
    with browser.new_page(**phone, has_touch=True, is_mobile=True) as page:
        page.goto(f"{address}/{CHAPTER}")
        expect(page.locator(".cell_input .copybtn").first).to_have_css("opacity", "1")
        table = page.locator('.text_html[tabindex="0"]').first
        assert "gradient" in table.evaluate("x => getComputedStyle(x).backgroundImage")

        image = page.locator(".figure-frame img").first
        page.get_by_role("button", name="Enlarge the figure").first.tap()
        assert image.bounding_box()["width"] == int(image.get_attribute("width")) > 375
        assert page.evaluate("document.documentElement.scrollWidth") == 375

        page.locator(".secondary-toggle").tap()
        page.locator("dialog[open]").get_by_role("link", name="Summary").tap()
        expect(page.locator("dialog[open]")).to_have_count(0)
        expect(page.locator("#summary > h2")).to_be_in_viewport()

        page.evaluate("scrollBy({top: -200, behavior: 'instant'})")
        expect(page.locator("#pst-back-to-top")).to_be_visible()
        button = page.locator("#pst-back-to-top").bounding_box()
        bar = page.locator(".bd-header-article").bounding_box()
        assert button["y"] + button["height"] <= bar["y"] + bar["height"]


def test_on_a_laptop_and_on_paper(page, address):
    page.set_viewport_size({"width": 1280, "height": 720})
    page.emulate_media(color_scheme="dark")
    page.goto(f"{address}/{CHAPTER}")
    page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")
    assert page.evaluate(CUT_CODE) == []
    page.set_viewport_size({"width": 1200, "height": 720})
    assert page.evaluate(CUT_CODE) == []

    copy = page.locator(".copybtn").first
    copy.press("Enter")
    expect(copy).to_have_attribute("data-tooltip", "Copied!")
    expect(copy).to_be_focused()

    solution = page.locator('.exercise:has([data-exercise="6.3"]) .prerequisites')
    expect(solution).to_contain_text("Run the chapter's cells")
    expect(solution.locator("code", has_text="doctors_fit")).to_have_count(1)

    page.goto(f"{address}/chapters/appendices/guide.html")
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    for paper in ("A4", "Letter"):
        [sheet] = PdfReader(BytesIO(page.pdf(format=paper))).pages
    operations = sheet.get_contents().operations
    inks = {round(255 * each[0]) for each, name in operations if name == b"rg"}
    assert 0x1F in inks  # the red of the light theme's ink
    assert "Which model?" in sheet.extract_text()
    assert "For every model" in sheet.extract_text()
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


def test_a_figure_survives_a_failed_script_and_the_back_button(browser, address):
    with browser.new_page() as page:
        page.route("**/vega.js", lambda route: route.abort())
        page.goto(f"{address}/{LINKS}")
        figure = page.locator(".interactive").first
        slider = figure.get_by_role("slider").first
        figure.scroll_into_view_if_needed()
        expect(figure.get_by_role("alert")).to_contain_text("did not load")
        expect(slider).to_be_disabled()
        page.unroute("**/vega.js")
        figure.get_by_role("button", name="Try again").press("Enter")
        expect(figure.locator("svg")).to_be_visible(timeout=30_000)
        expect(slider).to_be_focused()

        label = figure.locator(".interactive-value").first
        labels = {slider.input_value(): label.inner_text()}
        nudge(page, figure, slider)
        labels[slider.input_value()] = label.inner_text()
        page.goto(f"{address}/_static/icon.svg")
        page.go_back()
        bring_into_view(figure)
        expect(label).to_have_text(labels[slider.input_value()])
