"""Work out each student's right answers by running the master's solutions."""

import contextlib
import io
import time
import warnings
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
from statsmodels.base.wrapper import ResultsWrapper
from threadpoolctl import threadpool_limits

from ..exercises.answer_rules import is_right
from ..models.kinds import is_covered
from ..models.readers import read
from .assignment import Answers, Assignment, Key
from .homework import EXAMPLE, Homework
from .master import Master
from .workers import for_each_student

ADVICE: dict[type, str] = {
    NameError: " (Keys are computed without the cells of written questions.)",
    FileNotFoundError: " (Paths start from the master's folder.)",
}
FITTING_WARNINGS = ("Convergence", "Separation", "Singular", "Hessian", "ModelWarning")


def compute_keys(master: Master, student_ids: Sequence[str]) -> dict[str, Key]:
    """Give the key for each id, having first made sure that the master works."""
    jobs = {who: partial(compute_key, master, who) for who in student_ids}
    return for_each_student(jobs, rehearse(master), "Keys")


def compute_key(master: Master, student_id: str) -> Key:
    """Run the master's code, which is the instructor's own, on one student's data."""
    assignment = master.assignment
    with _student(master, student_id) as (homework, namespace, caught):
        problems = list(_run(master.key_code, namespace))
        problems += _unanswerable(assignment, homework, namespace)
    problems += [
        f"A fit warns: {each.message}"
        for each in caught
        if any(word in each.category.__name__ for word in FITTING_WARNINGS)
    ]
    problems += [f"The sample does not show that {what}." for what in homework.unmet]
    if not problems:
        unkeyed = [q.label for q in assignment.marked if q.label not in homework.keys]
        problems += [f"The solutions give no key to question {q}." for q in unkeyed]
    problems = list(dict.fromkeys(problems))
    return Key(homework.keys, homework.drawn, problems, homework.slips)


def follow_slip(
    master: Master, student_id: str, slip: str, labels: Collection[str]
) -> Answers:
    """Give the answers that follow from a slip, as far as these questions."""
    with _student(master, student_id) as (homework, namespace, _):
        homework.slip_made = slip
        for cell in master.key_code:
            if homework.keys.keys() >= set(labels):
                break
            with contextlib.suppress(
                Exception
            ):  # a slip may leave a question no answer
                exec(cell, namespace)
    return homework.keys


@contextlib.contextmanager
def _student(
    master: Master, student_id: str
) -> Iterator[tuple[Homework, dict[str, Any], list[warnings.WarningMessage]]]:
    """Stand in for one student's kernel: their homework, variables and warnings."""
    matplotlib.use("agg")
    with (
        contextlib.chdir(master.path.parent),
        contextlib.redirect_stdout(io.StringIO()),
        pd.option_context("compute.use_numexpr", False),  # slower on small tables
        warnings.catch_warnings(record=True, action="always") as caught,
    ):
        homework = Homework(
            master.assignment.name, student_id, master.assignment.course
        )
        namespace = {"__name__": "__main__", "homework": homework, "display": print}
        yield homework, namespace, caught
    plt.close("all")


def _run(cells: list[str], namespace: dict[str, Any]) -> Iterator[str]:
    for cell in cells:
        try:
            exec(cell, namespace)
        except Exception as error:  # one awkward sample must not stop the class
            advice = ADVICE.get(type(error), "")
            yield (
                f"The cell that starts {cell.strip().splitlines()[0]!r} raises "
                f"{type(error).__name__}: {error}{advice}"
            )
            return
    for name, fit in namespace.items():
        if isinstance(fit, ResultsWrapper) and is_covered(fit.model):
            yield from (f"{name}: {problem}" for problem in read(fit).problems())


def _unanswerable(
    assignment: Assignment, homework: Homework, namespace: dict[str, Any]
) -> Iterator[str]:
    """Type each key into its answer cell, to see that the cell would accept it."""
    for question in assignment.marked:
        if (entry := homework.keys.get(question.label)) is None:
            continue
        cell = str(question.answer_cell).replace("...", repr(entry["value"]))
        with contextlib.suppress(Exception):  # it may have other gaps for the student
            exec(cell, dict(namespace))
        if fault := homework.faults.get(question.label):
            value = entry["value"]
            yield f"The key to question {question.label} is {value!r}, but {fault}"


def rehearse(master: Master) -> float:
    """Compute one key twice, and say how long a key takes."""
    with threadpool_limits(1):
        first = compute_key(master, EXAMPLE)
        start = time.perf_counter()
        second = compute_key(master, EXAMPLE)
        seconds = time.perf_counter() - start
    refused = [problem for problem in first.problems if problem.startswith("The key")]
    if refused or len(first.answers) < len(master.assignment.marked):
        raise ValueError(
            f"The solutions in {master.path} fail. {(refused or first.problems)[0]}"
        )
    for label, entry in second.answers.items():
        if not is_right(entry | {"within": 0}, first.answers[label]["value"]):
            raise ValueError(
                f"The key to question {label} changes from run to run. Take random "
                "numbers from homework.draw or homework.generator."
            )
    return seconds
