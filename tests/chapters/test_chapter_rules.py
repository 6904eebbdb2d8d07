"""The chapters' own rules pass the sample chapter, and catch each kind of fault."""

import pytest

from glmlib.exercises import feedback
from glmlib.notebooks.lab import as_written
from tests.chapters import chapter_rules as rules
from tests.chapters.notebook_rules import prose_numbers_match_outputs
from tests.sample_chapter import KEYS, read_sample

pytestmark = pytest.mark.usefixtures("sample_keys")
# For each rule: some of the sample's text, what to put for it, and the complaint.
BREACHES = {
    rules.dollars_render: [
        (r"<span>\$</span>1", r"\$1", "as maths"),
        ("their logarithm", "worth $5", "lone dollar"),
    ],
    rules.laid_out_for_jupyterlab: [("# A check on the book", "# A", "folds")],
    rules.small_enough: [("Up.", "x" * 1_000_000, "bytes")],
    rules.optional_headings_are_exact: [
        ("Theory (optional)", "Theory (Optional)", "must end"),
        ("## Lines", "## Optional: lines", "must end"),
    ],
    rules.figures_are_numbered: [
        ("**Figure 99.1.**", "**Figure 99.3.**", "out of order"),
        ("99.1 and 99.2", "99.1", "never refers to Figure 99.2"),
        ("99.1 and 99.2", "99.1, 99.2 and 99.7", "99.7, which has no caption"),
    ],
    rules.figures_have_captions: [
        ("**Figure 99.2.** ", "", "needs a caption"),
        ("**Figure 99.2.**", "First.\n\n**Figure 99.2.**", "straight after"),
        ("The **logit**", "**Figure 99.3.** The", "straight after"),
    ],
    rules.questions_match_their_keys: [
        ("<!-- 99.slope", "<!-- 99.odds", "but the keys are"),
        ("(b) Down.", "(b) Down.\n> - (c) Neither.", "explain each choice"),
    ],
    rules.questions_can_be_answered: [
        ('"99.odds", "?"', '"99.odds", "b"', "blank answer cell"),
        ("> **Quick question.** <!-- 99.odds", "**Quick question.**", "must open"),
    ],
    rules.enough_questions: [("> **Quick question.** <!-- 99.odds", "", "are 1 quick")],
}


def edited(sample, rule, old="", new=""):
    stored = read_sample(sample)
    notebook = stored if rule in rules.STORED_RULES else as_written(stored)
    assert any(old in cell.source for cell in notebook.cells)
    for cell in notebook.cells:
        cell.source = cell.source.replace(old, new)
    return notebook


@pytest.mark.parametrize("rule", rules.STORED_RULES + rules.WRITTEN_RULES)
def test_each_rule_passes_the_sample_and_catches_its_breaches(
    sample, rule, monkeypatch
):
    monkeypatch.setattr(rules, "FEWEST_QUESTIONS", 2)
    assert list(rule(edited(sample, rule))) == []
    for old, new, message in BREACHES[rule]:
        assert message in "\n".join(rule(edited(sample, rule, old, new))), new[:50]


def test_captions_and_questions_are_required_only_with_optional_sections(sample):
    for title, faults in [("Theory (optional)", 2), ("Theory", 0)]:
        notebook = edited(sample, None, "**Figure 99.2.** ", "")
        for cell in notebook.cells:
            cell.source = cell.source.replace("Theory (optional)", title)
        found = [
            *rules.enough_questions(notebook),
            *rules.figures_have_captions(notebook),
        ]
        assert len(found) == faults


def test_the_right_letter_must_be_a_choice(sample, tmp_path, monkeypatch):
    (tmp_path / "answers").mkdir()
    (tmp_path / "answers/99.toml").write_text(
        KEYS.replace('right = "a"', 'right = "c"')
    )
    monkeypatch.setattr(feedback, "files", lambda _: tmp_path)
    [message] = rules.questions_match_their_keys(edited(sample, None))
    assert "99.slope must hold a right letter" in message


def test_a_question_may_quote_a_number_that_no_output_shows(sample):
    rule = prose_numbers_match_outputs
    assert list(rule(edited(sample, rule, "a third", "0.333"))) == []
    assert "0.333" in next(rule(edited(sample, rule, "their logarithm", "0.333")))
