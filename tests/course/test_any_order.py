"""Whatever students and staff do, in whatever order, no final grade is wrong.

The model below knows what each notebook is truly worth, and which work each marker had
on the page. It reads nothing of the grader's history.
"""

import html
import itertools
import json
import random
import re
import shutil
from dataclasses import dataclass

import pytest
from nbformat import v4

from glmlib.course.master import read_master
from tests.course import classroom, office

# Each way of doing the homework, and its true points. None must never be graded alone.
WAYS = {
    classroom.work: 6.5,
    classroom.slipped: 3.5,
    classroom.corrected_after_a_restart: 6.5,
    classroom.answered_above_the_blank: 6.5,
    classroom.typed_and_not_run: None,
    classroom.id_mended_without_a_restart: None,
    classroom.outputs_without_code: None,
}
MASTERS = {
    "as set": classroom.CELLS,
    "relabelled": classroom.relabelled(),
    "rows dropped": classroom.ROWS_DROPPED,
}
WRITTEN, MARKED, TOTAL = range(3)  # the workbook's columns
STUDENTS = ("ann", "bo")


@dataclass(frozen=True)
class Mark:
    points: float
    seen: tuple  # the course and the number of the work on the page
    plain: bool  # the last run finished, with the master as it was set


class Term:
    def __init__(self, folder, seed):
        self.random = random.Random(seed)
        self.folder = office.lay_out(folder, {})
        self.masters = {
            name: read_master(classroom.write_master(folder / name, cells), "stat1")
            for name, cells in MASTERS.items()
        }
        self.numbers = itertools.count(1)
        self.worth, self.inbox, self.late, self.kept = {}, {}, set(), {}
        self.cells = {who: {} for who in STUDENTS}
        self.saved = {who: [] for who in STUDENTS}
        self.killed, self.plain, self.totals = False, True, {}

    def play(self, steps):
        for who in STUDENTS[: self.random.choice([1, 2, 2])]:
            self.hand_in(who)
        self.grade("whole")
        for _ in range(steps):
            step = self.random.choice(
                [self.hand_in, self.mark, self.mark, self.rule, self.start_again] * 2
                + [self.change_the_master, self.kill_a_run, self.mark_on_the_page] * 2
                + [self.hand_in, self.mark_on_the_page, self.grade_as_another_course]
            )
            who = self.random.choice(STUDENTS)
            print("STEP", step.__name__, who)  # shown if the test fails
            step(who)
            self.grade(self.random.choice(["whole", "late", "late", None]))

    def hand_in(self, who):
        way = self.random.choice([*WAYS, classroom.work, classroom.slipped])
        number, notebook = next(self.numbers), way(self.masters["as set"], who)
        for text in ("### Question 4: Explain (4 points)", f"Work {number}."):
            notebook.cells.append(v4.new_markdown_cell(text))
        self.worth[number], self.inbox[who] = WAYS[way], number
        self.late.add(who)
        for batch in ("whole", "late"):
            office.hand_in(self.folder, {f"{who}.ipynb": notebook}, batch)

    def mark(self, who, column=WRITTEN):
        mark = self.cells[who][column] = self.new_mark(who)
        office.enter(self.folder, {who: [*[...] * column, mark.points]})

    def rule(self, who):
        self.mark(who, self.random.choice([MARKED, TOTAL]))

    def start_again(self, who):
        self.cells[who].clear()
        self.saved[who].clear()
        office.enter(self.folder, {who: [None] * 3})
        for path in self.folder.glob(f"out/marks/{who}*"):
            path.unlink()
        self.mark(who)

    def mark_on_the_page(self, who):
        if article := self.article(who):
            mark = self.new_mark(who)
            self.saved[who].append(mark)
            basis = re.search(r'data-basis="(\w+)"', article)[1]
            entry = {"student": who, "part": "4", "basis": basis, "points": mark.points}
            entry |= {
                "ticks": [],
                "comment": "",
                "replaces": [],
                "marker": "",
                "time": 1,
            }
            saved = {"version": 1, "assignment": "wards", "browser": f"{mark.points}"}
            path = self.folder / f"out/marks/{who} {mark.points}.json"
            path.write_text(json.dumps(saved | {"marks": [entry]}), encoding="utf-8")

    def change_the_master(self, who):
        self.start_again(who)
        self.grade("whole", master=self.random.choice(list(MASTERS)[1:]))

    def grade_as_another_course(self, _):
        self.grade("whole", course="stat2")

    def kill_a_run(self, who):
        if self.random.random() < 0.5:
            self.hand_in(who)
        self.killed, self.plain, self.totals = True, False, {}
        with office.killed_after(self.random.choice([1, 2, 2, 3, 4, 5, 6])):
            office.grade(self.masters["as set"], self.folder, "whole")
        self.start_again(who)

    def article(self, who):
        page = (self.folder / "out/written.html").read_text(encoding="utf-8")
        section = re.search(r'(?s)<section id="q4".*?</section>', page)[0]
        found = re.search(rf'(?s)data-student="{who}".*?</article>', section)
        return html.unescape(found[0]) if found else ""

    def new_mark(self, who):
        page = (self.folder / "out/written.html").read_text(encoding="utf-8")
        own = f'data-course="{self.masters["as set"].assignment.course}"' in page
        work = re.search(r"Work (\d+)\.", self.article(who))
        seen = "stat1" if own else "stat2", work and int(work[1])
        return Mark(next(self.numbers) / 100, seen, self.plain)

    def grade(self, batch, master="as set", course="stat1"):
        if batch is None:
            return
        if self.killed or not self.late:  # who can say what a killed run has kept?
            batch = "whole"
        if course == "stat1":
            given = self.inbox if batch == "whole" else self.late
            self.kept |= {who: self.inbox[who] for who in given}
            self.killed = False
        options = batch, "--course", course
        grades = office.grade(self.masters[master], self.folder, *options)
        self.plain = master == "as set"
        for who in STUDENTS:
            work = (self.kept if course == "stat1" else self.inbox).get(who)
            assert bool(grades.loc[who, "file"]) == (work is not None)
            self.check(who, (course, work), grades.loc[who, "total"])
        self.check_files(grades["total"].to_dict())
        if course == "stat1" and self.late:
            shutil.rmtree(self.folder / "late")
            self.late.clear()

    def check(self, who, work, total):
        """A final grade is the true one, and there is one if nothing is in doubt."""
        marks = {
            c: [self.cells[who][c]] if c in self.cells[who] else [] for c in range(3)
        }
        marks[WRITTEN] += self.saved[who]
        valid = {
            c: [m.points for m in each if m.seen == work] for c, each in marks.items()
        }
        earned = self.worth.get(work[1]) if work[0] == "stat1" else None
        marked = valid[MARKED][0] if valid[MARKED] else earned
        outdated = any(marks[c] and not valid[c] for c in marks)
        if valid[TOTAL]:
            truth = valid[TOTAL][0]
        elif len(valid[WRITTEN]) == 1 and marked is not None and not outdated:
            truth = marked + valid[WRITTEN][0]
        else:
            truth = None
        if self.plain and all(m.plain for each in marks.values() for m in each):
            assert total == ("" if truth is None else f"{truth:g}")
        elif total:  # a mark made after a kill may be set aside, and never misapplied
            sound = [marked + each for each in valid[WRITTEN] if marked is not None]
            assert total in [f"{each:g}" for each in [*valid[TOTAL], *sound]]

    def check_files(self, totals):
        """Every file is current, and each final grade that changed is reported."""
        final = {who: total for who, total in totals.items() if total}
        canvas = office.table(self.folder, "canvas.csv").iloc[1:]
        assert (
            dict(zip(canvas["SIS User ID"], canvas.iloc[:, -1], strict=True)) == final
        )
        for who in STUDENTS:
            told = re.findall(r"Total: (\S+) of", office.feedback(self.folder, who))
            assert told == [final[who]] if who in final else not told
        for who, before in self.totals.items():
            if final.get(who) != before:
                changes = office.table(self.folder, "changes.csv")
                assert changes[changes["id"] == who]["before"].iloc[-1] == before
        self.totals = final
        assert not list((self.folder / "out").rglob("*.new.*"))


@pytest.mark.parametrize("seed", range(3))
def test_no_order_of_steps_gives_a_wrong_final_grade(tmp_path, seed):
    Term(tmp_path, seed).play(steps=25)
