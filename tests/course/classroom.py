"""A small master of an instructor's own, and students who work through its handout."""

import contextlib
import io
import re

import nbformat
from nbformat import v4

from glmlib.course.handout import WRITE_HERE, handout_cells

SECRET = "SOLUTION_ONLY"
SETUP = """\
import numpy as np
import pandas as pd
import statsmodels.api as sm
from glmlib.course import Homework

homework = Homework("wards")"""
DATA = """\
world = np.random.RandomState(1)
wards = pd.DataFrame({"one": 1.0, "new": np.arange(400) % 2})
wards["days"] = world.uniform(20, 60, 400) * (1 + 2 * wards["new"])
wards["falls"] = world.poisson(wards["days"] * 0.1 * 0.6 ** wards["new"])
wards["any"] = (wards["falls"] > 4).astype(int)
data = homework.draw(wards, 120)


def slope(response, family, **options):
    fit = sm.GLM(response, data[["one", "new"]], family, **options).fit()
    return fit.params["new"]


poisson, binomial = sm.families.Poisson, sm.families.Binomial"""
RIGHT = {
    "ratio": 'np.exp(slope(data["falls"], poisson(), exposure=data["days"]))',
    "odds": 'np.exp(slope(data["any"], binomial()))',
    "mean_days": 'data["days"].mean()',
    "safer": '"new"',
}
NO_EXPOSURE = 'np.exp(slope(data["falls"], poisson()))'
NO_EXPONENT = 'slope(data["falls"], poisson(), exposure=data["days"])'
FLIPPED = 'np.exp(slope(1 - data["any"], binomial()))'
CELLS = [
    "# Falls on wards <!-- SOLUTION_ONLY: a note to self -->",
    [SETUP],
    [DATA],
    "### Question 1: The rate ratio (3 points)\n\nWhat is it?",
    ["ratio = ...\nhomework.answer(1, ratio)"],
    f"#### Solution\n\n{SECRET}",
    [
        'data = homework.slip(data, {"Too few wards.": data[:100]})\n'
        f"right = {RIGHT['ratio']}  # {SECRET}\n"
        'homework.require(right < 0.9, "new wards are safer")\n'
        f'homework.key(1, right, mistakes={{"No exposure.": {NO_EXPOSURE}, '
        f'"No exponent.": {NO_EXPONENT}}})'
    ],
    "### Question 2a: The odds ratio (2 points)",
    ['odds = ...\nhomework.answer("2a", odds)'],
    "**solution**",
    [f'homework.key("2a", {RIGHT["odds"]}, mistakes={{"Flipped.": {FLIPPED}}})'],
    "### Question 2b: Days (0.5 points)",
    ['mean_days = ...\nhomework.answer("2b", mean_days)'],
    "### Solution:",
    [f'homework.key("2b", {RIGHT["mean_days"]})'],
    "### Question 3: Which is safer? (1 point)",
    ['safer = ...\nhomework.answer(3, safer, choices=["old", "new"])'],
    "#### Solution",
    ['homework.key(3, "new")'],
    "## In words",
    f"### Question 4: Explain (4 points)\n\nWhy?\n\n#### Solution\n\n{SECRET}\n\n"
    f"#### Rubric\n\n- 4 points for $\\mu$ and {SECRET}.",
]


def write_master(path, cells=CELLS):
    notebook = v4.new_notebook(metadata={"note": SECRET})
    for cell in cells:
        code = isinstance(cell, list)
        made = v4.new_code_cell(cell[0]) if code else v4.new_markdown_cell(cell)
        made.metadata.note = SECRET
        if code:
            made.outputs = [v4.new_output("stream", text=SECRET)]
        notebook.cells.append(made)
    nbformat.write(notebook, path)
    return path


def changed(old, new):
    """Give the master's cells with one piece of text replaced."""
    cells = [
        [cell[0].replace(old, new)]
        if isinstance(cell, list)
        else cell.replace(old, new)
        for cell in CELLS
    ]
    assert cells != CELLS
    return cells


