"""Marks, disagreements and warnings, as a reader sees them."""

import warnings
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

import glmlib
from glmlib.exercises import feedback
from tests.chapters.chapter_rules import chapter_keys

KEYS = """
["1.3"]
value = 2.5
within = 0.01
hint = "Exponentiate."
[["1.3".mistakes]]
value = 0.4
hint = "Upside down."

["1.4"]
value = "Poisson"
hint = "They are counts."

["1.link"]
right = "b"
why.a = "It allows negative means."
why.b = "It keeps the mean positive."
"""


@pytest.fixture
def keys(tmp_path, monkeypatch):
    (tmp_path / "answers").mkdir()
    (tmp_path / "answers" / "01.toml").write_text(KEYS)
    monkeypatch.setattr(feedback, "files", lambda _: tmp_path)


@pytest.mark.parametrize(
    ("key", "answer", "verdict"),
    [
        ("1.3", 2.505, "right."),
        ("1.3", 2.51, "right."),
        ("1.3", pd.Series([2.5], index=["x"]), "right."),
        ("1.3", ..., "not answered yet."),
        ("1.3", 2.52, "not yet. Exponentiate."),
        ("1.3", np.nan, "not yet. Exponentiate."),
        ("1.3", 0.4, "not yet. Upside down."),
        ("1.3", [2.5, 2.5], "the answer should be one number, but it is a list."),
        ("1.4", " poisson", "right."),
        ("1.4", "gamma", "not yet. They are counts."),
    ],
)
def test_verdicts(keys, capsys, key, answer, verdict):
    glmlib.check(key, answer)
    assert capsys.readouterr().out == f"Exercise {key}: {verdict}\n"


@settings(
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(
    st.recursive(
        st.floats() | st.integers() | st.text() | st.complex_numbers() | st.none(),
        lambda inner: st.lists(inner, max_size=3) | st.tuples(inner),
        max_leaves=4,
    )
)
@example(10**400)
@example(pd.NA)
@example(pd.DataFrame)
@example(pd.DataFrame())
@example(np.mean)
def test_any_answer_gets_a_verdict(keys, capsys, answer):
    for key in ("1.3", "1.4"):
        glmlib.check(key, answer)
        assert capsys.readouterr().out.startswith(f"Exercise {key}: ")


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        ("?", "not answered yet."),
        (..., "not answered yet."),
        ("a", "not yet. It allows negative means."),
        (" (B) ", "right. It keeps the mean positive."),
        ("c", 'the answer should be one of "a", "b".'),
        (np.array([1, 2]), 'the answer should be one of "a", "b".'),
    ],
)
def test_verdicts_on_a_quick_question(keys, capsys, answer, verdict):
    glmlib.check("1.link", answer)
    assert capsys.readouterr().out == f"Quick question: {verdict}\n"


def test_a_wrong_key_is_named(keys):
    with pytest.raises(ValueError, match=r"marks 1\.3, 1\.4"):
        glmlib.check("1.9", 1)
    with pytest.raises(TypeError, match="in quotes"):
        glmlib.check(1.3, 1)


def test_every_real_answer_key_is_well_formed(capsys):
    def verdict(key, answer):
        glmlib.check(key, answer)
        return capsys.readouterr().out.removeprefix(f"Exercise {key}: ").strip()

    for source in sorted(files("glmlib.exercises").glob("answers/*.toml")):
        exercises, _ = chapter_keys(source.stem)  # a notebook rule checks the rest
        for key, entry in exercises.items():
            assert entry["hint"].strip(), key
            assert set(entry) <= {"value", "within", "kind", "hint", "mistakes"}, key
            value = entry["value"]
            rounded = value if isinstance(value, str) else float(f"{value:.3g}")
            assert verdict(key, value) == verdict(key, rounded) == "right.", key
            for mistake in entry.get("mistakes", []):
                hint = mistake["hint"].strip()
                assert verdict(key, mistake["value"]) == f"not yet. {hint}", key


@pytest.mark.parametrize(
    ("value", "stated", "agrees"),
    [
        (1.04, 1, True),
        (1.05, 1, True),
        (pd.Series([1.0, 2.0]), [1, 2], True),
        ([1.0, 1.02], 1, True),
        (1.06, 1, False),
        ([1, 3], [1, 2], False),
        ([1, 1], [1, 1, 1], False),
        (np.nan, 1, False),
        ([], 1, False),
    ],
)
def test_expect_speaks_only_when_the_text_is_wrong(capsys, value, stated, agrees):
    glmlib.expect(value, stated, within=0.05)
    printed = capsys.readouterr().out
    assert printed == "" if agrees else f"where the text says {stated}" in printed


def test_warnings_are_shown_once_without_a_path_even_before_an_error(capsys):
    with pytest.raises(KeyError), glmlib.show_warnings():
        for _ in range(2):
            warnings.warn("Separation.", glmlib.ModelWarning, stacklevel=1)
        raise KeyError
    assert capsys.readouterr() == ("ModelWarning: Separation.\n", "")
