"""The answer boxes, held to what glmlib.check says in a notebook."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

from glmlib.exercises.feedback import answer_key, verdict
from tests.chapters.chapter_rules import chapter_keys
from tests.exercises.typed_cases import random_cases, table_cases

ROOT = Path(__file__).parents[2]
CHAPTERS = sorted(path.stem for path in (ROOT / "chapters").glob("[0-9]*.ipynb"))
NOT_A_NUMBER = "the answer should be one number"
TYPE_AND_CHECK = """cases => cases.map(([key, text]) => {
    const box = document.getElementById(`answer-${key}`).parentElement;
    box.querySelector("input").value = text;
    box.querySelector("button").click();
    return box.querySelector("[role=status]").textContent;
})"""


def trials(entry):
    """Give the value, each mistake, and numbers on and round each edge."""
    for target in [entry, *(entry | each for each in entry.get("mistakes", []))]:
        value = target["value"]
        if isinstance(value, str):
            yield from (value, f" {value.upper()} ", "nonsense", "7")
        else:
            for step in (0, 0.999, 1, 1.001, 1e6):
                yield repr(value + step * target["within"])
                yield repr(value - step * target["within"])


def said(page, key, text):
    [status] = page.evaluate(TYPE_AND_CHECK, [[key, text]])
    return status.removeprefix(f"Exercise {key}: ")


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_every_box_marks_as_python_does(page, address, chapter):
    keys, questions = chapter_keys(chapter[:2])
    page.goto(f"{address}/chapters/{chapter}.html")
    boxes = page.locator(".exercise > .answer-box").evaluate_all(
        "boxes => boxes.map(box => box.dataset.exercise)"
    )
    assert sorted(boxes) == sorted(keys)
    forms = page.locator(".quick-question").evaluate_all(
        "forms => forms.map(form => form.dataset.label)"
    )
    assert sorted(forms) == sorted(questions)

    cases = [[key, text] for key, entry in keys.items() for text in trials(entry)]
    assert page.evaluate(TYPE_AND_CHECK, cases) == [
        f"Exercise {key}: {verdict(keys[key], text)}" for key, text in cases
    ]
    for key, entry in keys.items():
        assert said(page, key, " ") == verdict(entry, ...)
        if not isinstance(entry["value"], str):
            assert verdict(entry, "many").startswith(NOT_A_NUMBER)
            assert said(page, key, "many").startswith(NOT_A_NUMBER)


def test_answers_are_read_as_python_reads_them(page, address):
    page.goto(f"{address}/chapters/06_poisson_regression.html")
    cases = [*table_cases(), *random_cases(120)]
    mark = "cases => JSON.parse(cases).map(each => study.markText(...each))"
    verdicts = page.evaluate(mark, json.dumps(cases))
    for (entry, text, expected), found in zip(cases, verdicts, strict=True):
        assert found == (expected or verdict(entry, text)), text


def test_a_box_works_by_keyboard_and_is_not_printed(page, address):
    page.goto(f"{address}/chapters/01_linear_regression.html")
    box = page.locator('[data-exercise="1.1"]')
    field, status = box.get_by_label("not_linear (a letter)"), box.get_by_role("status")
    field.fill("z")
    field.press("Enter")
    expect(status).to_contain_text(answer_key("1.1")["hint"])
    field.fill(f"({answer_key('1.1')['value']})")
    expect(status).to_be_empty()
    field.press("Tab")
    page.keyboard.press("Space")
    expect(status).to_have_text("Exercise 1.1: right.")
    page.emulate_media(media="print")
    expect(box).to_be_hidden()
