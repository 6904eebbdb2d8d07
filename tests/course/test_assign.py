"""From a master to a handout, and the masters that are refused."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest
from nbclient import NotebookClient

from glmlib.cli import main
from glmlib.course.keys import compute_keys
from glmlib.course.master import read_master
from glmlib.course.setting.slips import follow_all_slips
from tests.course import classroom
from tests.course.classroom import CELLS, NO_EXPOSURE, SECRET, changed, write_master

ROSTER = "Student ID,Name,Email\n007,Ann Lee,ann@example.org\n7,Bo Ng,bo@example.org\n"


def assign(folder, master="my master é.ipynb"):
    options = ["--course", "Stat 1", "--roster", folder / "roster.csv"]
    main(list(map(str, ["assign", folder / master, *options, "--out", folder / "out"])))


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("côurse 1")
    write_master(folder / "my master é.ipynb")
    (folder / "roster.csv").write_text(ROSTER, encoding="utf-8")
    assign(folder)
    return folder


@pytest.fixture(scope="module")
def submission(folder):
    """Ann's notebook, from a real kernel. She forgets the exposure, and then slips."""
    notebook = nbformat.read(folder / "out/students/wards.ipynb", as_version=4)
    classroom.fill_in(notebook, "007", ratio=NO_EXPOSURE)
    classroom.insert_before(notebook, "odds =", "data = data[:100]")
    return nbformat.writes(NotebookClient(notebook).execute())


def test_the_handout_gives_nothing_away(folder):
    text = (folder / "out/students/wards.ipynb").read_text(encoding="utf-8")
    nbformat.validate(nbformat.reads(text, as_version=4))
    for secret in (SECRET, "homework.key", "homework.require", "No exposure", "Rubric"):
        assert secret not in text
    assert "Why?" in text
    assert "## In words" in text


def test_the_worked_version_has_been_run(folder):
    text = (folder / "out/staff/wards_worked.ipynb").read_text(encoding="utf-8")
    nbformat.validate(nbformat.reads(text, as_version=4))
    assert "Question 3: new" in text
    assert "Rubric" in text


def test_an_edited_handout_is_kept(folder, tmp_path):
    copy = shutil.copytree(folder, tmp_path / "copy")
    handout = copy / "out/students/wards.ipynb"
    handout.write_text("mine", encoding="utf-8")
    assign(copy)
    assert handout.read_text(encoding="utf-8") == "mine"
    fresh = handout.with_name("wards.new.ipynb").read_bytes()
    assert fresh == (folder / "out/students/wards.ipynb").read_bytes()


def test_a_data_file_goes_with_the_handout_unless_only_a_solution_reads_it(
    folder, tmp_path
):
    cells = changed("world = ", 'pd.read_csv("open.csv")\nworld = ')
    write_master(tmp_path / "m.ipynb", [*cells, ['pd.read_csv("secret.csv")']])
    for name in ("open.csv", "secret.csv", "roster.csv"):
        shutil.copy(folder / "roster.csv", tmp_path / name)
    assign(tmp_path, "m.ipynb")
    posted = {path.name for path in (tmp_path / "out/students").iterdir()}
    assert posted == {"wards.ipynb", "open.csv"}


def test_a_sample_without_the_effect_stops_the_handout(tmp_path):
    write_master(tmp_path / "m.ipynb", changed("right < 0.9", "right < 0.1"))
    (tmp_path / "roster.csv").write_text(ROSTER, encoding="utf-8")
    with pytest.raises(SystemExit, match=r"007, 7: .* that new wards are safer"):
        assign(tmp_path, "m.ipynb")
    assert not (tmp_path / "out").exists()


def test_a_separated_sample_is_noticed(tmp_path):
    fit = 'fit = sm.GLM(data["new"] * data["any"], data[["one", "new"]], binomial())'
    cells = changed('homework.key(3, "new")', f'{fit}.fit()\nhomework.key(3, "new")')
    master = read_master(write_master(tmp_path / "m.ipynb", cells), "c")
    assert "Separation" in " ".join(compute_keys(master, ["1"])["1"].problems)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('homework = Homework("wards")', "", "needs the line"),
        (" (3 points)", "", "like 'Question 1: Title"),
        ("Question 2b", "Question 2a", "must be of one of two kinds"),
        ("**solution**", "**working**", "Question 2a must be of one of two kinds"),
        ("#### Rubric", "#### Marks", "Question 4 must be of one of two kinds"),
        ("Why?\n\n#### Solution", "Why?\n\n#### Answer", "no '#### Solution' heading"),
        ('key(3, "new")', 'key(3, "newer")', "'newer', but .* one of old, new"),
        ("world = ", f"path = {__file__!r}\nworld = ", "students will not have"),
        ("ratio = ...", "ratio = 0.6", "is filled in"),
        ("## In words", "### More working", "may or may not be part of the solution"),
        ("poisson, binomial =", "homework.require(1, '')\n_ =", "outside a solution"),
        ("right = ", "glmlib.sample(model)\nright = ", "draws differ between machines"),
        ("right = ", "right = np.random.rand() + ", "changes from run to run"),
        ("right = ", "right = nothing + ", "NameError: name 'nothing'"),
        ("poisson, binomial =", "homework.slip(1, {})\n_ =", "outside a solution"),
    ],
)
def test_a_faulty_master_is_refused(tmp_path, old, new, cause):
    path = write_master(tmp_path / "m.ipynb", changed(old, new))
    with pytest.raises(ValueError, match=cause):
        compute_keys(read_master(path, "c"), [])


