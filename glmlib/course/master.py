"""Read a master notebook, and refuse one that would leak or could not be graded."""

import os
import re
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from ..notebooks.reading import read_notebook
from ..notebooks.solutions import Piece, heading, pieces
from . import record
from .assignment import POINTS, QUESTION, Assignment, Question, code_lines, label_of

START = re.compile(r"""^homework = Homework\(["']([\w-]+)["']\).*$""", re.MULTILINE)
STAFF_CALL = re.compile(r"\bhomework\.(key|require|slip|formula)\(")
SAMPLER = re.compile(r"\b(?:glmlib|pm|pymc)\.sample\(|\b(?:bmb|bambi)\.Model\(")
BAYES_IMPORT = re.compile(r"^import (?:arviz|bambi|pymc) as (\w+)$", re.MULTILINE)


@dataclass(frozen=True)
class Master:
    """A master's cells, and the assignment that they make for one course."""

    path: Path
    pieces: list[Piece]
    assignment: Assignment
    key_code: list[str]  # the cells that the right answers depend on
    data_files: list[str]  # those beside the master that the handout names


def read_master(path: Path, course_key: str) -> Master:
    """Read and check the master at ``path``."""
    if not course_key.strip():
        raise ValueError("The course key is empty. Choose one, such as stat301-2027.")
    try:
        with path.open("rb") as file:
            cells = read_notebook(file).cells
        for cell in cells:
            if cell.cell_type == "markdown":  # a comment is an author's note to self
                cell.source = re.sub(r"(?s)<!--.*?-->", "", cell.source)
        parts = list(pieces(cells))
        name = _name(parts)
        questions = _questions(parts)
        key_code = _key_code(parts, questions)
        data_files = _data_files(parts, path.parent)
    except ValueError as fault:
        raise ValueError(f"{path} cannot be used as a master. {fault}") from None
    titles = filter(None, (heading(part.cell) for part in parts))
    title = next((text for level, text in titles if level == 1), name)
    course = record.digest(course_key.strip().casefold())
    assignment = Assignment(name, title, course, questions, _given_code(parts))
    return Master(path, parts, assignment, key_code, data_files)


def is_answer_cell(piece: Piece) -> bool:
    """Say whether this is where a student enters an answer."""
    return not piece.hidden and "homework.answer(" in _code([piece])


def _code(parts: list[Piece]) -> str:
    return "\n".join(p.cell.source for p in parts if p.cell.cell_type == "code")


def _prose(parts: list[Piece]) -> str:
    """Join the Markdown under a heading, without the heading."""
    text = "\n\n".join(p.cell.source for p in parts if p.cell.cell_type == "markdown")
    return re.sub(r"\A(#.*|\*\*.*?\*\*)", "", text).strip()


def _name(parts: list[Piece]) -> str:
    names = START.findall(_code([part for part in parts if not part.task]))
    if len(names) != 1:
        raise ValueError(
            'It needs the line homework = Homework("a_short_name"), once, before the '
            "first question."
        )
    return names[0]


def _questions(parts: list[Piece]) -> list[Question]:
    questions: list[Question] = []
    level = 0
    for task, group in groupby(parts, key=lambda part: part.task):
        section = list(group)
        opening = heading(section[0].cell) or (0, "")
        if task:
            questions.append(_question(task, section))
            level = opening[0]
        elif questions and opening[0] == level:
            raise ValueError(
                f"The heading {opening[1]!r} may or may not be part of the solution to "
                f"question {questions[-1].label}. Give it one more # to keep it in the "
                "solution, or one fewer to show it to students."
            )
    if call := STAFF_CALL.search(_code([part for part in parts if not part.hidden])):
        raise ValueError(
            f"It calls homework.{call[1]} outside a solution, where students would see "
            "it. Put it under a heading such as '#### Solution'."
        )
    labels = [question.label for question in questions]
    if not labels:
        raise ValueError("It has no heading like '### Question 1: Title (2 points)'.")
    if repeated := [label for label in labels if labels.count(label) > 1]:
        raise ValueError(f"It has two questions numbered {repeated[0]}.")
    return questions


