"""List the files that were handed in, in a folder or a zip. Nothing is unpacked."""

import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import IO

from nbformat import NotebookNode

from ...notebooks.reading import read_limited, read_notebook
from .marking import Doubt, Marked

LARGEST_BATCH = 10_000_000_000  # bytes once unpacked: 2,000 notebooks of 5 MB
MOST_FILES = 50_000


@dataclass(frozen=True)
class Submission:
    """A file, named by its path within the folder or zip."""

    name: str
    open: Callable[[], IO[bytes]]
    size: int = 0

    @property
    def is_notebook(self) -> bool:
        return ".ipynb" in PurePosixPath(self.name.lower()).suffixes

    def content(self) -> bytes:
        """Give the file's bytes, or raise a ValueError that says why not."""
        try:
            with self.open() as file:
                return read_limited(file)
        except ValueError:
            raise
        except Exception as error:  # a zip's member can be locked or cut short
            raise ValueError(f"It cannot be read ({type(error).__name__}).") from None

    def read(self) -> NotebookNode:
        """Parse the file, or raise a ValueError that says why not."""
        if not self.is_notebook:
            raise ValueError("It is not an .ipynb file.")
        return read_notebook(BytesIO(self.content()))


@contextmanager
def open_submissions(path: Path) -> Iterator[list[Submission]]:
    """List the submissions, which can be read until the ``with`` block ends."""
    if path.is_dir():
        yield _wanted(path, _in_folder(path))
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            members = [each for each in archive.infolist() if not each.is_dir()]
            if sum(each.file_size for each in members) > LARGEST_BATCH:
                raise ValueError(
                    f"{path} unpacks to over the limit of {LARGEST_BATCH // 10**9} GB."
                )
            files = (
                Submission(m.filename, partial(archive.open, m), m.file_size)
                for m in members
            )
            yield _wanted(path, files)
    elif path.exists():
        raise ValueError(f"{path} is neither a folder nor a whole zip file.")
    else:
        raise ValueError(f"There is no folder or zip file {path}.")


def _in_folder(folder: Path) -> Iterator[Submission]:
    for path in folder.rglob("*"):
        if path.is_file():
            name = path.relative_to(folder).as_posix()
            yield Submission(name, partial(_open, path), path.stat().st_size)


def _open(path: Path) -> IO[bytes]:
    if path.is_symlink():  # it could point at the worked version
        raise ValueError("It is a link to another file.")
    return path.open("rb")


def _wanted(path: Path, found: Iterator[Submission]) -> list[Submission]:
    files = list(islice(found, MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise ValueError(f"{path} is over the limit of {MOST_FILES:,} files.")
    return sorted((f for f in files if not _is_clutter(f.name)), key=lambda f: f.name)


def _is_clutter(name: str) -> bool:
    """Spot what Jupyter and operating systems leave in folders."""
    return any(
        part in ("__MACOSX", "Thumbs.db", "desktop.ini")
        or (part.startswith(".") and part != "..")
        for part in PurePosixPath(name).parts
    )


def counted(files: list[Submission]) -> list[Submission]:
    """Pick a student's notebooks or, if there is none, one file to report."""
    return [file for file in files if file.is_notebook] or files[:1]


def mark_files(
    files: list[Submission], mark: Callable[[str, NotebookNode], Marked]
) -> Marked:
    """Mark what one student handed in, which should include exactly one notebook."""
    outcomes = []
    for file in counted(files):
        try:
            notebook = file.read()
        except ValueError as fault:
            outcomes.append((file.name, Marked(doubts=[Doubt(str(fault))])))
        else:
            outcomes.append((file.name, mark(file.name, notebook)))
    if len(outcomes) == 1:
        return outcomes[0][1]
    each = [
        f"{name}: "
        + (" ".join(map(str, marked.doubts)) or f"{marked.points:g} points.")
        for name, marked in outcomes
    ]
    reason = f"There are {len(outcomes)} notebooks, and only one can count."
    return Marked(doubts=[Doubt(reason, " ".join(each))])
