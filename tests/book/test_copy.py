"""``glmlib copy``, and the folder that never overwrites an edit."""

import nbformat
import pytest

from glmlib.book.sources import SOURCES
from glmlib.cli import main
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
