"""Marking on the page, in a real browser, and merging what it saves."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from glmlib.course.master import read_master
from tests.course import classroom
from tests.course.classroom import changed, work
from tests.course.office import enter, feedback, grade, hand_in, lay_out

ROSTER = "id,name\ns101,Ann Lee\ns202,Bo Ng\ns303,Cy Roe\n"
RUBRIC = "- 1 point: a plot.\n- 2.5 points: a reason.\n- 0.5 points for $\\mu$"


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    path = tmp_path_factory.mktemp("master") / "master.ipynb"
    cells = changed("- 4 points for $\\mu$", RUBRIC)
    return read_master(classroom.write_master(path, cells), "stat1")


@pytest.fixture
def folder(master, tmp_path):
    files = {f"{who}.ipynb": work(master, who) for who in ("s101", "s202")}
    files["s303.ipynb"] = work(master, "s303", ratio="0.123", odds="0.456")
    grade(master, lay_out(tmp_path, files, ROSTER))
    return tmp_path


@pytest.fixture
def sit_down(browser, folder):
    """Open the page in a browser of a marker's own."""
    pages, errors = [], []

    def open_page(name):
        page = browser.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((folder / "out/written.html").as_uri())
        page.get_by_label("Your name").fill(name)
        page.keyboard.press("Escape")
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert not errors


def save(page, folder):
    with page.expect_download() as download:
        page.keyboard.press("s")
    saved = len(list((folder / "out/marks").iterdir()))
    download.value.save_as(
        folder / f"out/marks/{saved} {download.value.suggested_filename}"
    )


def test_marking_by_keyboard_survives_a_reload_and_is_merged(master, folder, sit_down):
    page = sit_down("Jo")
    page.keyboard.type("12c<b>1 fair point</b>")
    page.keyboard.press("Escape")
    page.keyboard.type("jf")
    page.reload()
    assert page.locator("#q4 .mark").all_text_contents() == [
        "3.5 of 4",
        "4 of 4",
        "Not marked",
    ]
    page.keyboard.type("u0jp5\n")
    code = page.locator("#code article")
    expect(code.get_by_text("ratio = 0.123")).to_be_in_viewport()
    save(page, folder)
    assert grade(master, folder)["total"].tolist() == ["10", "10.5", "5"]
    assert "3.5 of 4. <b>1 fair point</b>" in feedback(folder, "s101")

    page.reload()
    page.locator("#q4 article").first.click()
    page.keyboard.type("2")
    save(page, folder)
    assert grade(master, folder)["total"].tolist() == ["7.5", "10.5", "5"]


def test_conflicts_are_reported_and_can_be_settled(master, folder, sit_down):
    jo, al = sit_down("Jo"), sit_down("Al")
    jo.keyboard.type("fjfjf")
    al.keyboard.type("1jf")
    save(jo, folder)
    save(al, folder)
    enter(folder, {"s303": [2]})
    grades = grade(master, folder)
    assert grades["status"].tolist() == ["needs review", "graded", "needs review"]
    assert "conflict: 4 (Jo) and 1 (Al)" in grades.loc["s101", "reason"]
    assert "2 (the workbook) and 4 (Jo)" in grades.loc["s303", "reason"]
    al.reload()
    al.locator("#q4 article").first.click()
    al.keyboard.type("2u1")
    save(al, folder)
    assert grade(master, folder)["Q4"].tolist() == ["2.5", "4", "1"]


def test_marks_from_an_old_page_do_not_pass_to_new_work(master, folder, sit_down):
    page = sit_down("Jo")
    hand_in(folder, {"s101.ipynb": work(master, "s101", prose="Unread.")})
    grade(master, folder)
    page.keyboard.type("f")
    save(page, folder)
    assert "question 4 had 4 (Jo)" in grade(master, folder).loc["s101", "reason"]
    page.reload()
    assert "It had 4 (Jo)" in page.locator("article").first.inner_text()
    page.keyboard.type("1")
    save(page, folder)
    assert grade(master, folder).loc["s101", "total"] == "7.5"


def test_marks_for_answers_no_longer_on_the_page_are_saved(master, folder, sit_down):
    page = sit_down("Jo")
    page.keyboard.type("jf")
    (folder / "roster.csv").write_text(
        ROSTER.replace("s202,Bo Ng\n", ""), encoding="utf-8"
    )
    grade(master, folder)
    page.reload()
    save(page, folder)
    (folder / "roster.csv").write_text(ROSTER, encoding="utf-8")
    assert grade(master, folder).loc["s202", "total"] == "10.5"


def test_keys_hidden_names_and_shares(sit_down):
    page = sit_down("Jo")
    assert "1: The rate ratio" in page.locator("#q4 .key").first.inner_text()
    assert "0.123 (wrong)" in page.locator("#q4 .key").last.text_content()
    assert Axe().run(page).violations_count == 0
    page.add_style_tag(content="article { content-visibility: visible }")
    assert "Cy Roe" in page.locator("main").inner_text()
    page.get_by_label("Hide names").check()
    seen = page.locator("main").inner_text()
    assert not any(word in seen for word in ("s101", "s303", "Ann", "Roe"))

    page.get_by_label("Code to look at").uncheck()
    page.locator("#slices").fill("2")
    shares = []
    for part in "12":
        page.locator("#slice").fill(part)
        shares.append(page.locator("article:visible h3 .name").all_text_contents())
    assert all(shares)
    assert sorted(shares[0] + shares[1]) == [
        "s101 Ann Lee",
        "s202 Bo Ng",
        "s303 Cy Roe",
    ]
