"""A simulated class, with every mistake that the grader should survive."""

import base64
import copy
import io
import json
from functools import partial

import nbformat
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat import v4
from PIL import Image
from playwright.sync_api import expect

from glmlib.course.grading import submissions
from glmlib.course.grading.marking import Marker
from glmlib.course.grading.page import MarkingPage
from glmlib.course.keys import compute_keys, follow_slip
from glmlib.course.master import read_master
from glmlib.course.roster import Student
from glmlib.notebooks import reading
from glmlib.notebooks.folder import OutputFolder
from tests.course import classroom, office
from tests.course.classroom import FLIPPED, NO_EXPONENT, NO_EXPOSURE, cell_with, work
from tests.course.office import enter, grade, table, zipped

SCRIPT = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'>"
# For each student: their status, the points for question 1, and words of the reason.
EXPECTED = {
    "007": ("awaiting marks", "3", ""),
    "7": ("awaiting marks", "3", ""),
    "exposure": ("awaiting marks", "0", ""),
    "exponent": ("awaiting marks", "0", ""),
    "flipped": ("awaiting marks", "3", ""),
    "blank": ("awaiting marks", "0", ""),
    "malformed": ("awaiting marks", "0", ""),
    "duplicated": ("awaiting marks", "3", ""),
    "hostile": ("awaiting marks", "3", ""),
    "borrowed": ("needs review", "", "another student's id. The id is '007'"),
    "copied": ("needs review", "0", "match the key of '007'"),
    "typo": ("needs review", "", "its marked answers earn 6.5 of 6.5"),
    "resampled": ("needs review", "3", "data are not this student's"),
    "lastyear": ("needs review", "", "another course"),
    "unrun": ("needs review", "", "never run"),
    "stale": ("needs review", "", "Nothing was recorded for question 1."),
    "crashed": ("needs review", "3", "question 3. A cell stopped with NameError."),
    "nothing": ("needs review", "0", "records no answer"),
    "future": ("needs review", "", "format 3"),
    "corrupt": ("needs review", "", "damaged"),
    "empty": ("needs review", "", "empty"),
    "pdf": ("needs review", "", "not an .ipynb"),
    "twice": ("needs review", "", "2 notebooks"),
    "absent": ("missing", "", ""),
}


def hostile(master):
    notebook = work(master, "hostile", prose=f"## My heading\n\n{SCRIPT}")
    picture = io.BytesIO()
    Image.new("RGB", (9, 9)).save(picture, "png")
    bundles = [
        {"image/png": base64.b64encode(picture.getvalue()).decode()},
        {"image/png": base64.b64encode(SCRIPT.encode()).decode()},
        {"image/png": f'">{SCRIPT}'},
        {"image/svg+xml": f"<svg>{SCRIPT}</svg>"},
        {"text/html": SCRIPT, "application/javascript": "window.ran = 1"},
    ]
    outputs = [v4.new_output("display_data", data) for data in bundles]
    loop = v4.new_code_cell(f"while True: print({SCRIPT!r})", outputs=outputs)
    notebook.cells.insert(-2, loop)
    return notebook


@pytest.fixture(scope="module")
def handed_in(master):
    """The class's files, by name."""
    friend = compute_keys(master, ["007"])["007"].answers
    names = {"ratio": "1", "odds": "2a", "mean_days": "2b"}
    numbers = {name: f"{friend[label]['value']:.4g}" for name, label in names.items()}
    books = {
        "007": work(master, "007"),
        "7": work(master, " 7 ", ratio=f"round({classroom.RIGHT['ratio']}, 3)"),
        "exposure": work(master, "exposure", ratio=NO_EXPOSURE),
        "exponent": work(master, "Exponent", ratio=NO_EXPONENT),
        "flipped": work(master, "flipped", odds=FLIPPED),
        "blank": work(master, "blank", ratio="..."),
        "malformed": work(master, "malformed", ratio="data.mean()"),
        "duplicated": classroom.fill_in(classroom.handout(master), "duplicated"),
        "hostile": hostile(master),
        "borrowed": work(master, "007"),
        "copied": work(master, "copied", **numbers),
        "typo": work(master, "tyop"),
        "resampled": classroom.fill_in(classroom.handout(master), "resampled"),
        "lastyear": work(read_master(master.path, "stat0"), "lastyear"),
        "unrun": classroom.fill_in(classroom.handout(master), "unrun"),
        "stale": work(master, "stale", ratio="..."),
        "nothing": work(master, "nothing", **dict.fromkeys(classroom.RIGHT, "...")),
        "crashed": work(master, "crashed"),
        "twice": work(master, "twice"),
        "twice (1)": work(master, "twice", ratio="1"),
        "stranger": work(master, "absent"),
    }
    error = v4.new_output("error", ename="NameError", evalue="", traceback=[])
    cell_with(books["crashed"], "safer =").outputs = [error]
    first_try = v4.new_code_cell("homework.answer(1, 99)")
    books["duplicated"].cells.insert(3, first_try)
    classroom.run(books["duplicated"])
    draw = cell_with(books["resampled"], "draw(")
    draw.source = draw.source.replace("data = ", "wards['extra'] = 1\ndata = ")
    classroom.run(books["resampled"])
    cell_with(books["stale"], "ratio = ...").source = "homework.answer(1, 0.6)"
    files = {f"hw_{name}.ipynb": nbformat.writes(book) for name, book in books.items()}
    return files | {
        "hw_future.ipynb": nbformat.writes(work(master, "future")).replace(
            "[v1", "[v3"
        ),
        "hw_corrupt.ipynb": files["hw_007.ipynb"][:500],
        "hw_empty.ipynb": "",
        "hw_pdf.pdf": "%PDF",
        "hw_007.html": "beside a notebook, this is ignored",
        ".ipynb_checkpoints/hw_007-checkpoint.ipynb": files["hw_007.ipynb"],
    }


