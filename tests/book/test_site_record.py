"""The reader's record: kept, reviewed, exported, imported and cleared."""

import json

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from glmlib.exercises.feedback import answer_key
from tests.book.test_site_accessibility import AUDIT
from tests.chapters.chapter_rules import chapter_keys

CHAPTER = "chapters/06_poisson_regression"
REVIEW = "chapters/appendices/review.html"
MARKUP = "<img src=x onerror=alert(1)>"
EXERCISES, QUESTIONS = chapter_keys("06")
LABEL = next(iter(QUESTIONS))
RIGHT = answer_key(LABEL)["right"]
WRONG = "b" if RIGHT == "a" else "a"
MISS = {"given": WRONG, "right": False, "missed": True, "at": 5}
RECORD = {
    "format": "glm-book-record",
    "version": 1,
    "answers": {LABEL: MISS, "6.1": MISS | {"given": MARKUP}},
    "places": {CHAPTER: {"section": '"><b>', "title": MARKUP, "at": 5}},
}
BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
    configurable: true, get() { throw new DOMException("Denied", "SecurityError"); }
})"""


# As Firefox does for files on disk.
STORAGE_BY_FILE = """
Object.defineProperty(navigator, "userAgent", {value: "Firefox"});
for (const name of ["getItem", "setItem"]) {
    const original = Storage.prototype[name];
    Storage.prototype[name] = function (key, value) {
        return original.call(this, location.pathname + key, value);
    };
}"""


def answer(page, label, text):
    page.locator(f'[id="answer-{label}"]').fill(text)
    page.keyboard.press("Enter")


def choose(page, letter):
    page.locator(f'[name="{LABEL}"][value="{letter}"]').press("Space")
    page.keyboard.press("Enter")


def import_file(page, content, message):
    text = content if isinstance(content, str) else json.dumps(content)
    file = {"name": "r.json", "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("#review-file").set_input_files(file)
    expect(page.locator("#review-status")).to_contain_text(message)


def exported(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Export").press("Enter")
    return json.loads(download.value.path().read_bytes())


def test_a_reader_from_disk_returns_and_reviews(page, site):
    page.goto(f"{site.as_uri()}/{CHAPTER}.html")
    answer(page, "6.1", "44.2%")
    answer(page, "6.6", "15")
    choose(page, WRONG)
    choose(page, RIGHT)
    page.evaluate("summary.scrollIntoView({behavior: 'instant'})")
    page.wait_for_function("""study.record.export().includes('"summary"')""")

    page.goto(f"{site.as_uri()}/chapters/welcome.html")
    total = len(EXERCISES) + len(QUESTIONS)
    expect(page.locator(".progress-count:visible")).to_have_text(f"2 of {total} right")
    page.get_by_role("link", name="Continue where you left off").click()
    page.wait_for_url(f"**/{CHAPTER}.html#summary")
    expect(page.locator('[id="answer-6.1"]')).to_have_value("44.2%")
    expect(page.locator('[data-exercise="6.1"] .right')).to_contain_text("right.")
    expect(page.locator('[data-exercise="6.6"] p')).to_contain_text("close.")
    expect(page.locator(".quick-question :checked")).to_have_value(RIGHT)
    expect(page.locator(".quick-question .right")).to_contain_text("Right.")

    page.goto(f"{site.as_uri()}/{REVIEW}")
    row = page.locator("#review-progress tr", has_text="6. Poisson").locator("td")
    expect(row).to_have_text([f"1 of {len(QUESTIONS)}", f"1 of {len(EXERCISES)}"])
    expect(page.locator(".quick-question")).to_have_attribute("data-label", LABEL)
    expect(page.locator(".quick-question :checked")).to_have_count(0)
    choose(page, WRONG)
    choose(page, RIGHT)
    expect(page.locator("#review-due")).to_have_text("1 question to review.")
    page.reload()
    choose(page, RIGHT)
    expect(page.locator("#review-due")).to_have_text("No questions to review.")


def test_import_adds_refuses_with_a_cause_and_keeps_text_as_text(page, address):
    page.goto(f"{address}/{REVIEW}")
    import_file(page, RECORD, "Imported 2 answers")
    expect(page.locator(".continue")).to_contain_text(MARKUP)
    expect(page.locator(".quick-question")).to_have_count(1)
    page.evaluate(Axe().axe_script)
    assert page.evaluate(AUDIT) == {"judged": True, "faults": []}

    half_good = {"6.2": MISS, "6.3": MISS | {"right": "yes"}}
    for content, cause in [
        (json.dumps(RECORD)[:-5], "not complete JSON"),
        ("null", "not a record of this book"),
        (RECORD | {"version": None}, "no format version"),
        (RECORD | {"version": 2}, "format version 2, and this site reads 1"),
        (RECORD | {"places": []}, "no table of places"),
        (RECORD | {"answers": {"__proto__": MISS}}, "“__proto__” cannot be"),
        (RECORD | {"answers": {MARKUP: MISS}}, f"“{MARKUP}” cannot be"),
        (RECORD | {"answers": half_good}, "“right” of “6.3” is not true or false"),
        (" " * 1_000_001, "over 1 MB"),
    ]:
        import_file(page, content, cause)
    page.reload()
    assert exported(page) == RECORD

    later = {"6.1": MISS | {"at": 6}, "6.2": MISS}
    older = {LABEL: MISS | {"missed": False, "at": 4}}
    import_file(page, RECORD | {"answers": later | older}, "Imported 3 answers")
    assert exported(page)["answers"] == RECORD["answers"] | later

    page.get_by_role("button", name="Clear").press("Enter")  # and decline
    expect(page.locator(".quick-question")).to_have_count(1)
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear").press("Enter")
    expect(page.locator(".quick-question, .continue:visible")).to_have_count(0)

    # A later edition's record must outlive a visit to this one.
    newer = RECORD | {"version": 2}
    page.evaluate("x => localStorage['glm-book-record:/'] = JSON.stringify(x)", newer)
    import_file(page, RECORD, "Imported 2 answers")
    page.reload()
    expect(page.locator("#review-trouble")).to_contain_text("format version 2")
    assert exported(page) == newer


def test_pages_share_a_record_where_each_file_has_its_own_storage(page, site):
    page.add_init_script(STORAGE_BY_FILE)
    held = []  # so that the import comes before the shared file has answered
    page.route("**/record.html", lambda route: held.append(route))
    page.goto(f"{site.as_uri()}/{REVIEW}", wait_until="domcontentloaded")
    import_file(page, RECORD, "Imported 2 answers")
    held[0].continue_()
    page.wait_for_function("Object.keys(localStorage).join().includes('record.html')")
    page.unroute("**/record.html")
    page.goto(f"{site.as_uri()}/chapters/welcome.html")
    expect(page.locator(".continue")).to_contain_text("Poisson regression")


def test_a_browser_that_blocks_storage_still_marks(page, address):
    page.add_init_script(BLOCK_STORAGE)
    page.goto(f"{address}/{REVIEW}")
    expect(page.locator("html")).to_have_attribute("data-theme", "light")
    expect(page.locator("#review-trouble")).to_contain_text("storage is blocked")
    import_file(page, RECORD, "Imported 2 answers")
    choose(page, RIGHT)
    expect(page.locator(".quick-question .right")).to_be_visible()
    assert exported(page)["answers"][LABEL]["right"]
