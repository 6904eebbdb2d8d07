"""Every page under WCAG 2.1 AA, in both themes, with its solutions unfolded."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sphinx_external_toc.parsing import parse_toc_yaml

PAGES = [
    f"{name}.html" for name in parse_toc_yaml(Path(__file__).parents[1] / "_toc.yml")
]
OPTIONS = {
    "runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"],
    "resultTypes": ["violations"],
}
UNFOLD = """async () => {
    document.querySelectorAll("details").forEach(each => each.open = true);
    document.body.getBoundingClientRect();
    await document.fonts.ready;
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
}"""


@pytest.mark.parametrize(("theme", "width"), [("light", 1400), ("dark", 375)])
@pytest.mark.parametrize("name", [*PAGES, "search.html?q=overdispersion"])
def test_axe_finds_nothing(page, address, name, theme, width):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size({"width": width, "height": 900})
    page.goto(f"{address}/{name}")
    expect(page.locator("html")).to_have_attribute("data-theme", theme)
    if name.startswith("search"):
        expect(page.locator(".search-summary")).to_contain_text("found")
    # A verdict of each kind, for the sake of their colours.
    for box in page.locator(".answer-box").all()[:2]:
        right = box.evaluate("box => !document.querySelector('.answer-box .right')")
        value = box.evaluate("box => JSON.parse(box.dataset.key).value")
        box.locator("input").fill(str(value) if right else "?")
        box.locator("input").press("Enter")
    page.evaluate(UNFOLD)
    results = Axe().run(page, options=OPTIONS)
    assert results.response["passes"]
    assert not results.violations_count, results.generate_report()


def test_what_scrolls_can_be_scrolled_by_keyboard(page, address):
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto(f"{address}/chapters/06_poisson_regression.html")
    for kind in (".equation", "pre", ".text_html"):
        block = page.locator(f'article {kind}[tabindex="0"]:visible').first
        block.press("ArrowRight")
        page.wait_for_function("x => x.scrollLeft > 0", arg=block.element_handle())


def test_maths_reaches_the_accessibility_tree(page, address):
    page.goto(f"{address}/chapters/06_poisson_regression.html")
    page.evaluate(UNFOLD)
    tree = page.context.new_cdp_session(page).send("Accessibility.getFullAXTree")
    roles = [node["role"]["value"] for node in tree["nodes"] if not node["ignored"]]
    assert roles.count("MathMLMath") == page.locator("math").count() > 100
    assert roles.count("MathMLFraction") == page.locator("mfrac").count() > 10
