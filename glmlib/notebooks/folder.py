"""Write a command's files into a folder without overwriting anybody's edits."""

import hashlib
import json
import shutil
from contextlib import suppress
from io import BytesIO
from pathlib import Path
from typing import IO, Self

LEDGER = ".glmlib-written.json"
# Each write is noted here first, so that a run which is killed still owns its files.
JOURNAL, JOURNAL_VERSION = ".glmlib-writing.jsonl", 1

Content = str | bytes | IO[bytes]


class OutputFolder:
    """A folder that remembers what was written to it, and replaces nothing else.

    Use it in a ``with`` block. A file that differs from what glmlib last wrote there
    is kept. With ``beside``, the new version is then written next to it.
    """

    def __init__(self, path: Path, beside: bool = True) -> None:
        self.path, self.beside = path, beside
        self.kept: list[str] = []
        if path.exists() and not path.is_dir():
            raise ValueError(f"{path} is a file. Name a folder to write into.")
        self._written: dict[str, str] = {}
        # Without a readable ledger every file counts as edited, which loses nothing.
        with suppress(FileNotFoundError, ValueError):
            self._written = json.loads((path / LEDGER).read_bytes())
        with suppress(FileNotFoundError):
            self._recover((path / JOURNAL).read_bytes())

    def __enter__(self) -> Self:
        self.path.mkdir(parents=True, exist_ok=True)
        return self

    def __exit__(self, *exception: object) -> None:
        write_whole(self.path / LEDGER, json.dumps(self._written))
        (self.path / JOURNAL).unlink(missing_ok=True)
        for message in self.kept:
            print(message)

    def write(self, name: str, content: Content) -> Path:
        """Write text, bytes or an open file to ``name``, and say where it went."""
        source, target = _as_file(content), self.path / name
        digest, present = _digest(source), self._present(name)
        if present not in (None, digest, self._written.get(name)):
            return self._keep(name, source)
        if present != digest:
            with (self.path / JOURNAL).open("a", encoding="utf-8") as journal:
                journal.write("\n" + json.dumps([JOURNAL_VERSION, name, digest]))
            write_whole(target, source)
        self._written[name] = digest
        # A version that once went beside an edited file would now be out of date.
        spare = _beside(name)
        if spare in self._written and self._present(spare) == self._written[spare]:
            (self.path / spare).unlink()
        return target

    def _keep(self, name: str, source: IO[bytes]) -> Path:
        target = self.path / name
        message = f"Kept {target}, which has been changed."
        if self.beside:
            target = self.write(_beside(name), source)
            message += f" The new version is {target.name}."
        self.kept.append(message)
        return target

    def _present(self, name: str) -> str | None:
        if not (self.path / name).exists():
            return None
        with (self.path / name).open("rb") as file:
            return _digest(file)

    def _recover(self, journal: bytes) -> None:
        for line in journal.splitlines():
            with suppress(ValueError):  # the kill may have cut a line short
                version, name, digest = json.loads(line)
                if version == JOURNAL_VERSION and self._present(name) == digest:
                    self._written[name] = digest


def write_whole(target: Path, content: Content) -> None:
    """Replace a file in one step, so that it is never left half written."""
    source, partial = _as_file(content), target.with_name(f".{target.name}.partial")
    target.parent.mkdir(parents=True, exist_ok=True)
    source.seek(0)
    try:
        with partial.open("wb") as file:
            shutil.copyfileobj(source, file)
        if target.exists():
            shutil.copymode(target, partial)
        partial.replace(target)
    except OSError as error:  # as when Excel has the target open
        raise OSError(error.errno, error.strerror, str(target)) from None
    finally:
        partial.unlink(missing_ok=True)


def _beside(name: str) -> str:
    return Path(name).with_suffix(f".new{Path(name).suffix}").as_posix()


def _as_file(content: Content) -> IO[bytes]:
    if isinstance(content, str):
        content = content.encode(errors="replace")
    return BytesIO(content) if isinstance(content, bytes) else content


def _digest(file: IO[bytes]) -> str:
    file.seek(0)
    digest = hashlib.sha256()
    while block := file.read(2**20):
        digest.update(block)
    return digest.hexdigest()
