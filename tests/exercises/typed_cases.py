"""Answers as people type them, for ``glmlib.check`` and for the site's boxes alike."""

import random
from decimal import Decimal

from glmlib.exercises.feedback import answer_key
from glmlib.exercises.typed_answers import SAYS

# For each exercise: the verdict's name, or the place of a known mistake, and answers.
TABLE = {
    "6.1": {
        "right": [
            *("44.2%", "44,2 %", "44.2 per cent", "0,442", ",442", "221/500", ".442"),
            *("4.42e-1", "4,42E−1", "4.42 × 10⁻¹", "4.42*10**-1", "4.42 x 10^-1"),
            *("０．４４２", " ≈ 0.442. ", "about 0.44", '"0.442"', "221 ÷ 500"),
        ],
        0: ["25.1%", "0,251", "251/1000", "¼"],
        "wrong": ["0.442%", "0.9", "0"],
        "impossible": ["44.2", "-0.442", "1e999", "442"],
        "unreadable": [
            *("many", "nan", "inf", "1/0", "1/2/3", "0x10", "1.4.6", "1,4,6", "1 4"),
            *("e", "-", "%", ".", "1½", "10²", "0.442 deaths", "<b>1</b>", "1_0", "٤"),
        ],
        "blank": ["", "  "],
    },
    "4.1": {"right": ["2/3", "⅔", "4 / 6", "66.7%"], 0: ["6/5", "120%"], 2: ["1.7"]},
    "8.2": {"right": ["13.6%", "13,6", "13.6"], 1: ["0.136"], "close": ["14%"]},
    "12.4": {"right": ["−4.69 percentage points", "– 4,69 pp"], "wrong": ["4.69"]},
    "6.6": {"close": ["15", "15.0"], "wrong": ["16", "20", "15.1", "0", "-0.01"]},
    "6.3": {"right": ["1,466", "1,47"], "wrong": ["1466", "1 466"], 1: ["-5.4"]},
    "14.1": {
        "right": ["1,176", "1\u202f176", "1'176", "+1176.", "1,176.0", "1.176,0"],
        "wrong": ["1.176"],
        "close": ["1,200"],
    },
    "5.3": {1: ["3.30"]},
    "20.4": {"right": ["20"], "wrong": ["21", "20.4"]},
    "10.7": {"right": ["0", "0.004", "0.4%"], "impossible": ["-0.004"]},
    "11.6": {"right": ["7.68e-6", "7.68×10⁻⁶", "0.00000768"], "wrong": ["0"]},
    "15.5": {
        "right": ["log-log", "Log–log", "log log", "the log-log link", "'loglog'"],
        "wrong": ["cloglog", "complementary log-log", "log", "7"],
    },
    "2.4": {"right": ["(C)", "c)", "option c"], 0: ["A."], "wrong": ["a or c"]},
}
PIECES = [*"0112345789..,,  -−+e/%'(x⁻²½\t\n\u00a0\u0085İß", "000", "×10^", "log"]


def table_cases():
    """Give a key, an answer and the verdict that it must get."""
    for label, outcomes in TABLE.items():
        entry = answer_key(label)
        for outcome, answers in outcomes.items():
            if isinstance(outcome, int):
                said = f"not yet. {entry['mistakes'][outcome]['hint']}"
            else:
                said = SAYS[outcome] + f" {entry['hint']}" * (outcome == "wrong")
            yield from ((entry, answer, said) for answer in answers)


def spellings(number, in_percent):
    """Write one number in every notation."""
    exact = Decimal(repr(number))
    top, bottom = exact.as_integer_ratio()
    yield from (f"{exact:f}", f"{exact:,f}", f"{exact:e}", f"{top}/{bottom}")
    yield f"{exact:,f}".translate(str.maketrans(",.-", " ,−"))
    yield f"{exact:e}".replace("e", " × 10^")
    yield f"{exact if in_percent else exact * 100:f} %"


def random_cases(count):
    """Give keys of all sizes with their own value spelt out, roundings and noise."""
    draw = random.Random(16)
    for _ in range(count):
        value = float(f"{draw.uniform(-10, 10):.3f}e{draw.randint(-7, 7)}")
        kind = draw.choice(["percentage", "proportion" if 0 < value < 1 else None])
        entry = {"value": value, "within": abs(value) / 500, "hint": "No."}
        entry |= {"kind": kind, "mistakes": [{"value": value / 7, "hint": "Seven."}]}
        for text in spellings(value, kind == "percentage"):
            yield entry, text, SAYS["right"]
        for number in (value, -value, value / 7):
            yield entry, f"{number:.{draw.randint(1, 3)}g}", None
        for key in (entry, entry, {"value": "log", "hint": "No."}):
            yield key, "".join(draw.choices(PIECES, k=draw.randint(1, 6))), None
