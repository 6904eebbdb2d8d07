"""What a homework notebook calls: draw the student's data, and record their answers."""

import math
import re
import sys
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

import numpy as np
import pandas as pd

from ..exercises.answer_rules import read_answer
from . import record

EXAMPLE = "example"  # the course and the student of a master as it is being written
# Tight, so that a classmate's answer seldom passes. A mistake is known more loosely.
RIGHT_WITHIN, MISTAKE_WITHIN = 0.001, 0.005


class Homework:
    """One student's copy of an assignment.

    A master holds the line ``homework = Homework("name")``, and ``glmlib assign``
    fills in the other arguments.

    Parameters
    ----------
    assignment : str
        A short name, of letters, digits, hyphens and underscores.
    student_id : str
        The student's id, in quotes so that it keeps any leading zeros.
    course : str
        Stands for the course, so that each year's class gets other data.
    """

    def __init__(
        self, assignment: str, student_id: str = EXAMPLE, course: str = EXAMPLE
    ) -> None:
        if not re.fullmatch(r"[\w-]{1,60}", assignment):
            raise ValueError(
                f"{assignment!r} cannot name an assignment. Use up to 60 letters, "
                "digits, hyphens and underscores."
            )
        if not isinstance(student_id, str) or not re.fullmatch(
            r"\S{1,80}", student_id.strip()
        ):
            raise ValueError(
                "Type your student id between the quotes, without spaces, as in "
                'student_id = "0012345". Then run this cell again.'
            )
        self.keys: dict[str, dict[str, Any]] = {}
        self.drawn: list[str] = []
        self.unmet: list[str] = []
        self._id = student_id.strip()
        self._stamp = record.stamp(course, assignment, student_id)
        self.faults: dict[str, str | None] = {}
        self.slips: dict[str, list[str]] = {}  # each with the questions keyed before it
        self.slip_made: str | None = None  # the grader sets this to follow a slip
        self._assignment = assignment
        record.write(f'Homework {assignment} for id "{self._id}"', self._stamp)
        # The caller's variables outlive this cell, and may hold another id's results.
        self._needs_restart: bool = any(
            isinstance(earlier, Homework)
            and earlier._assignment == assignment
            and (earlier._needs_restart or earlier._stamp != self._stamp)
            for earlier in list(sys._getframe(1).f_globals.values())
        )
        self._ask_for_restart()

    def generator(self, purpose: str = "") -> np.random.RandomState:
        """Start this student's random numbers afresh, to simulate data.

        Parameters
        ----------
        purpose : str
            Another purpose gives an independent stream.

        Returns
        -------
        numpy.random.RandomState
            NumPy promises that this class, unlike ``Generator``, gives the same numbers
            in every version.
        """
        return np.random.RandomState(list(record.digest(self._stamp, purpose).encode()))

    def draw(
        self, data: pd.DataFrame, size: int, by: str | None = None
    ) -> pd.DataFrame:
        """Draw this student's sample, without replacement.

        Parameters
        ----------
        data : pandas.DataFrame
            The data that the whole class draws from.
        size : int
            How many rows to keep, or how many groups if ``by`` is given.
        by : str, optional
            A column that names groups, each of which is kept or dropped whole.

        Returns
        -------
        pandas.DataFrame
            The rows in their original order, numbered from 0, with no unused category.
        """
        if by is not None and by not in data:
            raise ValueError(f"There is no column {by!r}. The columns: {list(data)}.")
        units = np.arange(len(data)) if by is None else pd.factorize(data[by])[0]
        available = units.max(initial=-1) + 1
        if not 0 < size < available:
            raise ValueError(
                f"Cannot give each student their own {size} of {available} "
                f"{'groups' if by else 'rows'}. Ask for 1 to {available - 1}."
            )
        chosen = self.generator("draw").permutation(available)[:size]
        sample = data[np.isin(units, chosen)].reset_index(drop=True)
        for name in sample.select_dtypes("category"):
            sample[name] = sample[name].cat.remove_unused_categories()
        # Six digits, so that a column computed on another processor reads the same.
        digest = record.digest(sample.to_csv(float_format="%.6g", lineterminator="\n"))
        self.drawn.append(digest)
        record.write(f"Data {digest} drawn: {len(sample)} rows", self._stamp)
        return sample

    def answer(
        self, question: int | str, value: Any, choices: Sequence[str] | None = None
    ) -> None:
        """Record an answer in the cell's output. It does not say whether it is right.

        Parameters
        ----------
        question : int or str
            The question's number, such as ``2`` or ``"2a"``.
        value : number or str
            Your answer, best given as a variable, unrounded. ``...`` means none yet.
        choices : sequence of str, optional
            The words that the answer may be. Without them it must be a number.
        """
        label = str(question).lower()
        try:
            given = _well_formed(value, choices)
        except ValueError as fault:
            # A blank, as in a cell left untouched, does not withdraw an answer.
            if str(fault) != record.UNANSWERED or self.faults.get(label, True):
                self.faults[label] = str(fault)
            record.write(f"Answer {label} not recorded: {fault}", self._stamp)
        else:
            self.faults[label] = None
            record.write(f"Answer {label} recorded: {record.show(given)}", self._stamp)
            # Execution counts start again with each kernel, so cannot order answers.
            if self._id != EXAMPLE:  # a master's outputs are the same at every run
                now = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S.%f}"
                record.write(f"Time of {label}: {now} UTC", self._stamp, version=2)
        self._ask_for_restart()

    def finish(self, marked: Sequence[str], written: Sequence[str] = ()) -> None:
        """Say what is still unanswered or malformed, and how to hand the work in."""
        if self._needs_restart:
            self._ask_for_restart()
            return
        faults = {q: self.faults.get(q, "its answer cell has not run.") for q in marked}
        for label, fault in faults.items():
            if fault:
                print(f"Question {label}: {fault}")
        done = sum(fault is None for fault in faults.values())
        print(f'{done} of {len(marked)} answers are recorded, for id "{self._id}".')
        if written:
            print(f"Check for yourself that you have written: {', '.join(written)}.")
        print("Now SAVE the notebook, with its outputs, and hand in the .ipynb file.")

    def key(
        self,
        question: int | str,
        value: Any,
        within: float | None = None,
        mistakes: Mapping[str, Any] | None = None,
    ) -> None:
        """State the right answer. This belongs in a master's solution.

        Parameters
        ----------
        question : int or str
            The question's number.
        value : number or str
            The answer for this student's data.
        within : float, optional
            The largest error that earns the points. By default an integer or a word
            must be exact. Another number may be out by 0.1%, or by as much as rounding
            it to three significant digits moves it.
        mistakes : mapping, optional
            For each known mistake, its feedback and the value that it leads to.
        """
        entry = _entry(value, within, RIGHT_WITHIN)
        if isinstance(entry["value"], float) and not math.isfinite(entry["value"]):
            raise ValueError(f"The key to question {question} is {entry['value']}.")
        entry["mistakes"] = [
            _entry(wrong, None, MISTAKE_WITHIN) | {"hint": hint}
            for hint, wrong in (mistakes or {}).items()
        ]
        self.keys[str(question).lower()] = entry
        print(f"Question {question}: {_rounded(entry['value'])}")

    def slip[T](self, right: T, slips: Mapping[str, T]) -> T:
        """State how a part of the model may go wrong. This belongs in a solution.

        The grader runs the solutions again with each slip in place of ``right``. A
        student whose answers follow from one loses only the first that it spoils.

        Parameters
        ----------
        right : object
            A formula, a family, a column or anything else that the model is built of.
        slips : mapping
            For each slip, its feedback and what it puts in place of ``right``.

        Returns
        -------
        object
            ``right``, unless the grader is following one of these slips.
        """
        for feedback in slips:
            self.slips.setdefault(feedback, list(self.keys))
        return slips.get(self.slip_made or "", right)

    def formula(self, right: str, omissions: Sequence[str]) -> str:
        """State a formula, and as slips the terms that may be left out of it.

        Parameters
        ----------
        right : str
            The formula, or its right-hand side alone.
        omissions : sequence of str
            Terms of the formula. Leaving out any one of them is a slip.

        Returns
        -------
        str
            ``right``, unless the grader is following one of these slips.
        """
        response, tilde, side = right.rpartition("~")
        terms = [term.strip() for term in side.split("+")]
        slips = {}
        for omitted in omissions:
            if omitted not in terms:
                raise ValueError(f"{omitted!r} is not one of the terms {terms}.")
            others = " + ".join(term for term in terms if term != omitted) or "1"
            slips[f"Your model leaves out {omitted}."] = f"{response}{tilde} {others}"
        return self.slip(right, slips)

    def require(self, condition: Any, what: str) -> None:
        """State what every student's sample must show. This belongs in a solution.

        Parameters
        ----------
        condition : bool
            Whether this sample shows it.
        what : str
            The effect in words, such as ``"the counts are overdispersed"``.
        """
        if not condition:
            self.unmet.append(what)
            print(f"This sample does not show that {what}.")

    def _ask_for_restart(self) -> None:
        if self._needs_restart:
            record.write(record.RESTART, self._stamp, version=2)


def _well_formed(value: Any, choices: Sequence[str] | None) -> str | float:
    if value is ... or value is None:
        raise ValueError(record.UNANSWERED)
    given = read_answer(value, word=choices is not None)
    if choices is not None and given not in [each.casefold() for each in choices]:
        raise ValueError(f"the answer should be one of {', '.join(choices)}.")
    if isinstance(given, float) and not math.isfinite(given):
        raise ValueError(f"the answer should be a finite number, but it is {given}.")
    return given


def _entry(value: Any, within: float | None, relative: float) -> dict[str, Any]:
    single = read_answer(value, word=isinstance(value, str))
    if isinstance(single, str):
        return {"value": single}
    if within is None:
        exact = np.asarray(value).dtype.kind in "iub"
        rounding = abs(float(f"{single:.3g}") - single)
        within = 0 if exact else max(relative * abs(single), rounding)
    # No tolerance may be finer than the record's six digits.
    return {"value": single, "within": max(float(within), 5e-6 * abs(single))}


def _rounded(value: str | float) -> str:
    return value if isinstance(value, str) else record.show(float(f"{value:.4g}"))
