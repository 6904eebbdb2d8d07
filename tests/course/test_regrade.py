"""Grading into a folder again, after files, marks, the master or the release change."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

from glmlib.cli import main
from glmlib.course.master import read_master
from tests.course import classroom, office
from tests.course.classroom import changed, work
from tests.course.office import (
    enter,
    feedback,
    grade,
    hand_in,
    lay_out,
    table,
    workbook,
)

CHANGED = "Changed since it was marked"


@pytest.fixture
def folder(master, tmp_path):
    """Ann's work is marked and graded. Bo has handed in nothing."""
    grade(master, lay_out(tmp_path, {"ann.ipynb": work(master, "ann")}))
    enter(tmp_path, {"ann": [3]})
    return tmp_path


def totals(grades):
    return grades["total"].to_dict()


@pytest.mark.parametrize("graded_between", [True, False])
def test_marks_do_not_pass_to_a_replaced_file(master, folder, graded_between):
    enter(folder, {"ann": [3, 6, None, "Too short."]})
    if graded_between:
        assert totals(grade(master, folder))["ann"] == "9"
    hand_in(folder, {"ann.ipynb": work(master, "ann", prose="Unread.")})
    for _ in range(2):
        row = grade(master, folder).loc["ann"]
        assert (row["status"], row["total"], row["Q4"]) == ("needs review", "", "")
    assert f"{CHANGED}: " in row["reason"]
    assert "question 4 had 3 (the workbook)" in row["reason"]
    assert "'set marked points' had 6" in row["reason"]
    assert "You need do nothing" in feedback(folder, "ann")
    enter(folder, {"ann": [2, None]})
    assert totals(grade(master, folder))["ann"] == "8.5"
    assert "Too short." not in feedback(folder, "ann")


def test_old_marks_can_be_confirmed_for_one_version(master, folder):
    for prose in ("Second.", "Third."):
        hand_in(folder, {"ann.ipynb": work(master, "ann", prose=prose)})
        row = grade(master, folder).loc["ann"]
        assert f"enter {row['version']} under 'marks stand for'" in row["reason"]
        enter(folder, {"ann": [..., ..., ..., ..., row["version"]]})
        assert totals(grade(master, folder))["ann"] == "9.5"


def test_a_zero_for_missing_work_does_not_pass_to_a_late_file(master, folder, capsys):
    enter(folder, {"bo": [None, None, 0]})
    assert totals(grade(master, folder))["bo"] == "0"
    hand_in(folder, {"bo.ipynb": work(master, "bo")})
    assert CHANGED in grade(master, folder).loc["bo", "reason"]
    assert "- bo: 0, now needs review" in capsys.readouterr().out


def test_marks_do_not_pass_to_another_course(master, folder):
    next_year = {"ann.ipynb": work(read_master(master.path, "stat2"), "ann")}
    grades = grade(master, folder, hand_in(folder, next_year, "2"), "--course", "stat2")
    assert CHANGED in grades.loc["ann", "reason"]
    assert totals(grade(master, folder))["ann"] == "9.5"


def test_marks_do_not_pass_through_a_run_that_leaves_them_out(master, folder):
    hand_in(folder, {"ann.ipynb": work(master, "ann", prose="Unread.")})
    grade(master, folder, "in", "--numbers-only")
    assert CHANGED in grade(master, folder).loc["ann", "reason"]


def test_another_assignment_needs_its_own_folder(folder):
    path = classroom.write_master(folder / "m.ipynb", changed('"wards"', '"other"'))
    with pytest.raises(SystemExit, match="holds the grades of 'wards'"):
        grade(read_master(path, "stat1"), folder)


def test_a_late_batch_alone_loses_nothing(master, folder):
    hand_in(folder, {"whose.ipynb": work(master, "x")})
    grade(master, folder)
    before = feedback(folder, "ann")
    late = hand_in(folder, {"bo.ipynb": work(master, "bo")}, "late")
    grades = grade(master, folder, late)
    assert grades["status"].tolist() == ["graded", "awaiting marks", "needs review"]
    assert feedback(folder, "ann") == before
    enter(folder, {"ann": [4], "bo": [1]})
    assert totals(grade(master, folder)) == {"ann": "10.5", "bo": "7.5", "": ""}


