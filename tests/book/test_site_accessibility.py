"""Every page under WCAG 2.1 AA, in both themes, with its solutions unfolded."""

from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from sphinx_external_toc.parsing import parse_toc_yaml

# Chapter 6 has every kind of markup, and the guide and the review page their own.
ALWAYS = ("welcome", "06_poisson_regression", "guide", "review")
PAGES = [
    pytest.param(
        f"{name}.html", marks=[] if name.endswith(ALWAYS) else pytest.mark.slow
    )
    for name in parse_toc_yaml(Path(__file__).parents[2] / "_toc.yml")
]
# Every rule is run. Contrast is slow on the thousands of like elements in a chapter,
# so it is judged on one of each colour and size of text on each stack of backgrounds.
AUDIT = """async () => {
    const backdrop = element => {
        if (!element) return "";
        const style = getComputedStyle(element);
        const clear = style.background.startsWith("rgba(0, 0, 0, 0) none");
        const own = clear && style.opacity == 1 ? "" : style.background + style.opacity;
        return own + backdrop(element.parentElement);
    };
    const looks = new Map();
    for (const element of document.body.querySelectorAll("*")) {
        const text = [...element.childNodes].some(x => x.nodeValue?.match(/\\w\\w/));
        if (!text || !element.checkVisibility({visibilityProperty: true})) continue;
        const {color, fontSize, fontWeight} = getComputedStyle(element);
        const look = [element.tagName, color, fontSize, fontWeight, backdrop(element)];
        if (!looks.has(`${look}`)) looks.set(`${look}`, element);
    }
    const rules = axe.getRules(["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"])
        .map(rule => rule.ruleId).filter(id => id != "color-contrast");
    const run = (part, runOnly) =>
        axe.run(part, {runOnly, resultTypes: ["violations"], preload: false});
    const results = [
        await run(document, rules), await run([...looks.values()], ["color-contrast"])
    ];
    return {
        judged: results.every(result => result.passes.length > 0),
        faults: results.flatMap(result => result.violations).flatMap(
            rule => rule.nodes.map(node => `${rule.id}: ${node.html.slice(0, 120)}`)
        ),
    };
}"""
# A verdict of each kind, for the sake of their colours.
ANSWER = """() => document.querySelectorAll(".answer-box").forEach((box, index) => {
    box.querySelector("input").value = index ? JSON.parse(box.dataset.key).value : "?";
    box.querySelector("button").click();
})"""
UNFOLD = """async () => {
    document.querySelectorAll("details").forEach(each => each.open = true);
    document.body.getBoundingClientRect();
    await document.fonts.ready;
    for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
    document.getAnimations().forEach(transition => transition.cancel());
}"""


@pytest.mark.parametrize("name", [*PAGES, "search.html?q=overdispersion"])
def test_axe_finds_nothing(page, address, name):
    page.goto(f"{address}/{name}")
    if name.startswith("search"):
        expect(page.locator(".search-summary")).to_contain_text("found")
    page.evaluate(ANSWER)
    page.evaluate(Axe().axe_script)
    for theme, width in [("light", 1400), ("dark", 375)]:
        page.emulate_media(color_scheme=theme)
        page.set_viewport_size({"width": width, "height": 900})
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        page.evaluate(UNFOLD)
        assert page.evaluate(AUDIT) == {"judged": True, "faults": []}, theme


def test_the_audit_finds_planted_faults(page, address):
    page.goto(f"{address}/chapters/welcome.html")
    page.locator("article p").last.evaluate("p => p.style.color = '#ccc'")
    page.locator("article img").first.evaluate("img => img.removeAttribute('alt')")
    page.evaluate(Axe().axe_script)
    rules = {fault.split(":")[0] for fault in page.evaluate(AUDIT)["faults"]}
    assert rules >= {"color-contrast", "image-alt"}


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
    assert roles.count("MathMLMath") == page.locator("math").count() > 50
    assert roles.count("MathMLFraction") == page.locator("mfrac").count() > 5
