"""Rosters as people save them, and whose a file's name says that it is."""

import openpyxl
import pytest

from glmlib.course.grading.identity import Directory
from glmlib.course.roster import Student, read_roster
from tests.course.office import understate_size

CLASS = [Student("00123", "Zoë Müller"), Student("0456", "José O'Neil")]
CLEAN = "id,name\n00123,Zoë Müller\n0456,José O'Neil\n"


def read(tmp_path, content, *options):
    path = tmp_path / "roster.csv"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return read_roster(path, *options)


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        CLEAN.replace("\n", "\r"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Statistics 301, autumn\n\n" + CLEAN.replace("\n", "\n,\n"),
        CLEAN.replace("id,name", " Student_ID , FULL NAME "),
        CLEAN.replace("00123", '="00123"').replace("0456", "'0456"),
        CLEAN + CLEAN,
        "Surname,First name,ID number\nMüller,Zoë,00123\nO'Neil,José,0456\n",
    ],
)
def test_a_roster_reads_the_same_however_it_was_saved(tmp_path, content):
    assert read(tmp_path, content) == CLASS


def test_a_workbook_keeps_the_zeros_that_excel_shows(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes come first"])
    sheet = book.create_sheet()
    for row in (["Class list"], [], ["Student ID", "Name"], [123, "Zoë Müller"]):
        sheet.append(row)
    sheet.append(["0456", "José O'Neil"])
    sheet["A4"].number_format = "00000"
    book.save(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx") == CLASS


def test_a_workbook_that_understates_its_size_is_read_whole(tmp_path):
    book = openpyxl.Workbook()
    for row in CLEAN.splitlines():
        book.active.append(row.split(","))
    book.save(tmp_path / "roster.xlsx")
    understate_size(tmp_path / "roster.xlsx")
    assert read_roster(tmp_path / "roster.xlsx") == CLASS


def test_two_different_class_lists_in_a_workbook_are_refused(tmp_path):
    book = openpyxl.Workbook()
    for sheet, who in [(book.active, "1"), (book.create_sheet("Last year"), "2")]:
        sheet.append(["id"])
        sheet.append([who])
    book.save(tmp_path / "roster.xlsx")
    with pytest.raises(ValueError, match="'Sheet' and 'Last year'"):
        read_roster(tmp_path / "roster.xlsx")


def test_canvas_with_split_names_and_a_blank_sis_id(tmp_path, capsys):
    content = (
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section,Quiz (12)\n"
        ",,,,,,Manual Posting\n    Points Possible,,,,,,10\n"
        "Lee,Ann,7,007,alee,A,\nNg,Bo,41,,bng,B,\nStudent,Test,99,,abc,A,\n"
    )
    assert read(tmp_path, content) == [
        Student("007", "Ann Lee", login="alee", section="A", canvas_id="7"),
        Student("bng", "Bo Ng", login="bng", section="B", canvas_id="41"),
    ]
    assert "Tell them to type 'bng'" in capsys.readouterr().out


def test_moodles_default_worksheet_has_only_an_email(tmp_path):
    content = (
        "Identifier,Full name,Email address,Status,Grade\n"
        "Participant 7,Ann Lee,a@example.org,Submitted for grading - 2 hours late,\n"
    )
    (ann,) = read(tmp_path, content)
    assert (ann.id, ann.moodle_participant) == ("a@example.org", "7")
    assert ann.moodle_lateness == "2 hours late"


def test_another_column_can_be_named(tmp_path):
    content = CLEAN.replace("id,", "Matrikel,")
    with pytest.raises(ValueError, match=r"Matrikel.*--id-column"):
        read(tmp_path, content)
    assert read(tmp_path, content, "matrikel") == CLASS


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("id,name\n", "no student ids"),
        (CLEAN + ",Al Roe\n", "Row 4 .* has no id"),
        (CLEAN + "0456,Al Roe\n", "Row 4 .* repeats the id '0456'"),
        (CLEAN + "1.23457E+11,Al Roe\n", "rewritten as a number"),
        (CLEAN + "Exported on Monday\n", "not a student"),
        (CLEAN + "9,Roe, Al\n", "more entries than the header"),
        ("id\n" + "1\n" * 20_001, "over the limit of 20,000 rows"),
    ],
    ids=range(8),
)
def test_a_doubtful_roster_is_refused(tmp_path, content, cause):
    with pytest.raises(ValueError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize(
    ("file_name", "owners"),
    [
        ("hw05_00123.ipynb", ["00123"]),
        ("00123/homework (1).ipynb", ["00123"]),
        ("hw05_123.ipynb", []),
        ("HW05-AB-12.IPYNB", ["ab-12"]),
        ("al.roe_hw05.ipynb", ["1"]),
        ("Mu\u0308ller_Zoe\u0308.ipynb", ["00123"]),
        ("mullerzoe_881_9912_0456.ipynb", ["00123"]),
        ("00123_and_0456.ipynb", ["00123", "0456"]),
    ],
)
def test_a_file_is_matched_by_its_name(file_name, owners):
    roster = [*CLASS, Student("ab-12"), Student("1", email="Al.Roe@example.org")]
    assert [each.id for each in Directory(roster).owners(file_name)] == owners