def lay_out(folder, files, roster=None):
    rows = [f"{who},=1+{number}" for number, who in enumerate(EXPECTED)]
    return office.lay_out(folder, files, roster or "\n".join(["id,name", *rows]))


@pytest.fixture(scope="module")
def graded(master, handed_in, tmp_path_factory):
    folder = lay_out(tmp_path_factory.mktemp("clâss 1"), handed_in)
    return folder, grade(master, folder)


@pytest.mark.parametrize("who", EXPECTED)
def test_each_student_gets_the_right_status(graded, who):
    status, points, reason = EXPECTED[who]
    row = graded[1].loc[who]
    assert (row["status"], row["Q1"], row["total"]) == (status, points, "")
    assert reason in row["reason"]
    assert bool(reason) == bool(row["reason"])


def test_an_unknown_student_is_listed(graded):
    row = graded[1].loc[""]
    assert (row["status"], row["file"]) == ("needs review", "hw_stranger.ipynb")
    assert "run with the id 'absent'" in row["reason"]


@pytest.mark.parametrize(
    ("who", "words"),
    [
        ("exposure", "No exposure."),
        ("exponent", "No exponent."),
        ("flipped", "Flipped."),
        ("blank", "Not answered."),
        ("malformed", "should be one number"),
        ("absent", "No submission"),
        ("borrowed", "another student's id"),
    ],
)
def test_feedback_names_the_mistake_and_no_classmate(graded, who, words):
    feedback = (graded[0] / f"out/feedback/{who}.txt").read_text(encoding="utf-8")
    assert words in feedback
    assert "'007'" not in feedback


def test_names_are_not_formulas(graded):
    assert graded[1].loc["007", "name"] == "'=1+0"
    row = openpyxl.load_workbook(graded[0] / "out/wards_marks.xlsx").active[2]
    assert [(c.value, c.data_type) for c in row[:2]] == [("007", "s"), ("=1+0", "s")]


def test_nothing_runs_in_the_markers_browser(graded, browser):
    page = browser.new_page()
    page.goto((graded[0] / "out/written.html").as_uri())
    answer = page.locator("#q4 article", has_text="hw_hostile.ipynb")
    answer.scroll_into_view_if_needed()
    expect(answer.locator(".prose").last).to_contain_text(SCRIPT, use_inner_text=True)
    page.wait_for_function("document.querySelector('img').naturalWidth == 9")
    copied = page.locator("#q4 article", has_text="hw_copied.ipynb")
    assert "Needs review" in copied.text_content()
    assert page.locator("main script, svg").count() == 0
    assert page.locator("script").count() == 1
    assert page.locator("img").count() == 1
    assert page.evaluate("window.ran") is None
    assert page.locator("header math").count() == 1
    assert "Because of the exposure." in page.locator("article").first.text_content()
    page.close()


def test_a_regrade_merges_the_marks_and_overwrites_nothing(master, handed_in, tmp_path):
    grade(master, lay_out(tmp_path, handed_in))
    marks = {"007": [4, None, None, "<b>Good</b>"], "7": ["2,5"], "blank": [5]}
    rulings = {"typo": [3, 6.5], "copied": [4, None, 0], "unrun": [None, 2]}
    sheet = enter(tmp_path, marks | {"borrowed": [4]} | rulings)
    before = sheet.read_bytes()
    (tmp_path / "out/feedback/7.txt").write_text("mine", encoding="utf-8")
    grades = grade(master, tmp_path)

    assert sheet.read_bytes() == before
    assert (tmp_path / "out/feedback/7.txt").read_text(encoding="utf-8") == "mine"
    totals = {"007": "10.5", "7": "9", "copied": "0", "typo": "9.5"}
    assert grades.query("status == 'graded'")["total"].to_dict() == totals
    assert "must be 0 to 4" in grades.loc["blank", "reason"]
    assert grades.loc["borrowed", "status"] == "needs review"
    assert grades.loc["unrun", "status"] == "awaiting marks"
    feedback = (tmp_path / "out/feedback/typo.txt").read_text(encoding="utf-8")
    assert "set the marked questions at 6.5 of 6.5" in feedback
    moodle = table(tmp_path, "moodle.csv").set_index("ID number")
    assert moodle["Falls on wards"].to_dict() == totals
    assert "&lt;b&gt;Good" in moodle.loc["007", "Feedback"]