def test_a_kept_copy_that_was_edited_or_deleted_does_not_count(master, folder):
    late = hand_in(folder, {"bo.ipynb": work(master, "bo")}, "late")
    (copy,) = (folder / "out/submissions/ann").iterdir()
    copy.write_bytes(copy.read_bytes() + b" ")
    assert "has been edited" in grade(master, folder, late).loc["ann", "reason"]
    copy.unlink()
    assert grade(master, folder, late).loc["ann", "file"] == ""


@pytest.mark.parametrize("writes", range(7))
def test_a_killed_run_leaves_nothing_stale(master, folder, writes):
    with office.killed_after(writes):
        grade(master, folder)
    enter(folder, {"ann": [1]})
    grade(master, folder)
    assert table(folder, "canvas.csv").iloc[-1, -1] == "7.5"
    assert "Total: 7.5" in feedback(folder, "ann")
    assert not list((folder / "out").rglob("*.new.*"))


@pytest.mark.parametrize("writes", [1, 2, 3])
def test_a_mark_after_a_killed_run_does_not_pass_to_unseen_work(master, folder, writes):
    hand_in(folder, {"ann.ipynb": work(master, "ann", prose="Unread.")})
    with office.killed_after(writes):
        grade(master, folder)
    enter(folder, {"ann": [1]})
    assert CHANGED in grade(master, folder).loc["ann", "reason"]


def test_a_regrade_reports_averages_and_changed_grades(master, folder, capsys):
    grade(master, folder)
    cells = changed('key(3, "new")', 'key(3, "old")')
    grade(read_master(classroom.write_master(folder / "m.ipynb", cells), "c"), folder)
    said = capsys.readouterr().out
    assert "Question 3: 0.00 of 1, from 1" in said
    assert "- ann: 9.5, now 8.5" in said
    assert table(folder, "changes.csv").to_numpy().tolist() == [
        ["3", "ann", "9.5", "8.5"]
    ]


def test_a_key_that_nobody_matches_is_doubted(master, tmp_path):
    files = {f"{who}.ipynb": work(master, who) for who in "abcde"}
    lay_out(tmp_path, files, "\n".join(["id", *"abcde"]))
    cells = changed("slip(data,", "slip(data[10:],")  # within a solution
    later = read_master(classroom.write_master(tmp_path / "m.ipynb", cells), "c")
    grades = grade(later, tmp_path, "in", "--numbers-only")
    assert set(grades["status"]) == {"needs review"}
    grades = grade(later, tmp_path, "in", "--numbers-only", "--accept-master")
    assert set(grades["status"]) == {"graded"}


def test_only_the_staff_hear_of_an_impossible_mark(master, folder):
    enter(folder, {"ann": [5]})
    assert "must be 0 to 4" in grade(master, folder).loc["ann", "reason"]
    assert feedback(folder, "ann").splitlines()[3:] == [
        "The staff have yet to finish your marking. You need do nothing."
    ]


def test_a_backup_sheet_is_never_read_in_place_of_the_marks(master, folder):
    with workbook(folder) as book:
        book.copy_worksheet(book.active)["J1"] = "Backup"
        book.create_sheet("Class list").append(["id", "tutor"])
    assert totals(grade(master, folder))["ann"] == "9.5"
    enter(folder, {"ann": [1]})
    with pytest.raises(SystemExit, match="'Sheet' and 'Sheet Copy'"):
        grade(master, folder)


@pytest.mark.parametrize(
    ("cell", "heading"),
    [
        ("C1", "Q4 (of 4), by Jo"),
        ("D1", "set marked points (of 6.5)"),
        ("E1", "Override"),
        ("F1", "comment for the student"),
        ("H1", "set final total (late)"),
        ("H1", "Q4 (of 4)"),
    ],
)
def test_entries_under_a_reworded_heading_are_not_ignored(
    master, folder, cell, heading
):
    with workbook(folder) as book:
        book.active[cell], book.active[f"{cell[0]}2"] = heading, 2
    with pytest.raises(SystemExit) as refusal:
        grade(master, folder)
    assert repr(heading) in str(refusal.value)


def test_a_workbook_that_understates_its_size(master, folder):
    office.understate_size(enter(folder, {"ann": [3, None, 7]}))
    assert totals(grade(master, folder))["ann"] == "7"


