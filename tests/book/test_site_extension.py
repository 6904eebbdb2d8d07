"""The Sphinx extension, on tiny books built with the real configuration."""

import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from glmlib.book.pages.bibliography import bibliography

ROOT = Path(__file__).parents[2]
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}

PROSE = r"""# 1. Sample

The mean ($\mu_i$), which costs \$5, has a $\text{95\% interval}$.
$$\begin{aligned} \overline{xy} &= \frac{1}{2} \end{aligned}$$

> **Pitfall.** Mind the offset.
>
> And the link.

Then:

> **Report.** The answer.

And:

> **Bold** words in a plain quotation.

## Exercises
"""


def build(folder, cells):
    """Build a one-chapter book strictly, and return the finished process."""
    (folder / "chapters").mkdir()
    shutil.copy(ROOT / "_config.yml", folder)
    (folder / "_toc.yml").write_text("format: jb-book\nroot: chapters/sample\n")
    (folder / "README.md").write_text("# Not a page of the book\n")
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, folder / "chapters/sample.ipynb")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    return subprocess.run(
        [*command, "build", folder, "-W", "-n", "--keep-going", "-q"],
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("book")
    cells = [
        new_markdown_cell(PROSE),
        new_markdown_cell("### Exercise 1.1: First\n\n*Practice.* Find the slope."),
        new_code_cell("blank = ...", metadata={"tags": ["remove-cell"]}),
        new_markdown_cell("#### Solution\n\nFit it."),
        new_code_cell("worked = 2"),
        new_markdown_cell("#### Another way\n\nGuess it."),
        new_markdown_cell("### Exercise 1.2: Second\n\n*Concept.* Say why."),
        new_markdown_cell("#### Solution\n\nBecause."),
        new_markdown_cell("## Afterword\n\nIn view."),
    ]
    result = build(folder, cells)
    assert result.returncode == 0, result.stderr
    return folder / "_build/html"


@pytest.fixture(scope="module")
def page(site):
    html = (site / "chapters/sample.html").read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


def test_only_the_chapters_become_pages(site):
    assert not (site / "README.html").exists()


def test_maths_is_mathml(page):
    assert len(page.select("article math")) == 3
    assert page.select_one('.equation > math[display="block"] mfrac')
    assert page.select_one(".equation .overline")
    assert "costs $5" in page.article.text
    assert "95% interval" in " ".join(page.article.text.split())
    assert "mathjax" not in str(page.head).lower()


def test_punctuation_stays_with_its_formula(page):
    assert page.select_one(".nobreak").text == "(μi),"


def test_labelled_quotations_become_boxes(page):
    assert "And the link." in page.select_one(".callout-pitfall").text
    assert "The answer." in page.select_one(".callout-report").text
    (plain,) = page.select("article blockquote")
    assert "plain quotation" in plain.text


def test_tiers_become_badges(page):
    assert [badge.text for badge in page.select(".tier")] == ["Practice", "Concept"]


def test_a_solution_is_folded_to_the_end_of_its_exercise(page):
    first, second = page.select(".exercise > details.solution:not([open])")
    assert all(text in first.text for text in ["Fit it.", "worked = 2", "Guess it."])
    assert "Second" not in first.text
    assert second.text.split() == ["Solution", "Because."]
    assert "blank" not in page.article.text


def test_solutions_stay_out_of_the_contents(page):
    contents = page.select_one("#pst-secondary-sidebar").text
    assert "Exercise 1.1" in contents
    assert "Solution" not in contents
    assert "Another way" not in contents


def test_mistakes_fail_the_strict_build_and_say_where(tmp_path):
    cells = [
        new_markdown_cell("# 1. Sample\n\n## Exercises"),
        new_markdown_cell(r"Inline $\nosuchcommand$."),
        new_markdown_cell(r"$$\frac{1}{$$"),
        new_markdown_cell("### Exercise 1.1: First\n\nNo tier."),
    ]
    result = build(tmp_path, cells)
    assert result.returncode != 0
    inline, block = (x for x in result.stderr.splitlines() if "cannot render TeX" in x)
    # MyST-NB reports line 2 of cell 3 as line 30002.
    assert "sample.ipynb:2000" in inline
    assert r"\nosuchcommand" in inline
    assert "sample.ipynb:3000" in block
    assert "'Exercise 1.1: First' must start with *Concept.*" in result.stderr


def test_references_are_sorted_merged_and_stripped_of_comments(tmp_path):
    readings = {
        "01_one": '- Zed, "Last", *Journal* 3 (2001), is good.\n- Abel and Baker, '
        "*First* (Press, 1999), is long (very).\n\n## Exercises\n\n- Not this (2000).",
        "02_two": "- Abel and others, *First* (Press, 1999), again.",
    }
    for name, text in readings.items():
        cells = [new_markdown_cell(f"## Further reading\n\n{text}")]
        nbformat.write(new_notebook(cells=cells), tmp_path / f"{name}.ipynb")
    assert bibliography(tmp_path).splitlines() == [
        "- Abel and Baker, *First* (Press, 1999). "
        "[Chapter 1](../01_one.ipynb#Further-reading), "
        "[Chapter 2](../02_two.ipynb#Further-reading).",
        '- Zed, "Last", *Journal* 3 (2001). '
        "[Chapter 1](../01_one.ipynb#Further-reading).",
    ]
