"""Give points to answers, so that one slip in the model costs only once."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from ...exercises.answer_rules import is_right, known_mistake
from .. import record
from ..assignment import Answers, Key, Question

Given = dict[str, str | float]
Follow = Callable[[str, Collection[str]], Answers]  # a slip, as far as some questions


@dataclass(frozen=True)
class Mark:
    """The points for a question, and what to tell the student."""

    points: float
    feedback: str
    unexplained: bool = False  # the points were lost to no known mistake or slip
    follows: bool = False  # they were earned by following an earlier slip


def mark_alone(question: Question, line: record.Line | None, key: Key) -> Mark:
    """Compare one answer with the key."""
    entry = key.answers[question.label]
    right = _right(key, question.label)
    if line is None or line.value == record.UNANSWERED:
        return Mark(0, f"Not answered. {right}", unexplained=True)
    if line.kind != "answer":
        return Mark(0, f"Not recorded: {line.value} {right}", unexplained=True)
    yours = f"You gave {record.show(line.value)}"
    if is_right(entry, line.value):
        return Mark(question.points, f"{yours}, which is right.")
    hint = known_mistake(entry, line.value)
    return Mark(0, " ".join(filter(None, [f"{yours}.", hint, right])), not hint)


def mark_slips(
    questions: list[Question], given: Given, key: Key, follow: Follow
) -> dict[str, Mark]:
    """Mark afresh the wrong answers that follow rightly from a slip."""
    worth = {question.label: question.points for question in questions}
    wrong = {
        label: given[label]
        for label in worth
        if label in given
        and label in key.answers
        and not is_right(key.answers[label], given[label])
    }
    if len(wrong) == 1 and all(known_mistake(key.answers[q], wrong[q]) for q in wrong):
        return {}  # it is explained already, and nothing follows from it
    traces: dict[str, dict[str, str]] = {}
    for slip, earlier in key.slips.items():
        reach = [label for label in worth if label not in earlier]
        later = {label: value for label, value in wrong.items() if label in reach}
        # Following a slip is slow, and a lone wrong answer gains nothing but its name.
        if len(later) > 1 or (later and reach[0] in later):
            traces[slip] = _trace(later, key, follow(slip, later))
            if len(traces[slip]) == len(wrong) and not any(traces[slip].values()):
                break
    marks: dict[str, Mark] = {}
    for slip in sorted(traces, key=lambda each: -len(traces[each])):
        labels = [label for label in traces[slip] if label not in marks]
        for label in labels:
            further = traces[slip][label]
            follows = label != labels[0] and not further
            words = (
                f"That follows from your slip in question {labels[0]}, which costs you "
                "only once."
                if follows
                else f"{slip} {further}".strip()
            )
            said = f"You gave {record.show(wrong[label])}. {words} {_right(key, label)}"
            marks[label] = Mark(worth[label] if follows else 0, said, follows=follows)
    return marks


def _trace(wrong: Given, key: Key, slipped: Answers) -> dict[str, str]:
    """Find the answers that show a slip, each with any further mistake made in it."""
    trace, telling = {}, False
    for label, value in wrong.items():
        if (entry := slipped.get(label)) is None:
            continue
        if is_right(entry, value):
            trace[label] = ""
            telling |= not isinstance(value, str) and not float(value).is_integer()
        elif (hint := known_mistake(entry, value)) and not known_mistake(
            key.answers[label], value
        ):
            trace[label] = hint
    # One word or whole number can agree by chance.
    return trace if telling or list(trace.values()).count("") > 1 else {}


def _right(key: Key, label: str) -> str:
    return f"For your data the answer is {record.show(key.answers[label]['value'])}."
