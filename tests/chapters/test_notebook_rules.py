"""The checks on the notebooks pass a sound one and catch each kind of fault."""

import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from tests.chapters import notebook_rules as rules

ROOT = Path(__file__).parents[2]
PROSE, RESULT, FIGURE, STATEMENT, ANSWER, HEADING, EXPLANATION, SOLUTION = range(8)
ALT = "The rate of deaths rises steadily with age in both groups."


def printed(text, name="stdout"):
    return new_output("stream", name=name, text=text)


def shown(kind, content="x"):
    return new_output("display_data", data={kind: content})


def numbered(cells):
    notebook = new_notebook(cells=cells)
    for count, cell in enumerate(rules.code_cells(notebook), start=1):
        cell.execution_count = count
    return notebook


def sound():
    return numbered(
        [
            new_markdown_cell(
                "The slope is −0.979, a fall of 0.98, in 12.3% of 1,234.6 cases. "
                "See Exercises 10.11 and 10.12, $e = 2.718$ and `x = 3.333`."
            ),
            new_code_cell("fit", outputs=[printed("-0.9791 0.1234 1234.56 -0.05")]),
            new_code_cell(
                "plot()",
                outputs=[shown("image/png")],
                metadata={"mystnb": {"image": {"alt": ALT}}},
            ),
            new_markdown_cell("### Exercise 1.1: Slopes\n\n*Practice.* Take 7.654."),
            new_code_cell(
                'slope = ...\nglmlib.check("1.1", slope)',
                outputs=[printed("Exercise 1.1: not answered yet.")],
                metadata={"tags": ["remove-cell"]},
            ),
            new_markdown_cell(
                "#### Solution", metadata={"jp-MarkdownHeadingCollapsed": True}
            ),
            new_markdown_cell("Fit the model and read off its slope. " * 3),
            new_code_cell(
                'glmlib.check("1.1", 2)', outputs=[printed("Exercise 1.1: right.")]
            ),
        ]
    )


def says(text):
    return RESULT, {"outputs": [printed(text)]}


def tagged(tag, cell=RESULT):
    return cell, {"metadata": {"tags": [tag]}}


ERROR = new_output("error", ename="KeyError", evalue="", traceback=[])
WIDGET = shown("application/vnd.jupyter.widget-view+json", {})
# For each rule: the cell to spoil, its new fields, and what the rule must then say.
BREACHES = {
    rules.no_errors: [(RESULT, {"outputs": [ERROR]}, "KeyError")],
    rules.no_stray_warnings: [
        (RESULT, {"outputs": [printed("Careful", "stderr")]}, "warns"),
        (RESULT, {"outputs": [WIDGET]}, "widget"),
        (RESULT, {"source": 'warnings.filterwarnings("ignore")'}, "silences"),
        (RESULT, {"source": 'catch_warnings(action="ignore")'}, "silences"),
    ],
    rules.no_machine_paths: [
        (*says("in /home/ada/fit.py"), "path"),
        (*says(r"in C:\Users\ada"), "path"),
        (RESULT, {"outputs": [shown("text/html", "lib/site-packages")]}, "path"),
    ],
    rules.no_rounding_error: [(*says("-0.000"), "-0.0"), (*says("1.7e-14"), "e-14")],
    rules.run_in_order: [
        (RESULT, {"execution_count": 9}, "count 9"),
        (RESULT, {"execution_count": None}, "count None"),
    ],
    rules.nothing_skipped: [
        (*tagged("nbval-skip"), "escapes"),
        (*tagged("raises-exception"), "escapes"),
        (RESULT, {"source": "# NBVAL_IGNORE_OUTPUT"}, "escapes"),
        (*tagged("nbval-ignore-output", SOLUTION), "output is ignored"),
    ],
    rules.names_are_on_the_page: [(SOLUTION, {"source": "2 * slope"}, "slope is used")],
    rules.figures_have_alt_text: [
        (FIGURE, {"metadata": {}}, "alt text"),
        (FIGURE, {"outputs": [shown("image/png")] * 2}, "2 figures"),
        (PROSE, {"source": "![](plot.png)"}, "Markdown image"),
    ],
    rules.exercises_are_solved: [
        (STATEMENT, {"source": "### Exercise 1.1: Slopes"}, "no tier"),
        (EXPLANATION, {"source": "Easy."}, "no worked solution"),
        (HEADING, {"source": "## Summary"}, "no worked solution"),
        (HEADING, {"metadata": {}}, "not folded"),
        (ANSWER, {"metadata": {}}, "remove-cell"),
        (SOLUTION, {"outputs": []}, "does not pass"),
        (ANSWER, {"source": 'glmlib.check(\n    "1.2", slope\n)'}, "does not pass"),
        (SOLUTION, {"source": "slope = 2"}, "overwrites slope"),
    ],
    rules.results_agree_with_the_text: [
        (*says("This run gave 2 where the text says 1."), "text says"),
        (*says("Exercise 1.1: not yet. Think."), "not yet"),
        (*says("Exercise 1.1: the answer should be one number"), "one number"),
    ],
    rules.prose_numbers_match_outputs: [
        (PROSE, {"source": "It is 0.978."}, "0.978"),
        (PROSE, {"source": "It is -0.123."}, "0.123"),
        (PROSE, {"source": "It is 12.4%."}, "12.4"),
        (EXPLANATION, {"source": "It is 7.654."}, "7.654"),
    ],
    rules.small_enough: [(*says("x" * 1_000_000), "bytes")],
}


@pytest.mark.parametrize("rule", rules.RULES)
def test_each_rule_passes_a_sound_notebook_and_has_a_breach_below(rule):
    assert list(rule(sound())) == []
    assert BREACHES[rule]


@pytest.mark.parametrize(
    ("rule", "cell", "fields", "message"),
    [(rule, *breach) for rule, breaches in BREACHES.items() for breach in breaches],
)
def test_each_breach_is_caught(rule, cell, fields, message):
    notebook = sound()
    notebook.cells[cell].update(nbformat.from_dict(fields))
    assert message in "\n".join(rule(notebook))


def test_a_listed_number_is_excused_only_while_it_needs_to_be():
    notebook = sound()
    notebook.metadata.glmlib = {"numbers_not_in_outputs": ["9.81"]}
    assert "needs none" in next(rules.prose_numbers_match_outputs(notebook))
    notebook.cells[PROSE].source = "Gravity is 9.81."
    assert list(rules.prose_numbers_match_outputs(notebook)) == []


def test_nbval_as_configured_fails_only_the_faulty_cells(tmp_path):
    cells = {
        "sound": ("import glmlib\nglmlib.expect(1, 1, 0.1)\nprint(2)", "2\n"),
        "time stamp": ("print('10:11:12')", "01:02:03\n"),
        "changed": ("print(0.58)", "0.59\n"),
        "disagrees": ("glmlib.expect(2, 1, within=0.1)", ""),
        "raises": ("1 / 0", ""),
    }
    path, report = tmp_path / "tiny.ipynb", tmp_path / "report.xml"
    stored = [
        new_code_cell(source, outputs=[printed(text)] if text else [])
        for source, text in cells.values()
    ]
    nbformat.write(numbered(stored), path)
    options = ["-c", "pyproject.toml", "-n0", "-p", "no:cacheprovider"]
    command = [sys.executable, "-m", "pytest", *options, f"--junitxml={report}", path]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    cases = zip(cells, ElementTree.parse(report).iter("testcase"), strict=True)
    failed = [name for name, case in cases if case.find("failure") is not None]
    assert (run.returncode, failed) == (1, ["changed", "disagrees", "raises"]), (
        run.stdout
    )