def _question(task: str, section: list[Piece]) -> Question:
    numbered = QUESTION.match(task)
    if not (numbered and (scored := POINTS.fullmatch(numbered[2]))):
        raise ValueError(f"Write {task!r} like 'Question 1: Title (2 points)'.")
    label = numbered[1].lower()
    shown = [part for part in section if not part.hidden]
    hidden = [part for part in section if part.hidden]
    rubric = _prose([part for part in hidden if part.hidden == "rubric"])
    answers = [part.cell.source for part in shown if is_answer_cell(part)]

    def numbers_in(call: str, code: str) -> list[str]:
        return re.findall(rf"""homework\.{call}\(\s*["']?(\w+)""", code.lower())

    calls = numbers_in("answer", _code(shown)), numbers_in("key", _code(hidden))
    if calls != (([], []) if rubric else ([label], [label])):
        raise ValueError(
            f"Question {label} must be of one of two kinds. A marked one calls "
            f"homework.answer({label}, ...) once before its '#### Solution' heading, "
            f"and homework.key({label}, ...) once after it. A written one calls "
            "neither, and has text under a '#### Rubric' heading."
        )
    if not any(part.hidden == "solution" for part in hidden):
        raise ValueError(
            f"Question {label} has no '#### Solution' heading, so students would see "
            "everything above its rubric. Add one, even if nothing follows it."
        )
    if answers and not re.search(r"(?m)= \.\.\.|, \.\.\.[,)]", answers[0]):
        raise ValueError(
            f"The answer cell of question {label} is filled in, and students would see "
            "it. Leave it as name = ..., and put the working in the solution."
        )
    return Question(
        label=label,
        title=scored[1],
        points=float(scored[2]),
        statement=_prose(shown),
        rubric=rubric or None,
        answer_cell=answers[0] if answers else None,
    )


def _key_code(parts: list[Piece], questions: list[Question]) -> list[str]:
    """Leave out the written questions, where the slow figures and samplers belong."""
    written = {question.label for question in questions if question.rubric}
    needed = [
        part
        for part in parts
        if label_of(part.task) not in written and not is_answer_cell(part)
    ]
    while needed and not needed[-1].hidden:
        needed.pop()
    cells = [START.sub("", _code([part])) for part in needed]
    if call := SAMPLER.search("\n".join(cells)):
        raise ValueError(
            f"It calls {call[0]}...) outside a written question. A sampler's draws "
            "differ between machines, so no marked answer may depend on them."
        )
    # These take a second to import, and seldom serve a marked question.
    for unused in BAYES_IMPORT.finditer(code := "\n".join(cells)):
        if len(re.findall(rf"\b{unused[1]}\b", code)) == 1:
            cells = [cell.replace(unused[0], "") for cell in cells]
    # Lines such as %matplotlib inline mean something only in a notebook.
    return [re.sub(r"(?m)^[%!].*", "", cell) for cell in cells if cell.strip()]


def _given_code(parts: list[Piece]) -> list[str]:
    """List what a student's data depend on: the handout's code outside questions."""
    code = START.sub("", _code([part for part in parts if not part.task]))
    return code_lines(re.sub(r"(?m)^(import |from |[%!]).*", "", code))


def _data_files(parts: list[Piece], folder: Path) -> list[str]:
    shown = _code([part for part in parts if not part.hidden])
    quoted = dict.fromkeys(re.findall(r"""["']([^"'\n]+\.\w+)["']""", shown))
    names = [name for name in quoted if os.path.isfile(folder / name)]
    for name in names:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise ValueError(
                f"It reads {name}, which students will not have. Put the file in the "
                f"master's folder, and call it {Path(name).name!r}."
            )
    return names
