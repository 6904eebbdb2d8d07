"""The authoring tool keeps a notebook and its twin in step, and loses no edit."""

import re

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from glmlib.notebooks.lab import as_written
from tests.sample_chapter import NAME, read_sample
from tools.chapter import reading_counts, reading_text, reading_time, sync

CELL_METADATA = {"tags": ["hide-input"], "mystnb": {"image": {"alt": "A line: flat."}}}
EXCEPTIONS = {"numbers_not_in_outputs": ["9.810"]}


class Chapter:
    """A notebook whose stored output no run could give, so that a rerun shows."""

    def __init__(self, folder):
        self.path, self.twin = folder / "01_a.ipynb", folder / "drafts" / "01_a.md"
        code = new_code_cell(
            "print(1 + 1)",
            execution_count=1,
            outputs=[new_output("stream", text="stored")],
            metadata=CELL_METADATA,
        )
        cells = [new_markdown_cell("# Title\n\nOld prose."), code]
        notebook = new_notebook(cells=cells, metadata={"glmlib": EXCEPTIONS})
        nbformat.write(notebook, self.path)
        self.sync()

    def sync(self, **options):
        sync(self.path, self.twin.parent, **options)
        return nbformat.read(self.path, as_version=4)


@pytest.fixture
def chapter(tmp_path):
    return Chapter(tmp_path)


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_a_prose_edit_keeps_outputs_tags_alt_text_and_metadata(chapter):
    edit(chapter.twin, "Old prose", "New prose")
    notebook = chapter.sync()
    prose, code = notebook.cells
    assert prose.source == "# Title\n\nNew prose."
    assert code.outputs[0].text == "stored"
    assert code.metadata == CELL_METADATA | {"jupyter": {"source_hidden": True}}
    assert notebook.metadata.glmlib == EXCEPTIONS
    assert chapter.sync() == notebook


def test_a_code_edit_is_formatted_and_rerun(chapter):
    edit(chapter.twin, "1 + 1", "1+2")
    code = chapter.sync().cells[1]
    assert (code.source, code.outputs[0].text) == ("print(1 + 2)", "3\n")


def test_run_always_reruns(chapter):
    assert chapter.sync(always_run=True).cells[1].outputs[0].text == "2\n"


def test_a_notebook_edit_reaches_the_twin(chapter):
    edit(chapter.path, "Old prose", "New prose")
    chapter.sync()
    assert "New prose" in chapter.twin.read_text()


def test_a_code_edit_in_the_notebook_is_rerun(chapter):
    edit(chapter.path, "1 + 1", "1 + 2")
    assert chapter.sync().cells[1].outputs[0].text == "3\n"


def test_a_solution_is_folded_at_the_end_and_comes_back(chapter):
    exercises = "### Exercise 1.1\n\n#### Solution\n\nSo.\n\n### Exercise 1.2"
    edit(chapter.twin, "Old prose.", exercises)
    notebook = chapter.sync()
    assert [cell.source.partition("\n")[0] for cell in notebook.cells[2:]] == [
        "[Solution 1.1](#cell-id=solution-1-1)",
        "### Exercise 1.2",
        "print(1 + 1)",
        "## Solutions",
        "### Solution 1.1",
        "So.",
    ]
    assert notebook.cells[-2].metadata == {"jp-MarkdownHeadingCollapsed": True}
    assert chapter.sync() == notebook
    cells = as_written(notebook).cells[:-2]
    assert [(cell.source, bool(cell.metadata)) for cell in cells] == [
        ("# Title", False),
        ("### Exercise 1.1", False),
        ("#### Solution", True),
        ("So.", False),
    ]


def test_edits_on_both_sides_are_refused_with_nothing_lost(chapter):
    edit(chapter.twin, "Old", "Twin")
    edit(chapter.path, "Old", "Notebook")
    before = chapter.path.read_text(), chapter.twin.read_text()
    with pytest.raises(SystemExit, match="Both"):
        chapter.sync()
    assert (chapter.path.read_text(), chapter.twin.read_text()) == before


