"""Which answer counts, what a slip costs, and when a notebook cannot be trusted."""

from functools import partial

import pytest
from nbformat import v4

from glmlib.course.assignment import Key
from glmlib.course.grading.marking import Marker
from glmlib.course.grading.written import Extractor
from glmlib.course.keys import compute_key, follow_slip
from glmlib.course.master import read_master
from glmlib.notebooks.folder import OutputFolder
from glmlib.notebooks.reading import printed
from tests.course import classroom
from tests.course.classroom import RIGHT, cell_with, changed, in_format_1, work


def mark(master, notebook, **options):
    keys = {"ann": compute_key(master, "ann")}
    marker = Marker(master.assignment, keys, partial(follow_slip, master), **options)
    return marker.mark(notebook, "ann")


def doubts(marked):
    return " ".join(map(str, marked.doubts))


def test_the_newer_answer_counts_across_a_restart(master):
    notebook = classroom.corrected_after_a_restart(master, "ann")
    marked = mark(master, notebook)
    assert (marked.points, marked.doubts) == (6.5, [])
    assert "which is the newer" in doubts(mark(master, in_format_1(notebook)))


@pytest.mark.parametrize("saved", [lambda notebook: notebook, in_format_1])
def test_a_blank_never_beats_an_answer(master, saved):
    marked = mark(master, saved(classroom.answered_above_the_blank(master, "ann")))
    assert (marked.points, marked.doubts) == (6.5, [])


def test_a_variable_that_the_untouched_cell_blanks_is_reviewed(master):
    notebook = classroom.fill_in(classroom.handout(master), "ann", ratio="...")
    classroom.insert_before(notebook, "ratio =", f"ratio = {RIGHT['ratio']}")
    assert "set, and then blanked" in doubts(mark(master, classroom.run(notebook)))


@pytest.mark.parametrize(
    ("source", "reviewed"),
    [
        ("ratio = f(offset=None)\nhomework.answer(1, ratio)", True),
        ("ratio = ...\nratio = x[..., 0]\nhomework.answer(1, ratio)", True),
        ("ratio = ...\nhomework.answer(1, 0.6)", True),
        ("ratio = None  # no idea\nhomework.answer(1, ratio)", False),
        ("fit = 3\nratio = ...\nhomework.answer(1, ratio)", False),
    ],
)
def test_an_answer_typed_and_not_run_is_reviewed(master, source, reviewed):
    notebook = work(master, "ann", ratio="...")
    cell_with(notebook, "ratio =").source = source
    assert ("Nothing was recorded" in doubts(mark(master, notebook))) == reviewed


def test_a_correction_typed_and_not_run_is_reviewed(master):
    notebook = work(master, "ann", ratio="0.1")
    notebook.cells.append(v4.new_code_cell("homework.answer(1, 0.6)"))
    assert "Nothing was recorded for question 1" in doubts(mark(master, notebook))


def test_a_mended_id_needs_a_restart(master):
    notebook = classroom.id_mended_without_a_restart(master, "ann")
    closing = printed(notebook.cells[-1])
    assert "Restart the kernel" in closing
    assert "4 of 4" not in closing
    assert "id was changed" in doubts(mark(master, notebook))
    assert "before the id was entered" in doubts(mark(master, in_format_1(notebook)))
    marked = mark(master, classroom.run(notebook))
    assert (marked.points, marked.doubts) == (6.5, [])


def test_running_everything_twice_needs_no_restart(master):
    notebook = classroom.fill_in(classroom.handout(master), "ann")
    classroom.Kernel().run(*notebook.cells, *notebook.cells)
    assert mark(master, notebook).doubts == []


def test_outputs_without_their_code_are_reviewed(master):
    marked = mark(master, classroom.outputs_without_code(master, "ann"))
    assert "without the code that prints them" in doubts(marked)


@pytest.mark.parametrize("saved", [lambda notebook: notebook, in_format_1])
@pytest.mark.parametrize(
    ("cells", "difference"),
    [
        (classroom.relabelled(), "question 2b, question 2a"),
        (classroom.ROWS_DROPPED, "the code that prepares the data"),
        (changed("4: Explain", "4: Predict"), "question 4"),
    ],
)
def test_a_master_changed_since_the_handout(master, tmp_path, cells, difference, saved):
    later = read_master(classroom.write_master(tmp_path / "m.ipynb", cells), "stat1")
    notebook = saved(work(master, "ann"))
    marked = mark(later, notebook)
    assert f"differ in {difference}" in doubts(marked)
    assert not any(doubt.reason for doubt in marked.doubts)
    assert mark(later, notebook, accept_master=True).doubts == []


def test_a_line_taken_out_of_the_master_is_noticed(master, tmp_path):
    path = classroom.write_master(tmp_path / "m.ipynb", classroom.ROWS_DROPPED)
    notebook = work(read_master(path, "stat1"), "ann")
    assert "prepares the data" in doubts(mark(master, notebook))


def test_comments_imports_and_solutions_may_change(master, tmp_path):
    cells = changed("world = np", "import math  # for later\nworld  =  np")
    later = read_master(classroom.write_master(tmp_path / "m.ipynb", cells), "stat1")
    assert mark(later, work(master, "ann", ratio="1")).doubts == []


def test_one_slip_costs_once(master):
    marked = mark(master, classroom.slipped(master, "ann"))
    points = {label: each.points for label, each in marked.marks.items()}
    assert points == {"1": 0, "2a": 2, "2b": 0.5, "3": 1}
    assert "Too few wards." in marked.marks["1"].feedback
    assert "follows from your slip in question 1" in marked.marks["2a"].feedback
    assert not marked.needs_a_look(master.assignment)


def test_a_further_mistake_after_a_slip_costs_too(master):
    marked = mark(master, classroom.slipped(master, "ann", odds=classroom.FLIPPED))
    assert marked.points == 1.5
    assert "Flipped." in marked.marks["2a"].feedback


def test_wrong_answers_that_follow_from_no_slip_earn_nothing(master):
    marked = mark(master, work(master, "ann", ratio="0.123", odds="0.456"))
    assert marked.points == 1.5
    assert marked.needs_a_look(master.assignment)


@pytest.mark.parametrize(
    "subheading",
    [
        "#### Question 3's interval",
        "### Question 3",
        "### Question 3: Which is safer? (1 point)",
        "## Question 9: a thought",
        "## In words",
        "## Hand in",
    ],
)
def test_no_subheading_ends_a_written_answer(master, tmp_path, subheading):
    notebook = work(master, "ann", prose=f"First.\n\n{subheading}\n\nThe rest.")
    blocks = Extractor(master, OutputFolder(tmp_path)).written(notebook)["4"]
    assert blocks == [("prose", "First."), ("prose", f"{subheading}\n\nThe rest.")]


def test_a_slip_that_lands_on_a_classmates_key_is_not_copying(master):
    twin = Key(follow_slip(master, "ann", "Too few wards.", ["3"]))
    keys = {"ann": compute_key(master, "ann"), "twin": twin}
    marker = Marker(master.assignment, keys, partial(follow_slip, master))
    assert marker.mark(classroom.slipped(master, "ann"), "ann").doubts == []
