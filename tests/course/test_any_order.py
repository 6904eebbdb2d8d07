"""Whatever students and staff do, in whatever order, no final grade is wrong.

The model below knows what each notebook is truly worth, and which work each marker had
on the page. It reads nothing of the grader's history.
"""

import html
import itertools
import json
import re
import shutil
from dataclasses import dataclass

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    rule,
    run_state_machine_as_test,
)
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
students, ways = st.sampled_from(STUDENTS), st.sampled_from(list(WAYS))
batches = st.sampled_from(["whole", "whole", "late"])


@dataclass(frozen=True)
class Mark:
    points: float
    seen: tuple  # the course and the number of the work on the page
    plain: bool  # the last run finished, with the master as it was set


class Term(RuleBasedStateMachine):
    def __init__(self, folder):
        super().__init__()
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

    @initialize(way=ways)
    def open_the_term(self, way):
        self.hand_in("ann", way, None)
        self.grade("whole")
        self.enter("ann", WRITTEN, None)

    @rule(who=students, way=ways, then=st.none() | batches)
    def hand_in(self, who, way, then):
        number, notebook = next(self.numbers), way(self.masters["as set"], who)
        notebook.cells.append(
            v4.new_markdown_cell("### Question 4: Explain (4 points)")
        )
        notebook.cells.append(v4.new_markdown_cell(f"Work {number}."))
        self.worth[number], self.inbox[who] = WAYS[way], number
        self.late.add(who)
        for batch in ("whole", "late"):
            office.hand_in(self.folder, {f"{who}.ipynb": notebook}, batch)
        self.grade(then)

    @rule(who=students, column=st.integers(WRITTEN, TOTAL), then=st.none() | batches)
    def enter(self, who, column, then):
        mark = self.cells[who][column] = self.new_mark(who)
        office.enter(self.folder, {who: [*[...] * column, mark.points]})
        self.grade(then)

    @rule(who=students, column=st.integers(WRITTEN, TOTAL))
    def clear(self, who, column):
        self.cells[who].pop(column, None)
        office.enter(self.folder, {who: [*[...] * column, None]})

    @rule(who=students, then=st.none() | batches)
    def mark_on_the_page(self, who, then):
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
            path = self.folder / f"out/marks/{mark.points}.json"
            path.write_text(json.dumps(saved | {"marks": [entry]}), encoding="utf-8")
        self.grade(then)

    @rule(name=st.sampled_from(list(MASTERS)[1:]))
    def grade_with_a_changed_master(self, name):
        self.grade("whole", master=name)

    @rule()
    def grade_as_another_course(self):
        self.grade("whole", course="stat2")

    @rule(writes=st.integers(0, 9))
    def kill_a_run(self, writes):
        self.killed, self.plain, self.totals = True, False, {}
        with office.killed_after(writes):
            office.grade(self.masters["as set"], self.folder, "whole")

    def teardown(self):
        if self.inbox:
            self.grade("whole")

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
            self.check(who, (course, work), grades.loc[who, "total"])
        self.check_files(grades["total"].to_dict())
        if batch == "late":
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


def test_no_order_of_steps_gives_a_wrong_final_grade(tmp_path_factory):
    seeded = settings(
        derandomize=True, max_examples=8, stateful_step_count=12, deadline=None
    )
    run_state_machine_as_test(
        lambda: Term(tmp_path_factory.mktemp("term")), settings=seeded
    )
