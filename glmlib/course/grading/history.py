"""What an output folder remembers from one run of ``grade`` to the next."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Self

from ...notebooks.folder import write_whole

FILE, VERSION = "grading_history.json", 1

UNLISTED: dict[str, Any] = {"total": None, "status": "not on the roster", "late": ""}

Bases = dict[str, str]  # for each part of a grade, a digest of all that it rests on


@dataclass
class History:
    """The folder's record. Students are listed by their plain ids."""

    assignment: str = ""
    course: str = ""
    points: float = 0
    run: int = 0
    finished: bool = False
    # By stamp, the name and the copy of each file that was graded.
    files: dict[str, list[dict[str, str]]] = field(default_factory=dict)
    # What the staff had before them after the last run.
    shown: dict[str, Bases] = field(default_factory=dict)
    # By an entry's key, the basis that it was made or confirmed for.
    entered_for: dict[str, str] = field(default_factory=dict)
    # By key, the run since which an entry has been in the workbook.
    in_workbook: dict[str, int] = field(default_factory=dict)
    marks_digest: str = ""  # of the files that the marks were read from
    rows: dict[str, dict[str, Any]] = field(default_factory=dict)
    changes: list[list[Any]] = field(default_factory=list)  # run, id, before, after

    @classmethod
    def read(cls, folder: Path) -> Self:
        """Read a folder's history, which is empty before the first run."""
        path = folder / FILE
        if not path.is_file():
            return cls()
        try:
            stored = json.loads(path.read_bytes())
            version = stored.pop("version")
            if version == VERSION:
                return cls(**stored)
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ValueError(
                f"{path} is damaged. Restore it, or delete it and confirm the marks "
                "that have been entered."
            ) from None
        raise ValueError(f"{path} is in format {version}. Upgrade glmlib.")

    def save(self, folder: Path) -> None:
        write_whole(folder / FILE, json.dumps({"version": VERSION, **asdict(self)}))
