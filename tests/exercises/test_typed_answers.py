"""How ``glmlib.check`` reads an answer, and that every key suits the rules."""

from importlib.resources import files

from glmlib.exercises.answer_rules import is_right
from glmlib.exercises.feedback import verdict
from tests.chapters.chapter_rules import chapter_keys
from tests.exercises.typed_cases import random_cases, table_cases

NUMERIC_KEYS = {
    label: entry
    for source in files("glmlib.exercises").glob("answers/*.toml")
    for label, entry in chapter_keys(source.stem)[0].items()
    if not isinstance(entry["value"], str)
}


def test_each_answer_gets_its_verdict():
    for entry, answer, said in [*table_cases(), *random_cases(300)]:
        found = verdict(entry, answer)
        assert found == said if said else found.endswith("."), answer


def test_a_number_is_marked_as_its_text_is():
    for entry in NUMERIC_KEYS.values():
        for number in (entry["value"] * factor for factor in (1, -1, 1.01, 100)):
            assert verdict(entry, number) == verdict(entry, repr(number))


def test_no_key_accepts_the_wrong_sign():
    for label, entry in NUMERIC_KEYS.items():
        assert entry.get("kind") in (None, "proportion", "percentage"), label
        assert verdict(entry, -entry["value"] * 1e-9) != "right.", label


def test_rounding_never_earns_the_hint_for_a_wrong_method():
    for label, entry in NUMERIC_KEYS.items():
        rounded = float(f"{entry['value']:.2g}")
        # 1.2 is both a rounding of 1.25 and exactly what a wrong method gives.
        if all(rounded != each["value"] for each in entry.get("mistakes", [])):
            assert verdict(entry, rounded).startswith(("right.", "close.")), label


def test_a_rounded_mistake_keeps_its_hint():
    for label, entry in NUMERIC_KEYS.items():
        for mistake in entry.get("mistakes", []):
            said = verdict(entry, f"{mistake['value']:.3g}")
            assert said == f"not yet. {mistake['hint']}", label


def test_homework_is_graded_on_its_tolerance_alone():
    assert is_right({"value": 0.01, "within": 0.015, "kind": "proportion"}, -0.004)
    assert not is_right({"value": 15.23, "within": 0.06}, 15.0)
