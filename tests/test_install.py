"""What a fork's notebooks install, and the versions behind the stored outputs."""

import importlib.metadata
import re
import tomllib

import nbformat
import pytest
from packaging.requirements import Requirement

import glmlib
from glmlib.book.sources import student_edition
from glmlib.notebooks.fork import SOURCES, fork_address

PROJECT = tomllib.loads((SOURCES / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = PROJECT["optional-dependencies"]
FORK = "https://github.com/example/glm"
LATER = ("dask", "glmm", "glum", "polars", "svy")


def write_address(folder, address):
    options = f"{{html_theme_options: {{repository_url: '{address}'}}}}"
    (folder / "_config.yml").write_text(f"sphinx: {{config: {options}}}")


@pytest.mark.parametrize("typed", [FORK, f"{FORK}/", f"{FORK}.git", f" {FORK} "])
def test_an_address_is_read_however_it_was_pasted(tmp_path, typed):
    write_address(tmp_path, typed)
    assert fork_address(tmp_path) == FORK


@pytest.mark.parametrize(
    "typed", [f'{FORK}"; echo "', "https://me:secret@example.org/glm", "example/glm"]
)
def test_an_address_that_is_unsafe_in_a_command_is_refused(tmp_path, typed):
    write_address(tmp_path, typed)
    with pytest.raises(ValueError, match="plain web address"):
        fork_address(tmp_path)


@pytest.mark.parametrize(("chapter", "extra"), [("06", ""), ("21", "[later]")])
def test_a_forks_edition_installs_once_before_any_other_code(chapter, extra):
    [path] = SOURCES.glob(f"chapters/{chapter}_*.ipynb")
    twice = student_edition(student_edition(path.read_bytes(), FORK), FORK)
    cells = nbformat.reads(twice.decode(), 4).cells
    first, *rest = [cell.source for cell in cells if cell.cell_type == "code"]
    assert f'"glmlib{extra} @ git+{FORK}@students"' in first
    assert "%pip" not in "".join(rest)
    assert b"%pip" not in student_edition(path.read_bytes(), "")


def test_a_missing_library_names_its_extra():
    glmlib.require("glmm", "svy")
    with pytest.raises(ModuleNotFoundError, match=r"because no_such is .*\[later\]"):
        glmlib.require("glmm", "no_such")


def test_each_notebook_asks_for_its_later_libraries_before_importing_them():
    for path in [*SOURCES.glob("chapters/**/*.ipynb"), *SOURCES.glob("assignments/*b")]:
        cells = nbformat.read(path, 4).cells
        code = [cell.source for cell in cells if cell.cell_type == "code"]
        imported = re.findall(r"(?m)^(?:import|from) (\w+)", "\n".join(code))
        for name in set(imported) & set(LATER):
            assert re.search(rf'glmlib\.require\(.*"{name}"', code[0]), path.name


def test_every_library_that_a_chapter_needs_has_an_exact_version():
    needed = [*PROJECT["dependencies"], *EXTRAS["later"]]
    listed = map(Requirement, [*needed, *EXTRAS["exact"]])
    exact = {each.name for each in listed if str(each.specifier).startswith("==")}
    shape_no_output = {"lazy-loader", "nbformat", "pyyaml", "threadpoolctl"}
    assert {Requirement(each).name for each in needed} - exact == shape_no_output
    for each in map(Requirement, EXTRAS["exact"]):
        assert importlib.metadata.version(each.name) in each.specifier