def fill_in(notebook, student_id, prose="Because of the exposure.", **answers):
    edits = {'student_id = ""': f"student_id = {student_id!r}", WRITE_HERE: prose}
    edits |= {f"{name} = ...": f"{name} = {x}" for name, x in (RIGHT | answers).items()}
    for cell in notebook.cells:
        for old, new in edits.items():
            cell.source = cell.source.replace(old, new)
    return notebook


class Kernel:
    """Runs cells as a kernel would, without the wait for one."""

    def __init__(self):
        self.namespace, self.count = {}, 0

    def run(self, *cells):
        for cell in (cell for cell in cells if cell.cell_type == "code"):
            with contextlib.redirect_stdout(io.StringIO()) as printed:
                exec(cell.source, self.namespace)
            cell.execution_count = self.count = self.count + 1
            cell.outputs = [v4.new_output("stream", text=printed.getvalue())]


def run(notebook):
    Kernel().run(*notebook.cells)
    return notebook


def handout(master):
    return v4.new_notebook(cells=handout_cells(master))


def work(master, student_id, **answers):
    return run(fill_in(handout(master), student_id, **answers))


def cell_with(notebook, text):
    return next(cell for cell in notebook.cells if text in cell.source)


def insert_before(notebook, text, source):
    cell = v4.new_code_cell(source)
    notebook.cells.insert(notebook.cells.index(cell_with(notebook, text)), cell)
    return cell


def in_format_1(notebook):
    """Leave out what glmlib 0.2 did not write."""
    for cell in notebook.cells:
        cell.source = re.sub(r"\n# Edition.*", "", cell.source)
        for output in cell.get("outputs", []):
            output.text = re.sub(r".*\[v2 .*\n", "", output.text)
    return notebook


def corrected_after_a_restart(master, student_id):
    """Question 1 is wrong in its own cell, and right in one with a lower count."""
    notebook = fill_in(handout(master), student_id, ratio="0.123")
    Kernel().run(*notebook.cells, *notebook.cells)
    correction = insert_before(
        notebook, "ratio =", f"homework.answer(1, {RIGHT['ratio']})"
    )
    Kernel().run(
        cell_with(notebook, "Homework("), cell_with(notebook, "draw("), correction
    )
    assert correction.execution_count < cell_with(notebook, "0.123").execution_count
    return notebook


def answered_above_the_blank(master, student_id):
    notebook = fill_in(handout(master), student_id, ratio="...")
    insert_before(notebook, "ratio =", f"homework.answer(1, {RIGHT['ratio']})")
    return run(notebook)


def typed_and_not_run(master, student_id):
    notebook = work(master, student_id, ratio="...")
    cell = cell_with(notebook, "ratio =")
    cell.source = cell.source.replace("...", "f(offset=None)  # was ...")
    return notebook


def id_mended_without_a_restart(master, student_id):
    """The working keeps the mistyped id's result, and every line has the right id."""
    notebook = fill_in(handout(master), "mistyped", ratio="found")
    working = insert_before(notebook, "ratio =", f"found = {RIGHT['ratio']}")
    kernel = Kernel()
    kernel.run(*notebook.cells)
    start = cell_with(notebook, "Homework(")
    start.source = start.source.replace("mistyped", student_id)
    kernel.run(*(cell for cell in notebook.cells if cell is not working))
    return notebook


def outputs_without_code(master, student_id):
    cells = work(master, student_id).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    return v4.new_notebook(cells=[v4.new_code_cell("", outputs=outputs)])


def slipped(master, student_id, **answers):
    notebook = fill_in(handout(master), student_id, **answers)
    insert_before(notebook, "ratio =", "data = data[:100]")
    return run(notebook)


def relabelled(cells=CELLS):
    """Give the master's cells with questions 2a and 2b swapped."""

    def swap(text):
        return re.sub(r"2[ab]", lambda m: "2a" if m[0] == "2b" else "2b", text)

    return [[swap(cell[0])] if isinstance(cell, list) else swap(cell) for cell in cells]


DRAW = "data = homework.draw(wards, 120)"
ROWS_DROPPED = changed(DRAW, f"{DRAW}\ndata = data[10:]")
