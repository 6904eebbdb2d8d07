"""The search. tests/chapters/test_appendices.py pastes real error messages into it."""

import json
import re
import tomllib
from pathlib import Path

from playwright.sync_api import expect

from tests.book.searching import is_among, search

QUERIES = tomllib.loads(Path(__file__).with_name("queries.toml").read_text("utf-8"))


def test_nine_queries_in_ten_find_their_section_in_the_first_three(page, address):
    page.goto(f"{address}/search.html")
    missed = [
        query
        for query, places in QUERIES.items()
        if not any(is_among(hit, places) for hit, _ in search(page, query)[:3])
    ]
    assert len(missed) <= len(QUERIES) // 10, missed
    assert is_among(search(page, "logistic regression")[0][0], ["04#"])


def test_from_disk_it_loads_only_when_asked_and_quotes_the_text(page, site):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(f"{site.as_uri()}/chapters/appendices/install.html")
    assert not [x for x in requests if re.search("minisearch|-data|searchindex", x)]
    page.locator(".search-button__button:visible").click()
    page.keyboard.insert_text("File x.py\n" * 2000 + "No module named 'glmlib'")
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=*")
    assert len(page.url) < 8000  # the limit of many servers
    expect(page.locator(".search-hits a").first).to_have_text("No module named")

    search(page, "rootograms")
    expect(page.locator(".search-hits mark").first).to_have_text(re.compile("ootogram"))
    search(page, "soft thresholding")
    page.locator(".search-hits a[href*='/18_']").first.click()
    expect(page.locator("section:target > h3")).to_contain_text("lasso gives zeros")


def test_odd_queries_stay_text_and_the_magnifier_covers_none(page, address):
    page.goto(f"{address}/search.html?q=constructor")
    expect(page.locator(".search-summary")).to_contain_text("The search found")
    for query in ["__proto__", "toString", "([*\\", "", "the", "<img src=x> <b>odds"]:
        search(page, query)
        expect(page.locator(".bd-search-container :is(img, b)")).to_have_count(0)
    box = page.locator(".bd-search-container input")
    expect(box).to_have_value("<img src=x> <b>odds")
    icon = page.locator(".bd-search-container .fa-magnifying-glass").bounding_box()
    assert 0 < icon["x"] < icon["x"] + icon["width"] <= box.bounding_box()["x"]

    shown = len(search(page, "odds"))
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".search-hits a").nth(shown)).to_be_focused()


def test_every_hit_has_its_place(site):
    script = (site / "_static/search-data.js").read_text("utf-8")
    pages = {}
    for section in json.loads(script[script.index("[") : script.rindex(";")]):
        name, _, anchor = section["address"].partition("#")
        if name not in pages:
            pages[name] = (site / name).read_text("utf-8")
        assert not anchor or f'id="{anchor}"' in pages[name]
    assert len(pages) > 30
