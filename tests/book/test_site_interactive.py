"""The interactive figures of the built book, worked in Chromium."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from glmlib.sliders.vega import MIME_TYPE

COUNTS = {
    path.stem: path.read_text(encoding="utf-8").count(f'"{MIME_TYPE}"')
    for path in sorted((Path(__file__).parents[2] / "chapters").glob("*.ipynb"))
}
WITH_FIGURES = [name for name, count in COUNTS.items() if count]
LINKS = "chapters/03_generalized_linear_models.html"
# The marks alone, so that a change of caption does not pass for a change of picture.
MARKS = """figure => [...figure.querySelectorAll(".role-mark > :is(path, line)")]
    .map(mark => mark.outerHTML).join()"""
CUT_OFF = """svg => {
    const frame = svg.getBoundingClientRect();
    return [...svg.querySelectorAll("text")].filter(text => {
        const box = text.getBoundingClientRect();
        return box.width && (box.left < frame.left - 1 || box.right > frame.right + 1);
    }).map(text => text.textContent);
}"""


def bring_into_view(figure):
    figure.scroll_into_view_if_needed()
    expect(figure.locator("svg")).to_be_visible(timeout=30_000)
    figure.scroll_into_view_if_needed()
    return figure


def first_figure(page, url):
    page.goto(url)
    return bring_into_view(page.locator(".interactive").first)


def wait_for_change(page, figure, before):
    page.wait_for_function(
        f"([figure, before]) => ({MARKS})(figure) !== before",
        arg=[figure.element_handle(), before],
    )


def nudge(page, figure, slider):
    before = figure.evaluate(MARKS)
    at_start = slider.input_value() == "0"
    slider.press("ArrowRight" if at_start else "ArrowLeft")
    wait_for_change(page, figure, before)


@pytest.mark.parametrize("name", WITH_FIGURES)
def test_every_control_changes_its_figure_by_keyboard(page, address, name):
    page.goto(f"{address}/chapters/{name}.html")
    expect(page.locator(".interactive")).to_have_count(COUNTS[name])
    for figure in map(bring_into_view, page.locator(".interactive").all()):
        expect(figure.locator("img")).to_be_hidden()
        alt = figure.locator("img").get_attribute("alt")
        expect(figure.get_by_role("img")).to_have_accessible_name(alt)
        labels = figure.locator("label").all_inner_texts()
        assert labels
        for place, label in enumerate(labels):
            slider = figure.get_by_role("slider", name=label, exact=True)
            value = figure.locator(".interactive-value").nth(place)
            before = value.inner_text()
            nudge(page, figure, slider)
            assert before != value.inner_text()
            expect(slider).to_have_attribute("aria-valuetext", value.inner_text())
        before = figure.evaluate(MARKS)
        figure.get_by_role("button", name="Play").press("Enter")
        wait_for_change(page, figure, before)
        figure.get_by_role("button", name="Pause").press("Enter")


@pytest.mark.parametrize("name", WITH_FIGURES)
def test_figures_fit_a_telephone_without_shrinking(page, address, name):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{address}/chapters/{name}.html")
    for figure in map(bring_into_view, page.locator(".interactive").all()):
        svg = figure.locator("svg")
        assert svg.bounding_box()["width"] > 0.9 * float(svg.get_attribute("width"))
        assert svg.evaluate(CUT_OFF) == []
        below_the_bar = "figure => figure.offsetHeight <= innerHeight - 48"
        page.wait_for_function(below_the_bar, arg=figure.element_handle(), timeout=5000)
        assert figure.evaluate("figure => figure.scrollWidth <= figure.clientWidth")
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_the_figure_shows_the_numbers_of_the_model(page, address):
    figure = first_figure(page, f"{address}/{LINKS}")
    figure.get_by_role("slider", name="Slope").press("End")
    expect(figure.locator(".interactive-value").first).to_have_text("3")
    # The logistic function rises from 0.5 at 0 to 0.953 at 3.
    expect(figure.locator("svg")).to_contain_text("13 to 14 adds 0.45")
    expect(figure.get_by_role("status")).to_contain_text("13 to 14 adds 0.45")


def test_play_moves_the_slider_round_and_pause_stops_it(page, address):
    page.clock.install()
    figure = first_figure(page, f"{address}/{LINKS}")
    slider = figure.get_by_role("slider", name="Slope")
    slider.press("End")
    last = slider.input_value()
    figure.get_by_role("button", name="Play").click()
    expect(slider).not_to_have_value(last)
    figure.get_by_role("button", name="Pause").click()
    stopped = slider.input_value(), figure.evaluate(MARKS)
    page.clock.run_for(3000)
    assert (slider.input_value(), figure.evaluate(MARKS)) == stopped


def test_vega_loads_only_when_a_figure_comes_near(page, address):
    requested = []
    page.on("request", lambda request: requested.append(request.url))
    page.goto(f"{address}/chapters/17_grouped_data.html", wait_until="networkidle")
    assert not any("vega" in url for url in requested)
    bring_into_view(page.locator(".interactive"))
    assert sum("vega" in url for url in requested) == 1


def test_only_pages_with_figures_name_the_script(site):
    pages = {
        path.stem
        for path in site.rglob("*.html")
        if "interactive.js" in path.read_text(encoding="utf-8")
    }
    assert pages == set(WITH_FIGURES)


def test_figures_work_in_a_page_opened_from_disk(page, site):
    figure = first_figure(page, (site / LINKS).as_uri())
    nudge(page, figure, figure.get_by_role("slider").first)


def test_print_shows_only_the_still(page, address):
    figure = first_figure(page, f"{address}/{LINKS}")
    page.emulate_media(media="print")
    expect(figure.locator("img")).to_be_visible()
    expect(figure.locator("img")).not_to_have_js_property("naturalWidth", 0)
    expect(figure.locator("svg:visible, input:visible, button:visible")).to_have_count(
        0
    )


def test_the_still_shows_without_javascript(browser, address):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto(f"{address}/{LINKS}")
        cell = page.locator(".cell:has(script.interactive-spec)")
        expect(cell.locator("img")).to_be_visible()
        expect(cell.locator("input")).to_have_count(0)


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_drawn_figure_has_no_accessibility_finding(page, address, theme):
    page.emulate_media(color_scheme=theme)
    first_figure(page, f"{address}/{LINKS}")
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    # When it preloads, axe asks for the theme's style sheets at the wrong address.
    results = Axe().run(page, context=".interactive", options={"preload": False})
    assert results.violations_count == 0, results.generate_report()