ENDING = "## Before you go"


@pytest.mark.parametrize(
    "cells",
    [
        [*CELLS, ENDING, "## Solutions\n\nIt is 0.6."],
        [*CELLS, "## Solutions", "## First part\n\nIt is 0.6."],
        [*CELLS, ENDING, "## Answers to questions 1 to 3\n\nIt is 0.6."],
        changed("What is it?", "What is it?\n\n#### Answer\n\nIt is 0.6."),
        changed("What is it?", "What is it?\n\n**Model answer:** 0.6."),
        changed("What is it?", "What is it?\n\nSolution: 0.6."),
        changed("What is it?", "<details><summary>Answer</summary>0.6</details>"),
        changed(
            "ratio = ...", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION\nratio = ..."
        ),
        changed("ratio = ...", "x = 1  # SOLUTION\nratio = ..."),
    ],
)
def test_what_looks_like_a_solution_stops_the_handout(tmp_path, cells):
    write_master(tmp_path / "m.ipynb", cells)
    (tmp_path / "roster.csv").write_text(ROSTER, encoding="utf-8")
    with pytest.raises(SystemExit, match="looks like a solution"):
        assign(tmp_path, "m.ipynb")
    assert not (tmp_path / "out").exists()
    assert read_master(tmp_path / "m.ipynb", "c").assignment.points == 10.5  # gradable


@pytest.mark.parametrize("alternative", ["data", "None"])
def test_a_slip_that_leads_nowhere_is_refused(tmp_path, alternative):
    path = write_master(tmp_path / "m.ipynb", changed("data[:100]", alternative))
    with pytest.raises(ValueError, match=r"'Too few wards\.' leads to no other answer"):
        follow_all_slips(read_master(path, "c"), {})


def test_assign_says_whom_gradescope_could_not_match(tmp_path, capsys):
    write_master(tmp_path / "m.ipynb")
    (tmp_path / "roster.csv").write_text("id\n007\nb@example.org\n", encoding="utf-8")
    assign(tmp_path, "m.ipynb")
    assert "no email address for 1 of its 2 students" in capsys.readouterr().out


@pytest.mark.skipif(not shutil.which("bash"), reason="Gradescope's scripts need bash")
@pytest.mark.parametrize(
    ("user", "score", "words"),
    [
        ({"email": "Ann@example.org"}, 1.5, "No exposure."),
        ({"email": "other@example.org", "sid": "007"}, 1.5, "No exposure."),
        ({"email": "bo@example.org"}, 0, "Needs review. It was run with another"),
        ({"email": "who@example.org"}, 0, "Needs review. The submitter is not"),
    ],
)
def test_the_autograder_in_gradescopes_folders(
    folder, submission, tmp_path, user, score, words
):
    with zipfile.ZipFile(folder / "out/staff/wards_gradescope.zip") as archive:
        assert {"setup.sh", "run_autograder"} <= set(archive.namelist())
        archive.extractall(tmp_path / "source")
    shutil.copy(tmp_path / "source/run_autograder", tmp_path)
    (tmp_path / "submission").mkdir()
    (tmp_path / "submission/hw.ipynb").write_text(submission, encoding="utf-8")
    metadata = json.dumps({"users": [user]})
    (tmp_path / "submission_metadata.json").write_text(metadata, encoding="utf-8")
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = os.environ | {"PATH": path}
    subprocess.run(
        ["bash", "run_autograder"], cwd=tmp_path, env=environment, check=True
    )

    results = json.loads((tmp_path / "results/results.json").read_bytes())
    assert results["score"] == score
    assert words in results["tests"][0]["output"]
    seen_now = [t["output"] for t in results["tests"] if t["visibility"] == "visible"]
    assert not any("007" in text or "answer is" in text for text in seen_now)


def test_a_forks_handout_installs_glmlib_only_where_it_is_missing(tmp_path):
    options = "{html_theme_options: {repository_url: 'https://example.org/glm'}}"
    (tmp_path / "_config.yml").write_text(f"sphinx: {{config: {options}}}")
    (folder := tmp_path / "assignments").mkdir()
    write_master(folder / "master.ipynb")
    (folder / "roster.csv").write_text(ROSTER, encoding="utf-8")
    assign(folder, "master.ipynb")
    notebook = nbformat.read(folder / "out/students/wards.ipynb", as_version=4)
    install = classroom.cell_with(notebook, "git+https://example.org/glm@students")
    classroom.fill_in(notebook, "007")
    (tmp_path / "in").mkdir()
    nbformat.write(NotebookClient(notebook).execute(), tmp_path / "in/007.ipynb")
    assert install.execution_count == 1 and not install.outputs

    options = [
        "--course",
        "Stat 1",
        "--roster",
        folder / "roster.csv",
        "--numbers-only",
    ]
    paths = [folder / "master.ipynb", tmp_path / "in", "--out", tmp_path / "grades"]
    main(list(map(str, ["grade", *paths, *options])))
    rows = (tmp_path / "grades/grades.csv").read_text(encoding="utf-8").splitlines()
    assert ",graded," in rows[1]