@pytest.mark.parametrize("side", ["twin", "path"])
def test_a_failing_cell_leaves_the_notebook_and_can_be_mended(chapter, side):
    edit(getattr(chapter, side), "1 + 1", "1 / 0")
    before = chapter.path.read_text()
    with pytest.raises(CellExecutionError):
        chapter.sync(always_run=True)
    assert chapter.path.read_text() == before
    edit(chapter.twin, "1 / 0", "1 + 3")
    assert chapter.sync().cells[1].outputs[0].text == "4\n"


def test_a_solution_edited_in_the_notebook_is_never_lost(chapter):
    edit(chapter.twin, "Old prose.", "### Exercise 1.1\n\n#### Solution\n\nSo.")
    chapter.sync()
    edit(chapter.path, "(#cell-id=cell-1)", "(#cell-id=cell-1) First this.")
    chapter.sync()
    assert "First this." in chapter.twin.read_text().partition("#### Solution")[2]
    edit(chapter.path, "[Solution 1.1]", "[Gone]")
    with pytest.raises(ValueError, match=r"Exercise 1\.1 must end with"):
        chapter.sync()


def test_dollars_are_spelt_in_prose_alone_and_the_twin_stays_plain(chapter):
    typed = r"\$5 and \$6, `\$x`, $y = \$7$"
    edit(chapter.twin, "Old prose.", typed)
    stored = r"<span>\$</span>5 and <span>\$</span>6, `\$x`, $y = \$7$"
    assert chapter.sync().cells[0].source.endswith(stored)
    chapter.twin.unlink()
    assert chapter.sync().cells[1].outputs[0].text == "stored"
    assert typed in chapter.twin.read_text()
    assert "source_hidden" not in chapter.twin.read_text()


def test_figures_are_renumbered_with_their_references(chapter):
    text = "**Figure 1.{0}.** A.\n\n**Figure 1.{1}.** B. Figures 1.{1} and 1.{0}; 1.1."
    edit(chapter.twin, "Old prose.", text.format("new", 1) + " Figure 2.1.")
    assert chapter.sync().cells[0].source.endswith(text.format(1, 2) + " Figure 2.1.")
    assert text.format(1, 2) in chapter.twin.read_text()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("**Figure 1.1.** A.\n\n**Figure 1.1.** B.", "a name of its own"),
        ("**Figure 1.2.** A, unlike Figure 1.1.", "with no caption"),
        ("> **Quick question.** No label?\n> - (a) A\n> - (b) B", "opens with"),
        ("> **Quick question.** <!-- 1.x --> So?\n> - (a) A\n> - (c) C", "opens with"),
    ],
)
def test_doubtful_markup_is_refused(chapter, text, message):
    edit(chapter.twin, "Old prose.", text)
    with pytest.raises(ValueError, match=message):
        chapter.sync()
    assert "Old prose." in chapter.path.read_text()


def test_answer_cells_stay_out_of_the_twin_and_cost_no_rerun(sample, tmp_path):
    notebook = read_sample(sample)
    printing = next(cell for cell in notebook.cells if cell.source == "print(odds + 1)")
    printing.outputs[0].text = "stored"
    nbformat.write(notebook, path := tmp_path / "99_sample.ipynb")
    sync(path, tmp_path)
    assert '"99.odds"' not in (tmp_path / "99_sample.md").read_text()
    edit(tmp_path / "99_sample.md", "Down.", "Downwards.")
    sync(path, tmp_path)
    edit(path, "Downwards.", "Down.")
    assert nbformat.read(path, as_version=4) == notebook


def test_a_first_reading_is_printed_counted_and_timed(sample, tmp_path):
    text = "\n".join(reading_text(sample / NAME, tmp_path))
    [picture] = tmp_path.glob("*/*.png")
    for shown in ("print(odds + 1)\n```\n```output\n4\n", str(picture), "Double the"):
        assert shown in text
    for left_out in ("logit", "detail", "Multiply", "expect", "plt.plot"):
        assert left_out not in text
    assert re.search(r": \d\d words and 1 terms: odds$", reading_counts(sample / NAME))
    assert re.search(r"ran in \d+\.\d s", reading_time(sample / NAME))