def test_canvas_from_its_zip_to_its_import_file(master, handed_in, tmp_path):
    roster = (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n,,,,,Manual Posting\n"
        '    Points Possible,,,,,10\n"Lee, Ann",7,007,alee,A,\n"Ng, Bo",41,7,bng,B,\n'
        '"Student, Test",99,,abc,A,\n'
    )
    files = {
        "leeann_7_501_hw_7.ipynb": handed_in["hw_007.ipynb"],
        "ngbo_LATE_41_502_007.ipynb": handed_in["hw_7.ipynb"],
    }
    lay_out(tmp_path, {}, roster)
    grade(master, tmp_path, zipped(tmp_path, files), "--numbers-only")
    assert (tmp_path / "out/canvas.csv").read_text(encoding="utf-8").splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,Falls on wards",
        "Points Possible,,,,,6.5",
        '"Lee, Ann",7,007,alee,A,6.5',
        '"Ng, Bo",41,7,bng,B,6.5',
    ]


@pytest.mark.parametrize("with_participants", [True, False])
def test_moodle_with_two_students_of_one_name(
    master, handed_in, tmp_path, with_participants
):
    column = "Identifier" if with_participants else "Remark"
    roster = (
        f"{column},Full name,ID number\nParticipant 7,Zoë O'Lee,007\n"
        "Participant 8,Bo Ng,7\nParticipant 9,Bo Ng,absent\n"
    )
    files = {
        "Zoe OLee_7_assignsubmission_file/7.ipynb": handed_in["hw_007.ipynb"],
        "Bo Ng_8_assignsubmission_file_hw.ipynb": handed_in["hw_7.ipynb"],
        "__MACOSX/._hw.ipynb": "",
    }
    grades = grade(master, lay_out(tmp_path, {}, roster), zipped(tmp_path, files))
    expected = (
        ["awaiting marks", "missing"] if with_participants else ["needs review"] * 3
    )
    assert grades["status"].tolist() == ["awaiting marks", *expected]


def test_an_oversized_notebook_is_refused_unread(master, handed_in, tmp_path):
    files = {"007.ipynb": " " * (reading.LARGEST_NOTEBOOK + 1)}
    files["7.ipynb"] = handed_in["hw_7.ipynb"]
    grades = grade(master, lay_out(tmp_path, {}), zipped(tmp_path, files))
    assert "over the limit of 25 MB" in grades.loc["007", "reason"]
    assert grades.loc["7", "status"] == "awaiting marks"


def test_an_oversized_zip_is_refused(master, handed_in, tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "LARGEST_BATCH", 1000)
    with pytest.raises(SystemExit, match="unpacks to over the limit"):
        grade(master, lay_out(tmp_path, {}), zipped(tmp_path, handed_in))
    assert not (tmp_path / "out").exists()


@pytest.fixture(scope="module")
def marker(master):
    return Marker(
        master.assignment,
        compute_keys(master, ["hostile"]),
        partial(follow_slip, master),
    )


JUNK = st.sampled_from([None, 3, "x", [], [1], {}, {"a": None}, True, "\ud800"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.data())
def test_no_damage_to_a_notebook_stops_the_grader(
    master, marker, handed_in, tmp_path_factory, data
):
    root = json.loads(handed_in["hw_hostile.ipynb"])
    node = root["cells"] if data.draw(st.integers(0, 9)) else root
    while True:
        places = list(node) if isinstance(node, dict) else range(len(node))
        place = data.draw(st.sampled_from(places))
        inner = node[place]
        if not (
            isinstance(inner, dict | list) and inner and data.draw(st.integers(0, 4))
        ):
            break
        node = inner
    node[place] = copy.deepcopy(data.draw(JUNK))
    content = json.dumps(root).encode()
    file = submissions.Submission("hostile.ipynb", lambda: io.BytesIO(content))
    folder = OutputFolder(tmp_path_factory.getbasetemp() / "damaged")
    with folder, MarkingPage(master, folder) as page:

        def mark(name, notebook):
            marked = marker.mark(notebook, "hostile")
            page.add(Student("hostile"), name, notebook, marked)
            return marked

        marked = submissions.mark_files([file], mark)
    assert marked.doubts or marked.points == 6.5
