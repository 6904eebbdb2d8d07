"""The student's side of a homework, and the record that it prints."""

import contextlib
import io
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import glmlib
from glmlib.course import Homework, record
from glmlib.exercises.answer_rules import is_right

SEEDED = settings(derandomize=True, max_examples=150, deadline=None)
NUMBERS = st.floats(-1e12, 1e12).filter(lambda x: abs(x) > 1e-12)
ROWS = pd.DataFrame({"row": range(1000), "group": np.arange(1000) // 10})
FORMAT_1 = """\
Homework hw for id "007"  [v1 32db5af4ff37]
Data 9e3889ec43a6 drawn: 5 rows  [v1 32db5af4ff37]
Answer 1 recorded: 0.666667  [v1 32db5af4ff37]
Answer 2a recorded: "new"  [v1 32db5af4ff37]
Answer 3 not recorded: not answered yet.  [v1 32db5af4ff37]
"""


def lines_of(action):
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        action(Homework("hw", "007", "course"))
    return list(record.read(printed.getvalue()))


def rows(*who):
    return Homework(*who).draw(ROWS, 5)["row"].tolist()


def test_format_1_and_its_samples_never_change(capsys):
    """Submissions made with any release must still be graded against the same data."""
    homework = Homework("hw", "007", "course")
    homework.draw(ROWS, 5)
    homework.answer(1, 2 / 3)
    homework.answer("2A", " New ", choices=["old", "new"])
    homework.answer(3, ...)
    # Format 2 only adds lines, which begin with words that format 1 passes over.
    added = r"Time of (1|2a): \d{4}-[\d :.-]{21} UTC  \[v2 32db5af4ff37\]\n"
    assert re.subn(added, "", capsys.readouterr().out) == (FORMAT_1, 2)
    read = [(line.kind, line.subject, line.value) for line in record.read(FORMAT_1)]
    assert read[2:] == [
        ("answer", "1", 0.666667),
        ("answer", "2a", "new"),
        ("no answer", "3", "not answered yet."),
    ]


def test_a_sample_depends_on_course_assignment_and_id_alone():
    assert rows("hw", "ab7", "c") == rows("hw", " AB7 ", "c")
    others = [("hw", "ab8", "c"), ("hw2", "ab7", "c"), ("hw", "ab7", "d")]
    assert all(rows(*who) != rows("hw", "ab7", "c") for who in others)
    assert rows("hw", "007", "c") != rows("hw", "7", "c")


def test_rerunning_a_draw_gives_the_same_rows():
    homework = Homework("hw")
    pd.testing.assert_frame_equal(homework.draw(ROWS, 50), homework.draw(ROWS, 50))


def test_every_row_is_equally_likely():
    drawn = [Homework("hw", str(n)).draw(ROWS[:10], 3)["row"] for n in range(400)]
    counts = np.bincount(np.concatenate(drawn))
    assert np.abs(counts - 120).max() < 4 * np.sqrt(400 * 0.3 * 0.7)


def test_groups_are_drawn_whole():
    sample = Homework("hw").draw(ROWS.sample(frac=1, random_state=0), 7, by="group")
    assert sample["group"].value_counts().tolist() == [10] * 7


def test_a_sample_has_no_empty_category():
    sample = Homework("hw").draw(glmlib.load("ships"), 2)
    assert len(sample["type"].cat.categories) == sample["type"].nunique()


@pytest.mark.parametrize("student_id", ["", "  ", 1234, "my id"])
def test_the_id_must_be_typed(student_id):
    with pytest.raises(ValueError, match="Type your student id"):
        Homework("hw", student_id)


def test_everybody_cannot_have_all_the_rows():
    with pytest.raises(ValueError, match="Ask for 1 to 999"):
        Homework("hw").draw(ROWS, 1000)


@SEEDED
@given(NUMBERS)
def test_a_right_answer_survives_the_record_and_rounding_to_three_digits(value):
    homework = Homework("hw")
    homework.key(1, value)
    for typed in (value, float(f"{value:.3g}"), float(f"{value:.4g}")):
        read = lines_of(lambda h, typed=typed: h.answer(1, typed))[1].value
        assert is_right(homework.keys["1"], read)
    assert not is_right(homework.keys["1"], value * 1.006)


def test_a_count_must_be_exact():
    homework = Homework("hw")
    homework.key(1, np.int64(4321))
    assert is_right(homework.keys["1"], 4321.0)
    assert not is_right(homework.keys["1"], 4320.0)


def test_the_last_cell_names_what_is_wrong(capsys):
    homework = Homework("hw")
    homework.answer(1, pd.Series([0.5]))
    homework.answer(2, pd.Series([1, 2]))
    homework.answer(3, np.nan)
    homework.answer(4, "nwe", choices=["old", "new"])
    homework.answer(5, ...)
    capsys.readouterr()
    homework.finish(marked=list("123456"), written=["7"])
    said = capsys.readouterr().out
    for words in [
        "2: the answer should be one number, but it is a Series of shape (2,)",
        "3: the answer should be a finite number",
        "4: the answer should be one of old, new",
        "5: not answered yet",
        "6: its answer cell has not run",
        "1 of 6 answers are recorded",
        "SAVE",
    ]:
        assert words in said


def test_a_blank_does_not_withdraw_an_answer(capsys):
    homework = Homework("hw")
    homework.answer(1, 0.5)
    homework.answer(1, ...)
    homework.finish(marked=["1"])
    assert "1 of 1 answers are recorded" in capsys.readouterr().out


def test_a_formula_states_its_omissions():
    homework = Homework("hw")
    assert homework.formula("y ~ a + C(b) + c", ["C(b)"]) == "y ~ a + C(b) + c"
    (homework.slip_made,) = homework.slips
    assert homework.slip_made == "Your model leaves out C(b)."
    assert homework.formula("y ~ a + C(b) + c", ["C(b)"]) == "y ~ a + c"
    with pytest.raises(ValueError, match="'b' is not one of the terms"):
        homework.formula("y ~ a + C(b)", ["b"])
