"""The data files agree with their codebooks and with the published totals."""

import dataclasses
import subprocess
import sys
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import glmlib
from glmlib.datasets import file_name

pytestmark = pytest.mark.filterwarnings("error")

DATA = Path(str(files("glmlib.data")))
NAMES = sorted(path.name.partition(".")[0] for path in DATA.glob("*.csv*"))
DTYPES = {
    "integer": "int64",
    "binary": "int64",
    "number": "float64",
    "text": "str",
    "category": "category",
}
every_data_set = pytest.mark.parametrize("name", NAMES)


def test_every_file_has_a_codebook_and_every_codebook_a_file():
    assert NAMES
    assert sorted(path.stem for path in DATA.glob("*.toml")) == NAMES


@every_data_set
def test_codebook_is_complete(name):
    book = glmlib.codebook(name)
    assert all(dataclasses.astuple(book))
    assert book.question.endswith("?")
    for label, column in book.columns.items():
        assert label.isidentifier() and label.islower()
        assert set(column) <= {"type", "description", "unit", "levels"}
        assert column["description"]
        assert ("levels" in column) == (column["type"] == "category")


@every_data_set
def test_columns_agree_with_the_codebook(name):
    data, columns = glmlib.load(name), glmlib.codebook(name).columns
    assert list(data) == list(columns)
    for label, column in columns.items():
        values = data[label]
        assert str(values.dtype) == DTYPES[column["type"]]
        if column["type"] == "binary":
            assert set(values) == {0, 1}
        if column["type"] == "category":
            assert values.cat.ordered
            assert list(values.cat.categories) == column["levels"]
            assert set(values.dropna()) == set(column["levels"])


@every_data_set
def test_loading_loses_nothing_that_the_file_holds(name):
    written = pd.read_csv(DATA / file_name(name), dtype=str, keep_default_na=False)
    data = glmlib.load(name)
    pd.testing.assert_frame_equal(data.isna(), written == "")
    for label in data.select_dtypes("int64"):
        pattern = r"-?\d+" if (name, label) == ("flights", "delay") else r"\d+"
        assert written[label].str.fullmatch(pattern).all(), f"{label} is not whole"


@pytest.mark.parametrize(
    ("name", "rows", "expression", "total"),
    [
        ("beetles", 8, "exposed", 481),
        ("beetles", 8, "killed", 291),
        ("biochemists", 915, "articles == 0", 275),
        ("british_doctors", 10, "deaths", 731),
        ("british_doctors", 10, "person_years", 181_467),
        ("cbpp", 56, "cases", 99),
        ("challenger", 23, "damaged", 9),
        ("endometrial", 79, "high_grade", 30),
        ("flights", 327_346, "late", 80_100),
        ("flights", 327_346, "late != (delay >= 15)", 0),
        ("horse_kicks", 280, "deaths", 196),
        ("insulation", 56, "period == 'before'", 26),
        ("iris", 150, "species == 'setosa'", 50),
        ("menarche", 25, "girls", 3918),
        ("penguins", 344, "sex.isna()", 11),
        ("rand_hie", 5638, "visits == 0", 1729),
        ("ships", 40, "incidents", 356),
        ("ships", 40, "service_months == 0", 6),
        ("turbines", 17, "built", 4462),
        ("ucb_admissions", 12, "admitted + rejected", 4526),
        ("ucb_admissions", 12, "admitted * (gender == 'female')", 557),
        ("wells", 3020, "switched", 1737),
        ("whickham", 14, "dead + alive", 1314),
        ("whickham", 14, "dead * smoker", 139),
    ],
)
def test_known_totals(name, rows, expression, total):
    data = glmlib.load(name)
    assert len(data) == rows
    assert data.eval(expression).sum() == total


def test_derived_columns_follow_from_the_others():
    beetles, fleas, turbines = map(glmlib.load, ["beetles", "nitrofen", "turbines"])
    np.testing.assert_allclose(beetles["log_dose"], np.log10(beetles["dose"]))
    assert fleas.eval("offspring == brood1 + brood2 + brood3").all()
    assert (turbines["total"] == turbines["built"].cumsum()).all()


def test_each_load_is_an_independent_copy():
    original = glmlib.load("ships").copy()
    changed = glmlib.load("ships")
    changed.loc[0, "incidents"] = 99
    glmlib.codebook("ships").columns["type"]["levels"].reverse()
    pd.testing.assert_frame_equal(glmlib.load("ships"), original)


def test_catalog_lists_every_data_set():
    catalog = glmlib.catalog()
    assert list(catalog.index) == NAMES
    assert list(catalog) == ["title", "rows", "question"]
    assert catalog.loc["wells", "rows"] == 3020


@pytest.mark.parametrize("function", [glmlib.load, glmlib.codebook])
@pytest.mark.parametrize(
    ("name", "error", "message"),
    [
        ("pengiuns", ValueError, "Did you mean 'penguins'"),
        ("IRIS", ValueError, "Did you mean 'iris'"),
        ("horse kicks", ValueError, "Did you mean 'horse_kicks'"),
        ("zzz", ValueError, r"named 'zzz'\. glmlib"),
        ("", ValueError, "no data set named ''"),
        ("wells.csv", ValueError, "path.*Did you mean 'wells'"),
        ("data/wells", ValueError, "path.*Did you mean 'wells'"),
        (Path("my_survey.csv"), ValueError, "path.*read_csv"),
        (None, TypeError, "must be a string.*NoneType"),
        (["wells"], TypeError, "must be a string.*list"),
    ],
)
def test_a_wrong_name_is_explained(function, name, error, message):
    with pytest.raises(error, match=message) as caught:
        function(name)
    assert "catalog()" in str(caught.value)


@every_data_set
def test_both_displays_show_the_whole_codebook(name):
    book = glmlib.codebook(name)
    markdown, text = book.to_markdown(), repr(book)
    assert book._repr_markdown_() == markdown
    assert not any(line.startswith("#") for line in markdown.splitlines())
    assert max(map(len, text.splitlines())) <= 88
    assert book.licence in markdown and book.licence in text
    for label, column in book.columns.items():
        assert f"| `{label}` |" in markdown and f"\n{label} (" in text
        assert column.get("unit", "") in markdown
        assert ", ".join(column.get("levels", [])) in markdown


def test_markdown_escapes_dollars_and_bars():
    column = {"type": "number", "description": "a | b", "unit": "$1,000"}
    book = dataclasses.replace(
        glmlib.codebook("hills"), notes=("From $1 to $2.",), columns={"x": column}
    )
    assert r"| `x` | number | a \| b | <span>\$</span>1,000 |" in book.to_markdown()
    assert r"- From <span>\$</span>1 to <span>\$</span>2." in book.to_markdown()


def test_loading_imports_no_modelling_or_plotting_library():
    script = "import sys, glmlib; glmlib.load('wells'); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pandas" in modules
    assert not {"statsmodels", "bambi", "pymc", "matplotlib", "scipy"} & set(modules)
