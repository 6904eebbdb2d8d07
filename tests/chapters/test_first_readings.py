"""A chapter runs, and prints the same, for a reader who skips what is optional."""

import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

from glmlib.notebooks.first_reading import first_reading, has_optional_sections
from glmlib.notebooks.lab import read_as_written
from tests.chapters.test_notebooks import CHAPTERS, ROOT
from tests.sample_chapter import NAME


def rerun(written, folder):
    """Have nbval run the first reading, and compare its outputs with those stored."""
    path = folder / "first_reading.ipynb"
    nbformat.write(first_reading(written), path)
    options = ["-c", "pyproject.toml", "-n0", "-p", "no:cacheprovider", "-x"]
    command = [sys.executable, "-m", "pytest", *options, path]
    return subprocess.run(command, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.slow
@pytest.mark.parametrize("path", CHAPTERS, ids=lambda path: path.stem)
def test_a_first_reading_needs_no_optional_section(path, tmp_path):
    written = read_as_written(path)
    if not has_optional_sections(written):
        # Read from the file's own text, so that no fault in the parser can skip a run.
        assert "(optional)" not in path.read_text(encoding="utf-8").lower()
        pytest.skip("It has no optional section.")
    run = rerun(written, tmp_path)
    assert run.returncode == 0, run.stdout


@pytest.mark.parametrize(
    ("code", "said"),
    [
        ("print(odds + 1)", "8 passed"),
        ("print(detail + 2)", "NameError"),
        ("print(globals().get('detail', 0) + 2)", "Cell outputs differ"),
    ],
)
def test_a_need_for_an_optional_section_is_caught(sample, tmp_path, code, said):
    written = read_as_written(sample / NAME)
    [cell] = (cell for cell in written.cells if cell.source == "print(odds + 1)")
    cell.source = code
    assert has_optional_sections(written)
    assert said in rerun(written, tmp_path).stdout


def test_an_optional_section_ends_at_a_heading_of_its_level_or_above():
    text = (
        "# T\n## A\n### B (optional)\n#### C\n### D\n## E (optional)\n### F (optional)"
        "\n### G\n```\n## a comment\n```\n## H\n### I (optional)\n## J"
    )
    reading = first_reading(new_notebook(cells=[new_markdown_cell(text)]))
    assert [cell.source[-1] for cell in reading.cells] == list("TADHJ")
