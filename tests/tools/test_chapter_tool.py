"""The authoring tool keeps a notebook and its twin in step, and loses no edit."""

import nbformat
import pytest
from nbclient.exceptions import CellExecutionError
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tools.chapter import sync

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
    assert (code.outputs[0].text, code.metadata) == ("stored", CELL_METADATA)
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


def test_a_solution_heading_gets_a_folded_cell(chapter):
    edit(chapter.twin, "Old prose.", "### Exercise 1.1\n\n#### Solution\n\nSo.")
    cells = chapter.sync().cells[:-1]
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
