"""``glmlib copy``, and the folder that never overwrites an edit."""

import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

import glmlib
from glmlib.book.site import build_site
from glmlib.cli import main
from glmlib.course.handout import KERNEL
from glmlib.notebooks.fork import SOURCES
from glmlib.notebooks.lab import as_written, read_as_written
from tests.chapters.notebook_rules import exercises

CHAPTER = "chapters/06_poisson_regression.ipynb"


def test_a_copy_is_the_book(tmp_path):
    main(["copy", str(tmp_path / "my bôok")])
    for name in (
        "_config.yml",
        CHAPTER,
        "data/wells.csv",
        "assignments/hw04_rates.ipynb",
    ):
        assert (tmp_path / "my bôok" / name).read_bytes() == (
            SOURCES / name
        ).read_bytes()


def test_a_second_copy_keeps_what_was_changed(tmp_path, capsys):
    (tmp_path / "_toc.yml").write_text("there before", encoding="utf-8")
    main(["copy", str(tmp_path), "--without-solutions"])
    (tmp_path / CHAPTER).write_text("my answers", encoding="utf-8")
    for _ in range(2):
        main(["copy", str(tmp_path)])
        assert (tmp_path / CHAPTER).read_text(encoding="utf-8") == "my answers"
        assert (tmp_path / "_toc.yml").read_text(encoding="utf-8") == "there before"
    assert (
        "06_poisson_regression.ipynb, which has been changed" in capsys.readouterr().out
    )
    untouched = "chapters/01_linear_regression.ipynb"
    assert (tmp_path / untouched).read_bytes() == (SOURCES / untouched).read_bytes()


def test_the_students_edition_has_the_exercises_and_no_solutions(tmp_path):
    main(["copy", str(tmp_path), "--without-solutions"])
    assert not (tmp_path / "assignments").exists()
    for path in (SOURCES / "chapters").glob("[0-9]*.ipynb"):
        whole = read_as_written(path)
        edition = nbformat.read(tmp_path / "chapters" / path.name, as_version=4)
        nbformat.validate(edition)
        assert not any(cell.get("outputs") for cell in edition.cells)
        solved = {id(c) for _, solution in exercises(whole).values() for c in solution}
        rest = "".join(cell.source for cell in whole.cells if id(cell) not in solved)
        kept = "".join(cell.source for cell in as_written(edition).cells)
        assert "".join(kept.split()) == "".join(rest.split())


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match="is a file"):
        main(["copy", str(tmp_path / "file")])


def test_a_copy_marks_its_own_exercises_and_lists_its_own_masters(
    tmp_path, monkeypatch, capsys
):
    main(["copy", str(tmp_path)])
    with (tmp_path / "chapters/answers/06.toml").open("a", encoding="utf-8") as keys:
        keys.write('\n["6.99"]\nvalue = 4.2\nwithin = 0.05\nhint = "Halve it."\n')
    check = new_code_cell(
        'glmlib.check("6.99", mine)', metadata={"tags": ["remove-cell"]}
    )
    cells = [
        new_markdown_cell("# 6. Mine"),
        new_markdown_cell("## Exercises"),
        new_markdown_cell("### Exercise 6.99: Mine\n\n*Practice.* Find it."),
        check,
    ]
    shutil.rmtree(tmp_path / "lectures")
    for path in [
        *tmp_path.glob("chapters/**/*.ipynb"),
        *tmp_path.glob("chapters/**/*.md"),
    ]:
        path.unlink()
    for path in tmp_path.glob("assignments/*"):
        if path.stem != "hw04_rates":
            path.unlink()
    notebook = new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, tmp_path / "chapters/mine.ipynb")
    (tmp_path / "chapters/list.md").write_text(
        "# List\n\n<!-- generated: masters -->\n"
    )
    (tmp_path / "_toc.yml").write_text(
        "format: jb-book\nroot: chapters/list\nchapters: [{file: chapters/mine}]\n"
    )
    site = build_site(tmp_path, tmp_path, "-W")

    assert "Halve it." in (site / "chapters/mine.html").read_text(encoding="utf-8")
    listed = (site / "chapters/list.html").read_text(encoding="utf-8")
    assert "hw04_rates" in listed and "hw05" not in listed
    monkeypatch.chdir(tmp_path / "chapters")
    capsys.readouterr()
    glmlib.check("6.99", 4.2)
    assert capsys.readouterr().out == "Exercise 6.99: right.\n"
