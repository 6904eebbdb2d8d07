"""Grade one submission in Gradescope's folders. It runs there, under Python 3.10."""

import json
from pathlib import Path
from typing import Any

from ..assignment import Assignment, Key, Question
from ..record import plain_id
from .marking import Doubt, Marked, Marker
from .submissions import mark_files, open_submissions


def results(root: Path) -> dict[str, Any]:
    """Give the contents of results.json for the submission under ``root``."""
    stored = json.loads((root / "source/class.json").read_bytes())
    questions = [Question(**each) for each in stored["assignment"].pop("questions")]
    assignment = Assignment(**stored["assignment"], questions=questions)
    keys = {who: Key(**key) for who, key in stored["keys"].items()}
    marker = Marker(assignment, keys, lambda who, slip, _: stored["slipped"][who][slip])
    users = json.loads((root / "submission_metadata.json").read_bytes())["users"]
    owners = _owners(users, stored["emails"])
    with open_submissions(root / "submission") as files:
        if len(owners) != 1:
            reason = "The submitter is not exactly one student on this class's roster."
            marked = Marked(doubts=[Doubt(reason)])
        elif not files:
            marked = Marked(doubts=[Doubt("No file was handed in.")])
        else:
            marked = mark_files(files, lambda _, book: marker.mark(book, owners[0]))
    return _report(assignment, marked)


def _owners(users: list[dict[str, Any]], emails: dict[str, str]) -> list[str]:
    def listed(field: str) -> set[str]:
        return {plain_id(str(user[field])) for user in users if user.get(field)}

    by_id = [who for who in emails if plain_id(who) in listed("sid")]
    return by_id or [who for who in emails if plain_id(emails[who]) in listed("email")]


def _report(assignment: Assignment, marked: Marked) -> dict[str, Any]:
    if marked.doubts:
        # Gradescope insists on a score, so the zero comes with its reason in view.
        reasons = " ".join(filter(None, (doubt.reason for doubt in marked.doubts)))
        output = (
            f"Needs review. {reasons} This is not your grade: mend it and submit "
            "again, or tell the staff."
            if reasons
            else "Needs review, through no fault of yours. Please tell the staff."
        )
        details = " ".join(map(str, marked.doubts))
        tests = [
            {"name": "Needs review", "output": output, "visibility": "visible"},
            {"name": "For the staff", "output": details, "visibility": "hidden"},
        ]
        return {"score": 0, "tests": tests}
    # Held back, or submitting again and again would give the answers away.
    marks = [
        {
            "name": f"Question {question.label}: {question.title}",
            "score": marked.marks[question.label].points,
            "max_score": question.points,
            "output": marked.marks[question.label].feedback,
            "visibility": "after_published",
        }
        for question in assignment.marked
    ]
    output = "Your notebook was read. Marks appear when the grades are published."
    return {"score": marked.points, "output": output, "tests": marks}


if __name__ == "__main__":
    Path("results").mkdir(exist_ok=True)
    Path("results/results.json").write_text(json.dumps(results(Path())), "utf-8")
