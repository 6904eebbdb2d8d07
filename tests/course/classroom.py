"""A small master of an instructor's own, and students who work through its handout."""

import contextlib
import io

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


def run(notebook):
    """Run a notebook as a kernel would, without the wait for one."""
    namespace = {}
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    for count, cell in enumerate(code, start=1):
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            exec(cell.source, namespace)
        cell.execution_count = count
        cell.outputs = [v4.new_output("stream", text=printed.getvalue())]
    return notebook


def handout(master):
    return v4.new_notebook(cells=handout_cells(master))


def work(master, student_id, **answers):
    return run(fill_in(handout(master), student_id, **answers))


def cell_with(notebook, text):
    return next(cell for cell in notebook.cells if text in cell.source)