def test_a_moodle_groups_folder_is_refused_by_name(master, tmp_path):
    roster = "Identifier,Full name,Email address\nParticipant 7,Ann Lee,a@example.org\n"
    files = {"Team A_7_assignsubmission_file/hw.ipynb": work(master, "a@example.org")}
    grades = grade(master, lay_out(tmp_path, files, roster))
    assert grades["status"].tolist() == ["missing", "needs review"]
    assert "'Team A'" in grades.loc["", "reason"]


def test_one_gradebook_for_a_course(master, tmp_path):
    path = classroom.write_master(tmp_path / "m.ipynb", changed('"wards"', '"next"'))
    second = read_master(path, "stat1")
    files = {
        "leeann_LATE_5_9_hw.ipynb": work(master, "ann"),
        "ngbo_6_10_LATE_1_2_hw.ipynb": work(master, "bo"),
    }
    grade(master, lay_out(tmp_path / "1", files), "in", "--numbers-only")
    files = {"ann.ipynb": work(second, "ann", safer='"old"')}
    grade(second, lay_out(tmp_path / "2", files), "in", "--numbers-only")
    folders, book = [tmp_path / "1/out", tmp_path / "2/out"], tmp_path / "book.csv"
    command = list(map(str, ["gradebook", *folders, "--out", book]))
    main(command)
    assert pd.read_csv(book, dtype=str, keep_default_na=False).to_dict("list") == {
        "id": ["ann", "bo"],
        "name": ["Ann Lee", "Bo Ng"],
        "wards (of 6.5)": ["6.5", "6.5"],
        "wards status": ["graded", "graded"],
        "wards late": ["late", ""],
        "next (of 6.5)": ["5.5", ""],
        "next status": ["graded", "missing"],
        "total (of 13)": ["12", ""],
    }
    enter(tmp_path / "1", {"ann": [None, 2]})
    with pytest.raises(SystemExit, match="have changed since it was graded"):
        main(command)


@pytest.fixture
def released(tmp_path):
    """A master, submissions, marks and results, all as glmlib 0.2.1 wrote them."""
    with zipfile.ZipFile(Path(__file__).parent / "released/graded.zip") as archive:
        archive.extractall(tmp_path)
    return read_master(tmp_path / "master.ipynb", "stat1"), tmp_path


def test_a_folder_of_the_last_release_keeps_its_grades(released):
    master, folder = released
    before = {
        name: (folder / name).read_bytes() for name in (office.SHEET, "out/canvas.csv")
    }
    for _ in range(2):
        grades = grade(master, folder)
        assert totals(grades) == {"007": "10.5", "7": "6", "typo": "9.5", "absent": "0"}
    assert before == {name: (folder / name).read_bytes() for name in before}
    assert "Good." in feedback(folder, "007")
    assert not list((folder / "out").rglob("*.new.*"))


def test_marks_of_the_last_release_do_not_pass_to_other_work(released):
    master, folder = released
    files = {
        "hw_007.ipynb": work(master, "007", prose="Unread."),
        "hw_typo.ipynb": work(master, "typo"),
        "hw_absent.ipynb": work(master, "absent"),
    }
    grades = grade(master, folder, hand_in(folder, files))
    assert totals(grades) == {"007": "", "7": "6", "typo": "", "absent": ""}
    assert grades["reason"].str.contains(CHANGED).sum() == 3


def test_a_late_batch_cannot_wipe_out_a_folder_of_the_last_release(released):
    master, folder = released
    late = hand_in(folder, {"absent.ipynb": work(master, "absent")}, "late")
    with pytest.raises(SystemExit, match="Grade the first batch into it once more"):
        grade(master, folder, late)
    assert "Total: 10.5" in feedback(folder, "007")


@pytest.mark.parametrize(
    ("content", "cause"), [('{"version": 2}', "format 2"), ("[", "is damaged")]
)
@pytest.mark.parametrize("name", ["grading_history.json", "marks/jo.json"])
def test_an_unreadable_record_stops_the_run(master, folder, name, content, cause):
    (folder / "out" / name).write_text(content, encoding="utf-8")
    with pytest.raises(SystemExit, match=cause):
        grade(master, folder)
